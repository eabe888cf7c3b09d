"""A question and its answer for each sentence: ms-swift's messages, and LLaVA-style conversations."""

import re
from typing import Any, BinaryIO

from deixis.description import Description
from deixis.exports.dataset import (
    Dataset,
    Picture,
    Pictures,
    Writer,
    origin,
    sentences,
    write_lines,
    write_list,
)
from deixis.exports.presets import NONE, Preset

_TOKEN = re.compile(r"<([^<>]+)>|\[(/?[A-Z_]{3,})\]")
_DEFUSED = "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}{}\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}"
_DOUBTFUL = (
    "have boxes that won't fit in LLaMA-Factory or Qwen's own trainer, which resize their pictures "
    "otherwise than the model does: give --trainer, or --max-pixels"
)


def _plain_text(record: Description, dataset: Dataset) -> str:
    """Templates have no escapes, so a label such as <image> or <|im_end|> gets other brackets."""
    text, changes = _TOKEN.subn(lambda token: _DEFUSED.format(token[1] or token[2]), record.text or "")
    dataset.notes["have a label that looks like a special token, now in other brackets"] += bool(changes)
    return text


def swift_writer(dataset: Dataset) -> Writer:
    def row(picture: Picture, record: Description) -> dict[str, Any]:
        boxes = picture.boxes_of(record)
        return {
            "messages": [
                {"role": "user", "content": "<image>Find <ref-object> in the image."},
                {"role": "assistant", "content": "<bbox>" * len(boxes) or NONE},
            ],
            "images": [picture.absolute_name()],
            "objects": {"ref": [_plain_text(record, dataset)], "bbox": boxes},
            **origin(record),
        }

    return lambda file, pictures: write_lines(file, (row(*pair) for pair in sentences(pictures)))


def chat_writer(dataset: Dataset, preset: Preset, as_list: bool) -> Writer:
    def row(picture: Picture, record: Description) -> dict[str, Any]:
        text, boxes = _plain_text(record, dataset), list(filter(None, picture.boxes_of(record)))
        size = picture.width or 1, picture.height or 1
        dataset.notes[_DOUBTFUL] += bool(boxes) and preset.is_doubtful(size)
        return {
            "id": record.id,
            "image": picture.name,
            "width": picture.width,
            "height": picture.height,
            "conversations": [
                {"from": "human", "value": preset.question.format(text)},
                {"from": "gpt", "value": preset.answer(text, boxes, size) if boxes else preset.no_target},
            ],
            **origin(record),
        }

    def write(file: BinaryIO, pictures: Pictures) -> None:
        rows = (row(*pair) for pair in sentences(pictures))
        if as_list:
            write_list(file, rows, b"\n")
        else:
            write_lines(file, rows)

    return write
