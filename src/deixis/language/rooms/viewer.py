"""The viewer as a landmark: "the cup in front of you", "the door behind the robot"."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from deixis.language.layout import Margin
from deixis.language.lexicon import Lexicon
from deixis.language.rooms.links import Measured, Spatial
from deixis.language.rooms.scenery import graded, hidden, lone, things
from deixis.language.rooms.space import space
from deixis.language.view import Form, Labels, Offer, Predicate, View, derived
from deixis.logic.worlds import Flags, Floats

VIEWER = {"you": "your", "me": "my", "the robot": "the robot's"}
_SECTORS = {"front": (0, 30), "right": (80, 65), "behind": (180, 45), "left": (-80, 65)}
"""In degrees to the right: the middle of what is certainly so, and how far that reaches either way."""
_AXES = {"front": 0, "right": 90, "behind": 180, "left": -90}
_HALF = 95  # degrees from a side's axis, within which a thing may be said to be on that side
_BODY = 0.25  # metres from the viewer's position to their side
_OVERHEAD = 1.5  # a thing this many times as high as it is far off is above the viewer, and on no side


class Around(Predicate, frozen=True):
    side: str

    family, yields = "viewer", True  # a scene may have a robot of its own
    usage = f"viewer: and one of {', '.join(_SECTORS)}"
    trails = True
    costs = {"viewer": 2.8}
    margins = {"bearing": Margin(1.0, most=90)}

    def denote(self, view: View, /, *_: int) -> tuple[int, int]:
        (centres, starts, ends), (middle, reach) = map(np.degrees, angles(view)), _SECTORS[self.side]
        certain = abs(_turn(centres - middle)) <= reach
        if self.side in ("left", "right"):
            certain &= starts * ends > 0
        is_open = view.layout.is_group & ~space(view).has_box
        beyond = abs(_turn(centres - _AXES[self.side])) - view.layout.is_group * (ends - starts)
        return view.worlds.pack(certain), view.worlds.pack(~(beyond > _HALF) | is_open)

    @classmethod
    def offers(cls, view: View, noun: str) -> Iterator[Offer]:
        room = space(view)
        is_overhead = room.bottoms - room.eye[2] > 1 + _OVERHEAD * room.floor_gaps_from(room.eye)
        shown = view.worlds.pack(things(view) & ~hidden(view) & ~is_overhead) & view.named[noun]
        for side in map(cls, _SECTORS):
            if objects := view.truth(side).certain & shown:
                yield Offer(side, view.costs["viewer"], objects)

    @classmethod
    def least_cost(cls, view: View) -> float | None:
        has_sides = _is_addressed(view) and not np.isnan(space(view).gaze).any()
        return view.costs["viewer"] if has_sides else None

    def contrasts(self, view: View) -> list["Around"]:
        return [Around(side) for side in _SECTORS if side != self.side]

    def topic(self, lexicon: Lexicon) -> str:
        return "around"

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for who, whose in VIEWER.items():
            yield from (
                Form(cls("front"), "place", f"{words} {who}") for words in ("in front of", "ahead of")
            )
            yield Form(cls("behind"), "place", f"behind {who}")
            for side in ("left", "right"):
                for words in (f"{whose} {side}", f"the {side} of {who}"):
                    yield from (Form(cls(side), "place", f"{word} {words}") for word in ("on", "to"))
        for side in ("left", "right"):
            yield from (Form(cls(side), "place", f"{word} the {side}") for word in ("on", "to"))


class AtHand(Predicate, frozen=True):
    family, kind, yields, trails = "viewer", "at-hand", True, True
    usage = "at-hand(z0)"

    def denote(self, view: View, /, *_: int) -> tuple[int, int]:
        room, reach = space(view), view.margins["neighbour"] + _BODY
        gaps, is_open = room.floor_gaps_from(room.eye), view.layout.is_group & ~room.has_box
        certain = (gaps > 0) & (gaps <= reach) & (room.gaps_from(room.eye) <= 2 * reach) & ~hidden(view)
        return view.worlds.pack(certain), view.worlds.pack(~(gaps > 2.5 * reach) | is_open)

    @classmethod
    def offers(cls, view: View, noun: str) -> Iterator[Offer]:
        if objects := view.truth(cls()).certain & view.named[noun] & view.worlds.pack(things(view)):
            yield Offer(cls(), view.costs["viewer"], objects)

    @classmethod
    def least_cost(cls, view: View) -> float | None:
        return view.costs["viewer"] if _is_addressed(view) else None

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        return (Form(cls(), "place", f"{words} {who}") for who in VIEWER for words in ("next to", "beside"))


class OnTheWay(Spatial, frozen=True):
    """Between the viewer and a landmark."""

    family, kind, kin, yields = "viewer", "on-the-way", "between", True
    usage = "on-the-way(z0, z1)"

    @property
    def label(self) -> str:
        return self.kind

    def measure(self, view: View) -> Measured:
        room = space(view)
        (out, aside), far = (
            room.seen_offsets,
            np.fmax(np.hypot(*(room.centres - room.eye).T[:2]), 1e-6).round(9),
        )
        way, lengths = out / far, np.nan_to_num(room.lengths)
        wide = room.halves[:, :2].min(1)[:, None] + room.reaches(room.sights)[1] * (1 - way) + far / 20
        possible = (way > 0) & (way < 1) & (abs(aside) <= wide + lengths[:, None] / 2 + far / 4)
        certain = possible & (abs(aside) <= wide) & (room.floor_gaps > 0) & (room.vertical_gaps <= _BODY)
        plain = certain & (abs(way - 0.5) < 0.35) & lone(view) & ~hidden(view) & ~hidden(view)[:, None]
        return Measured(plain, certain, possible, ~np.isnan(out))

    def by_groups(self, view: View) -> Flags:
        return view.layout.is_group[:, None] | view.layout.is_group

    @classmethod
    def all_offers(cls, view: View) -> Iterator[Offer]:
        return graded(cls(), view, view.costs["between"], np.nonzero(cls().sayable(view)), ends=True)

    @classmethod
    def least_cost(cls, view: View) -> float | None:
        return view.costs["between"] if _is_addressed(view) else None

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for who in VIEWER:
            for ends in (f"{who} and {{landmark}}", f"{{landmark}} and {who}"):
                yield Form(cls(), "span", f"between {ends}")


def _is_addressed(view: View) -> bool:
    """Whether "you" means the viewer, and no label."""
    return view.scene.viewer is not None and "you" not in view.named


class Angles(NamedTuple):
    """Bearings from the viewer, of each object's centre and its two edges, which may be past half a turn."""

    centres: Floats
    starts: Floats
    ends: Floats


@derived
def angles(view: View) -> Angles:
    room = space(view)
    centres, rays = room.bearings(), room.corners - room.eye[:2]
    x, y = (room.centres - room.eye).T[:2, :, None]
    turns = np.arctan2(rays[..., 0] * y - rays[..., 1] * x, rays[..., 0] * x + rays[..., 1] * y).round(9)
    centres = np.where(room.floor_gaps_from(room.eye) > 0, centres, np.nan)  # what they stand on has no side
    return Angles(centres, centres + turns.min(1), centres + turns.max(1))


def is_watched(view: View) -> bool:
    """Whether there is a viewer, or at least a viewer's `directions`."""
    return bool(view.scene.viewer or view.scene.directions)


def shows_the_view(view: View) -> bool:
    """Whether the scene's picture, if any, is the viewer's: no other has taken the place of its own."""
    return view.scene.viewer is not None and view.scene.viewer == view.given.viewer


def _turn(degrees: Floats) -> Floats:
    return np.asarray(((degrees + 180) % 360 - 180).round(6))
