"""A room's plan: footprints, fronts and the viewer, in fractions of a canvas, with storeys side by side."""

import math
from typing import NamedTuple

import numpy as np

from deixis.language.rooms.space import Space
from deixis.logic.worlds import Floats, Indices
from deixis.report.plan.pins import Point, pinned
from deixis.scene import Scene

_FLOORS = frozenset({"floor", "flooring", "ground"})
_ROOFS = frozenset({"ceiling", "roof"})
_STOREY = 1.8  # metres between floors that are drawn apart, and above a floor from which a thing is overhead
_SUNKEN = 0.4  # how far a thing may reach below the floor that it stands on
_MARGIN = 0.09  # around a storey, for labels, as a share of its longer side
_ASPECTS = 0.8, 2.2
_ARROW = 0.011  # as a share of the canvas's longer side


class Footprint(NamedTuple):
    """`style` is solid, wall, overhead, or open for a floor or ceiling, which would cover all the rest.

    `front` is a triangle on the side that it looks from. No two `pin`s meet, however the things are stacked:
    one that had to move away is tied to its `foot`.
    """

    id: str
    style: str
    corners: list[Point]
    front: list[Point]
    pin: Point
    foot: Point


class Plan(NamedTuple):
    """`footprints` has the largest first. `viewer` is an outline that points as they look.

    `captions` have their bottom left corners. `ruler` is the ends of the length that the last one names.
    """

    aspect: float
    footprints: list[Footprint]
    viewer: list[Point]
    captions: list[tuple[str, Point]]
    ruler: tuple[Point, Point]


def has_plan(scene: Scene) -> bool:
    return scene.is_room and any(member.position for member in scene.objects)


def plan_of(scene: Scene) -> Plan:
    """The viewer looks up the canvas. Without one, the walls are set straight."""
    space = Space(scene)
    placed = np.flatnonzero(~np.isnan(space.centres[:, 0]))
    names = [(member.name or "").lower() for member in scene.objects]
    levels, storeys, viewer_storey = _storeys(space, placed, names)
    turn = _turn(space, placed)
    corners, eye = space.corners @ turn, space.eye[:2] @ turn
    spreads = [corners[placed[storeys[placed] == storey]].reshape(-1, 2) for storey in range(len(levels))]
    if scene.viewer:
        spreads[viewer_storey] = np.vstack([spreads[viewer_storey], eye])
    shifts, panels, size = _side_by_side(spreads)
    corners = corners + shifts[storeys][:, None]
    arrow = _ARROW * size.max()

    def fractions(points: Floats) -> list[Point]:
        return [(x, y) for x, y in (points / size).round(4).tolist()]

    order = placed[np.argsort(-np.nan_to_num(space.areas[placed]), kind="stable")]
    pins = pinned([fractions(corners[at]) for at in order], size[0] / size[1])
    footprints = [
        Footprint(
            scene.objects[at].id,
            _style(names[at], space.bottoms[at] - levels[storeys[at]]),
            fractions(corners[at]) if space.has_box[at] else [],
            fractions(_front(corners[at], space.fronts[at] @ turn, arrow)),
            *pin,
        )
        for at, pin in zip(order, pins, strict=True)
    ]
    viewer = _viewer(eye + shifts[viewer_storey], not np.isnan(space.gaze[0]), 1.4 * arrow)
    titles = _titles(scene, levels, storeys)
    captions = list(zip(titles, fractions(panels + arrow * np.array([0.8, 1.8])), strict=False))
    if scene.viewer:
        captions.append(("viewer", fractions(viewer.max(0, keepdims=True) + np.array([arrow / 2, 0]))[0]))
    metres = _round_length(size[0] / 8)
    ruler = np.array([(0, 0), (metres, 0), (metres + arrow / 2, arrow / 3)]) + np.array(
        [arrow, size[1] - arrow]
    )
    start, end, beyond = fractions(ruler)
    captions.append((f"{metres:g} m", beyond))
    return Plan(
        float(size[0] / size[1]),
        footprints,
        fractions(viewer) if scene.viewer else [],
        captions,
        (start, end),
    )


def _storeys(space: Space, placed: Indices, names: list[str]) -> tuple[list[float], Indices, int]:
    """Their floors' heights, and the storey of each object and of the viewer. A gallery is a storey too."""
    floors = sorted((at for at in placed if names[at] in _FLOORS), key=lambda at: space.tops[at])
    levels = [float(space.tops[floors[0]] if floors else np.nanmin(space.bottoms))]
    places = np.vstack([space.centres[:, :2], space.eye[:2]])
    bottoms = np.append(space.bottoms, space.eye[2])
    storeys = np.zeros(len(places), np.intp)
    for floor in floors:
        if space.tops[floor] > levels[-1] + _STOREY:
            levels.append(float(space.tops[floor]))
        offsets = abs((places - space.centres[floor, :2]) @ space.axes[floor].T)
        is_over = (offsets <= space.halves[floor, :2] + _SUNKEN).all(1) & (bottoms > levels[-1] - _SUNKEN)
        storeys[is_over] = storeys[floor] = len(levels) - 1
    return levels, storeys[:-1], int(storeys[-1])


def _turn(space: Space, placed: Indices) -> Floats:
    """What takes a level vector to the canvas, whose y runs down."""
    if not np.isnan(space.gaze[0]):
        return _looking(*space.gaze)
    # Directions a quarter turn apart count as one, and long things count most.
    ways = space.axes[placed, 0] @ np.array([1, 1j])
    angle = np.angle((ways**4 * np.nan_to_num(space.lengths[placed]) ** 2).sum()) / 4
    turn = _looking(-math.sin(angle), math.cos(angle))
    width, height = np.ptp(space.corners[placed].reshape(-1, 2) @ turn, axis=0)
    return turn if width >= height else _looking(math.cos(angle), math.sin(angle))


def _looking(x: float, y: float) -> Floats:
    return np.array([[y, -x], [-x, -y]])


def _side_by_side(spreads: list[Floats]) -> tuple[Floats, Floats, Floats]:
    """In metres: how far each storey moves, the top left corner of its panel, and the canvas's size."""
    margin = _MARGIN * max(np.ptp(points, axis=0).max() for points in spreads) or 0.5
    lows = np.array([points.min(0) for points in spreads]) - margin
    highs = np.array([points.max(0) for points in spreads]) + margin
    lows[:, 1], highs[:, 1] = (
        lows[:, 1].min(),
        highs[:, 1].max(),
    )  # so that what is above a thing is level with it
    widths, height = highs[:, 0] - lows[:, 0], highs[0, 1] - lows[0, 1]
    size = np.array([max(widths.sum(), height * _ASPECTS[0]), max(height, widths.sum() / _ASPECTS[1])])
    panels = np.stack([widths.cumsum() - widths, 0 * widths], 1)
    return panels - lows + (size - [widths.sum(), height]) / 2, panels, size


def _style(name: str, height: float) -> str:
    if name in _FLOORS | _ROOFS:
        return "open"
    return "wall" if name == "wall" else "overhead" if height > _STOREY else "solid"


def _front(corners: Floats, way: Floats, length: float) -> Floats:
    if np.isnan(way[0]):
        return np.empty((0, 2))
    centre = corners.mean(0)
    base, aside = centre + way * ((corners - centre) @ way).max(), np.array([-way[1], way[0]]) * length * 0.6
    return np.array([base - aside, base + way * length * 0.7, base + aside])


def _viewer(place: Floats, is_looking: bool, radius: float) -> Floats:
    arrow, diamond = [(0, -1), (0.8, 0.8), (0, 0.3), (-0.8, 0.8)], [(0, -0.7), (0.7, 0), (0, 0.7), (-0.7, 0)]
    return np.asarray(place + radius * np.array(arrow if is_looking else diamond))


def _titles(scene: Scene, levels: list[float], storeys: Indices) -> list[str]:
    if len(levels) == 1:
        return []
    titles = []
    for storey, level in enumerate(levels):
        rooms = [scene.objects[at].room or "" for at in np.flatnonzero(storeys == storey)]
        # Walls and lamps reach into the storey of another room.
        own = [room for room in dict.fromkeys(rooms) if room and rooms.count(room) > len(rooms) / 10]
        height = f"{level - levels[0]:.1f} m up" if storey else "lowest floor"
        titles.append(": ".join(filter(None, [height, ", ".join(own[:3])])))
    return titles


def _round_length(most: float) -> float:
    unit = 10.0 ** math.floor(math.log10(most))
    return max(step * unit for step in (1, 2, 5) if step == 1 or step * unit <= most)
