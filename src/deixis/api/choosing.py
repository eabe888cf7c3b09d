"""Ways of taking from proved candidates: as people would, and so that they differ."""

import random
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace

from deixis.language.view import Predicate, View, derived
from deixis.logic.grammar import COST_UNIT
from deixis.search.stream import Candidate

CHOICES_A_VARIANT = 3
_REPEAT_COST, _CHANCE, _COST_OF_A_TURN = 2.0, 2.0, 1.0
_FAVOURITES = 3


def marked_optimal(cheapest: Iterator[Candidate]) -> Iterator[Candidate]:
    """From here on, `in_order` says that none is cheaper."""
    for first in cheapest:
        yield first
        yield from (replace(one, in_order=first.in_order and one.cost == first.cost) for one in cheapest)


def as_people(view: View, liked: Iterator[Candidate], cheapest: Iterator[Candidate]) -> Iterator[Candidate]:
    """The `liked` are by place or size. One in cheaper words, such as a label, comes before them."""
    lead: Iterator[Candidate] = islice(liked, _FAVOURITES)
    turns = deque([cheapest, liked])
    if cheaper := _cheaper_than_places(view):
        first = list(islice(cheapest, 1))
        turns = deque([liked, chain(first, cheapest)])
        said = [predicate for one in first for predicate, _ in one.program.clauses]
        if any(type(one) in cheaper or (one.among and one.among.attributes) for one in said):
            lead = iter(first)
    yield from distinct(chain(lead, _in_turn(turns)))


def distinct(candidates: Iterator[Candidate]) -> Iterator[Candidate]:
    given = set()
    for candidate in candidates:
        if candidate.program not in given:
            yield candidate
            given.add(candidate.program)


@derived
def _cheaper_than_places(view: View) -> list[type[Predicate]]:
    least = view.costs["rank"] * COST_UNIT
    return [family for cost, family in view.families if cost < least]


def _in_turn(turns: deque[Iterator[Candidate]]) -> Iterator[Candidate]:
    while turns:
        if candidate := next(turns[0], None):
            turns.rotate(-1)
            yield candidate
        else:
            turns.popleft()


def varied(choices: list[Candidate], count: int, chance: random.Random, by_cost: bool) -> list[Candidate]:
    """The first, and then cheap or early ones that speak of other things than those before."""
    chosen = [choices.pop(0)]
    scores = {
        one.program: (one.cost or 0 if by_cost else turn * _COST_OF_A_TURN) + chance.uniform(0, _CHANCE)
        for turn, one in enumerate(choices)
    }
    while choices and len(chosen) < count:
        said = _subjects(chosen[-1])
        for one in choices:
            scores[one.program] += _REPEAT_COST * len(said & _subjects(one))
        chosen.append(min(choices, key=lambda one: scores[one.program]))
        choices.remove(chosen[-1])
    return chosen


def _subjects(candidate: Candidate) -> set[object]:
    """What a description speaks of: its families, its predicates and its landmarks."""
    predicates = [predicate for predicate, _ in candidate.program.clauses if predicate.family != "noun"]
    return {*predicates, *[predicate.family for predicate in predicates], *candidate.witness[1:]}
