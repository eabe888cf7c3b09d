"""A plan as a picture. Its labels are placed last, when all are known, so that none covers another."""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from deixis.report.lettering import Lettering
from deixis.report.plan.pins import PIN, Point
from deixis.report.plan.surveying import Footprint, Plan
from deixis.scene import Box

_INK, _FAINT, _GROUND, _PLAIN = "#22242a", "#666a74", "#f6f5f1", "#778899"
_SMALL, _LABEL_HEIGHT, _LONGEST_LABEL = 13, 18, 240
_SMOOTHING = 2  # Pillow's slanted lines are jagged, so shapes are drawn larger and then shrunk
_PIXELS_A_LABEL = 13_000  # of canvas
_LONGEST_SIDE, _MOST_LABELS = 2400, 400
_RINGS, _RING = 24, 10
_DASH = 5


class Look(NamedTuple):
    """How a thing is shown. A `lit` one has an outline in that colour, and is drawn over the rest."""

    label: str
    fill: str | None = None
    lit: str | None = None
    line: int = 1
    ink: str = _INK


class PlanPicture(NamedTuple):
    """`labels` has the pixels that each thing's label covers."""

    image: Image.Image
    labels: dict[str, Box]


def picture_of_plan(plan: Plan, looks: Mapping[str, Look], side: int, lettering: Lettering) -> PlanPicture:
    """It is larger than `side` if the labels need that. Of lit things, the last in `looks` is on top."""
    needed = math.sqrt(len(looks) * _PIXELS_A_LABEL * max(plan.aspect, 1 / plan.aspect))
    side = max(side, min(round(needed), _LONGEST_SIDE))
    size = round(side * min(1, plan.aspect)), round(side / max(1, plan.aspect))
    by_id = {footprint.id: footprint for footprint in plan.footprints}
    raised = [by_id[id] for id, look in looks.items() if look.lit and id in by_id]
    image = _shapes(plan, looks, raised, size)
    first = [*reversed(raised), *(each for each in reversed(plan.footprints) if not looks[each.id].lit)]
    return PlanPicture(image, _label(image, plan, looks, first[:_MOST_LABELS], lettering))


def _shapes(
    plan: Plan, looks: Mapping[str, Look], raised: list[Footprint], size: tuple[int, int]
) -> Image.Image:
    image = Image.new("RGB", (size[0] * _SMOOTHING, size[1] * _SMOOTHING), _GROUND)
    pen = ImageDraw.Draw(image, "RGBA")

    def pixels(points: list[Point]) -> list[Point]:
        return [(x * image.width, y * image.height) for x, y in points]

    # Fills can be seen through, and no outline is under one.
    for each in plan.footprints:
        if each.corners and each.style in ("solid", "wall"):
            color = _FAINT if each.style == "wall" else looks[each.id].fill or _PLAIN
            pen.polygon(
                pixels(each.corners), (*ImageColor.getrgb(color)[:3], 120 if each.style == "wall" else 45)
            )
    for each in [*plan.footprints, *raised]:
        look, ring = looks[each.id], pixels(each.corners + each.corners[:1])
        color = look.lit or ("#b4b6bb" if each.style == "open" else _FAINT)
        for start, end in _dashes(ring) if each.style == "overhead" else pairwise(ring):
            pen.line([start, end], color, look.line * _SMOOTHING)
        if each.front:
            pen.polygon(pixels(each.front), look.lit or _INK)
    radius = min(PIN * max(image.size), 5 * _SMOOTHING)
    for each in plan.footprints:
        look, ((x, y), foot) = looks[each.id], pixels([each.pin, each.foot])
        pen.line([(x, y), foot], look.lit or _INK, _SMOOTHING)
        pen.ellipse(
            (x - radius, y - radius, x + radius, y + radius), look.fill or _PLAIN, look.lit or _INK, 3
        )
    if plan.viewer:
        pen.polygon(pixels(plan.viewer), "#c9580a")
    pen.line(pixels(list(plan.ruler)), _FAINT, 2 * _SMOOTHING)
    return image.reduce(_SMOOTHING)


def _dashes(ring: list[Point]) -> Iterator[tuple[Point, Point]]:
    for start, end in pairwise(ring):
        count = 2 * round(math.dist(start, end) / (2 * _DASH * _SMOOTHING)) + 2
        points = [(x, y) for x, y in np.linspace(start, end, count).tolist()]
        yield from zip(points[0::2], points[1::2], strict=True)


def _label(
    image: Image.Image, plan: Plan, looks: Mapping[str, Look], first: list[Footprint], lettering: Lettering
) -> dict[str, Box]:
    """Those that come `first` get the nearest places."""
    pen, taken = ImageDraw.Draw(image, "RGBA"), np.zeros((image.height, image.width), np.bool_)

    def area(box: Box) -> tuple[slice, slice]:
        x1, y1, x2, y2 = (max(0, round(value)) for value in box)
        return slice(y1, y2 + 1), slice(x1, x2 + 1)

    def pixels(point: Point) -> Point:
        return point[0] * image.width, point[1] * image.height

    for text, corner in plan.captions:
        x, y = pixels(corner)
        lettering.write(pen, x, y, [(text, _FAINT)], _SMALL)
        taken[area((x, y - _SMALL, x + lettering.width(text, _SMALL), y + 3))] = True
    fronts = (point for each in plan.footprints for point in each.front[1:2])
    for x, y in map(pixels, [*(each.pin for each in plan.footprints), *fronts, *plan.viewer, *plan.ruler]):
        taken[area((x - 5, y - 5, x + 5, y + 5))] = True
    places, texts = {}, {}
    for each in first:
        text = lettering.shortened(looks[each.id].label, _SMALL, _LONGEST_LABEL)
        near = _boxes_near(pixels(each.pin), lettering.width(text, _SMALL) + 8, image.size)
        if text and (box := next((box for box in near if not taken[area(box)].any()), None)):
            taken[area(box)], places[each.id], texts[each.id] = True, box, text
            x, y = pixels(each.pin)
            nearest = min(max(x, box[0]), box[2]), min(max(y, box[1]), box[3])
            pen.line([(x, y), nearest], looks[each.id].lit or _INK)
    for id, box in places.items():
        pen.rounded_rectangle(box, 3, looks[id].lit or "#ffffffd8")
        lettering.write(pen, box[0] + 4, box[3] - 4, [(texts[id], looks[id].ink)], _SMALL)
    return places


def _boxes_near(pin: Point, width: float, size: tuple[int, int]) -> Iterator[Box]:
    for ring in range(_RINGS):
        for turn in (4, 12, 0, 8, 2, 6, 10, 14, *range(1, 16, 2)):  # below and above read best
            across, down, gap = math.cos(turn * math.pi / 8), math.sin(turn * math.pi / 8), 8 + ring * _RING
            x = pin[0] + across * (width / 2 + gap) - width / 2
            y = pin[1] + down * (_LABEL_HEIGHT / 2 + gap) - _LABEL_HEIGHT / 2
            if 0 <= x <= size[0] - width and 0 <= y <= size[1] - _LABEL_HEIGHT:
                yield x, y, x + width, y + _LABEL_HEIGHT
