"""A detector's mistakes as a probabilistic program: a run is one way that the scene may really be."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from deixis import inference as di
from deixis.perception.boxes import Floats
from deixis.perception.mistakes.calibration import Calibration, Noise, Reading
from deixis.perception.mistakes.evidence import NAME, UNNAMED, Evidence
from deixis.perception.mistakes.matching import SAME_OBJECT

Choice = Any
"""A number or, where a run draws many worlds at once, an array with one for each."""
_TAKES_AFTER = 0.3
"""The chance that a missed object has an attribute of the detection that it is placed from, as sheep do."""
_MOST_MISSED = 12


class Thing(NamedTuple):
    """An object that may be `there`, told by how it differs from the detection at `source`."""

    there: Choice
    source: Choice
    values: dict[str, Choice]  # for its name and each kind of attribute, a place in the model's `values`
    edges: list[Choice]  # how far the left, top, right and bottom of the box move
    floor: list[Choice]  # how far it moves to the right and to the front


class Outcome(NamedTuple):
    found: list[Thing]  # one for each detection
    repeats: list[Choice]  # for each detection, the real one that it is a duplicate of, or -1
    missed: list[Thing]


class Mistakes:
    """Each choice is fitted as a distribution given the scores and the earlier choices.

    So the scores need no `observe`: a run is a draw from the posterior, and all runs weigh the same.
    Given a number of `worlds`, each choice is an array, and a call is that many runs, with no engine.
    """

    def __init__(
        self, evidence: Evidence, calibration: Calibration, worlds: int | None = None, seed: int = 0
    ) -> None:
        rng = np.random.default_rng(seed)
        self._sample: Callable[[str, di.Distribution], Choice] = (
            di.sample if worlds is None else lambda _, distribution: distribution.sample(rng)
        )
        self.evidence, self.calibration = evidence, calibration
        self._zero: Choice = 0.0 if worlds is None else np.zeros(worlds)
        self._standard = di.Normal(self._zero, 1)
        features = evidence.features
        self.log_odds = calibration.real.weights.of(features).tolist()
        self.readings = [
            {kind: self._reading(kind, *choice) for kind, choice in evidence.choices(index).items()}
            for index in range(len(features))
        ]
        self.values: dict[str, list[str | None]] = {}
        """For each kind, all its values. The first, None, is that of a detection with no scores for it."""
        for readings in self.readings:
            for kind, (values, _) in readings.items():
                self.values[kind] = list(dict.fromkeys([*self.values.get(kind, [None]), *values]))
        self.miss_rates = np.exp(calibration.missed.log_rate.of(features).clip(-30, 5))

    def __call__(self) -> Outcome:
        found: list[Thing] = []
        repeats = []
        for index, log_odds in enumerate(self.log_odds):
            overlap, inside, nearest = self._zero, self._zero, np.array(-1)
            for other in np.flatnonzero(self.evidence.overlaps[index, :index]).tolist():
                its_overlap = self.evidence.overlaps[index, other] * found[other].there
                overlap, nearest = (
                    np.maximum(overlap, its_overlap),
                    np.where(its_overlap >= overlap, other, nearest),
                )
                inside = np.maximum(inside, self.evidence.inside[index, other] * found[other].there)
            log_odds += self.calibration.real.repeat * overlap + self.calibration.real.part * inside
            found.append(self._found(index, self.is_real(index, log_odds)))
            repeats.append(np.where((overlap >= SAME_OBJECT) > found[-1].there, nearest, -1))
        return Outcome(found, repeats, self._missed(found) if found else [])

    def is_real(self, index: int, log_odds: Choice) -> Choice:
        return self._sample(f"real {index}", di.Bernoulli((1 + np.tanh(log_odds / 2)) / 2)) > 0

    def read(self, index: int, kind: str) -> Choice:
        """A place among that detection's own values."""
        return self._pick(f"{kind} of {index}", self.readings[index][kind][1])

    def _found(self, index: int, there: Choice) -> Thing:
        values, edges, floor = dict.fromkeys(self.values, 0), [0.0] * 4, [0.0] * 2
        if np.any(there):
            for kind, (own, _) in self.readings[index].items():
                values[kind] = np.array(list(map(self.values[kind].index, own)))[self.read(index, kind)]
            scale = self._scale(f"box error {index}", self.calibration.box, index)
            edges = [
                scale * side * self._sample(f"edge {index}", self._standard)
                for side in [*self.evidence.sides[index]] * 2
            ]
            if self.calibration.position and self.evidence.detections[index].position:
                scale = self._scale(f"position error {index}", self.calibration.position, index)
                floor = [scale * self._sample(f"position {index}", self._standard) for _ in range(2)]
        return Thing(there, index, values, edges, floor)

    def _missed(self, found: list[Thing]) -> list[Thing]:
        misses = self.calibration.missed
        if_real = misses.if_real + misses.if_real_by_score * self.evidence.log_odds
        rates = self.miss_rates * np.exp(if_real.clip(-50, 50) * np.array([thing.there for thing in found]).T)
        namesakes = self._sample("missed namesakes", di.Poisson(np.minimum(rates.sum(-1), 1e3)))
        strangers = self._sample("missed strangers", di.Poisson(misses.strangers + self._zero))
        # More would change the answer little: the first few already spoil what they can.
        namesakes, strangers = np.minimum(namesakes, _MOST_MISSED), np.minimum(strangers, _MOST_MISSED)
        return [
            self._missed_one(rates, number < namesakes + strangers, number >= namesakes)
            for number in range(int(np.max(namesakes + strangers)))
        ]

    def _missed_one(self, rates: Floats, there: Choice, stranger: Choice) -> Thing:
        misses, zero = self.calibration.missed, self._zero
        source = self._pick("missed near", rates)
        values = {}
        for kind, known in self.values.items():
            if kind == NAME:
                names = [
                    known.index(name or UNNAMED) * (NAME in own)
                    for name, own in zip(self.evidence.names, self.readings, strict=True)
                ]
                values[kind] = np.where(stranger, known.index(UNNAMED), np.array(names)[source])
            else:
                alike = self._sample("missed alike", di.Bernoulli(_TAKES_AFTER + zero))
                values[kind] = self._pick(
                    f"missed {kind}", self._chances(kind)[np.asarray(alike, int), source]
                )
        distance = self._sample(
            "missed distance", di.LogNormal(misses.log_distance[0] + zero, misses.log_distance[1])
        )
        way = self._sample("missed way", di.Uniform(zero, 2 * math.pi))
        growth = self._scale("missed size", misses.size, source) - 1
        step = distance * np.cos(way), distance * np.sin(way)
        edges = [
            self.evidence.frame[axis] * step[axis] + sign * self.evidence.sides[source, axis] * growth / 2
            for sign in (-1, 1)
            for axis in (0, 1)
        ]
        return Thing(there, source, values, edges, [along * misses.floor_scale for along in step])

    def _chances(self, kind: str) -> Floats:
        """For each detection, over all of a kind's values: even among its own, and then as its scores say."""
        table = np.zeros((2, len(self.readings), len(self.values[kind])))
        for index, readings in enumerate(self.readings):
            own, chances = readings.get(kind, ([None], 1.0))
            places = list(map(self.values[kind].index, own))
            table[0, index, places], table[1, index, places] = 1, chances
        return table

    def _reading(self, kind: str, scores: dict[str, float], values: list[str]) -> tuple[list[str], Floats]:
        reading = self.calibration.name if kind == NAME else self.calibration.attributes.get(kind, Reading())
        return values, reading.chances(scores, values)

    def _pick(self, site: str, chances: Floats) -> Choice:
        return self._sample(
            site, di.Categorical(np.broadcast_to(chances, (*np.shape(self._zero), chances.shape[-1])))
        )

    def _scale(self, site: str, noise: Noise, source: Choice) -> Choice:
        log_scale = noise.log_scale.of(self.evidence.features[source]).clip(-30, 30)
        return self._sample(site, di.LogNormal(log_scale + self._zero, noise.spread))
