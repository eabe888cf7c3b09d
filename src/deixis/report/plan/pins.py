"""A spot for each thing in a plan, apart from all the others', by which it is labelled and pointed at."""

import math
from collections.abc import Iterator
from itertools import product

from PIL import Image, ImageDraw

Point = tuple[float, float]

PIN = 0.0055
"""A pin's radius, as a share of the canvas's longer side."""
_SIDE = 1000  # of the masks on which room is looked for
_APART = 2.3 * PIN * _SIDE
_RINGS = 12
_STEPS = sorted(product((0, -0.2, 0.2, -0.4, 0.4), repeat=2), key=lambda step: math.hypot(*step))


def pinned(footprints: list[list[Point]], aspect: float) -> list[tuple[Point, Point]]:
    """Each pin, and the point of its footprint that it stands for: the same, unless it had no room there.

    Footprints come largest first, in fractions. A desk's pin is on a part that nothing smaller covers.
    """
    width, height = _SIDE * min(1, aspect), _SIDE / max(1, aspect)
    size = math.ceil(width) + 1, math.ceil(height) + 1
    taken, covered = Image.new("1", size), Image.new("1", size)
    pins = []
    for fractions in reversed(footprints):
        corners = [(x * width, y * height) for x, y in fractions]
        inner = list(_within(corners))
        free = [spot for spot in inner if not taken.getpixel(spot)]
        bare = (spot for spot in free if not covered.getpixel(spot))
        near = (spot for spot in _around(inner[0], width, height) if not taken.getpixel(spot))
        x, y = next(bare, None) or next(iter(free), None) or next(near, inner[0])
        ImageDraw.Draw(taken).ellipse((x - _APART, y - _APART, x + _APART, y + _APART), 1)
        ImageDraw.Draw(covered).polygon(corners, 1)
        spots = (x, y), (x, y) if free else inner[0]
        pin, foot = ((round(x / width, 4), round(y / height, 4)) for x, y in spots)
        pins.append((pin, foot))
    return pins[::-1]


def _within(corners: list[Point]) -> Iterator[tuple[int, int]]:
    (ax, ay), (bx, by), (cx, cy), _ = corners
    for along, across in _STEPS:
        x = (ax + cx) / 2 + along * (bx - ax) + across * (cx - bx)
        y = (ay + cy) / 2 + along * (by - ay) + across * (cy - by)
        yield round(x), round(y)


def _around(centre: Point, width: float, height: float) -> Iterator[tuple[int, int]]:
    for ring, turn in product(range(1, _RINGS + 1), range(12)):
        reach, angle = ring * _APART * 0.55, turn * math.tau / 12
        x, y = centre[0] + reach * math.cos(angle), centre[1] + reach * math.sin(angle)
        if 0 <= x <= width and 0 <= y <= height:
            yield round(x), round(y)
