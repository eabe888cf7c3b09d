"""What a viewer would count, and would find one thing by. Several families go by these."""

from itertools import compress

import numpy as np

from deixis.language.families.attribute import Attribute
from deixis.language.families.noun import Noun
from deixis.language.layout import Pairs
from deixis.language.view import Kind, View, derived
from deixis.logic import Property, bitset, members
from deixis.logic.worlds import Flags

_REACH = 0.25  # a landmark is within this share of the image's diagonal of what it locates
_LEAST_SHARE = 0.03  # and it has at least this share of that object's area
_DENSE = 150  # among more objects than this, only the closest few are landmarks, or are named as rivals
_NEIGHBOURS, _RIVALS = 6, 20


@derived
def countable(view: View, kind: Kind) -> Property:
    """A class to compare within. A viewer may overlook a speck, so a speck makes the count uncertain."""
    certain, possible = view.truth(Noun(kind.noun))
    for word in kind.attributes:
        attribute = view.truth(Attribute(word))
        certain, possible = certain & attribute.certain, possible & attribute.possible
    if kind.room:
        occupants = view.occupants(kind.room)
        certain, possible = certain & occupants.certain, possible & occupants.possible
    return Property(certain & view.presence.visible, possible)


@derived
def placed(view: View) -> int:
    """The objects with a place of their own. Two boxes of "floor" that overlap are parts of one floor."""
    objects = view.presence.visible
    for name, own in view.named.items() if view.scene.free_form else ():
        if view.lexicon.nouns.is_background(name):
            alike = list(members(countable(view, Kind(name)).possible))
            merged = view.layout.table(lambda pairs: pairs.merged, np.array(alike))
            objects &= ~(own & bitset(compress(alike, merged.sum(1) > 1)))
    return objects


@derived
def locates(view: View) -> Flags:
    """Whether a viewer would find a by b, at [a, b]."""
    layout = view.layout
    distinct = np.array([view.lexicon.nouns.is_landmark(name) for name in view.presence.names])
    faint = layout.visible_areas < view.margins["landmark_area"] * layout.image_area
    noticed = distinct & ~faint & view.worlds.unpack(view.presence.visible)
    located = view.worlds.unpack(placed(view))

    def test(pairs: Pairs) -> Flags:
        area, other_area = pairs.each(layout.areas)
        found: Flags = located[pairs.a, None] & noticed & ~(other_area < _LEAST_SHARE * area)
        if layout.positions is None and layout.framed:
            found &= ~(pairs.gaps > _REACH * layout.diagonal)
        if view.worlds.size > _DENSE:
            distances = np.where(found & view.worlds.others[pairs.a], pairs.distances, np.inf)
            found &= ~(distances > np.partition(distances, _NEIGHBOURS - 1)[:, _NEIGHBOURS - 1, None])
        return found

    return layout.table(test)


@derived
def landmarks(view: View) -> list[int]:
    """For each object, those that locate it."""
    return view.worlds.rows(locates(view))


def closest(view: View, index: int, rivals: int) -> list[int]:
    """The rivals to name. One whose place is unknown may be the closest."""
    if view.worlds.size <= _DENSE:
        return list(members(rivals))
    others = np.flatnonzero(view.worlds.unpack(rivals))
    if len(others) > _RIVALS:
        distances = np.fmax(Pairs(view.layout, slice(index, index + 1), slice(None)).distances[0, others], -1)
        near = distances <= np.partition(distances, _RIVALS - 1)[_RIVALS - 1]
        others = others[near][distances[near].argsort(kind="stable")[:_RIVALS]]
    return sorted(others.tolist())


@derived
def prominence(view: View, index: int) -> tuple[bool, float, int]:
    """Least for the best landmark: one that is the only one of its name, and a large one."""
    area = float(view.layout.areas[index])
    return view.namesakes(index) > 0, -area if area >= 0 else 0, index


def aside(pairs: Pairs, axis: str) -> Flags:
    """The boxes that are out of line. What is higher in a photo but off to one side is only farther away."""
    across = int(axis == "horizontal")
    apart: Flags = pairs.axis_gaps[across] > -(0.25 if across else 0.5) * pairs.narrower[across]
    return apart & pairs.both_boxes
