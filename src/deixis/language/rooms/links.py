"""What the links that come from a room's geometry have in common."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from deixis.language.listing import conceivable, listed, unlisted
from deixis.language.rooms.scenery import SURFACES, head_of
from deixis.language.rooms.space import space
from deixis.language.view import Link, Offer, View, derived
from deixis.logic.worlds import Flags

_NEAR_A_GROUP = 1.5  # metres from its box, within which its members may have any of these links


class Measured(NamedTuple):
    """At [a, b]. `plain` are the certain pairs that anyone would see, and `known` those with the geometry."""

    plain: Flags
    certain: Flags
    possible: Flags
    known: Flags


class Spatial(Link, frozen=True):
    """What the scene lists under its `label` holds too."""

    @property
    def label(self) -> str:
        raise NotImplementedError

    def measure(self, view: View) -> Measured:
        raise NotImplementedError

    def pairs(self, view: View) -> tuple[Flags, Flags]:
        _, certain, possible, known = measured(view, self)
        possible = np.where(known, possible, unlisted(view)) | self.by_groups(view)
        if not view.labels.relations:
            return certain & known, possible
        return certain & known | self.stated(view), possible | conceivable(view, self.label)

    def by_groups(self, view: View) -> Flags:
        """A group's members are anywhere in its box."""
        groups = view.layout.is_group
        return (groups[:, None] | groups) & ~(boxed(view) & (space(view).floor_gaps > _NEAR_A_GROUP))

    def stated(self, view: View) -> Flags:
        return view.matrix(listed(view).get(self.label, []))

    def sayable(self, view: View) -> Flags:
        return measured(view, self).plain | self.stated(view)

    @classmethod
    def all_offers(cls, view: View) -> Iterable[Offer]:
        raise NotImplementedError

    @classmethod
    def offers(cls, view: View, noun: str) -> list[Offer]:
        return [offer for offer in _all_offers(view, cls) if offer.objects & view.named[noun]]

    def is_plausible(self, view: View, nouns: Sequence[str]) -> bool:
        return head_of(view.lexicon.nouns, nouns[1]) not in SURFACES


@derived
def measured(view: View, link: Spatial) -> Measured:
    return link.measure(view)


@derived
def _all_offers(view: View, family: type[Spatial]) -> list[Offer]:
    return list(family.all_offers(view))


@derived
def boxed(view: View) -> Flags:
    """The pairs that both have a box."""
    return space(view).has_box[:, None] & space(view).has_box
