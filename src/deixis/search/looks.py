"""A look beside a place, as people say it: "the left black car", "the front person in a red top".

The place alone is proved, so the sentence stands wherever a viewer draws the line of "black".
"""

from collections.abc import Iterator, Sequence
from typing import cast

from deixis.language.families.attribute import Attribute, is_seen
from deixis.language.families.clothing import Clothing, of_class
from deixis.language.families.noun import Noun
from deixis.language.families.outermost import Outermost
from deixis.language.families.rank import Rank
from deixis.language.families.region import Region
from deixis.language.labelled import Labelled
from deixis.language.view import Kind, Predicate, View
from deixis.logic import Clause, Program
from deixis.search.stream import Candidate


def with_looks(view: View, target: int, candidates: Sequence[Candidate]) -> Iterator[Candidate]:
    """Those of one place, each with a word that is sure of the target and ruled out for some rival.

    They are only proposed. A word that is ruled out for every rival needs no place.
    """
    looks = list(_telling(view, target))
    for candidate in candidates:
        named, *places = candidate.program.clauses
        if len(places) == 1 and _is_outer(place := places[0].predicate):
            for look, cost in looks:
                if clauses := [Clause(said, (0,)) for said in _joined(place, look)]:
                    yield Candidate(Program((named, *clauses)), (target,), (candidate.cost or 0) + cost)


def _telling(view: View, target: int) -> Iterator[tuple[Labelled, float]]:
    noun, own = view.noun_of(target), 1 << target
    rivals = view.truth(Noun(noun)).possible & ~own
    for family in Attribute, Clothing:
        for offer in view.offers(family, noun) if family in view.settings.families else ():
            look = offer.predicate
            is_own = isinstance(look, Labelled) and offer.objects & own and is_seen(view, look.word)
            if is_own and rivals & view.truth(look).possible not in (0, rivals):
                yield cast(Labelled, look), offer.cost


def _is_outer(place: Predicate) -> bool:
    """The second or the middle one may be another among those that have the look."""
    return isinstance(place, Outermost | Region) or (isinstance(place, Rank) and place.place == 1)


def _joined(place: Predicate, look: Labelled) -> list[Predicate]:
    """Beside a rank, English has room only for the words of the class that it counts within."""
    if not (kind := place.among):
        return [look, place]
    within = Kind(kind.noun, tuple(sorted({*kind.attributes, look.word})))
    return [place.within(within)] * (of_class(look.word) == look)
