"""Which object a relation picks out among its namesakes, by the definitions of Sr3D (Achlioptas et al. 2020).

The thresholds are those of its published generator. It measures point clouds, and this measures boxes.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from catalogue import SCENERY
from solids import Polygon, Solid, gap, hull, share_in, shared_area, shared_height

_MOST_NAMESAKES = 6
_LEAD = 0.2  # of the closest or the farthest over the next
_TOO_SMALL_FOR_LANDMARKS = frozenset({"book", "books", "bottle", "clothes", "cup", "towel"})
_ONLY_ON_WALL_OR_FLOOR = frozenset({"door", "window", "picture", "mirror", "whiteboard", "light", "curtains"})
_SUPPORTS = frozenset(
    {"armchair", "bathroom vanity", "bathtub", "bed", "bookshelf", "box", "cabinet", "chair", "coffee table"}
    | {"couch", "desk", "dining table", "dresser", "end table", "file cabinet", "kitchen cabinets"}
    | {"kitchen counter", "nightstand", "ottoman", "shelf", "stool", "table", "toilet", "tv stand"}
)
# Quarter turns from a landmark's front. Left and right are those of one who faces that front.
_SIDES = {"front": 0, "right": 1, "back": 2, "left": 3}


class Reference(NamedTuple):
    relation: str
    target: Solid
    landmarks: tuple[Solid, ...]


def references(solids: list[Solid]) -> Iterator[Reference]:
    by_name = defaultdict(list)
    for solid in solids:
        if solid.name not in SCENERY:
            by_name[solid.name].append(solid)
    groups = [group for group in by_name.values() if len(group) <= _MOST_NAMESAKES]
    alone = [group[0] for group in groups if len(group) == 1]
    landmarks = [solid for solid in alone if solid.name not in _TOO_SMALL_FOR_LANDMARKS]
    for namesakes in (group for group in groups if len(group) > 1):
        for landmark in landmarks:
            yield from _by_distance(namesakes, landmark)
            if landmark.has_front:
                yield from _by_side(namesakes, landmark)
        for pair in combinations(landmarks, 2):
            yield from _between(namesakes, pair)
        for others in groups:
            if others is not namesakes and others[0].name not in ("cup", "keyboard"):
                yield from _by_height(namesakes, others)


def _by_distance(namesakes: list[Solid], landmark: Solid) -> Iterator[Reference]:
    gaps = {solid: gap(solid, landmark) for solid in namesakes}
    order = sorted(namesakes, key=gaps.__getitem__)
    if gaps[order[1]] - gaps[order[0]] > _LEAD:
        yield Reference("closest", order[0], (landmark,))
    if gaps[order[-1]] - gaps[order[-2]] > _LEAD:
        yield Reference("farthest", order[-1], (landmark,))


def _by_side(namesakes: list[Solid], landmark: Solid) -> Iterator[Reference]:
    if any(_overlap(solid, landmark) > 0.2 for solid in namesakes):
        return
    for side, quarters in _SIDES.items():
        region = _region(landmark, quarters)
        shares = {solid: share_in(solid, region) for solid in namesakes}
        *_, second, first = sorted(namesakes, key=shares.__getitem__)
        if shares[first] > 0.9 and shares[second] < 0.08:
            yield Reference(side, first, (landmark,))


def _region(landmark: Solid, quarters: int) -> Polygon:
    """It widens from one face by 10 degrees each way, for a metre at most, and then runs on for four."""
    depth, width = (landmark.width, landmark.depth) if quarters % 2 else (landmark.depth, landmark.width)
    face = Solid("", landmark.x, landmark.y, 0, width, depth, 0, landmark.turn + quarters * math.pi / 2)
    flare = min(2 * depth, 1)
    wide = width / 2 + flare * math.tan(math.radians(10))
    stations = ((0, width / 2), (flare, wide), (flare + 4, wide))
    return hull(
        [face.point(depth / 2 + ahead, sign * aside) for ahead, aside in stations for sign in (-1, 1)]
    )


def _between(namesakes: list[Solid], pair: tuple[Solid, Solid]) -> Iterator[Reference]:
    if _overlap(*pair) > 0.001:
        return
    region = hull(pair[0].footprint() + pair[1].footprint())
    inside = [solid for solid in namesakes if share_in(solid, region) > 0.1]
    if len(inside) != 1 or share_in(target := inside[0], region) < 0.51:
        return
    is_clear = all(share_in(target, landmark.footprint()) <= 0.1 for landmark in pair)
    are_level = all(shared_height(each, end) >= 0.2 * each.height for each in namesakes for end in pair)
    are_apart = all(math.dist((a.x, a.y), (b.x, b.y)) >= 0.3 for a, b in combinations(namesakes, 2))
    if is_clear and are_level and are_apart:
        yield Reference("between", target, pair)


def _by_height(namesakes: list[Solid], others: list[Solid]) -> Iterator[Reference]:
    """Here the landmark may have namesakes too, so long as only one pair of the two names is stacked."""
    found = [
        Reference(relation, solid, (other,))
        for solid in namesakes
        for other in others
        if (relation := _stacking(solid, other))
    ]
    if len(found) == 1:
        yield found[0]


def _stacking(solid: Solid, other: Solid) -> str | None:
    if _rests_on(solid, other):
        return "on"
    if _rests_on(other, solid):
        return "supporting"
    if _overlap(solid, other) > 0.2 and shared_height(solid, other) < -0.06:
        return "above" if solid.bottom > other.bottom else "below"
    return None


def _rests_on(upper: Solid, lower: Solid) -> bool:
    return (
        lower.name in _SUPPORTS
        and upper.name not in _ONLY_ON_WALL_OR_FLOOR
        and abs(upper.bottom - lower.top) <= 0.15
        and upper.area < 1.5 * lower.area
        and share_in(upper, lower.footprint()) > 0.3
    )


def _overlap(one: Solid, other: Solid) -> float:
    """As a share of the smaller footprint."""
    return shared_area(one.footprint(), other.footprint()) / min(one.area, other.area)


def is_next_to(reference: Reference, solids: list[Solid]) -> bool:
    """Their centres are close, and nothing else lies mostly between them, seen from above."""
    target, (landmark,) = reference.target, reference.landmarks
    if math.dist((target.x, target.y), (landmark.x, landmark.y)) > 1.2:
        return False
    region = hull(target.footprint() + landmark.footprint())
    others = (
        each for each in solids if each not in (target, landmark) and each.name not in ("wall", "floor")
    )
    return all(share_in(other, region) <= 0.5 for other in others)


def is_central(reference: Reference) -> bool:
    """From each landmark, the target is within 30 degrees of the way to the other."""
    target, one, other = (complex(each.x, each.y) for each in (reference.target, *reference.landmarks))
    turns = ((target - one) / (other - one), (target - other) / (one - other))
    return all(turn.real > abs(turn) * math.cos(math.radians(30)) for turn in turns)
