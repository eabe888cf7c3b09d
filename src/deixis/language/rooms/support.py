"""What holds a thing: "the cup on the desk", "the towel in the basket", "the table with a lamp on it"."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from deixis.language.layout import Margin
from deixis.language.lexicon import Lexicon
from deixis.language.rooms.links import Measured, Spatial, boxed
from deixis.language.rooms.scenery import SURFACES, graded, of_kind, things
from deixis.language.rooms.space import space
from deixis.language.view import Form, Labels, Offer, View, derived
from deixis.logic.worlds import Flags

# A box is drawn about the whole of a sofa, so what lies on the seat is inside it.
OPEN = (
    "seat",
    "bed",
    "shelf",
    "rack",
    "stand",
    "stair",
    "staircase",
    "ottoman",
    "cart",
    "trolley",
    "ladder",
)
_NO_SUPPORT = ("wall", "ceiling", "plant", "lamp", "curtain")
_RAISED = ("table", "counter", "workbench")
_HOLLOW = (
    *(
        "container",
        "cabinet",
        "appliance",
        "vehicle",
        "bowl",
        "glass",
        "pan",
        "sink",
        "bin",
        "tote",
        "drawer",
    ),
    *("dresser", "wardrobe", "closet", "locker", "bathtub", "tub", "hamper", "case", "chest", "fireplace"),
)
_OPENINGS = ("door", "doorway", "doorframe", "window", "fireplace", "door frame")
_HANGING = ("picture", "mirror", "board", "whiteboard", "blackboard", "curtain", "blind")
_SHARE, _SOME, _MOST = 0.3, 0.05, 0.7  # of a footprint
_RESTING = 0.05  # metres: a wider gap is seen
_OFF_THE_FLOOR = 0.5  # metres. A scan often misses a chair's legs
_WORDS = {
    "on": ("on", "on top of", "atop", "upon"),
    "in": ("in", "inside", "inside of", "within"),
    "supporting": ("supporting",),
}
_INVERSE_SURCHARGE, _SURFACE_SURCHARGE = 0.5, 1.0


class Support(Spatial, frozen=True):
    word: str

    family = "support"
    usage = f"support: and one of {', '.join(_WORDS)}"
    costs = {"support": 1.5}
    margins = {"contact": Margin(0.15, most=10)}

    @property
    def label(self) -> str:
        return self.word

    def measure(self, view: View) -> Measured:
        return _in(view) if self.word == "in" else resting(view).on

    def pairs(self, view: View) -> tuple[Flags, Flags]:
        if self.word != "supporting":
            return Spatial.pairs(self, view)
        certain, possible = view.pairs(Support("on"))
        return certain.T | self.stated(view), possible.T

    @classmethod
    def all_offers(cls, view: View) -> Iterator[Offer]:
        cost = view.costs["support"]
        for link in (cls("on"), cls("in")):
            a, b = np.nonzero(link.sayable(view))
            yield from graded(link, view, cost, (a, b))
            yield from graded(link, view, cost + _INVERSE_SURCHARGE, (b, a), inverse=True, ends=True)
        on_surfaces = cls("on").sayable(view) & things(view)[:, None] & of_kind(view, SURFACES)
        yield from cls("on").offer(view, cost + _SURFACE_SURCHARGE, on_surfaces)

    def topic(self, lexicon: Lexicon) -> str:
        return "vertical"

    def is_plausible(self, view: View, nouns: Sequence[str]) -> bool:
        """What is on some thing may be on whatever has something on it. A door is on no shelf."""
        names, (a, b) = view.presence.names, np.nonzero(self.sayable(view) & things(view))
        return nouns[0] in [names[index] for index in a] and nouns[1] in [names[index] for index in b]

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        yield from (Form(cls(word), "preposition", text) for word in _WORDS for text in _WORDS[word])
        yield Form(cls("supporting"), "span", "with {landmark} on top")


class Resting(NamedTuple):
    """`on`, and for each object whether it hangs on a wall, and whether it is set into one, as a door is."""

    on: Measured
    mounted: Flags
    built_in: Flags


@derived
def resting(view: View) -> Resting:
    room, contact, others = space(view), view.margins["contact"], view.worlds.others
    walls, floors, ceilings = (of_kind(view, (name,)) for name in SURFACES)
    lift, touching = room.bottoms[:, None] - room.bottoms, room.gaps <= contact
    middles = room.centres[:, 2, None] - room.tops
    on_top = (abs(room.rises) <= contact) & (room.over >= _SHARE) & ~of_kind(view, _NO_SUPPORT) & others
    # A scan's boxes are a few centimetres off, which is all of a book.
    is_smaller = 2 * room.areas[:, None] < room.areas
    is_raised = (middles > -1e-6) | is_smaller & (room.rises >= -_RESTING)
    possible = on_top & is_smaller & (room.tops[:, None] > room.tops - _RESTING)  # as a sink is on a counter
    on_top &= (lift > room.heights / 2) & is_raised | floors
    on_seat = _within(view) & of_kind(view, OPEN) & (lift > np.fmin(contact, room.heights / 4))
    # A mirror hangs on the wall, though it all but touches the top of a dresser.
    by_wall = (room.gaps <= _RESTING) & walls
    hangs = np.asarray(by_wall.any(1) & of_kind(view, _HANGING) & (room.lengths > _OFF_THE_FLOOR))
    held = np.asarray((on_top & ~floors | on_seat | _in(view).certain).any(1) & ~hangs)
    built_in = np.asarray((touching & walls).any(1) & of_kind(view, _OPENINGS))
    hung = np.asarray(~held & ~(on_top & floors).any(1) & ~built_in)
    # Not a pillow that touches the wall, on a bed that nobody labelled.
    is_shallow = (room.depths <= room.heights) | (3 * room.depths <= room.lengths)
    on_wall = (hung & is_shallow)[:, None] & by_wall & (lift > _OFF_THE_FLOOR)
    on_ceiling = hung[:, None] & ceilings & (room.gaps <= _RESTING) & (room.over >= _MOST) & (middles < 0)
    certain = on_top | on_seat | on_wall | on_ceiling

    # What nothing else holds may hang on whatever it touches.
    possible |= touching & (lift > 0) & ((room.over > _SOME) & ~walls | ~held[:, None] & (lift > contact))
    possible |= touching & ceilings | floors & (room.over > _SOME) & (abs(room.rises) <= contact)
    possible |= floors & ~held[:, None] & (room.floor_gaps <= contact) & (abs(room.rises) <= _OFF_THE_FLOOR)
    possible |= touching & walls & built_in[:, None]
    # A table is on a rug. A cup on a tray is on the table too, but that isn't how it is found.
    plain = certain & ~(on_top & ((room.rises > _RESTING) | hangs[:, None])) & ~built_in[:, None]
    plain &= ~np.asarray(_in(view).plain.any(1))[
        :, None
    ]  # a flower's stem reaches the table, inside its vase
    return Resting(
        Measured(plain, certain, certain | possible, boxed(view)), np.asarray(on_wall.any(1)), built_in
    )


def _within(view: View) -> Flags:
    """The pairs where a is the smaller, and most of it is seen from above to lie in b, below b's top."""
    room = space(view)
    return np.asarray(
        (room.over >= _MOST)
        & (room.rises < 0)
        & (room.bottoms[:, None] > room.bottoms - _RESTING)
        & (room.volumes[:, None] < room.volumes / 2)
    )


@derived
def _in(view: View) -> Measured:
    """A flower is in a vase, though most of it stands out."""
    room, hollow = space(view), of_kind(view, _HOLLOW)
    is_sunk = (-room.rises > np.minimum(room.heights[:, None], room.heights) / 2) & (room.over >= _SHARE)
    is_sunk &= (room.bottoms[:, None] > room.bottoms - _RESTING) & (room.areas[:, None] < room.areas)
    plain = hollow & is_sunk & (room.inside > _SHARE / 2)
    enclosed = _within(view) & (room.inside > 0.9) & ~of_kind(view, (*OPEN, *_RAISED, *SURFACES))
    return Measured(plain, plain | enclosed, (room.inside > _SOME) | plain, boxed(view))


def tucked(view: View) -> Flags:
    """Whether a stands under b's top, between its legs."""
    room = space(view)
    on_its_floor = abs(room.bottoms[:, None] - room.bottoms) <= view.margins["contact"]
    is_lower = room.tops[:, None] < room.tops
    return np.asarray(_within(view) & on_its_floor & is_lower & of_kind(view, (*_RAISED, "bed", "seat")))
