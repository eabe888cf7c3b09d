"""The space of a room, from its boxes in 3D, and from where the speaker stands."""

from functools import cached_property

import numpy as np

from deixis.language.rooms.scenery import SURFACES, hidden, of_kind
from deixis.language.rooms.space import space
from deixis.language.rooms.support import OPEN
from deixis.language.view import View
from deixis.listening.fronts import fronts, loads, middles, unit, walls_of
from deixis.listening.space import Measure, Space, on_the_way, step
from deixis.logic.worlds import Floats, Indices

_SIDES = {"left": (1, -1), "right": (1, 1), "front": (0, 1), "behind": (0, -1)}  # an axis, and a sign
_OPPOSITES = {"left": "right", "bottom": "top", "far": "near", "back": "front", "small": "big"}
_OPPOSITES |= {"short": "tall", "narrow": "long", "end": "middle", "bare": "laden"}
_TURNED = ("facing", "backing", "opposite", "wall", "head", "foot", "end")
_LOOKED_FROM = ("seat", "bed", "toilet", "door", "doorway", "doorframe", "frame", "stair")
_STANDING_OFF = 3.0  # metres from what one faces
_NOTICED, _NOTICED_RATIO = 0.08, 0.05  # metres; a log ratio


class Room(Space):
    """`eye` and `gaze` are from above, and are set only by a sentence's own viewpoint."""

    nearness = ("near", "nearest", "beside", "against")

    def __init__(self, view: View, eye: Floats | None = None, gaze: Floats | None = None) -> None:
        self.view, self.boxes, self.eye, self.gaze = view, space(view), eye, gaze
        self.places, self.salience = self.boxes.centres[:, :2], np.ones(view.worlds.size)

    def viewed(self, ends: dict[str, Floats], candidates: Floats) -> "Room":
        ends = {name: self._one_group(weights**4, candidates) for name, weights in ends.items()}
        at, facing = ends.get("at", ends.get("back")), ends.get("facing", ends.get("about"))
        if at is not None and facing is not None:
            eye = self._mean(self.places, at)
            return Room(self.view, eye, unit(self._mean(self.places, facing) - eye))
        if at is not None and ("back" in ends or of_kind(self.view, _LOOKED_FROM)[at.argmax()]):
            return Room(self.view, self._mean(self.places, at), unit(self._mean(fronts(self.view), at)))
        if (facing := facing if at is None else at) is not None:  # one who stands at a sink faces it
            room = Room(self.view, *self._facing(facing))
            room.heeded = self._around(facing, candidates, "about" in ends)
            return room
        for side, sign in (("left", 1), ("right", -1)):
            if side in ends:
                x, y = sign * unit(self._mean(fronts(self.view), ends[side]))
                gaze = np.array([-y, x])
                return Room(self.view, self._mean(self.places, candidates) - _STANDING_OFF * gaze, gaze)
        return self

    def _one_group(self, weights: Floats, candidates: Floats) -> Floats:
        """Nobody faces the windows of two far walls. They mean those with the most candidates about them."""
        if (weights > 0.3).sum() < 2 + (weights @ candidates > 0.3):
            return weights
        best = (weights * (np.nan_to_num(1 / (1 + self.boxes.gaps**2)) @ candidates)).argmax()
        is_with = (fronts(self.view) @ fronts(self.view)[best] > 0.5) | (self.boxes.gaps[best] < 1.5)
        return np.asarray(weights * is_with) if is_with[best] else weights

    def _around(self, seen: Floats, candidates: Floats, is_beside: bool) -> Floats | float:
        """Facing the bed, "the left lamp" is one of the two at the bed. Chairs are counted farther out."""
        gaps = np.nan_to_num(self.boxes.gaps[:, seen >= seen.max() / 3]).min(1)
        if len(own := np.sort(gaps[candidates > 0.3])) < 2:
            return 1.0
        reach = 1 if is_beside else np.where(of_kind(self.view, ("seat", "table")), 4, 1.2)
        return np.asarray(0.1 + 0.9 / (1 + (np.maximum(gaps - own[int(not is_beside)], 0) / reach) ** 4))

    def _facing(self, weights: Floats) -> tuple[Floats, Floats]:
        """Where one stands to face some things: at their front if they share one, or else out in the room."""
        middle, front = self._mean(self.places, weights), self._mean(fronts(self.view), weights)
        gaze = -unit(front if np.hypot(*front) > 0.6 else self._mean(middles(self.view), weights) - middle)
        return middle - _STANDING_OFF * gaze, gaze

    def _stance(self, weights: Floats) -> tuple[Floats, Floats]:
        if self.eye is not None and self.gaze is not None:
            return self.eye, self.gaze
        middle, directions = self._mean(self.places, weights), self.view.scene.directions
        if self.view.scene.viewer:
            eye, gaze = self.boxes.eye[:2], self.boxes.gaze
            return eye, unit(middle - eye) if np.isnan(gaze[0]) else gaze
        if directions:
            gaze = -unit(self.boxes.level(directions.front)[:2])
            return middle - 1e3 * gaze, gaze
        return self._facing(weights)

    def _mean(self, vectors: Floats, weights: Floats) -> Floats:
        weights = weights * ~np.isnan(vectors[:, 0])
        return np.asarray(weights @ np.nan_to_num(vectors) / max(weights.sum(), 1e-9))

    def around(self, is_ahead: bool) -> Floats | None:
        if self.eye is None and np.isnan(self.boxes.gaze[0]):
            return None
        eye, gaze = self._stance(self.salience)
        offsets = (self.places - eye) * (1 if is_ahead else -1)
        angles = np.arccos((unit(offsets) @ gaze).clip(-1, 1))
        return np.asarray(1 / (1 + (angles / 0.55) ** 3) / (1 + np.hypot(*offsets.T) / 4))

    def toward(self, sides: list[str], weights: Floats) -> Measure:
        values, softness = zip(*[self._toward(side, weights) for side in sides], strict=True)
        return np.sum(values, 0), np.full_like(weights, sum(softness))

    def _toward(self, side: str, weights: Floats) -> tuple[Floats, float]:
        boxes, view = self.boxes, self.view
        if side in _OPPOSITES:
            values, softness = self._toward(_OPPOSITES[side], weights)
            return -values, softness
        if side in ("right", "front", "near"):
            eye, gaze = self._stance(weights)
            ahead, aside = (self.places - eye) @ gaze, (self.places - eye) @ (gaze[1], -gaze[0])
            # A viewer stands among the things, and so goes by distance and bearing.
            is_among = bool(view.scene.viewer) and self.eye is None
            if side != "right":
                return -np.hypot(ahead, aside) if side == "near" or is_among else -abs(ahead), _NOTICED
            return (np.arctan2(aside, abs(ahead)), 0.02) if is_among else (aside, _NOTICED)
        if side == "top":
            return boxes.centres[:, 2], _NOTICED / 2
        if side in ("big", "tall", "long"):
            sizes = {
                "big": np.sqrt(boxes.volumes / boxes.halves.min(1) ** 0.5),
                "tall": boxes.heights,
                "long": boxes.lengths,
            }
            return np.log(np.maximum(sizes[side], 1e-6)), _NOTICED_RATIO
        if side == "corner":
            return -self._from_corners, 2 * _NOTICED
        if side == "laden":
            return np.log1p(loads(view)), 0.1
        if side == "alone":
            return np.where((weights > 0.3) & view.worlds.others, boxes.distances, 99).min(1), 2 * _NOTICED
        is_among = side == "middle" and (weights > 0.3).sum() > 2
        return -np.hypot(
            *(self.places - (self._mean(self.places, weights) if is_among else middles(view))).T
        ), _NOTICED

    @cached_property
    def _from_corners(self) -> Floats:
        """The way to the nearest wall, and to the nearest that lies across it."""
        boxes = self.boxes
        if len(walls := walls_of(self.view)) < 2:
            return -np.asarray(np.hypot(*(self.places - middles(self.view)).T))
        gaps, normals = boxes.floor_gaps[:, walls], boxes.axes[walls, boxes.halves[walls, :2].argmin(1)]
        is_across = abs(normals[gaps.argmin(1)] @ normals.T) < 0.7
        return np.asarray(gaps.min(1) + np.where(is_across, gaps, 9).min(1))

    def noticed(self) -> Floats:
        is_scenery = of_kind(self.view, SURFACES) * bool(self.view.labels.rooms is not None)
        unseen = (
            hidden(self.view) | (abs(self.boxes.bearings()) > np.pi / 2) if self.view.scene.viewer else False
        )
        return np.where(is_scenery, 0.05, 1) * np.where(unseen, 0.3, 1)

    def distances(self, landmarks: Indices) -> Floats:
        return np.asarray(self.boxes.gaps[:, landmarks] + 0.07 * self.boxes.distances[:, landmarks])

    def linked(self, name: str, landmarks: Indices, is_inverse: bool) -> Floats:
        a, b = np.arange(len(self.places))[:, None], landmarks[None]
        return self._holds(name, *((b, a) if is_inverse else (a, b)))

    def _holds(self, name: str, a: Indices, b: Indices) -> Floats:
        boxes = self.boxes
        close = 1 / (1 + (boxes.gaps[a, b] / 0.5) ** 2)
        if name in _SIDES:
            return self._on_side(name, a, b)
        if name in ("under", "supporting"):
            is_tucked = np.minimum(4 * boxes.over[a, b], 1) * step(
                (boxes.tops[b] - boxes.bottoms[a] - 0.3) / 0.1
            )
            below = np.maximum(
                self._holds("above", b, a),
                0.8 * is_tucked * step((boxes.bottoms[b] + 0.6 - boxes.bottoms[a]) / 0.1),
            )
            return self._holds("on", b, a) if name == "supporting" else np.asarray(below)
        shared, rise = np.maximum(boxes.over[a, b], boxes.over[b, a]), boxes.rises[a, b]
        is_higher = step((boxes.bottoms[a] - boxes.bottoms[b] - 0.05) / 0.03)
        in_line = 0.3 / (1 + (boxes.floor_gaps[a, b] / 0.2) ** 2) + 0.7 * step((shared - 0.12) / 0.04)
        if name == "above":
            return np.asarray(
                in_line * is_higher * (0.35 * step((rise + 0.3) / 0.1) + 0.65 * step((rise - 0.03) / 0.02))
            )
        if name == "on":
            # A pillow lies within its sofa's box, and a picture hangs on its wall's side.
            is_atop = np.maximum(step((rise + 0.2) / 0.03), of_kind(self.view, OPEN)[b])
            rests = is_higher * step((0.19 - rise) / 0.02) * (0.6 + 0.4 * is_atop)
            is_surface = of_kind(self.view, (*SURFACES, "rug", "door"))[b]
            return np.asarray(np.maximum(rests * in_line, np.where(is_surface, close**8, 0.1 * close)))
        if name in ("in", "of", "middle"):
            central = 1 / (1 + (2 * boxes.distances[a, b] / boxes.lengths[b]) ** 2) if name == "middle" else 1
            return np.asarray(close * (0.3 + 0.7 * boxes.inside[a, b]) * central)
        if name in _TURNED:
            return self._turned(name, a, b, close)
        # Whatever else, they are together.
        return np.asarray(np.maximum(0.6 * close, self._holds("on", b, a)))

    def _turned(self, name: str, a: Indices, b: Indices, close: Floats) -> Floats:
        """The links that go by the way that things are turned."""
        boxes, looks, offsets = self.boxes, fronts(self.view), self.places[a] - self.places[b]
        ahead, alike = (looks[b] * unit(offsets)).sum(-1), (looks[a] * looks[b]).sum(-1)
        if name in ("facing", "backing"):
            away = (looks[a] * unit(offsets)).sum(-1)
            return step(((away if name == "backing" else -away) - 0.6) / 0.12) * close**0.1
        if name == "opposite":
            is_across = 0.6 * step((-alike - 0.7) / 0.1) * step((ahead - 0.2) / 0.1)
            return np.asarray(np.maximum(step((ahead - 0.7) / 0.12), is_across) * (1 - 0.7 * close))
        if name == "wall":
            in_line = step((alike - 0.7) / 0.1) / (1 + ((looks[b] * offsets).sum(-1) / 0.8) ** 4)
            by_walls = np.nan_to_num(1 / (1 + (boxes.floor_gaps[:, walls_of(self.view)] / 0.4) ** 4))
            return np.asarray(np.maximum(in_line, 0.5 * (by_walls[a] * by_walls[b]).max(-1, initial=0)))
        # A bed has a head and a foot, but either end of a table is its head.
        is_bed = of_kind(self.view, ("bed", "toilet"))
        along = (np.where(is_bed[:, None], looks, boxes.long_ways)[b] * offsets).sum(-1)
        out = np.where(is_bed[b], -along if name == "head" else along, abs(along)) / boxes.lengths[b]
        return np.asarray(close * step((out - np.where(is_bed[b], 0.2, 0.45)) / 0.06))

    def _on_side(self, name: str, a: Indices, b: Indices) -> Floats:
        """The sentence's own viewpoint comes first, then the landmark's front, then the viewer."""
        boxes, (axis, sign), view = self.boxes, _SIDES[name], self.view
        looks = -fronts(view)
        if view.scene.viewer or view.scene.directions:
            seen = unit(self.places - self._stance(self.salience)[0])
            looks = np.where(np.isnan(boxes.fronts), seen, looks)
        if self.gaze is not None:
            looks = np.where(np.isnan(boxes.fronts) | bool(axis), self.gaze, looks)
        offsets, reaches = self.places[b] - self.places[a], boxes.reaches(looks)
        along = (offsets * looks[b]).sum(-1), offsets[..., 1] * looks[b, 0] - offsets[..., 0] * looks[b, 1]
        out, aside = sign * along[axis], np.maximum(abs(along[1 - axis]) - reaches[1 - axis][b], 0)
        fits = step((out - 0.6 * reaches[axis][b]) / 0.1) / (1 + (aside / (0.3 + 0.35 * abs(out))) ** 2)
        return np.asarray(fits / (1 + (boxes.gaps[a, b] / (2 + boxes.halves[b].max(-1))) ** 2))

    def between(self, one: int, other: int) -> Floats:
        on_line = on_the_way(self.places.T, one, other)
        if not self.boxes.has_box[one]:
            return on_line
        spread = 1 + self.boxes.distances[one, other] / 10
        return np.asarray((0.75 * self.boxes.between(one, other) + 0.25 * on_line) / spread)
