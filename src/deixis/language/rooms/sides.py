"""A landmark's sides, in its own frame or the viewer's: "the chair in front of the desk".

Words that name no frame are read in the landmark's own, if it has a front. They are said only where the
viewer's frame gives the same, or where there is only one.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from deixis.language.families.noun import Noun
from deixis.language.lexicon import Lexicon
from deixis.language.rooms.links import Measured, Spatial, measured
from deixis.language.rooms.scenery import graded, hidden, lone, of_kind
from deixis.language.rooms.space import space
from deixis.language.rooms.viewer import angles, is_watched
from deixis.language.view import Form, Labels, Offer, View
from deixis.logic.worlds import Flags

_DIRECTIONS = {"left": (1, -1), "right": (1, 1), "front": (0, 1), "behind": (0, -1)}  # an axis, and a sign
_OPPOSITES = {"left": "right", "right": "left", "front": "behind", "behind": "front"}
_PHRASES = {
    "left": ("to the left of", "on the left of", "left of"),
    "right": ("to the right of", "on the right of", "right of"),
    "front": ("in front of",),
    "behind": ("behind", "in back of"),
}
_FRONTED = (
    *("seat", "bed", "desk", "cabinet", "dresser", "wardrobe", "shelf", "screen", "computer", "appliance"),
    *("toilet", "piano", "vehicle", "cart", "robot", "person", "animal"),
)
"""A listener may go by the front of one of these, though the scene doesn't say where that is."""
_SLACK = 0.05  # the share of two things' distance by which one may seem to be on the other side
_REACH, _OUT_OF_LEVEL = 1.5, 0.5  # metres: the widest gap, unless the landmark is longer; and in height
_NAMING_SURCHARGE = 1.0


class Side(Spatial, frozen=True):
    direction: str
    frame: str

    family, kind = "position", "side"
    usage = "side:DIRECTION:FRAME, with left, right, front or behind, and a frame of own, viewer or plain"

    @property
    def label(self) -> str:
        return self.direction if self.frame == "plain" else str(self)

    def measure(self, view: View) -> Measured:
        room = space(view)
        if self.frame == "plain":
            own, seen = (measured(view, Side(self.direction, frame)) for frame in ("own", "viewer"))
            return Measured(*np.where(_has_front(view), own, seen))
        looks = -room.fronts if self.frame == "own" else room.sights
        axis, sign = _DIRECTIONS[self.direction]
        offsets, reaches = room.own_offsets if self.frame == "own" else room.seen_offsets, room.reaches(looks)
        out, aside = sign * offsets[axis] - reaches[axis], abs(offsets[1 - axis]) - reaches[1 - axis]
        # "To the left of" takes in a quarter of the floor, but "behind" less.
        certain = (out > 0) & (aside <= out * (1 if axis else 0.5))
        possible = sign * offsets[axis] > -_SLACK * room.distances
        if not axis:
            possible &= aside <= 2 * (out + reaches[axis])
        is_close = (room.gaps <= np.fmax(_REACH, room.lengths)) & (room.vertical_gaps <= _OUT_OF_LEVEL)
        plain = certain & is_close & (aside <= out / 2) & (np.maximum(room.over, room.over.T) < 0.5)
        if self.frame == "viewer":
            plain &= ~hidden(view)[:, None] & ~hidden(view) & ~(abs(angles(view).centres) >= np.pi / 2)
        return Measured(plain, certain, possible, ~np.isnan(out))

    def by_groups(self, view: View) -> Flags:
        return view.layout.is_group[:, None] | view.layout.is_group

    def stated(self, view: View) -> Flags:
        """A list is gone by only where there is no frame."""
        opposite = Spatial.stated(Side(_OPPOSITES[self.direction], self.frame), view).T
        return (Spatial.stated(self, view) | opposite) & ~measured(view, self).known

    @classmethod
    def all_offers(cls, view: View) -> Iterator[Offer]:
        cost, has_viewer = view.costs["position"], is_watched(view)
        for direction, (is_across, _) in _DIRECTIONS.items():
            own, seen = (measured(view, cls(direction, frame)).plain for frame in ("own", "viewer"))
            # A sofa's left is another for one who sits on it, so that frame is always named.
            plain = own & (not is_across) & (_agreed(view, direction) if has_viewer else True)
            plain |= seen & ~_may_have_front(view) | cls(direction, "plain").stated(view)
            yield from graded(cls(direction, "plain"), view, cost, np.nonzero(plain))
            for frame, pairs in (("viewer", seen), ("own", own)):
                named = np.nonzero(pairs & ~plain)
                yield from graded(cls(direction, frame), view, cost + _NAMING_SURCHARGE, named, ends=True)

    @classmethod
    def least_cost(cls, view: View) -> float | None:
        has_frame = is_watched(view) or view.scene.relations or _has_front(view).any()
        return view.costs["position"] if has_frame else None

    def contrasts(self, view: View) -> list["Side"]:
        is_framed = self.frame != "plain" or not is_watched(view)
        return [Side(_OPPOSITES[self.direction], self.frame)] * is_framed

    def topic(self, lexicon: Lexicon) -> str:
        return f"axis {_DIRECTIONS[self.direction][0]}"

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for direction, phrases in _PHRASES.items():
            plain, own, seen = (cls(direction, frame) for frame in ("plain", "own", "viewer"))
            yield from (Form(plain, "preposition", words) for words in phrases)
            if direction in ("front", "behind"):
                yield Form(own, "preposition", f"at the {'back' if direction == 'behind' else 'front'} of")
            for said, frames in (
                (own, ("as seen from the front", "when facing its front")),
                (seen, ("from where you are", "from where I am", "as you see it")),
                (plain, ("as you face it", "when facing it")),
            ):
                for words, frame in product(phrases, frames):
                    yield Form(said, "span", f"{words} {{landmark}} {frame}")
            places = [f"{words} it" for words in phrases]
            places += [words.removesuffix(" of") for words in phrases[:2] if direction in ("left", "right")]
            for (said, view), place, that in product(
                ((plain, "facing"), (own, "facing the front of")), places, ("", "that is")
            ):
                yield Form(said, "text", f"{view} {{landmark}} , {{the}} {{nominal}} {that} {place} {{stop}}")


def _has_front(view: View) -> Flags:
    return ~np.isnan(space(view).fronts[:, 0])


def _may_have_front(view: View) -> Flags:
    """Of a name of which any has one, since "behind a cart" may be read of each."""
    fronted = view.worlds.pack(_has_front(view) | of_kind(view, _FRONTED))
    doubtful = [own for name, own in view.named.items() if view.truth(Noun(name)).possible & fronted]
    return view.worlds.unpack(sum(doubtful))


def _agreed(view: View, direction: str) -> Flags:
    """Where a is the only one of its name on that side of b for the viewer too."""
    certain, possible = view.pairs(Side(direction, "viewer"))
    agreed = np.zeros_like(certain)
    for name, own in view.named.items():
        rows = view.worlds.unpack(own)
        agreed[rows] = certain[rows] & (
            possible[view.worlds.unpack(view.truth(Noun(name)).possible)].sum(0) == 1
        )
    return agreed & lone(view)
