"""VIA's regions as objects. It has no classes: its users name an attribute of their own for them."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from deixis.errors import InputError
from deixis.formats.appearance import is_about_labelling, is_about_looks
from deixis.formats.drawn import Drawn, scene_of
from deixis.formats.files import Number
from deixis.formats.pictures import name_in_url
from deixis.formats.shapes import around_centre, around_points, around_turned
from deixis.formats.source import Source, within
from deixis.formats.via.records import Image, Region, chosen, read_images
from deixis.scene import Box, Scene

_NAMING_WORDS = ("label", "class", "categor", "type", "object", "name")
_UNSET = ("not_defined", "unknown", "undefined")  # the defaults of the project that VIA opens with
_TICKS = frozenset({"1", "true", "yes"})

_Fields = dict[str, list[str]]


class _Shape(msgspec.Struct):
    name: str
    x: Number | None = None
    y: Number | None = None
    width: Number | None = None
    height: Number | None = None
    cx: Number | None = None
    cy: Number | None = None
    r: Number | None = None
    rx: Number | None = None
    ry: Number | None = None
    theta: Number = 0
    all_points_x: list[Number] = []
    all_points_y: list[Number] = []

    def measures(self, keys: str) -> list[float]:
        if missing := [key for key in keys.split() if getattr(self, key) is None]:
            raise InputError(f"its {self.name} has no {missing[0]}")
        return [getattr(self, key) for key in keys.split()]


def read(source: Source) -> Iterator[Scene]:
    images = read_images(source.path)
    naming = _naming_fields([_fields(region) for image in images for region in image.listed()], source)
    uses: Counter[str] = Counter()
    for image in source.counted(images, len(images)):
        name = name_in_url(image.filename)
        id = name if image.time is None else f"{name}/{image.time:g}"
        uses[id] += 1
        if uses[id] > 1:  # VIA tells pictures apart by their size too
            source.note("pictures whose name an earlier one has, numbered", id)
            id = f"{id}/{uses[id]}"
        with source.skippable("image", id):
            yield _scene(id, name, image, naming, source)


def _scene(id: str, name: str, image: Image, naming: dict[str, bool], source: Source) -> Scene:
    shapes = []
    for place, region in enumerate(image.listed()):
        with within("region", place):
            shapes.append(_drawn(region, naming))
    if image.time is not None:
        return scene_of(source, id, shapes, video=name, **source.picture(None))
    return scene_of(source, id, shapes, image=name, **source.picture(name))


def _fields(region: Region) -> _Fields:
    given = {name: chosen(value) for name, value in (region.region_attributes or {}).items()}
    return {
        name: values
        for name, values in given.items()
        if values and values[0].lower() not in _UNSET and name != "image_quality"
    }


def _naming_fields(regions: list[_Fields], source: Source) -> dict[str, bool]:
    """The attributes that name objects, each with whether it is only ticked, and so is the name itself.

    The likeliest comes first. Another joins it if no region has both, as with an attribute for each class.
    """
    counts = Counter(name for fields in regions for name in fields)
    candidates = [name for name in counts if _rank(name) < len(_NAMING_WORDS) or not _is_about_else(name)]
    most = max((counts[name] for name in candidates), default=0)
    candidates.sort(key=lambda name: (2 * counts[name] < most, _rank(name), -counts[name]))
    naming: dict[str, bool] = {}
    for name in candidates:
        having = [fields for fields in regions if name in fields]
        if all(naming.keys().isdisjoint(fields) for fields in having):
            is_ticked = all(fields[name][0].lower() in _TICKS for fields in having)
            naming[name] = is_ticked and _rank(name) == len(_NAMING_WORDS)
    if len(candidates) > len(naming):
        source.remark(
            f"objects are named by the attribute {candidates[0]!r}: to use another, call it 'label'"
        )
    if regions and not naming:
        source.remark("no attribute names the regions: add one called 'label' in VIA")
    return naming


def _rank(name: str) -> int:
    words = re.findall(r"[a-z]+", name.lower())
    is_other = not {"color", "colour", "id", "score", "confidence"}.isdisjoint(words) and "class" not in words
    ranks = (at for at, stem in enumerate(_NAMING_WORDS) if any(word.startswith(stem) for word in words))
    return len(_NAMING_WORDS) if is_other else next(ranks, len(_NAMING_WORDS))


def _is_about_else(name: str) -> bool:
    return is_about_looks(name) or is_about_labelling(name)


def _drawn(region: Region, naming: dict[str, bool]) -> Drawn:
    fields: dict[str, Any] = _fields(region)
    names: list[str] = []
    for field in naming.keys() & fields.keys():
        values = fields.pop(field)
        names += [field] if naming[field] else values
    shape = msgspec.convert(region.shape_attributes, _Shape, strict=False)
    if len(shape.all_points_x) != len(shape.all_points_y):
        raise InputError(
            f"has {len(shape.all_points_x)} all_points_x, but {len(shape.all_points_y)} all_points_y"
        )
    points = [value for point in zip(shape.all_points_x, shape.all_points_y, strict=True) for value in point]
    return Drawn(
        names[0] if names else None,
        _box(shape, points),
        fields={field: values[0] if len(values) == 1 else values for field, values in fields.items()},
        polygons=[points] if points and shape.name == "polygon" else (),
        other_names=names[1:],
    )


def _box(shape: _Shape, points: list[float]) -> Box | None:
    match shape.name.strip().lower():
        case "rect":
            x, y, width, height = shape.measures("x y width height")
            return x, y, x + width, y + height
        case "circle":
            x, y, radius = shape.measures("cx cy r")
            return around_centre(x, y, 2 * radius, 2 * radius)
        case "ellipse":
            x, y, across, down = shape.measures("cx cy rx ry")
            return around_turned(
                around_centre(x, y, 2 * across, 2 * down), math.degrees(shape.theta), ellipse=True
            )
        case "point":
            return around_points(shape.measures("cx cy"))
        case "extreme circle" if len(points) == 6:
            return _around_circle(*(complex(*points[at : at + 2]) for at in (0, 2, 4)))
    return around_points(points) if points else None


def _around_circle(first: complex, second: complex, third: complex) -> Box | None:
    """The one through three points."""
    one, other = second - first, third - first
    if not (turn := (one.conjugate() * other).imag):
        return None
    to_centre = (abs(one) ** 2 * other - abs(other) ** 2 * one) / (2j * turn)
    return around_centre(
        (first + to_centre).real, (first + to_centre).imag, 2 * abs(to_centre), 2 * abs(to_centre)
    )
