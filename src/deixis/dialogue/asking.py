"""The question that tells most of what is meant, for the effort that it takes to answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from deixis.dialogue.belief import SLIP, STRAY, Belief
from deixis.dialogue.traits import Trait, traits
from deixis.language.orders import order
from deixis.logic import bitset, members
from deixis.logic.worlds import Flags, Floats, Indices

_NEGLIGIBLE, _ALIVE = 0.003, 0.2  # shares of the greatest chance
_MOST_CANDIDATES, _MOST_OPTIONS, _MOST_CHOICES = 40, 60, 1000
_LEAST_OPTION, _LEAST_COVER, _MOST_OVERLAP = 0.1, 0.65, 0.01  # chances, for a choice
_PATIENCE = 12.0  # a question of this effort must tell twice as much as one of none
_AGAIN, _PASSED, _MIXED = 3.0, 8.0, 3.0  # effort: of an earlier topic, an unanswered one, two in one choice
_LEFT_OUT = 12.0  # the effort of a choice that lacks the answer
_SHARED = 2.0  # the effort that a further option of a choice saves, as the eye is already there

Question = tuple[Trait, ...]
"""One makes a question of yes or no, and more a choice."""


class Asked(NamedTuple):
    options: Question
    was_answered: bool


def alive(belief: Belief, share: float = _ALIVE) -> list[int]:
    """The objects of the reading that are still in the running, the likeliest first."""
    chances, places = belief.chances()[:-1], belief.reading.places
    best = np.argsort(-chances, kind="stable")[: np.count_nonzero(chances > share * chances.max(initial=0))]
    return [places[id] for id in map(belief.ids.__getitem__, best.tolist()) if id in places]


def questions(
    belief: Belief, earlier: Sequence[Asked], least_bits: float, choices: bool
) -> Iterator[Question]:
    """The best first. Only what is proved counts: an object that might answer either way adds no bits."""
    live = belief.meant > _NEGLIGIBLE * belief.meant.max(initial=0)
    pool, efforts = _pool(belief, live, earlier)
    if not pool:
        return
    table = _Table(belief, live, pool)
    sets = [np.arange(len(pool))[:, None]]
    sets += _choices(table, pool, efforts, bitset(alive(belief))) if choices else []
    scored: list[tuple[float, list[int]]] = []
    for some in filter(len, sets):
        topics = np.array([trait.topic for trait in pool])[some]
        effort = (efforts[some].sum(1) - _SHARED * (some.shape[1] - 1)).clip(0)
        effort += _MIXED * (topics != topics[:, :1]).sum(1)
        effort += _LEFT_OUT * (1 - table.shares[some].sum(1)) * (some.shape[1] > 1)
        bits = table.bits(some)
        merits = (bits / (1 + (effort / _PATIENCE) ** 2)).round(9)[bits >= least_bits]
        scored += zip((-merits).tolist(), some[bits >= least_bits].tolist(), strict=True)
    across = np.nan_to_num(order(belief.reading, "horizontal").along)
    before = {frozenset([trait.point for trait in one.options]) for one in earlier}
    for _, places in sorted(scored):
        options = [pool[place] for place in places]
        if frozenset([trait.point for trait in options]) not in before:
            yield tuple(sorted(options, key=lambda trait: across[members(trait.certain)[0]]))


def _pool(belief: Belief, live: Flags, earlier: Sequence[Asked]) -> tuple[list[Trait], Floats]:
    """The easiest way to ask of each set of candidates, easiest first."""
    more, spent = Counter[str](), set()
    for options, was_answered in earlier:
        more.update(dict.fromkeys([trait.topic for trait in options], _AGAIN if was_answered else _PASSED))
        spent |= {trait.point for trait in options if len(options) == 1 or not was_answered}
    offered = traits(belief.reading, alive(belief, _NEGLIGIBLE)[:_MOST_CANDIDATES])
    mask, kept = belief.view.worlds.pack(live.reshape(belief.view.worlds.shape)), dict[object, Trait]()
    for trait in sorted(offered, key=lambda trait: trait.effort + more[trait.topic]):
        certain, possible = belief.fitting(trait)
        if trait.certain and certain & mask and trait.point not in spent:
            kept.setdefault((certain & mask, possible & mask, trait.is_claim, trait.topic), trait)
    return list(kept.values()), np.array([trait.effort + more[trait.topic] for trait in kept.values()])


class _Table:
    """For each trait and candidate, the chance that it is meant and the trait is `certain`, or `possible`."""

    def __init__(self, belief: Belief, live: Flags, pool: Sequence[Trait]) -> None:
        grouped = np.argsort(belief.who[live], kind="stable")
        who, self._weights = belief.who[live][grouped], belief.meant[live][grouped]
        self._cells = [
            np.array([belief.flags(objects)[live][grouped] for objects in side])
            for side in zip(*map(belief.fitting, pool), strict=True)
        ]
        firsts, nobody = np.unique(who, return_index=True)[1], belief.nobody.sum()

        def by_candidate(cells: Flags, stray: float) -> Floats:
            chances = np.add.reduceat(cells * self._weights, firsts, -1)
            strays = np.full((len(cells), 1), nobody * stray)
            if who[-1] == len(belief.ids):  # an object that was missed is none of these too
                chances, strays = chances[:, :-1], strays + chances[:, -1:]
            return np.hstack([chances, strays])

        self.certain, self.possible = (by_candidate(cells, STRAY) for cells in self._cells)
        self.chances = by_candidate(np.ones((1, len(who)), np.bool_), 1)
        self.shares = self.certain[:, :-1].sum(1) / self.chances[0, :-1].sum().clip(1e-30)

    def overlaps(self, places: Indices) -> Floats:
        """The chance that one trait is true of what is meant, and another may be."""
        certain, possible = (cells[places] for cells in self._cells)
        both = (certain * self._weights) @ possible.T
        return np.asarray(both + both.T)

    def bits(self, questions: Indices) -> Floats:
        """The mutual information of the answer and the candidate, over those whose answer is proved."""
        neither = (self.chances - self.possible[questions].sum(1)).clip(0)
        truthful = np.concatenate([self.certain[questions], neither[:, None]], 1)
        wrong = (truthful.sum(1, keepdims=True) - truthful) * SLIP / questions.shape[1]
        joint = truthful * (1 - SLIP) + wrong + 1e-30
        apart = joint.sum(1, keepdims=True) * joint.sum(2, keepdims=True) / joint.sum((1, 2), keepdims=True)
        return np.asarray((joint * np.log2(joint / apart)).sum((1, 2)))


def _choices(table: _Table, pool: Sequence[Trait], efforts: Floats, running: int) -> list[Indices]:
    """Of two and of three options that exclude each other, and that "neither" seldom answers.

    They are claims of one topic, as "is it red or blue?", or each is one candidate: "the red one".
    """
    places = np.flatnonzero(table.shares >= _LEAST_OPTION)[:_MOST_OPTIONS]
    options, shares = [pool[place] for place in places], table.shares[places]
    is_single = np.array([is_one(trait, running) for trait in options], np.bool_)
    topics = np.array([trait.topic if trait.is_claim else str(at) for at, trait in enumerate(options)])
    apart = np.triu(table.overlaps(places) <= _MOST_OVERLAP, 1)
    found: list[list[Indices]] = [[], []]
    for fit in (apart & is_single & is_single[:, None], apart & (topics == topics[:, None])):
        found[0].append(np.argwhere(fit))
        found[1].append(np.argwhere(fit[:, :, None] & fit[:, None] & fit))
    covering = [places[some[shares[some].sum(1) >= _LEAST_COVER]] for some in map(np.concatenate, found)]
    return [some[np.argsort(efforts[some].sum(1), kind="stable")[:_MOST_CHOICES]] for some in covering]


def is_one(trait: Trait, running: int) -> bool:
    """Whether it can be said with "the"."""
    return not trait.is_claim or ((trait.possible & running) or trait.possible).bit_count() == 1
