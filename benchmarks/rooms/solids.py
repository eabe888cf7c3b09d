"""Upright boxes in a room, and the plane geometry of their footprints. Metres and radians, with z up.

Nothing in this folder's generator imports Deixis, so that it can judge Deixis's geometry.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

Point = tuple[float, float]
Polygon = list[Point]
"""Convex, and anticlockwise."""


@dataclass(eq=False)
class Solid:
    """`turn` is the way that its front looks, or would look. `depth` runs that way, and `width` across."""

    name: str
    x: float
    y: float
    bottom: float
    width: float
    depth: float
    height: float
    turn: float = 0.0
    has_front: bool = False
    colour: str | None = None

    @property
    def top(self) -> float:
        return self.bottom + self.height

    @property
    def area(self) -> float:
        return self.width * self.depth

    def point(self, ahead: float, aside: float) -> Point:
        """`aside` is to its own left hand, which is the right of one who faces its front."""
        cos, sin = math.cos(self.turn), math.sin(self.turn)
        return self.x + ahead * cos - aside * sin, self.y + ahead * sin + aside * cos

    def footprint(self, margin: float = 0.0) -> Polygon:
        ahead, aside = self.depth / 2 + margin, self.width / 2 + margin
        return [self.point(a * ahead, b * aside) for a, b in ((1, 1), (-1, 1), (-1, -1), (1, -1))]


def edges(polygon: Polygon) -> list[tuple[Point, Point]]:
    return list(pairwise([*polygon, *polygon[:1]]))


def leftness(start: Point, end: Point, point: Point) -> float:
    """Above 0 where the point is to the left of the line."""
    return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])


def area(polygon: Polygon) -> float:
    return sum(a[0] * b[1] - a[1] * b[0] for a, b in edges(polygon)) / 2


def hull(points: list[Point]) -> Polygon:
    def half(ordered: list[Point]) -> list[Point]:
        chain: list[Point] = []
        for point in ordered:
            while len(chain) > 1 and leftness(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        return chain[:-1]

    return half(sorted(points)) + half(sorted(points, reverse=True))


def shared_area(polygon: Polygon, other: Polygon) -> float:
    """What is left of one polygon when each of the other's edges has cut it."""
    for start, end in edges(other):
        kept = []
        for a, b in edges(polygon):
            at_a, at_b = leftness(start, end, a), leftness(start, end, b)
            if at_a >= 0:
                kept.append(a)
            if at_a * at_b < 0:
                part = at_a / (at_a - at_b)
                kept.append((a[0] + part * (b[0] - a[0]), a[1] + part * (b[1] - a[1])))
        if not (polygon := kept):
            return 0.0
    return area(polygon)


def share_in(solid: Solid, region: Polygon) -> float:
    """How much of its footprint lies in the region."""
    return shared_area(solid.footprint(), region) / solid.area


def shared_height(one: Solid, other: Solid) -> float:
    """Below 0, it is the gap between the top of one and the bottom of the other."""
    return min(one.top, other.top) - max(one.bottom, other.bottom)


def gap(one: Solid, other: Solid) -> float:
    """The least distance between two boxes."""
    first, second = one.footprint(), other.footprint()
    across = 0.0
    if shared_area(first, second) <= 0:
        pairs = ((first, second), (second, first))
        across = min(_to_edge(point, *edge) for a, b in pairs for point in a for edge in edges(b))
    return math.hypot(across, max(0.0, -shared_height(one, other)))


def _to_edge(point: Point, start: Point, end: Point) -> float:
    dx, dy = end[0] - start[0], end[1] - start[1]
    part = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy)
    part = min(1.0, max(0.0, part))
    return math.dist(point, (start[0] + part * dx, start[1] + part * dy))
