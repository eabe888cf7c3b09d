"""What a person may vouch for, and the runs of the model that agree with them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from deixis.errors import InputError
from deixis.logic.worlds import Flags, Indices
from deixis.perception.mistakes.evidence import NAME
from deixis.perception.mistakes.model import Choice, Outcome, Thing

THERE, REPEATS = " there", " repeats"  # no kind of attribute begins with a space
Values = Mapping[str, list[str | None]]


class Fact(NamedTuple):
    """Of a detection: that it is there, repeats another, or has a value of some kind. Or of a missed name."""

    detection: int | None
    kind: str
    value: str | int | None = None

    def holds(self, runs: Outcome, values: Values) -> Flags:
        if self.detection is not None and self.kind == REPEATS:
            return np.asarray(runs.repeats[self.detection] == self.value)
        found: Flags = np.zeros_like(runs.found[0].there)
        for thing in runs.missed if self.detection is None else [runs.found[self.detection]]:
            wanted = self.kind == THERE or thing.values[self.kind] == values[self.kind].index(str(self.value))
            found |= thing.there & wanted
        return found


def missed(name: str) -> Fact:
    return Fact(None, NAME, name)


def agreeing(runs: Outcome, values: Values, known: Mapping[Fact, bool], most: int) -> Outcome:
    """Rejection: the runs that are kept are draws from the posterior given the facts, and weigh the same."""
    kept: Indices = np.flatnonzero(np.all([fact.holds(runs, values) == known[fact] for fact in known], 0))[
        :most
    ]
    if not len(kept):
        raise InputError("the answers are too unlikely together, by the detector's scores: correct the scene")

    def taken(choice: Choice) -> Choice:
        return choice[kept] if np.ndim(choice) else choice

    def thing(one: Thing) -> Thing:
        own = {kind: taken(value) for kind, value in one.values.items()}
        return Thing(
            taken(one.there), taken(one.source), own, [*map(taken, one.edges)], [*map(taken, one.floor)]
        )

    return Outcome([*map(thing, runs.found)], [*map(taken, runs.repeats)], [*map(thing, runs.missed)])
