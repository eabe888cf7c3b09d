"""Drafts: descriptions that are trees, and how they grow.

A draft grows as a sentence is spoken. An object gets its properties and then its links, each in a fixed
order, and a landmark is finished before the next link begins. Each clause must be able to rule out a rival.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from deixis.language.families.salience import prominence
from deixis.language.view import Offer, Predicate, View
from deixis.logic import Clause, Program, bitset, members
from deixis.logic.grammar import COST_UNIT
from deixis.search.selectivity import reached, subjects

Offers = Callable[[type[Predicate], str], Sequence[Offer]]
Step = tuple[Offer, int, tuple[int, ...]]
"""A clause: what is said, of which variable, and its landmarks."""
Rivals = list[tuple[int, int]]
"""For each variable that may grow, its depth in the path, and its objects that help a rival to fit."""
Order = tuple[int, ...]
"""A place in the order of clauses: whether it is a link, its family's place, and its own among the offers."""

_COMPLETE = (2,)
"""After every clause."""


class _Variable(Struct, gc=False):
    noun: str
    choices: int  # the objects that it may stand for in a witness
    parent: int = 0
    link: Offer | None = None
    rows: Sequence[int] = ()  # for each object as its parent, those that it may stand for
    against: int = 0  # the parent's rivals when it was added
    last: Order = ()  # that of its last clause


class Draft(Struct, gc=False):
    cost: int
    steps: tuple[Step, ...]
    variables: tuple[_Variable, ...]
    path: tuple[int, ...]  # the variables that may still grow, each after the one that it hangs on


class Move(Struct, gc=False):
    """To say one more thing of the variable at some depth in a draft's path, against its rivals."""

    cost: int
    draft: Draft
    depth: int
    rivals: int
    offer: Offer
    order: Order


class Drafts:
    """Those of one target. They are tried on `view`, in the words that `offers` has for `reading`.

    Those differ only where the view has many worlds. The reading's objects are then its first.
    """

    def __init__(self, view: View, target: int, most_variables: int, reading: View, offers: Offers) -> None:
        self.view, self.target, self.most_variables = view, target, most_variables
        self.reading, self.offers = reading, offers
        self._reaches: dict[tuple[Predicate, bool, int], int] = {}

    def first(self) -> Draft:
        noun = self.reading.noun_of(self.target)
        return Draft(
            self.reading.noun_cost, self._opening(noun, 0), (_Variable(noun, 1 << self.target),), (0,)
        )

    def fitting(self, steps: Sequence[Step], count: int, side: int) -> list[int]:
        """What each variable may be, by the clauses below it. Two variables may name one object here."""
        view = self.view
        sets = [view.presence.present] * count
        for offer, variable, landmarks in reversed(steps):
            if landmarks:
                sets[variable] &= subjects(
                    view, offer.predicate, offer.inverse, side, *[sets[v] for v in landmarks]
                )
            else:
                sets[variable] &= view.truth(offer.predicate)[side]
        return sets

    def rivals(self, draft: Draft, possible: list[int]) -> Rivals:
        """From what each variable may be, with only rivals for the first."""
        if len(draft.path) == 1:
            return [(0, possible[0])] if possible[0] else []
        rivals, first = {0: possible[0]}, 0
        for number in draft.path[1:]:
            variable, rivals[number] = draft.variables[number], possible[number]
            if variable.link and variable.link.predicate.arity == 2:
                rivals[number] &= self._reached(variable.link, rivals[variable.parent])
            # To go on elsewhere would finish a landmark that has done nothing yet.
            if rivals[variable.parent] == variable.against:
                first = draft.path.index(variable.parent) + 1
        return [(depth, some) for depth, some in enumerate(rivals.values()) if some and depth >= first]

    def moves(self, draft: Draft, open_to: Rivals, place: int, family: type[Predicate]) -> list[Move]:
        """With the offers of the family at a place in the order."""
        moves, is_link = [], family.arity > 1
        base = draft.cost + self.reading.noun_cost * (family.arity - 1)
        for depth, rivals in open_to:
            own = draft.variables[draft.path[depth]]
            # "Between the cup that is on a tray and the lamp" is hard to follow.
            is_ended = own.link and (own.link.ends or own.link.predicate.arity > 2)
            is_barred = is_link or (family.trails and own.link and not own.link.predicate.among)
            if own.last[:2] > (is_link, place) or (is_ended and is_barred):
                continue
            for number, offer in enumerate(self.offers(family, own.noun)):
                if own.choices & offer.objects and not (depth and offer.of_target):
                    order = is_link, place, number
                    if not own.last or (order >= own.last and not offer.predicate.among):
                        moves.append(
                            Move(base + round(offer.cost * COST_UNIT), draft, depth, rivals, offer, order)
                        )
        return moves

    def grown(self, move: Move) -> list[Draft]:
        """One for each choice of nouns for the move's landmarks. None if it can't rule out a rival."""
        draft, offer = move.draft, move.offer
        steps, variables, path = draft.steps, list(draft.variables), draft.path[: move.depth + 1]
        own, among = variables[path[-1]], offer.predicate.among
        choices = own.choices & offer.objects
        options = (
            [self._landmarks(move, choices, rows) for rows in offer.landmarks] if offer.landmarks else []
        )
        if not (all(options) if options else move.rivals & ~self.view.truth(offer.predicate).possible):
            return []
        if among and among.noun != own.noun:  # it gives its object the noun that it counts in
            steps = tuple(
                [self._opening(among.noun, path[-1])[0] if step[1] == path[-1] else step for step in steps]
            )
        variables[path[-1]] = replace(own, choices=choices, last=_COMPLETE if among else move.order)
        added = tuple(range(len(variables), len(variables) + len(options)))
        steps, grown = (*steps, (offer, path[-1], added)), []
        for landmarks in itertools.product(*options):
            nouns = (
                sum([self._opening(one.noun, new) for one, new in zip(landmarks, added, strict=True)], ())
                if added
                else ()
            )
            grown.append(Draft(move.cost, steps + nouns, (*variables, *landmarks), path + added))
        return grown

    def _landmarks(self, move: Move, subjects: int, rows: Sequence[int]) -> list[_Variable]:
        """For one landmark of a link, a variable for each noun that it may have."""
        reading, draft = self.reading, move.draft
        choices = reading.worlds.union(rows, subjects) & ~(1 << self.target)
        if choices and self.view is reading and len(draft.variables) + 1 == self.most_variables:
            # The last landmark must rule out every rival.
            choices &= ~self._reached(move.offer, move.rivals)
        hanging = draft.path[move.depth], move.offer, rows, move.rivals
        named = reading.named.items() if choices else ()
        return [_Variable(noun, some & choices, *hanging) for noun, some in named if some & choices]

    def _reached(self, link: Offer, rivals: int) -> int:
        if (key := (link.predicate, link.inverse, rivals)) not in self._reaches:
            self._reaches[key] = reached(self.view, *key)
        return self._reaches[key]

    def _opening(self, noun: str, variable: int) -> tuple[Step, ...]:
        offer = self.reading.opening(noun)
        return ((offer, variable, ()),) if offer else ()

    def witness(self, draft: Draft, chosen: tuple[int, ...] = ()) -> tuple[int, ...] | None:
        """Different objects of which all its clauses may be said, the most prominent if there is a choice."""
        chosen = chosen or (self.target,)
        if len(chosen) == len(draft.variables):
            return chosen
        variable = draft.variables[len(chosen)]
        free = members(variable.choices & variable.rows[chosen[variable.parent]] & ~bitset(chosen))
        preferred = sorted(free, key=lambda index: prominence(self.reading, index))
        return next(filter(None, (self.witness(draft, (*chosen, index)) for index in preferred)), None)

    def program(self, draft: Draft, witness: Sequence[int]) -> tuple[Program[Predicate], Sequence[int]]:
        """With the more prominent landmarks numbered first, and the witness in that order."""
        if len(witness) == 1:
            return Program(tuple([Clause(offer.predicate, (0,)) for offer, _, _ in draft.steps])), witness
        order = [0]
        while waiting := [
            some for _, of, some in draft.steps if of in order and some and some[0] not in order
        ]:
            order += min(waiting, key=lambda landmarks: prominence(self.reading, witness[landmarks[0]]))
        clauses = []
        for offer, variable, landmarks in draft.steps:
            arguments = tuple(map(order.index, (variable, *landmarks)))
            clauses.append(Clause(offer.predicate, arguments[::-1] if offer.inverse else arguments))
        return Program.of(clauses), [witness[variable] for variable in order]


def shape(steps: Sequence[Step], variable: int = 0) -> frozenset[Any]:
    """The same for two trees that differ only in the order of two like links."""
    own = [(offer, landmarks) for offer, subject, landmarks in steps if subject == variable]
    return frozenset(
        [(offer.predicate, offer.inverse, *[shape(steps, v) for v in some]) for offer, some in own]
    )
