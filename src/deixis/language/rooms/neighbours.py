"""Side by side in a room: "the bin next to the desk", "the lamp between the bed and the door"."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from deixis.language.families.noun import Noun
from deixis.language.layout import Margin
from deixis.language.rooms.links import Measured, Spatial
from deixis.language.rooms.scenery import SURFACES, graded, head_of, lone, things, together
from deixis.language.rooms.space import space
from deixis.language.rooms.support import resting
from deixis.language.view import Form, Labels, Offer, Predicate, View
from deixis.logic import members

_REACH, _LARGE_REACH = 0.6, 0.25  # shares of two things' mean length: for cups, and for cars
_DOUBT = 2.5  # a gap this many times the reach is certainly too wide
_OVERLAP = 0.3  # the most of either's footprint that the other may cover
_LEVEL = 0.25  # metres between their bottoms, or their centres
_SURCHARGE = 1.4  # over the cost of "on"
_ENDS, _FARTHEST_END = 5, 2.0  # an object's closest landmarks are tried as ends, within so many metres
_MIDDLE = 0.2  # a share of the way from one end to the other, from either


class Beside(Spatial, frozen=True):
    family, kin = "beside", "position"
    usage = "beside(z0, z1)"
    margins = {"neighbour": Margin(0.5, most=100)}

    @property
    def label(self) -> str:
        return "next to"

    def measure(self, view: View) -> Measured:
        room, most = space(view), view.margins["neighbour"]
        mean = np.sqrt(np.multiply.outer(room.lengths, room.lengths))
        reach = np.maximum(np.minimum(_REACH * mean, most), _LARGE_REACH * mean).round(6)
        reach = np.where(np.isnan(reach), most / 2, reach)  # for a point
        on = resting(view).on.certain
        certain = (room.gaps <= reach) & (room.vertical_gaps <= 0) & ~(on | on.T)
        certain &= np.maximum(room.over, room.over.T) <= _OVERLAP
        bottoms, centres = (
            abs(np.subtract.outer(at, at)).round(6) for at in (room.bottoms, room.centres[:, 2])
        )
        plain = certain & (np.minimum(bottoms, centres) <= _LEVEL)
        return Measured(plain, certain, room.gaps <= np.maximum(_DOUBT * reach, most), ~np.isnan(room.gaps))

    @classmethod
    def all_offers(cls, view: View) -> Iterator[Offer]:
        return graded(cls(), view, cls.least_cost(view), np.nonzero(cls().sayable(view)))

    @classmethod
    def least_cost(cls, view: View) -> float:
        return view.costs["support"] + _SURCHARGE + view.costs["beside"]

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        return (Form(cls(), "preposition", words) for words in ("next to", "beside"))


class Between(Predicate, frozen=True):
    family = "between"
    usage = "between(z0, z1, z2)"
    arity = 3

    def denote(self, view: View, /, *ends: int) -> tuple[int, int]:
        """Certain of what is mostly in the ends' hull. False of what is past an end, or well aside."""
        room, groups, ends_ = space(view), view.layout.is_group, list(ends)
        if groups[ends_].any() or np.isnan(room.centres[ends_]).any():
            return 0, -1
        way, aside = room.along(*ends)
        lengths = np.nan_to_num(room.lengths)
        wide = (lengths + lengths[ends_].max()) / 2 + room.distances[ends] / 4
        is_out = (way <= 0) | (way >= 1) | (aside > wide)
        near = np.flatnonzero(~is_out)
        certain = np.zeros_like(is_out)
        # Points have no hull to speak of.
        certain[near] = (room.between(ends[0], ends[1], near) > 0.5) | (
            aside[near] < room.distances[ends] / 20
        )
        certain &= (room.over[:, ends_] <= _OVERLAP).all(1) & (room.vertical_gaps[:, ends_] <= _LEVEL).all(1)
        return view.worlds.pack(certain), view.worlds.pack(~is_out | groups)

    @classmethod
    def offers(cls, view: View, noun: str) -> Iterator[Offer]:
        """The ends are close neighbours that their nouns pick out, and that no rival may be between."""
        room, alike = space(view), view.truth(Noun(noun)).possible
        for index in members(view.named[noun] & view.worlds.pack(things(view))):
            gaps = room.gaps[index]
            near = np.flatnonzero(lone(view) & view.worlds.others[index] & (gaps <= _FARTHEST_END))
            near = near[together(view, np.full_like(near, index), near)]
            closest = near[gaps[near].argsort(kind="stable")[:_ENDS]].tolist()
            for ends in sorted(combinations(closest, 2), key=lambda ends: gaps[list(ends)].sum().round(6)):
                if abs(room.along(*ends)[0][index] - 0.5) <= 0.5 - _MIDDLE:
                    certain, possible = view.truth(cls(), *ends)
                    if certain & alike == possible & alike == 1 << index:
                        rows = [[(at == index) << end for at in range(view.worlds.size)] for end in ends]
                        yield Offer(cls(), view.costs["between"], 1 << index, tuple(rows))
                        break

    def is_plausible(self, view: View, nouns: Sequence[str]) -> bool:
        ends = {head_of(view.lexicon.nouns, noun) for noun in nouns[1:]}
        return len(ends) == 2 and ends.isdisjoint(SURFACES)

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for words in ("between", "in between", "in the middle of", "in the center of"):
            yield Form(cls(), "span", f"{words} {{landmark}} and {{landmark}}")
