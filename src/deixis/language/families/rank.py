"""Places within a class: "the leftmost chair", "the second red chair from the top"."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations
from typing import ClassVar

from deixis.language.families.attribute import cost_of, sharp_adjectives
from deixis.language.families.noun import Noun
from deixis.language.families.salience import countable, placed
from deixis.language.lexicon.wordlist import ORDINALS
from deixis.language.orders import axes, order
from deixis.language.view import Form, Kind, Labels, Offer, Predicate, View, derived
from deixis.logic import Property, members
from deixis.logic.worlds import Flags, turned

MOST_PLACES = 4
_CLASS_ATTRIBUTES, _CLASS_CHOICES = 3, 5


class Rank(Predicate, frozen=True):
    side: str
    place: int

    family = kind = "rank"
    usage = (
        f"rank:SIDE:PLACE:NOUN, with a place from 1 to {MOST_PLACES}, or further along a row, "
        "and a side of left, right, top, bottom, front, back, small, large"
    )
    costs: ClassVar[Mapping[str, float]] = {"rank": 3.0, "ordinal": 1.0, "vertical": 0.7}
    sides: ClassVar[Mapping[str, tuple[str, bool, str]]] = {
        "left": ("horizontal", False, "leftmost"),
        "right": ("horizontal", True, "rightmost"),
        "top": ("vertical", False, "highest topmost"),
        "bottom": ("vertical", True, "lowest bottommost"),
        "front": ("depth", False, "frontmost"),
        "back": ("depth", True, "rearmost backmost"),
    }
    """For each end that is counted from: its axis, whether it runs against it, and its superlatives."""

    def denote(self, view: View, /, *_: int) -> tuple[int, int]:
        assert self.among
        axis, reverse, _superlatives = self.sides[self.side]
        return _places(view, type(self), axis, self.among)[reverse][self.place - 1]

    @classmethod
    def before(cls, view: View, axis: str) -> Flags:
        """Whether a is certainly counted before b, at [a, b]."""
        return order(view, axis).before

    @classmethod
    def counted(cls, view: View, axis: str, kind: Kind) -> Property:
        return countable(view, kind)

    @classmethod
    def prices(cls, view: View) -> Iterator[tuple[str, list[float]]]:
        """The sides to offer, each with the cost of each place."""
        costs, known = view.costs, axes(view)
        for side, (axis, _, _) in cls.sides.items():
            first = costs["rank"] + costs["vertical"] * (axis == "vertical")
            if axis in known:
                yield side, [first + place * costs["ordinal"] for place in range(MOST_PLACES)]

    @classmethod
    def offers(cls, view: View, noun: str) -> list[Offer]:
        names, objects = counted_names(view, noun), view.named[noun] & placed(view)
        return [offer for name in names for offer in ranks(view, cls, name) if offer.objects & objects]

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for side, (axis, _, superlatives) in cls.sides.items():
            yield from (Form(cls(side, 1), "head", f"{word} {{nominal}}") for word in superlatives.split())
            for place, ordinal in enumerate(ORDINALS[:MOST_PLACES], start=1):
                templates = [f"{{counted}} from the {side}"] * (axis != "size")
                templates += [f"{word} {{nominal}}" for word in superlatives.split()]
                yield from (Form(cls(side, place), "head", f"{ordinal} {rest}") for rest in templates)


@derived
def counted_names(view: View, noun: str) -> list[str]:
    """A man may be "the second person from the left". A sofa isn't called a couch, which says no more."""
    own, is_kind_of = view.named[noun], view.lexicon.nouns.is_kind_of
    names = [name for name, fitting in _certainly_named(view) if fitting & own]
    names = [name for name in names if name == noun or is_kind_of(noun, name)]
    if len(names) > 1:  # the narrower name first, to win a tie
        names.sort(key=lambda name: countable(view, Kind(name)).certain.bit_count())
    return names


@derived
def _certainly_named(view: View) -> list[tuple[str, int]]:
    return [(name, own | view.truth(Noun(name)).certain) for name, own in view.named.items()]


@derived
def ranks(view: View, family: type[Rank], name: str) -> list[Offer]:
    """Those that count within the objects of one name."""
    offers, offered = [], dict[tuple[str, int, tuple[str, ...]], int]()
    for kind, extra in classes(view, name):
        # The last of a class is the first from the other side.
        last, words = countable(view, kind).possible.bit_count() - 1, kind.attributes
        words += (kind.room,) if kind.room else ()
        for side, costs in _prices(view, family):
            axis, reverse, _ = family.sides[side]
            holders = _places(view, family, axis, kind)[reverse]
            for place, (holder, _) in enumerate(holders[: min(last, len(costs))]):
                # A class's words are worth saying only if fewer of them don't give the same place.
                if holder and (
                    not words or all(offered.get((side, place, w)) != holder for w in _subsets(words))
                ):
                    offered[side, place, words] = holder
                    offers += [Offer(family(side, place + 1, among=kind), costs[place] + extra, holder)]
    return offers


def _subsets(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return chain.from_iterable(combinations(words, count) for count in range(_CLASS_ATTRIBUTES + 1))


@derived
def _prices(view: View, family: type[Rank]) -> list[tuple[str, list[float]]]:
    return list(family.prices(view))


@derived
def classes(view: View, name: str) -> list[tuple[Kind, float]]:
    """The noun with each few attributes, and a room, that narrow it down: the cheapest wording of each."""
    if not (view.labels.attributes or view.labels.rooms):
        return [(Kind(name), 0.0)] * (countable(view, Kind(name)).possible.bit_count() > 1)
    wordings: dict[tuple[str, ...], float] = {(): 0}
    for index in members(view.named[name]):
        for words in _subsets(sorted(sharp_adjectives(view, index)[:_CLASS_CHOICES])):
            wordings[words] = sum([cost_of(view, word) for word in words])
    kinds = [(cost, "", words) for words, cost in wordings.items()]
    kinds += [
        (cost + view.costs["room"], room, words) for room in view.rooms_of(name) for cost, _, words in kinds
    ]
    found, seen = [], dict[int, int]()
    for cost, room, words in sorted(kinds):
        certain, possible = countable(view, Kind(name, words, room))
        if possible.bit_count() > 1 and certain & ~seen.get(possible, 0):
            seen.setdefault(possible, certain)
            found.append((Kind(name, words, room), cost))
    return found


@derived
def _sequence(view: View, family: type[Rank], axis: str) -> list[tuple[list[int], list[int]]]:
    """From each end, for each object: those that are certainly after it, and the others that may be."""
    worlds, before = view.worlds, family.before(view, axis)
    sides = worlds.rows(before), worlds.rows(turned(before))
    unsure = [[~(row | worlds.all << index) for index, row in enumerate(rows)] for rows in sides]
    return [(sides[0], unsure[1]), (sides[1], unsure[0])]


@derived
def _places(view: View, family: type[Rank], axis: str, kind: Kind) -> list[list[tuple[int, int]]]:
    return places(view, family, axis, family.counted(view, axis, kind), MOST_PLACES)


def places(
    view: View, family: type[Rank], axis: str, counted: Property, furthest: int
) -> list[list[tuple[int, int]]]:
    """From each end: who certainly, and who possibly, is first of those counted, second, and so on."""
    worlds, (certain, possible), ends = view.worlds, counted, []
    groups = possible & view.presence.groups
    reach = furthest if groups else min(furthest, possible.bit_count())
    for later, unsure in _sequence(view, family, axis):
        # For each count, those that certainly have that many before them, and those that may.
        fewest = _tally(worlds.picked(later, certain), 0, reach)
        most = _tally(
            worlds.picked(unsure, possible), groups and groups | worlds.union(unsure, groups), reach
        )
        found = [(0, 0)] * furthest
        for count in range(reach):
            holder = certain & fewest[count] & ~most[count + 1]
            others = possible & most[count] & ~fewest[count + 1]
            if holder and (holder != others or holder & holder - 1):
                # One object holds a place. Two seem to only where listed relations contradict each other.
                settled = worlds.spread(worlds.holding(holder) & ~worlds.holding(worlds.but_one(holder)))
                holder, others = holder & settled, holder & settled | others & ~settled
            found[count] = holder, others
        ends.append(found)
    return ends


def _tally(sets: Iterable[int], countless: int, most: int) -> list[int]:
    """The objects that are in at least none of the sets, one, two, and so on."""
    at_least, counts = [-1] + [countless] * most, range(1, most + 1)
    for carry in sets:
        for count in counts:
            at_least[count], carry = at_least[count] | carry, at_least[count] & carry
            if not carry:
                break
    return at_least


FAMILY = Rank
