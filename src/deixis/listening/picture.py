"""The space of a picture, from its boxes."""

import numpy as np

from deixis.language.layout import Pairs
from deixis.language.view import View
from deixis.listening.space import Measure, Space, on_the_way, step
from deixis.logic.worlds import Floats, Indices

_POINT_SIDE, _NEAR = 0.08, 0.15  # of the picture's side, and of its diagonal
_FAINT = 0.1  # of the picture's side


class Picture(Space):
    def __init__(self, view: View) -> None:
        self.layout = layout = view.layout
        self.starts, self.ends = (
            np.clip(edges / layout.frame, -0.1, 1.1) for edges in (layout.starts, layout.ends)
        )
        self.centres = x, y = (self.starts + self.ends) / 2
        self.sides = width, height = np.where(
            layout.has_box, np.maximum(self.ends - self.starts, 1e-3), _POINT_SIDE
        )
        self.size = size = np.sqrt(width * height)
        self.salience = np.nan_to_num(size**2, nan=_POINT_SIDE**2)
        across, upward, ratio = 0.01 + 0.06 * width, 0.01 + 0.08 * height, np.full_like(x, 0.08)
        depth = self.ends[1] + 0.15 * np.log(size)
        self._measures: dict[str, Measure] = {}
        for one, other, values, softness in (
            ("right", "left", x, across),
            ("bottom", "top", y, upward),
            ("front", "back", depth, upward),
            ("near", "far", depth, upward),
            ("big", "small", np.log(size), ratio),
            ("tall", "short", np.log(height), ratio),
            ("long", "narrow", np.log(width), ratio),
        ):
            self._measures |= {one: (values, softness), other: (-values, softness)}
        self._measures["corner"] = abs(x - 0.5) + abs(y - 0.5), across + upward
        self._measures["end"] = abs(x - 0.5), across + upward

    def toward(self, sides: list[str], weights: Floats) -> Measure:
        found = [self._measures.get(side) or self._among(side, weights) for side in sides]
        if len(sides) == 2 and "middle" in sides and not {"left", "right"}.isdisjoint(sides):
            found[sides.index("middle")] = -abs(self.centres[1] - 0.5), self._measures["top"][1]
        values, softness = found[0] if len(found) == 1 else np.sum(found, 0)
        return values, softness

    def _among(self, side: str, weights: Floats) -> Measure:
        points, softness = np.nan_to_num(self.centres, nan=0.5), self._measures["left"][1]
        mean = points @ weights / weights.sum()
        if side == "centre":
            return -np.hypot(*(points - 0.5)), softness
        if side == "alone":
            return np.hypot(*(points - mean[:, None])), 2 * softness
        x, y = points - (0.75 * mean[:, None] + 0.125)
        return -np.hypot(x, 0.6 * y), softness

    def distances(self, landmarks: Indices) -> Floats:
        pairs = Pairs(self.layout, slice(None), landmarks)
        return np.asarray(
            (pairs.gaps + pairs.reaches + 0.5 * pairs.distances) / (2 * _NEAR * self.layout.diagonal)
        )

    def shares(self, landmarks: Indices) -> tuple[Floats, Floats]:
        """How much of each object lies in each landmark, and of the landmark in it."""
        ends = np.minimum(self.ends[..., None], self.ends[:, None, landmarks])
        both = np.maximum(ends - np.maximum(self.starts[..., None], self.starts[:, None, landmarks]), 0).prod(
            0
        )
        return both / self.size[:, None] ** 2, both / self.size[landmarks] ** 2

    def linked(self, name: str, landmarks: Indices, is_inverse: bool) -> Floats:
        sign, distances = 1 - 2 * is_inverse, self.distances(landmarks)
        reach = (self.sides[..., None] + self.sides[:, None, landmarks]) / 2
        across, down = sign * (self.centres[..., None] - self.centres[:, None, landmarks]) / reach
        inside, around = self.shares(landmarks)[::sign]
        close = 1 / (1 + distances**2)
        if name in ("left", "right"):
            return step(across * (-10 if name == "left" else 10) - 1) * np.sqrt(close)
        if name in ("above", "under"):
            return step(down * (-10 if name == "above" else 10) - 1) * step(4 - 4 * abs(across)) * close**0.25
        if name in ("front", "behind"):
            depth = self._measures["front"][0]
            nearer = sign * (depth[:, None] - depth[landmarks]) * (1 if name == "front" else -1)
            return (0.15 + 0.85 * step(nearer / 0.04)) * close
        if name == "on":
            return close * (0.2 + 0.8 * step(inside * 12 - 2)) * (0.3 + 0.7 * step(2 - 6 * down))
        if name in ("in", "of", "middle"):
            return np.asarray(close * (0.15 + 0.85 * inside))
        if name in ("beside", "against"):
            return close
        if name == "opposite":
            return 1 - 0.7 * close
        return np.asarray(
            close * (0.3 + 0.7 * np.maximum(inside, around))
        )  # whatever else, they are together

    def between(self, one: int, other: int) -> Floats:
        return on_the_way(self.layout.centres, one, other)
