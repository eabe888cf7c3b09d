"""Outlines from the labels, as COCO's masks.

An outline is matched to an object by its picture and its box, since the two may come from different files.
"""

from collections.abc import Sequence
from typing import Any

import msgspec

from deixis.exports.dataset import Mask, Picture, Thing
from deixis.formats.outlines import Outline, Outlines
from deixis.formats.shapes import around_points

_SLACK = 0.02  # pixels that rounding may move a box


def add_masks(picture: Picture, outlines: Outlines) -> None:
    placed = [_in_pixels(outline, picture) for outline in outlines[picture.scene]]
    by_id: dict[str, list[Outline]] = {}
    for outline in placed:
        by_id.setdefault(outline.id, []).append(outline)
    for thing in picture.things.values():
        thing.mask = _mask(_alike(thing, by_id.get(thing.id, [])) or _alike(thing, placed))


def _in_pixels(outline: Outline, picture: Picture) -> Outline:
    if not outline.fractions:
        return outline
    sides = picture.width or 0, picture.height or 0
    polygon = [round(value * sides[place % 2], 2) for place, value in enumerate(outline.segmentation[0])]
    return Outline(outline.id, around_points(polygon), [polygon])


def _alike(thing: Thing, outlines: list[Outline]) -> list[Outline]:
    return [
        outline
        for outline in outlines
        if all(abs(theirs - ours) <= _SLACK for theirs, ours in zip(outline.box, thing.box, strict=True))
    ]


def _mask(alike: list[Outline]) -> Mask | None:
    if len(alike) != 1:
        return None
    segmentation, area = alike[0].segmentation, alike[0].area
    if isinstance(segmentation, msgspec.Raw):
        segmentation = msgspec.json.decode(segmentation)
    if isinstance(segmentation, dict) and {"counts", "size"} <= segmentation.keys():
        return Mask(segmentation, area)
    # pycocotools reads four numbers as a box, and fails on fewer.
    polygons = [polygon for polygon in _as_polygons(segmentation) if len(polygon) >= 6]
    return Mask(polygons, area or round(sum(map(_area, polygons)), 2)) if polygons else None


def _as_polygons(segmentation: Any) -> list[list[float]]:
    try:
        return [
            polygon for polygon in msgspec.convert(segmentation, list[list[float]]) if len(polygon) % 2 == 0
        ]
    except msgspec.ValidationError:
        return []


def _area(polygon: Sequence[float]) -> float:
    xs, ys = polygon[0::2], polygon[1::2]
    return abs(sum(xs[i - 1] * ys[i] - xs[i] * ys[i - 1] for i in range(len(xs)))) / 2
