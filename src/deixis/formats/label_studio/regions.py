"""Label Studio's regions, which are in percent of the picture, as shapes in fractions of it."""

import cmath
import math
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

import msgspec

from deixis.errors import InputError
from deixis.formats.appearance import is_about_labelling, is_about_looks
from deixis.formats.drawn import Drawn
from deixis.formats.files import Number
from deixis.formats.label_studio.tasks import Result
from deixis.formats.runs import around_brush
from deixis.formats.shapes import around_centre, around_points, around_turned
from deixis.scene import Box

Size = tuple[float, float]


class _Point(msgspec.Struct):
    x: Number
    y: Number


class _Keyframe(_Point):
    frame: int
    width: Number
    height: Number
    rotation: Number | None = None
    enabled: bool = True
    """Whether the box goes on after this frame."""


class _Value(msgspec.Struct):
    x: Number | None = None
    y: Number | None = None
    width: Number | None = None
    height: Number | None = None
    rotation: Number | None = None
    radius_x: Number | None = msgspec.field(default=None, name="radiusX")
    radius_y: Number | None = msgspec.field(default=None, name="radiusY")
    points: list[tuple[Number, Number]] = []
    vertices: list[_Point] = []
    rle: list[int] | None = None
    sequence: list[_Keyframe] = []


def is_keypoint(region: list[Result]) -> bool:
    value = _shape_of(region)
    return "x" in value and "height" not in value and "radiusX" not in value


def drawn(region: list[Result], size: Size | None) -> Drawn:
    """`size` is needed for a turned shape, since a turn in percent isn't one in pixels."""
    value = msgspec.convert(_shape_of(region), _Value, strict=False)
    points = value.points or [(vertex.x, vertex.y) for vertex in value.vertices]
    polygon = [coordinate / 100 for point in points for coordinate in point]
    box = around_points(polygon) if polygon else _box(value, size)
    return _labelled(region)._replace(box=box, polygons=[polygon] if value.points else ())


def frames_of(regions: list[list[Result]]) -> Iterator[tuple[int, list[Drawn]]]:
    """Each frame of a video that is a key for any track, with the other tracks moved to it."""
    tracks = [
        (
            _labelled(region),
            sorted(msgspec.convert(_shape_of(region), _Value, strict=False).sequence, key=_frame),
        )
        for region in regions
    ]
    for frame in sorted({key.frame for _, keys in tracks for key in keys}):
        boxes = ((shape, _box_at(frame, keys)) for shape, keys in tracks)
        yield frame, [shape._replace(box=box) for shape, box in boxes if box]


def _frame(key: _Keyframe) -> int:
    return key.frame


def _box_at(frame: int, keys: list[_Keyframe]) -> Box | None:
    if not (after := bisect_right(keys, frame, key=_frame)):
        return None
    last, coming = keys[after - 1], keys[min(after, len(keys) - 1)]
    if last.frame != frame and not last.enabled:
        return None
    share = (frame - last.frame) / (coming.frame - last.frame) if coming is not last else 0
    x, y, width, height = (
        (1 - share) * getattr(last, side) + share * getattr(coming, side)
        for side in ("x", "y", "width", "height")
    )
    return _box(_Value(x, y, width, height, last.rotation), None)


def _shape_of(region: list[Result]) -> dict[str, Any]:
    return next(result.value or {} for result in region if result.is_shape)


def _labelled(region: list[Result]) -> Drawn:
    """Without labels, the first thing chosen for a region names it."""
    names: list[str] = []
    fields: dict[str, list[str]] = {}
    for result in region:
        for key, given in (result.value or {}).items():
            if key.endswith("labels"):
                names += _words(given)
            elif key in ("choices", "taxonomy") and (words := _words(given)):
                fields[result.from_name] = words
    naming = [field for field in fields if not (is_about_looks(field) or is_about_labelling(field))]
    if not names and naming:
        names = fields.pop(naming[0])
    names = list(dict.fromkeys(names))
    flags = {field: words[0] if len(words) == 1 else words for field, words in fields.items()}
    score = next((result.score for result in region if result.score is not None), None)
    id = region[0].id if isinstance(region[0].id, str) else None
    return Drawn(names[0] if names else None, None, id, flags, score=score, other_names=names[1:])


def _words(given: Any) -> list[str]:
    """A taxonomy gives the whole path to each choice."""
    listed = given if isinstance(given, list) else [given]
    leaves = (each[-1] if isinstance(each, list) and each else each for each in listed)
    return [str(leaf) for leaf in leaves if isinstance(leaf, str | int) and str(leaf).strip()]


def _box(value: _Value, size: Size | None) -> Box | None:
    across, down = size or (1, 1)
    if value.rle:
        if not size or not all(0 <= byte < 256 for byte in value.rle):
            raise InputError("a brush mask needs original_width, original_height and an rle of bytes")
        box = around_brush(bytes(value.rle), round(across), round(down))
    elif value.x is None or value.y is None:
        return None
    else:
        box = _in_pixels(value, complex(value.x * across, value.y * down) / 100, across / 100, down / 100)
    return box and (box[0] / across, box[1] / down, box[2] / across, box[3] / down)


def _in_pixels(value: _Value, anchor: complex, across: float, down: float) -> Box:
    """An ellipse turns about its centre, and a rectangle about its top left corner, clockwise."""
    degrees = value.rotation or 0
    if value.radius_x is not None and value.radius_y is not None:
        upright = around_centre(
            anchor.real, anchor.imag, 2 * value.radius_x * across, 2 * value.radius_y * down
        )
        return around_turned(upright, degrees, ellipse=True)
    if value.width is None or value.height is None:  # a keypoint's width is only that of its dot
        return anchor.real, anchor.imag, anchor.real, anchor.imag
    turn = cmath.rect(1, math.radians(degrees))
    corners = [
        anchor + turn * complex(x, y) for x in (0, value.width * across) for y in (0, value.height * down)
    ]
    return around_points([coordinate for corner in corners for coordinate in (corner.real, corner.imag)])
