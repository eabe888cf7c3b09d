"""Folders that pass for Qwen's models: real processors and limits, a tokenizer of bytes, and no weights."""

from pathlib import Path

import transformers
from tokenizers.pre_tokenizers import ByteLevel

_SPECIAL = (
    "endoftext im_start im_end object_ref_start object_ref_end box_start box_end quad_start quad_end "
    "vision_start vision_end vision_pad image_pad video_pad"
).split()
_FIRST_SPECIAL = 151_643  # ms-swift knows the picture's token by its number
_MODELS = {  # the start of the classes' names, the side of a patch, and the limits on pixels
    "qwen2-vl": ("Qwen2VL", 14, 3136, 12_845_056),
    "qwen2.5-vl": ("Qwen2_5_VL", 14, 3136, 12_845_056),
    "qwen3-vl": ("Qwen3VL", 16, 65_536, 16_777_216),
}


def stand_in(model: str) -> str:
    folder = Path(model).resolve()
    if folder.exists():
        return str(folder)
    kind, patch, fewest, most = _MODELS[model]
    words = sorted(ByteLevel.alphabet())
    words += [f"unused{number}" for number in range(len(words), _FIRST_SPECIAL)]
    special = [f"<|{name}|>" for name in _SPECIAL]
    vocabulary = {word: id for id, word in enumerate(words + special)}
    tokenizer = transformers.Qwen2Tokenizer(
        vocabulary, [], eos_token="<|im_end|>", extra_special_tokens=special
    )
    size = {"shortest_edge": fewest, "longest_edge": most}
    pictures = transformers.Qwen2VLImageProcessor(patch_size=patch, size=size)
    videos = transformers.Qwen3VLVideoProcessor() if patch == 16 else transformers.Qwen2VLVideoProcessor()
    getattr(transformers, f"{kind}Processor")(pictures, tokenizer, videos).save_pretrained(folder)
    config = getattr(transformers, f"{kind}Config")(architectures=[f"{kind}ForConditionalGeneration"])
    config.save_pretrained(folder)
    return str(folder)
