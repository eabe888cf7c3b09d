"""COCO's run-length masks, whose counts are a list or are packed into letters. Loaders take only one form."""

from typing import Any

import msgspec

from deixis.errors import InputError
from deixis.exports.dataset import Mask
from deixis.formats.runs import CocoRuns

_FIRST_LETTER, _BITS, _MORE, _SIGN = 48, 5, 0x20, 0x10


def _packed(counts: list[int]) -> str:
    """Five bits to a letter, lowest first. From the fourth on, a count is told from that of two before."""
    letters = []
    for place, count in enumerate(counts):
        rest, more = count - (counts[place - 2] if place > 2 else 0), True
        while more:
            rest, bits = divmod(rest, 1 << _BITS)
            more = rest != (-1 if bits & _SIGN else 0)
            letters.append(chr(_FIRST_LETTER + bits + _MORE * more))
    return "".join(letters)


def _counts(code: dict[str, Any]) -> list[int] | None:
    """None if they don't add up to the picture, which would crash pycocotools."""
    try:
        runs = msgspec.convert(code, CocoRuns)
        counts = runs.lengths()
    except (msgspec.ValidationError, InputError):
        return None
    return counts if min(counts, default=0) >= 0 and sum(counts) == runs.size[0] * runs.size[1] else None


def for_mdetr(mask: Mask) -> Mask | None:
    """It gives every mask to `frPyObjects`, which reads listed counts only."""
    if not isinstance(code := mask.segmentation, dict):
        return mask
    counts = _counts(code)
    return mask._replace(segmentation={"size": code["size"], "counts": counts}) if counts else None


def for_refer(mask: Mask) -> Mask | None:
    """It looks at a mask's first part, and gives what isn't a polygon straight to `decode`."""
    if not isinstance(code := mask.segmentation, dict):
        return mask
    counts = _counts(code)
    return mask._replace(segmentation=[{"size": code["size"], "counts": _packed(counts)}]) if counts else None


def polygons_only(mask: Mask) -> Mask | None:
    return None if isinstance(mask.segmentation, dict) else mask
