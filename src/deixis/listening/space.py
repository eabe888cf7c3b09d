"""Where things are, in degrees and not in truths. People's words are looser than any proof's margins."""

from abc import ABC, abstractmethod

import numpy as np

from deixis.logic.worlds import Floats, Indices

Measure = tuple[Floats, Floats]
"""How far each object is toward something, and by how much two must differ for people to notice."""


class Space(ABC):
    """What the scene doesn't show is NaN."""

    salience: Floats
    """From 0 to 1: whether people would count an object among others of its kind."""
    heeded: Floats | float = 1.0
    """From 0 to 1: whether it is among those that a sentence's viewpoint turns the mind to."""
    nearness: tuple[str, ...] = ("near", "nearest")
    """The links that are taken as a preference for the nearest."""

    def viewed(self, ends: dict[str, Floats], candidates: Floats) -> "Space":
        """For one who chooses among some objects. `ends` has the weights of each viewpoint's landmark."""
        return self

    def noticed(self) -> Floats:
        """From 0 to 1: whether a speaker would think of each object at all."""
        return np.ones_like(self.salience)

    def around(self, is_ahead: bool) -> Floats | None:
        """From 0 to 1: whether each is in front of the speaker, or behind. None if they are outside."""
        return None

    @abstractmethod
    def toward(self, sides: list[str], weights: Floats) -> Measure:
        """For places of cues.toml, among the objects with those weights."""

    @abstractmethod
    def distances(self, landmarks: Indices) -> Floats:
        """A row for each object, in units of what people would call near."""

    @abstractmethod
    def linked(self, name: str, landmarks: Indices, is_inverse: bool) -> Floats:
        """From 0 to 1, with a row for each object."""

    @abstractmethod
    def between(self, one: int, other: int) -> Floats:
        """From 0 to 1 for each object."""


def step(values: Floats) -> Floats:
    """The logistic function."""
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2))


def on_the_way(points: Floats, one: int, other: int) -> Floats:
    """How well each point, a column, lies between two of them."""
    way, offsets = points[:, other] - points[:, one], points - points[:, one, None]
    along = way @ offsets / (length := float(way @ way) + 1e-9)
    aside = ((offsets - np.outer(way, along)) ** 2).sum(0) / length
    return np.asarray(step(np.minimum(along, 1 - along) / 0.04) * np.exp(-aside / 0.12))
