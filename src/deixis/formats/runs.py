"""The box around a run-length mask, found without drawing it."""

from collections.abc import Iterable, Iterator

import msgspec

from deixis.errors import InputError
from deixis.scene import Box

_Span = tuple[int, int]
"""The first and the last pixel of a run, counted through the whole mask."""
_LONGEST_NUMBER = 60  # bits


class CocoRuns(msgspec.Struct):
    """Lengths of runs down the columns, the first of them unset. `size` is the height, then the width."""

    size: tuple[int, int]
    counts: list[int] | str

    def lengths(self) -> list[int]:
        return _unpacked(self.counts) if isinstance(self.counts, str) else self.counts

    def box(self) -> Box | None:
        """None if no pixel is set."""
        height, width = self.size
        spans, at = [], 0
        for place, count in enumerate(self.lengths()):
            if count < 0 or at + count > height * width or height < 1:
                raise InputError(f"its mask's counts don't fit the size {height} by {width}")
            if place % 2 and count:
                spans.append((at, at + count - 1))
            at += count
        box = _around(spans, height)
        return box and (box[1], box[0], box[3], box[2])


def _unpacked(text: str) -> list[int]:
    """Five bits a letter, the lowest first. From the fourth on, a count is a change from two before."""
    counts: list[int] = []
    value = shift = 0
    for letter in text:
        bits = ord(letter) - 48
        if not 0 <= bits < 64 or shift > _LONGEST_NUMBER:
            raise InputError(f"its mask's counts aren't COCO's compressed text: {text[:20]!r}")
        value |= (bits & 31) << shift
        shift += 5
        if not bits & 32:
            if bits & 16:
                value -= 1 << shift
            counts.append(value + (counts[-2] if len(counts) > 2 else 0))
            value = shift = 0
    return counts


def around_brush(packed: bytes, width: int, height: int) -> Box | None:
    """Label Studio's brush: RGBA values along the rows, in packed runs. None if nothing is painted."""
    try:
        return _around(_painted("".join(f"{byte:08b}" for byte in packed), 4 * width * height), width)
    except InputError:
        raise
    except ValueError:
        raise InputError("its brush mask stops before its end") from None


def _painted(bits: str, total: int) -> Iterator[_Span]:
    cursor = 0

    def take(count: int) -> int:
        nonlocal cursor
        cursor += count
        return int(bits[cursor - count : cursor], 2)

    if take(32) != total:
        raise InputError("its brush mask isn't of the size that original_width and original_height give")
    word = take(5) + 1
    widths = [take(4) + 1 for _ in range(4)]
    at = 0
    while at < total:
        is_repeat = take(1)
        length = take(widths[take(2)]) + 1
        for run in [length] if is_repeat else [1] * length:
            # Only the last of a pixel's four values, its alpha, says whether it is painted.
            if take(word) and (at + run) // 4 > at // 4:
                yield at // 4, (at + run) // 4 - 1
            at += run


def _around(spans: Iterable[_Span], line: int) -> Box | None:
    """For a mask stored in rows of `line` pixels. A run that goes on into the next row touches both sides."""
    along: list[int] = []
    across: list[int] = []
    for first, last in spans:
        across += first // line, last // line
        along += (first % line, last % line) if first // line == last // line else (0, line - 1)
    return (min(along), min(across), max(along) + 1, max(across) + 1) if along else None
