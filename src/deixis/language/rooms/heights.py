"""One thing over another: "the lamp above the table", "the box under the bed"."""

from collections.abc import Iterator

import numpy as np

from deixis.language.lexicon import Lexicon
from deixis.language.rooms.links import Measured, Spatial, boxed, measured
from deixis.language.rooms.scenery import graded, of_kind
from deixis.language.rooms.space import space
from deixis.language.rooms.support import resting, tucked
from deixis.language.view import Form, Labels, Offer, View
from deixis.logic.worlds import Flags

_WORDS = {"above": ("above", "over"), "below": ("below",), "under": ("under", "beneath", "underneath")}
_CLEAR, _SHARE = 0.06, 0.2  # metres between them, and the share of the smaller footprint
_SET_BACK, _ASIDE = 0.25, 0.75  # metres, seen from above: a picture is on the wall behind what it is above
_SURCHARGES = {"under": 0.2, "above": 1.0, "below": 1.5}  # over the cost of "on"


class Height(Spatial, frozen=True):
    word: str

    family, kind = "position", "height"
    usage = f"height: and one of {', '.join(_WORDS)}"

    @property
    def label(self) -> str:
        return self.word

    def measure(self, view: View) -> Measured:
        if self.word == "above":
            return _above(view)
        above, on, room = measured(view, Height("above")), resting(view).on, space(view)
        covered = tucked(view) | on.plain.T & of_kind(view, ("rug", "mat"))[:, None]
        plain = covered if self.word == "under" else above.plain.T
        certain = above.certain.T | tucked(view) | (on.certain.T if self.word == "under" else False)
        partly = (room.over > _SHARE) & (room.bottoms[:, None] < room.centres[:, 2]) & (room.rises < 0)
        partly &= (room.tops[:, None] < room.tops) | (room.volumes[:, None] < room.volumes)
        return Measured(plain, certain, certain | above.possible.T | partly, above.known)

    def stated(self, view: View) -> Flags:
        stated = Spatial.stated(self, view)
        opposite = {"above": "below", "below": "above"}.get(self.word)
        return stated | Spatial.stated(Height(opposite), view).T if opposite else stated

    @classmethod
    def all_offers(cls, view: View) -> Iterator[Offer]:
        for word, more in _SURCHARGES.items():
            yield from graded(
                cls(word), view, view.costs["support"] + more, np.nonzero(cls(word).sayable(view))
            )

    @classmethod
    def least_cost(cls, view: View) -> float:
        return view.costs["support"]

    def contrasts(self, view: View) -> list["Height"]:
        return [Height("below" if self.word == "above" else "above")]

    def topic(self, lexicon: Lexicon) -> str:
        return "vertical"

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        return (Form(cls(word), "preposition", text) for word in _WORDS for text in _WORDS[word])


def _above(view: View) -> Measured:
    room, (on, mounted, _) = space(view), resting(view)
    shared = np.maximum(room.over, room.over.T) >= _SHARE
    # Along its wall, a picture must be in line with what it is above.
    in_line = (
        abs(room.offsets(room.long_ways)[0].T) <= np.maximum.outer(room.lengths, room.lengths) / 2 - 1e-6
    )
    certain = (room.rises >= _CLEAR) & (shared | mounted[:, None] & in_line & (room.floor_gaps <= _SET_BACK))
    possible = (room.bottoms[:, None] > room.centres[:, 2]) & (room.floor_gaps <= _ASIDE + room.rises / 10)
    # A cup on a table isn't said to be above the rug.
    is_free = ~np.asarray((on.plain & ~of_kind(view, ("wall", "ceiling"))).any(1))
    return Measured(certain & is_free[:, None], certain, certain | possible, boxed(view))
