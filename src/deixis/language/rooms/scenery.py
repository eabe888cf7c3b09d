"""What is in a room besides its things, and what one standing there would find a thing by."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from deixis.language.families.noun import Noun
from deixis.language.lexicon.nouns import Nouns
from deixis.language.lexicon.wordlist import Fit, pieces
from deixis.language.rooms.space import space
from deixis.language.view import Link, Offer, View, derived
from deixis.logic.worlds import Flags, Indices

SURFACES = ("wall", "floor", "ceiling")
_COST_STEP = 0.25
_COST_A_METRE, _MOST_METRES = 0.4, 4
_SMALL, _STEP_UP = 0.3, 0.5  # metres
_SMALL_COST, _DWARFED_COST, _SHARED_COST = 0.5, 2.0, 0.5


def head_of(nouns: Nouns, name: str) -> str:
    """The word that says what it is: "cabinet" for "kitchen cabinets", and "bowl" for "bowl of apples"."""
    head = nouns.head(name)
    return (pieces(nouns.member(head) or head) or [head])[-1]


@derived
def of_kind(view: View, kinds: tuple[str, ...]) -> Flags:
    """The objects whose names, or their last words, are one of some kinds."""
    nouns = view.lexicon.nouns
    return np.array([_is_of_kind(nouns, name, kinds) for name in view.presence.names], np.bool_)


@lru_cache(maxsize=1 << 14)
def _is_of_kind(nouns: Nouns, name: str, kinds: tuple[str, ...]) -> bool:
    words = name, head_of(nouns, name)
    return any(word == kind or nouns.fit(word, kind) is Fit.YES for word in words for kind in kinds)


@derived
def things(view: View) -> Flags:
    """What may be spoken of, and isn't scenery."""
    return view.worlds.unpack(view.presence.visible) & ~of_kind(view, SURFACES)


@derived
def lone(view: View) -> Flags:
    """The things that their nouns pick out."""
    alone = [own for name, own in view.named.items() if view.truth(Noun(name)).possible.bit_count() == 1]
    return view.worlds.unpack(sum(alone)) & things(view)


@derived
def slabs(view: View) -> Indices:
    return np.flatnonzero(of_kind(view, SURFACES) & space(view).has_box)


@derived
def hidden(view: View) -> Flags:
    """The objects that a wall or a floor keeps from the viewer, and those that stand on a higher floor."""
    room = space(view)
    upper = of_kind(view, ("floor",)) & (room.bottoms > room.eye[2] + _STEP_UP)
    is_upstairs = ((room.over[:, upper] > 0.5) & (room.centres[:, 2, None] > room.tops[upper])).any(1)
    return np.asarray(room.crosses(room.eye, room.centres, slabs(view)) | is_upstairs)


@derived
def room_names(view: View) -> list[str | None]:
    names = [member.room and view.lexicon.nouns.word(member.room) for member in view.scene.objects]
    return names + [None] * (view.worlds.size - len(names))


@derived
def _room_numbers(view: View) -> Indices:
    numbers: dict[str | None, int] = {None: 0}
    return np.array([numbers.setdefault(name, len(numbers)) for name in room_names(view)], np.intp)


def together(view: View, a: Indices, b: Indices) -> Flags:
    """Whether each a is in sight of its b, and in no other room."""
    centres, rooms = space(view).centres, _room_numbers(view)
    apart = (rooms[a] != rooms[b]) & (rooms[a] * rooms[b] > 0)
    return np.asarray(~apart & ~space(view).crosses(centres[a], centres[b], slabs(view)))


def graded(link: Link, view: View, cost: float, pairs: Sequence[Indices], **how: bool) -> Iterator[Offer]:
    """To find each a by its b. It costs more where that is far off, small, or one of several."""
    (a, b), room = pairs, space(view)
    if (kept := things(view)[a] & things(view)[b]).any():
        kept[kept] = together(view, a[kept], b[kept])
    a, b = a[kept], b[kept]
    more = _COST_A_METRE * np.fmin(room.gaps[a, b], _MOST_METRES)
    more += _SMALL_COST * (room.lengths[b] < _SMALL) + _SHARED_COST * ~lone(view)[b]
    if link.among:  # nobody finds a sofa by how far it is from a newspaper
        more += _DWARFED_COST * (room.lengths[b] < np.minimum(room.lengths[a] / 2, 2 * _SMALL))
    grades: dict[int, list[int]] = defaultdict(lambda: [0] * view.worlds.size)
    steps = (more / _COST_STEP + 1e-6).astype(int).tolist()
    for step, one, landmark in zip(steps, a.tolist(), b.tolist(), strict=True):
        grades[step][one] |= 1 << landmark
    for step, rows in sorted(grades.items()):
        for offer in link.offer_rows(view, cost + step * _COST_STEP, rows, how.get("inverse", False)):
            yield replace(offer, **how)
