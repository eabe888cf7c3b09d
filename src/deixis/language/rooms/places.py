"""Where in a building: "the lamp in the bedroom", "the plant in the corner", "the desk against the wall"."""

from collections.abc import Iterator, Sequence

import numpy as np

from deixis.language.labelled import Labelled
from deixis.language.layout import Margin
from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.wordlist import key
from deixis.language.rooms.links import Measured, Spatial, boxed
from deixis.language.rooms.scenery import of_kind, room_names, things
from deixis.language.rooms.space import space
from deixis.language.rooms.support import resting
from deixis.language.view import Form, Labels, Offer, Predicate, View
from deixis.logic import bitset
from deixis.logic.worlds import Flags

_DOUBT = 3  # a gap this many times a margin is certainly too wide
_CORNER_SURCHARGE = 0.5
_SQUARE = 0.7  # the cosine of the angle between two walls that make a corner, at most


class InRoom(Labelled, frozen=True):
    family = "room"
    costs = {"room": 1.5}

    def denote(self, view: View, /, *_: int) -> tuple[int, int]:
        """One with no room may be in any, unless it is clear of that room's floor."""
        room, canonical = space(view), view.lexicon.nouns.canonical
        names, own = (
            [f" {canonical(name)}" if name else "" for name in room_names(view)],
            f" {canonical(self.word)}",
        )
        # A "master bedroom" is a bedroom, and a "bedroom" may be the master bedroom.
        certain, unnamed = np.array([name.endswith(own) for name in names]), np.equal(names, "")
        possible = certain | np.array([own.endswith(name) for name in names]) & ~unnamed
        if (floors := possible & of_kind(view, ("floor",)) & room.has_box).any():
            unnamed &= ~(room.floor_gaps[:, floors] > view.margins["neighbour"]).all(1)
        return view.worlds.pack(certain), view.worlds.pack(possible | unnamed)

    @classmethod
    def offers(cls, view: View, noun: str) -> Iterator[Offer]:
        own, rooms = view.named[noun] & view.worlds.pack(things(view)), room_names(view)
        for word in sorted(set(filter(None, rooms))):
            if objects := own & bitset([index for index, name in enumerate(rooms) if name == word]):
                yield Offer(cls(word), view.costs["room"], objects)

    @classmethod
    def least_cost(cls, view: View) -> float | None:
        return view.costs["room"] if view.labels.rooms else None

    def contrasts(self, view: View) -> list["InRoom"]:
        return [InRoom(word) for word in sorted(set(filter(None, room_names(view)))) if word != self.word]

    def topic(self, lexicon: Lexicon) -> str:
        return "room"

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        nouns = labels.lexicon.nouns
        for label in sorted(labels.rooms or ()):
            said, texts = cls(nouns.word(label)), []
            for text in (*nouns.wordings(label, labels.rooms), key(label)):
                # "In room 12", and "in Ann's office".
                is_proper = text[-1].isdigit() or "'s " in text or len(text.split()[-1]) == 1
                texts += [f"in {text}"] * is_proper + [f"in the {text}"]
            for symbol in ("location", "place"):
                yield from said.said(symbol, label, *texts)
                yield said.quoted(symbol, label, said.word, "in the room {}")


class Against(Spatial, frozen=True):
    family, kind = "wall", "against"
    usage = "against(z0, z1)"
    costs = {"wall": 2.5}

    @property
    def label(self) -> str:
        return "against"

    def measure(self, view: View) -> Measured:
        room, contact, (on, mounted, built_in) = space(view), view.margins["contact"], resting(view)
        certain = (room.floor_gaps <= contact) & (room.vertical_gaps < -room.heights[:, None] / 2)
        certain &= (room.over < 0.5) & ~on.certain.T
        # It is furniture that stands against a wall, and not a rug, or a cup on a shelf.
        stands = ~(mounted | built_in) & (room.heights > _DOUBT * contact) & (room.lengths > _DOUBT * contact)
        is_along = (abs(room.long_ways @ room.long_ways.T) > _SQUARE) | (room.depths > 2 * contact)[:, None]
        plain = certain & is_along & stands[:, None] & of_kind(view, ("wall",))
        return Measured(plain, certain, room.gaps <= _DOUBT * contact, boxed(view))

    @classmethod
    def all_offers(cls, view: View) -> Iterator[Offer]:
        return cls().offer(view, view.costs["wall"], cls().sayable(view) & things(view)[:, None])

    def is_plausible(self, view: View, nouns: Sequence[str]) -> bool:
        return False

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        yield Form(cls(), "preposition", "against")


class Corner(Predicate, frozen=True):
    family, kind, trails = "wall", "corner", True
    usage = "corner(z0)"
    margins = {"corner": Margin(0.5, most=100)}

    def denote(self, view: View, /, *_: int) -> tuple[int, int]:
        room, walls, reach = space(view), of_kind(view, ("wall",)), view.margins["corner"]
        if not walls.any() or not room.has_box[walls].all():
            return _certainly_cornered(view), -1
        is_open = np.isnan(room.centres[:, 0])
        return _certainly_cornered(view), view.worlds.pack(_cornered(view, _DOUBT * reach) | is_open)

    @classmethod
    def offers(cls, view: View, noun: str) -> Iterator[Offer]:
        """A door is in a wall, and a rug that fills the room is in no one part of it."""
        fits = things(view) & ~(resting(view).built_in | resting(view).mounted) & ~(space(view).lengths > 2.5)
        if objects := view.truth(cls()).certain & view.named[noun] & view.worlds.pack(fits):
            yield Offer(cls(), view.costs["wall"] + _CORNER_SURCHARGE, objects)

    @classmethod
    def least_cost(cls, view: View) -> float | None:
        return view.costs["wall"] if of_kind(view, ("wall",)).any() else None

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for words in ("in the corner", "in a corner"):
            yield from (Form(cls(), "place", words + rest) for rest in ("", " of the room"))


def _certainly_cornered(view: View) -> int:
    return view.worlds.pack(_cornered(view, view.margins["corner"]))


def _cornered(view: View, reach: float) -> Flags:
    """Within reach of two walls that meet."""
    room = space(view)
    walls = np.flatnonzero(of_kind(view, ("wall",)) & room.has_box)
    ways, pairs = room.long_ways[walls], np.ix_(walls, walls)
    meet = (abs(ways @ ways.T) < _SQUARE) & (room.gaps[pairs] <= reach)
    near = (room.floor_gaps[:, walls] <= reach) & (room.vertical_gaps[:, walls] <= 0)
    return np.asarray(((near @ meet) & near).any(1))
