"""Load models from Hugging Face or a folder: safetensors only, and none of their code."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import transformers

from deixis.errors import InputError

_RESNET_DEPTHS = {"resnet50": [3, 4, 6, 3], "resnet101": [3, 4, 23, 3]}
# From timm's names for a ResNet's weights to those of the same network in transformers.
_RESNET_NAMES = {
    r"model\.conv1\.": "model.embedder.embedder.convolution.",
    r"model\.bn1\.": "model.embedder.embedder.normalization.",
    **{rf"model\.layer{stage + 1}\.": f"model.encoder.stages.{stage}.layers." for stage in range(4)},
    **{rf"\.conv{layer + 1}\.": f".layer.{layer}.convolution." for layer in range(3)},
    **{rf"\.bn{layer + 1}\.": f".layer.{layer}.normalization." for layer in range(3)},
    r"\.downsample\.0\.": ".shortcut.convolution.",
    r"\.downsample\.1\.": ".shortcut.normalization.",
}


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Without the library's reports, and with its errors in a line."""
    logging = transformers.logging
    verbosity, hide_bars = (
        logging.get_verbosity(),
        logging.is_progress_bar_enabled() and not sys.stderr.isatty(),
    )
    logging.set_verbosity_error()
    if hide_bars:
        logging.disable_progress_bar()
    try:
        yield
    except InputError:
        raise
    except OSError as error:
        if Path(name).is_dir():
            raise InputError(f"{name}: isn't a model's folder: {_first_sentence(error)}") from None
        raise InputError(
            f"the model {name!r} can't be fetched from Hugging Face, or has no safetensors weights: "
            f"check its name and your connection, or give the folder of a copy ({_first_sentence(error)})"
        ) from None
    except Exception as error:  # each model's loader has errors of its own
        raise InputError(f"the model {name!r} can't be loaded: {_first_sentence(error)}") from None
    finally:
        logging.set_verbosity(verbosity)
        if hide_bars:
            logging.enable_progress_bar()


def load_config(name: str) -> Any:
    return transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)


def load_processor(name: str) -> Any:
    return transformers.AutoProcessor.from_pretrained(name, trust_remote_code=False)


def load_model(auto_class: Any, name: str, config: Any, precision: Any = "float32") -> Any:
    renamed = _without_timm(config)
    model, report = auto_class.from_pretrained(
        name,
        config=config,
        key_mapping=_RESNET_NAMES if renamed else None,
        dtype=precision,
        use_safetensors=True,
        trust_remote_code=False,
        output_loading_info=True,
    )
    if report["missing_keys"]:
        raise InputError(
            f"the model {name!r} lacks weights that it needs, such as {min(report['missing_keys'])}"
        )
    return model.eval()


def _without_timm(config: Any) -> bool:
    """DETR's ResNet comes from timm, which needs torchvision. The one in transformers is the same network."""
    backbone = getattr(config, "backbone_config", None)
    depths = _RESNET_DEPTHS.get(getattr(backbone, "backbone", ""))
    if not depths or getattr(config, "dilation", False) or find_spec("timm"):
        return False
    config.backbone_config = transformers.ResNetConfig(
        depths=depths, out_indices=config.backbone_config.out_indices
    )
    return True


def _first_sentence(error: Exception) -> str:
    return re.split(r"\.\s|\n", str(error).strip())[0].rstrip(".") or type(error).__name__
