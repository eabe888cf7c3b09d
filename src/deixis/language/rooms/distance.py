"""By the gap between boxes: "the chair nearest to the door", "the lamp farthest from the bed"."""

from collections.abc import Iterator

import numpy as np

from deixis.language.families.noun import Noun
from deixis.language.families.rank import MOST_PLACES, classes
from deixis.language.families.salience import countable
from deixis.language.layout import Margin
from deixis.language.lexicon.wordlist import ORDINALS
from deixis.language.rooms.scenery import graded, lone
from deixis.language.rooms.space import space
from deixis.language.view import POSSIBLE, Form, Kind, Labels, Link, Offer, View, derived
from deixis.logic import members
from deixis.logic.worlds import Flags, Floats, Indices

WORDS = {"near": ("nearest to", "closest to"), "far": ("farthest from", "furthest from")}
_LEAST_LEAD = 0.05  # metres, however small the things
_FARTHEST_LANDMARK = 3.0  # metres, for one that needs more than its noun
_FAR_SURCHARGE, _BARE_SURCHARGE = 0.2, 2.0  # the latter for "nearest to a sofa"


class Distance(Link, frozen=True):
    end: str
    place: int

    family, kind = "nearest", "distance"
    usage = f"distance:near:PLACE:NOUN or distance:far:PLACE:NOUN, with a place from 1 to {MOST_PLACES}"
    margins = {"lead": Margin(0.2, 1e-6, 100)}

    def rows(self, view: View, inverse: bool, side: int) -> list[int]:
        assert self.among
        own, (fewest, most) = _members(view, self.among), _before(view, self.among, self.end)
        count, rows = self.place - 1, [0] * view.worlds.size
        found = (fewest <= count) & (most >= count) if side else (fewest == count) & (most == count)
        real = (view.presence.solid, view.presence.present)[side]
        for index, row in zip(own.tolist(), view.worlds.rows(found), strict=True):
            if countable(view, self.among)[side] >> index & 1:
                rows[index] = row & real & (~(1 << index) | view.presence.groups)
        return view.worlds.turned(rows) if inverse else rows

    @classmethod
    def offers(cls, view: View, noun: str) -> Iterator[Offer]:
        said: dict[tuple[str, int, frozenset[str]], Flags] = {}
        for kind, more in classes(view, noun) if not view.is_scenery(noun) else ():
            own, words = _members(view, kind), frozenset(filter(None, (*kind.attributes, kind.room)))
            for end, count, holds in _plain_places(view, kind):
                pairs = said[end, count, words] = np.zeros_like(view.worlds.others)
                pairs[own] = holds & view.worlds.unpack(view.named[noun])[own, None]
                # A class's words are worth saying only if fewer of them don't give the same place.
                for (*place, fewer), given in said.items():
                    pairs = pairs & ~given if place == [end, count] and fewer < words else pairs
                cost = view.costs["nearest"] + more + 2 * view.costs["ordinal"] * count
                link, cost = cls(end, count + 1, among=kind), cost + _FAR_SURCHARGE * (end == "far")
                # "The cup on the desk that is second nearest to a door" is a riddle.
                yield from graded(link, view, cost, np.nonzero(pairs & lone(view)), of_target=count > 0)
                if (rest := pairs & ~lone(view)).any():
                    needs_more, how = _needs_more(view, link), {"of_target": True, "ends": True}
                    yield from graded(link, view, cost, np.nonzero(rest & needs_more), **how)
                    bare = np.nonzero(rest & ~needs_more & (not count))
                    yield from graded(link, view, cost + _BARE_SURCHARGE, bare, **how)

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for place, ordinal in enumerate(("", *ORDINALS[1:MOST_PLACES]), 1):
            for end, wordings in WORDS.items():
                for words in wordings:
                    yield Form(cls(end, place), "comparison", f"{ordinal} {words} {{described}}")


def _plain_places(view: View, kind: Kind) -> Iterator[tuple[str, int, Flags]]:
    """For an end and a count of those before, each member's landmarks from which its lead can be seen.

    It is a share of the distance too, and the centres agree.
    """
    own, room = _members(view, kind), space(view)
    is_other = ~view.worlds.unpack(countable(view, Kind(kind.noun)).possible)
    gaps, distances = _bounds(view, kind, room.gaps), _bounds(view, kind, room.distances)
    is_close, (least, most) = gaps[0] <= _FARTHEST_LANDMARK, np.log(np.add(gaps, 1e-3))
    for end, ratio in (("near", view.margins["nearest"]), ("far", view.margins["nearest"] ** 0.5)):
        tallies = (
            *_before(view, kind, end),
            *_tallies(view, kind, end, least, most, np.log(ratio) + 1e-9),
            *_tallies(view, kind, end, *distances, 1e-6),
        )
        is_plain = is_other & np.all([counts == tallies[0] for counts in tallies], 0)
        # The last of a class is the first from the other end, and nobody counts from the far one.
        for count in range(min(len(own) - 1, MOST_PLACES) if end == "near" else 1):
            is_found = is_close | lone(view) & (not count) if end == "near" else lone(view)
            if (holds := is_plain & is_found & (tallies[0] == count)).any():
                yield end, count, holds


def _needs_more(view: View, link: Distance) -> Flags:
    """The landmarks that won't be left as "a sofa": the only one so called, or one that gives another."""
    found, holders = 0, view.rows(link, True, POSSIBLE)
    for name, own in view.named.items():
        certain, possible = view.truth(Noun(name))
        if certain.bit_count() == 1 or view.worlds.union(holders, possible).bit_count() > 1:
            found |= own
    return view.worlds.unpack(found)


def lead(view: View, lengths: Floats) -> Floats:
    """By how much one of two things that long must be nearer. Two cups needn't differ as two chairs must."""
    return np.minimum(view.margins["lead"], np.fmax(lengths, _LEAST_LEAD)) - 1e-7


def spread(view: View) -> Floats:
    """How much farther than its box an object may be: a group's members are anywhere inside."""
    room = space(view)
    return np.where(
        view.layout.is_group, np.where(room.has_box, 2 * np.hypot.reduce(room.halves, 1), np.nan), 0
    )


@derived
def _members(view: View, kind: Kind) -> Indices:
    return np.array(members(countable(view, kind).possible), np.intp)


def _bounds(view: View, kind: Kind, distances: Floats) -> tuple[Floats, Floats]:
    """The least and the most from each of a class to each object."""
    own = _members(view, kind)
    most = distances[own] + spread(view)[own, None] + spread(view)
    is_unknown = np.isnan(most)
    return np.where(is_unknown, 0, distances[own]), np.where(is_unknown, np.inf, most)


@derived
def _before(view: View, kind: Kind, end: str) -> tuple[Indices, Indices]:
    shortest = np.fmin.reduce(space(view).lengths[_members(view, kind)], initial=np.nan)
    return _tallies(view, kind, end, *_bounds(view, kind, space(view).gaps), float(lead(view, shortest)))


def _tallies(
    view: View, kind: Kind, end: str, least: Floats, most: Floats, margin: float
) -> tuple[Indices, Indices]:
    """For each member and landmark, how many certainly come before it, and how many may, up to a few."""
    own = _members(view, kind)
    if end == "far":
        least, most = -most, -least
    is_group, others = view.layout.is_group[own], view.worlds.others[own]
    is_sure: Flags = view.worlds.unpack(countable(view, kind).certain)[own, None] & others
    earliest = np.where(others | is_group[:, None], least, np.inf).repeat(1 + MOST_PLACES * is_group, 0)
    sure, unsure = (
        np.sort(values, 0)[: MOST_PLACES + 1, None] for values in (np.where(is_sure, most, np.inf), earliest)
    )
    # Each is among those that may be no later than itself.
    return (sure + margin <= least).sum(0), (unsure < most + margin).sum(0) - 1
