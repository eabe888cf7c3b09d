"""Runs in the trainers' environment, which has no Deixis: `run.py` starts it beside a `trials.json`.

Each loader gives samples as its model would get them. A trainer is imported only when its turn comes.
"""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from PIL import Image
from stand_ins import stand_in

_SLACK = 1.5  # pixels, besides one step of the answer's scale
_QUESTION = re.compile(
    r"(?:Find|Locate) (?:<\|object_ref_start\|>)?(.+?)(?:<\|object_ref_end\|>| in this image)"
)
_BOX = re.compile(r"(\d+), ?(\d+)\)?, ?\(?(\d+), ?(\d+)")

Trial = dict[str, Any]


class Sample(NamedTuple):
    """`pixels` are rows of RGB from 0 to 255, and `boxes` are xyxy in those."""

    text: str
    boxes: np.ndarray
    pixels: np.ndarray


def _qwen_sample(text: str, answer: str, inputs: Any, pictures: Any, model: str) -> Sample:
    """The picture is put together again from the patches that the model gets."""
    (_, rows, columns), side = inputs["image_grid_thw"][0].tolist(), pictures.patch_size
    patches = (
        inputs["pixel_values"]
        .float()
        .reshape(rows // 2, columns // 2, 2, 2, 3, 2, side, side)[:, :, :, :, :, 0]
    )
    pixels = patches.permute(0, 2, 5, 1, 3, 6, 4).reshape(rows * side, columns * side, 3).numpy()
    boxes = np.array(_BOX.findall(answer), float).reshape(-1, 4)
    if model != "qwen2.5-vl":
        boxes *= np.tile(pixels.shape[1::-1], 2) / 1000
    return Sample(_QUESTION.search(text)[1], boxes, (pixels * pictures.image_std + pictures.image_mean) * 255)


def _from_tokens(row: Any, inputs: Any, processor: Any, model: str) -> Sample:
    answer = processor.tokenizer.decode([id for id in row["labels"] if id >= 0])
    return _qwen_sample(
        processor.tokenizer.decode(row["input_ids"]), answer, inputs, processor.image_processor, model
    )


def ms_swift(trial: Trial, _: Path) -> Iterator[Sample]:
    from swift import get_processor, get_template, load_dataset

    kind = re.sub("[.-]", "_", trial["model"])
    processor = get_processor(stand_in(trial["model"]), model_type=kind)
    template = get_template(processor, template_type=kind)
    template.set_mode("train")
    for row in load_dataset([trial["file"]], strict=True)[0]:
        encoded = template.encode(row)
        yield _from_tokens(encoded, encoded, processor, trial["model"])


def llama_factory(trial: Trial, pictures: Path) -> Iterator[Sample]:
    from llamafactory.data import (
        SFTDataCollatorWith4DAttentionMask,
        get_dataset,
        get_template_and_fix_tokenizer,
    )
    from llamafactory.hparams import DataArguments, ModelArguments
    from llamafactory.model import load_tokenizer

    limit = {"image_max_pixels": most} if (most := trial["options"].get("max_pixels")) else {}
    model = ModelArguments(model_name_or_path=stand_in(trial["model"]), **limit)
    data = DataArguments(
        template="qwen3_vl_nothink" if trial["model"] == "qwen3-vl" else "qwen2_vl",
        dataset="train",
        dataset_dir=str(Path(trial["file"]).parent),
        media_dir=str(pictures) if trial["is_control"] else None,
    )
    parts = load_tokenizer(model)
    template = get_template_and_fix_tokenizer(parts["tokenizer"], data)
    training = transformers.Seq2SeqTrainingArguments("unused", use_cpu=True)
    collate = SFTDataCollatorWith4DAttentionMask(template=template, **parts)
    for row in get_dataset(template, model, data, training, "sft", **parts)["train_dataset"]:
        yield _from_tokens(row, collate([dict(row)]), parts["processor"], trial["model"])


def ultralytics(trial: Trial, pictures: Path) -> Iterator[Sample]:
    """As in training, with the settings that the export's notes give."""
    from ultralytics.cfg import get_cfg
    from ultralytics.data import build_grounding
    from ultralytics.utils.ops import xywhn2xyxy

    still = dict.fromkeys(["fliplr", "mosaic", "scale", "translate", "hsv_h", "hsv_s", "hsv_v"], 0.0)
    settings = get_cfg(overrides=still | {"task": trial["model"]})
    for row in build_grounding(settings, str(pictures), trial["file"], batch=1):
        pixels = row["img"].permute(1, 2, 0).numpy()
        boxes, classes = xywhn2xyxy(row["bboxes"], *pixels.shape[1::-1]).numpy(), row["cls"].numpy().ravel()
        for each in np.unique(classes):
            yield Sample(row["texts"][int(each)], boxes[classes == each], pixels)


def _conversations(trial: Trial, pictures: Path) -> Iterator[tuple[str, str, Image.Image]]:
    for row in map(json.loads, Path(trial["file"]).read_text().splitlines()):
        yield *(turn["value"] for turn in row["conversations"]), Image.open(pictures / row["image"])


def qwen_processor(trial: Trial, pictures: Path) -> Iterator[Sample]:
    """Qwen's own trainer isn't a package. It sets these limits on the processor, and gives it the picture."""
    processor = transformers.Qwen2VLImageProcessor(
        size={"shortest_edge": 28 * 28 * 16, "longest_edge": 28 * 28 * 576}
    )
    for question, answer, picture in _conversations(trial, pictures):
        yield _qwen_sample(
            question, answer, processor(picture, return_tensors="pt"), processor, trial["model"]
        )


def florence_processor(trial: Trial, pictures: Path) -> Iterator[Sample]:
    """Florence-2 has no one trainer. Its processor reads our answers as it reads the model's."""
    from transformers.models.florence2.processing_florence2 import Florence2PostProcessor

    parser = Florence2PostProcessor({}, transformers.AutoTokenizer.from_pretrained(stand_in("qwen2-vl")))
    for question, answer, picture in _conversations(trial, pictures):
        found = parser.parse_description_with_bboxes_from_text_and_spans(answer, picture.size)
        boxes = np.array([each["bbox"] for each in found], float)
        yield Sample(question.removeprefix("<OPEN_VOCABULARY_DETECTION>"), boxes, np.asarray(picture))


def _extent(counts: np.ndarray) -> tuple[int, int]:
    """The longest stretch of full lines: a blended edge may have another object's colour."""
    edges = np.flatnonzero(np.diff(counts > counts.max() / 2, prepend=False, append=False)).reshape(-1, 2)
    return max(edges, key=lambda edge: edge[1] - edge[0])


def miss(sample: Sample, colors: list[list[int]] | None) -> float:
    """The most pixels by which an edge of a box is off its object. Infinite for a wrong text or count."""
    if colors is None or len(colors) != len(sample.boxes):
        return np.inf
    worst, is_lit = 0.0, sample.pixels > 127
    for color in colors:
        found = (is_lit == np.array(color, bool)).all(axis=2)
        if not found.any():
            return np.inf
        (x1, x2), (y1, y2) = _extent(found.sum(0)), _extent(found.sum(1))
        worst = max(worst, np.abs(sample.boxes - [x1, y1, x2, y2]).max(axis=1).min())
    return worst


def _slack(sample: Sample) -> float:
    return _SLACK + max(sample.pixels.shape) / 1000


def main() -> None:
    job, is_sound = json.loads(Path("trials.json").read_text()), True
    torch.set_num_threads(1)
    with Path("log").open("w") as log:
        for trial in (each for each in job["trials"] if each["loader"] == sys.argv[1]):
            with redirect_stdout(log), redirect_stderr(log):
                samples = globals()[trial["loader"]](trial, Path(job["pictures"]))
                misses = [
                    (each.text, miss(each, job["colors"].get(each.text)), _slack(each)) for each in samples
                ]
            right = [off for _, off, slack in misses if off <= slack]
            for text, off, slack in () if trial["is_control"] else misses:
                if off > slack:
                    print(f"  {text}: off by {off:.1f} pixels")
            is_sound &= (len(right) == len(misses) == trial["sentences"]) != trial["is_control"]
            name = (
                f"{trial['loader']}, {trial['model']}, {trial['options']}"
                + " (control)" * trial["is_control"]
            )
            worst = max(right, default=0)
            print(
                f"{name}: {len(right)} of {trial['sentences']} right, within {worst:.1f} pixels", flush=True
            )
    sys.exit(not is_sound)


if __name__ == "__main__":
    main()
