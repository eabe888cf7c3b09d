"""What can be asked of the candidates: the families' offers, each with what the interpreter says it fits."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from msgspec import Struct
from msgspec.structs import replace

from deixis.english.phrasebook import own_book
from deixis.language.families.noun import Noun
from deixis.language.families.spoken import Spoken
from deixis.language.lexicon.nouns import OBJECT
from deixis.language.view import Offer, Predicate, View, derived
from deixis.logic import Clause, Program, bitset, certain_matches, members, possible_matches
from deixis.search.limits import Limits
from deixis.search.trees import Trees

_A_WORD, _PREFERENCE = 0.4, 0.1  # in the units of the families' costs
_MOST_LINKS, _MOST_SEARCHED, _STEPS = 200, 4, 20_000
_ANYTHING = Noun(OBJECT)

_Landmarks = tuple[Program[Predicate], ...]


class Trait(Struct, frozen=True):
    """`effort` is what it takes to judge. A claim may fit several: "is it red?", "is it a cup?"."""

    program: Program[Predicate]
    effort: float
    certain: int
    possible: int
    topic: str
    is_claim: bool = False

    @property
    def noun(self) -> str | None:
        nouns = [said for said, about in self.program.clauses if isinstance(said, Noun) and about == (0,)]
        return next((noun.word for noun in nouns if noun != _ANYTHING), None)

    @property
    def point(self) -> frozenset[Clause[Predicate]]:
        """The same for "is it red?" and "do you mean the red cup?"."""
        clauses = self.program.clauses
        return frozenset(clauses[len(clauses) > 1 :])

    @property
    def is_definite(self) -> bool:
        return self.certain == self.possible and self.certain.bit_count() == 1


def traits(view: View, candidates: Sequence[int]) -> list[Trait]:
    """For some objects, the likeliest first."""
    found, links = list[Trait](), dict[tuple[str, Predicate, bool, _Landmarks], float]()
    for noun in dict.fromkeys(map(view.noun_of, candidates)):
        if own := bitset(candidates) & view.named.get(noun, 0):
            found += _properties(view, noun)
            links |= _links(view, noun, own)
    for link in sorted(links, key=links.__getitem__)[:_MOST_LINKS]:
        found += _said(view, *link, links[link])
    alone = {trait.certain for trait in found if trait.is_definite}
    unnamed = [index for index in candidates[:_MOST_SEARCHED] if 1 << index not in alone]
    return found + [trait for index in unnamed for trait in _searched(view, index)]


def name_for(view: View, index: int) -> Trait | None:
    """The easiest description of an object that the interpreter proves."""
    own = [trait for trait in traits(view, [index]) if trait.is_definite and trait.certain == 1 << index]
    return min([trait for trait in own if trait.noun], key=lambda trait: trait.effort, default=None)


def _judged(view: View, clauses: Sequence[Clause[Predicate]], effort: float, topic: str) -> Trait:
    program = Program.of(clauses)
    facts = view.facts(program)
    certain, possible = (bitset(find(program, facts)) for find in (certain_matches, possible_matches))
    return Trait(program, effort, certain, possible, topic)


@derived
def _properties(view: View, noun: str) -> list[Trait]:
    found = [replace(_judged(view, [Clause(Noun(noun), (0,))], 0, Noun.family), is_claim=True)]
    for _, family in view.families:
        for offer in view.offers(family, noun) if family.arity == 1 else ():
            if offer.objects & view.named[noun]:
                found += _said(view, noun, offer.predicate, False, (), _effort(view, offer))
    return found


def _links(
    view: View, noun: str, own: int
) -> Iterator[tuple[tuple[str, Predicate, bool, _Landmarks], float]]:
    """A link as plain as "wearing" takes any hat. The others need a landmark that a few words pick out."""
    for _, family in view.families:
        for offer in view.offers(family, noun) if family.arity > 1 else ():
            subjects, effort = members(offer.objects & own), _effort(view, offer)
            for ends in {e for at in subjects for e in product(*[members(r[at]) for r in offer.landmarks])}:
                if offer.cost < view.costs["rank"]:
                    names = [_properties(view, view.noun_of(end))[0] for end in ends]
                else:
                    names = list(
                        filter(None, [_names(view, view.noun_of(end)).get(1 << end) for end in ends])
                    )
                if len(names) == len(ends):
                    link = noun, offer.predicate, offer.inverse, tuple([name.program for name in names])
                    yield link, effort + sum([view.costs["noun"] + name.effort for name in names])


@derived
def _names(view: View, noun: str) -> dict[int, Trait]:
    hardest_first = sorted(_properties(view, noun), key=lambda trait: trait.effort)[::-1]
    return {trait.certain: trait for trait in hardest_first if trait.is_definite and trait.noun}


@derived
def _said(
    view: View, noun: str, predicate: Predicate, inverse: bool, landmarks: _Landmarks, effort: float
) -> list[Trait]:
    """As a claim and, if that leaves one object of a name, as its description. A comparison is only that."""
    arguments = tuple(range(1 + len(landmarks)))
    clauses = [Clause(predicate, arguments[::-1] if inverse else arguments)]
    clauses += [clause for at, one in enumerate(landmarks, 1) for clause in one.renamed({0: at}).clauses]
    topic = predicate.topic(view.lexicon) or predicate.kin or predicate.family
    if predicate.among:
        return [_judged(view, [Clause(Noun(predicate.among.noun), (0,)), *clauses], effort, topic)]
    found = [replace(_judged(view, [Clause(_ANYTHING, (0,)), *clauses], effort, topic), is_claim=True)]
    if (found[0].possible & view.truth(Noun(noun)).possible).bit_count() == 1:
        found.append(_judged(view, [Clause(Noun(noun), (0,)), *clauses], effort - _PREFERENCE, topic))
    return found


@derived
def _searched(view: View, index: int) -> list[Trait]:
    """For an object that takes more than one word or link."""
    stream = Trees(view, index, Limits(max_steps=_STEPS)) if index not in view.skipped else ()
    return [
        _judged(view, one.program.clauses, (one.cost or 0) + len(one.program.clauses), f"object {index}")
        for one in islice(stream, 1)
    ]


def _effort(view: View, offer: Offer) -> float:
    """People's own brief words cost more only so that the cheapest sentence stays the plain one."""
    said = offer.predicate
    words = [len(rule.tokens) for rule in own_book(view.labels).forms(said)[:1]]
    is_brief = isinstance(said, Spoken) and sum(words) <= 2
    discount = view.costs[said.family] + _PREFERENCE if is_brief else 0
    return offer.cost - discount + _A_WORD * sum(words or [2])
