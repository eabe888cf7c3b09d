"""How each family of models is asked for a box, and how it writes one or several."""

import json
import math
import re
from collections.abc import Callable
from functools import partial
from operator import gt, lt
from typing import NamedTuple

from deixis.description import Box
from deixis.errors import InputError

NONE = "There is none."
SCALED = "qwen2.5-vl"  # the one model whose boxes are in the pixels that it sees
_TILE = 28  # the pixels on a side of one of Qwen2.5-VL's visual tokens

Size = tuple[int, int]


class Preset(NamedTuple):
    """`question` has {} for the sentence. `no_target` answers a negative, if the model has a way to.

    `is_doubtful` tells the sizes of picture whose boxes depend on a trainer that wasn't named.
    """

    question: str
    answer: Callable[[str, list[Box], Size], str]
    no_target: str | None = NONE
    is_doubtful: Callable[[Size], bool] = lambda _: False
    scale: "Scale | None" = None


class Scale(NamedTuple):
    """The limits on a picture's pixels for Qwen2.5-VL, and how a trainer brings a size within them."""

    fewest: int
    most: int
    resize: Callable[[Size, int, int], Size]

    def grid(self, size: Size) -> Size:
        return self.resize(size, self.fewest, self.most)


def _scaled(box: Box, size: Size, grid: Size) -> list[float]:
    return [value * grid[place % 2] / size[place % 2] for place, value in enumerate(box)]


def _rounded(box: Box, size: Size, grid: Size) -> list[int]:
    return [round(value) for value in _scaled(box, size, grid)]


def _thousandths(box: Box, size: Size) -> list[int]:
    return [min(int(value), 999) for value in _scaled(box, size, (1000, 1000))]


def _qwen2(text: str, boxes: list[Box], size: Size) -> str:
    floored = [_thousandths(box, size) for box in boxes]
    written = [f"<|box_start|>({x1},{y1}),({x2},{y2})<|box_end|>" for x1, y1, x2, y2 in floored]
    return f"<|object_ref_start|>{text}<|object_ref_end|>{''.join(written)}"


def _qwen_json(grid_for: Callable[[Size], Size], text: str, boxes: list[Box], size: Size) -> str:
    found = [{"bbox_2d": _rounded(box, size, grid_for(size)), "label": text} for box in boxes]
    return json.dumps(found, ensure_ascii=False)


def _in_tiles(size: Size, fewest: int, most: int) -> Size:
    """The size at which Qwen2.5-VL sees a picture: whole tiles, and an area within the limits."""
    area = size[0] * size[1]
    tiles = [round(side / _TILE) for side in size]
    if (rounded_area := math.prod(tiles) * _TILE**2) > most:
        tiles = [max(1, math.floor(side / math.sqrt(area / most) / _TILE)) for side in size]
    elif rounded_area < fewest:
        tiles = [math.ceil(side * math.sqrt(fewest / area) / _TILE) for side in size]
    return tiles[0] * _TILE, tiles[1] * _TILE


def _twice(size: Size, fewest: int, most: int) -> Size:
    """LLaMA-Factory resizes to its own limits, and the model's processor then resizes that."""
    for limit, passes in ((most, gt), (fewest, lt)):
        if passes(area := math.prod(size), limit):
            factor = math.sqrt(limit / area)
            size = int(size[0] * factor), int(size[1] * factor)
    width, height = (max(side, _TILE) for side in size)
    if max(width, height) > 200 * min(width, height):
        width, height = min(width, 180 * height), min(height, 180 * width)
    return MODEL_SCALE.grid((width, height))


MODEL_SCALE = Scale(4 * _TILE**2, 16_384 * _TILE**2, _in_tiles)
QWEN_TRAINER_SCALE = Scale(16 * _TILE**2, 576 * _TILE**2, _in_tiles)
LLAMA_FACTORY_SCALE = Scale(32 * 32, 768 * 768, _twice)


def _depends_on_trainer(size: Size) -> bool:
    return len({scale.grid(size) for scale in (MODEL_SCALE, QWEN_TRAINER_SCALE, LLAMA_FACTORY_SCALE)}) > 1


def _florence(text: str, boxes: list[Box], size: Size) -> str:
    return text + "".join(f"<loc_{step}>" for box in boxes for step in _thousandths(box, size))


def _paligemma(text: str, boxes: list[Box], size: Size) -> str:
    steps = [_rounded(box, size, (1023, 1023)) for box in boxes]
    return " ; ".join(f"<loc{y1:04}><loc{x1:04}><loc{y2:04}><loc{x2:04}> {text}" for x1, y1, x2, y2 in steps)


def _internvl(text: str, boxes: list[Box], size: Size) -> str:
    return f"<ref>{text}</ref><box>{[_rounded(box, size, (1000, 1000)) for box in boxes]}</box>"


_LOCATE = "<image>\nLocate {} in this image and output the bbox coordinates in JSON format."
PRESETS = {
    "qwen2-vl": Preset("<image>\nFind <|object_ref_start|>{}<|object_ref_end|> and give its box.", _qwen2),
    "qwen2.5-vl": Preset(_LOCATE, partial(_qwen_json, MODEL_SCALE.grid), "[]", _depends_on_trainer),
    "qwen3-vl": Preset(_LOCATE, partial(_qwen_json, lambda _: (1000, 1000)), "[]"),
    "paligemma": Preset("<image>detect {}", _paligemma, None),
    "internvl": Preset(
        "<image>\nPlease provide the bounding box coordinate of the region this sentence describes: "
        "<ref>{}</ref>",
        _internvl,
    ),
    # Its other task for boxes, phrase grounding, finds each noun phrase, and "the cup" alone fits any cup.
    "florence-2": Preset("<OPEN_VOCABULARY_DETECTION>{}", _florence, None),
}


def preset_named(model: str | None) -> str | None:
    """`model` is a preset's name or a model's, such as Qwen/Qwen2.5-VL-7B-Instruct."""
    wanted = letters_of((model or "").rstrip("/").rpartition("/")[2])
    return next((name for name in PRESETS if letters_of(name) in wanted), None)


def preset_for(
    model: str | None, min_pixels: int | None, max_pixels: int | None, scale: Scale | None = None
) -> Preset:
    """`scale` is the trainer's, if one was named."""
    if (name := preset_named(model)) is None:
        cause = f"no box preset fits {model!r}" if model else "--to chat needs --model"
        raise InputError(f"{cause}: use one of {', '.join(PRESETS)}, or --to swift, which suits any model")
    has_limits = (min_pixels, max_pixels) != (None, None)
    if name != SCALED and has_limits:
        raise InputError(
            f"--min-pixels and --max-pixels are for {SCALED}: {name}'s boxes don't depend on them"
        )
    if name != SCALED or not (scale or has_limits):
        return PRESETS[name]
    scale = scale or MODEL_SCALE
    fewest = scale.fewest if min_pixels is None else min_pixels
    most = scale.most if max_pixels is None else max_pixels
    if not _TILE**2 <= fewest <= most:
        raise InputError(
            f"--min-pixels ({fewest}) and --max-pixels ({most}) must be {_TILE**2} or more, in that order"
        )
    scale = scale._replace(fewest=fewest, most=most)
    return Preset(_LOCATE, partial(_qwen_json, scale.grid), "[]", scale=scale)


def letters_of(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())
