"""COCO's run-length masks, whose counts are a list or are packed into letters. Loaders take only one form."""

from typing import Any

from deixis.exports.dataset import Mask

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


def _listed(letters: str) -> list[int]:
    counts: list[int] = []
    value = shift = 0
    for bits in (ord(letter) - _FIRST_LETTER for letter in letters):
        value, shift = value | (bits & _MORE - 1) << shift, shift + _BITS
        if not bits & _MORE:
            value -= bool(bits & _SIGN) << shift
            counts.append(value + (counts[-2] if len(counts) > 2 else 0))
            value = shift = 0
    return counts


def _counts(code: dict[str, Any]) -> list[int] | None:
    """None if they don't add up to the picture, which would crash pycocotools."""
    counts, size = code["counts"], code["size"]
    counts = _listed(counts) if isinstance(counts, str) else counts
    if not (isinstance(counts, list) and isinstance(size, list) and len(size) == 2):
        return None
    are_counts = all(isinstance(each, int) and each >= 0 for each in counts + size)
    return counts if are_counts and sum(counts) == size[0] * size[1] else None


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
