"""Places within a class: "the tallest vase", "the highest shelf", "the chair nearest to you"."""

from collections.abc import Iterator
from operator import and_, or_

import numpy as np
from msgspec.structs import replace

from deixis.language.families.rank import MOST_PLACES, Rank
from deixis.language.families.salience import countable
from deixis.language.families.spoken import label_words
from deixis.language.lexicon.wordlist import ORDINALS
from deixis.language.orders import order
from deixis.language.rooms.distance import WORDS, lead, spread
from deixis.language.rooms.links import boxed
from deixis.language.rooms.scenery import hidden
from deixis.language.rooms.space import space
from deixis.language.rooms.viewer import VIEWER, angles, is_watched, shows_the_view
from deixis.language.view import Form, Kind, Labels, Offer, Predicate, View
from deixis.logic import Property
from deixis.logic.worlds import Flags, Floats

_TALLER = 1.2  # a ratio of heights
_LEAST_STEP, _FLAT = 0.03, 0.25  # metres
_LESSER_SURCHARGE, _FAR_SURCHARGE = 1.5, 0.5  # for "smallest", "shortest" and "lowest"; for "farthest"
_SIDEWAYS = 0.2  # the share of the narrower's width by which two bearings differ
_COMPARATIVE_SHARE = 0.98  # of the superlative's cost


class Extreme(Rank, frozen=True):
    usage = (
        f"rank:SIDE:PLACE:NOUN, with a place from 1 to {MOST_PLACES}, "
        "and a side of left, right, near, far, top, bottom, small, large, short, tall"
    )

    @classmethod
    def offers(cls, view: View, noun: str) -> list[Offer]:
        """Of a landmark, only a first place is said: "nearest to the third chair" is a riddle."""
        offers = [] if view.is_scenery(noun) else super().offers(view, noun)
        said = [(offer, offer.predicate) for offer in offers if isinstance(offer.predicate, cls)]
        return [
            replace(offer, of_target=rank.place > 1 or rank.side == "far")
            for offer, rank in said
            if rank.among and cls.is_comparable(view, rank.among)
        ]

    @classmethod
    def is_comparable(cls, view: View, kind: Kind) -> bool:
        return True

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for side, (_, _, superlatives) in cls.sides.items():
            for place, ordinal in enumerate(("", *ORDINALS[1:MOST_PLACES]), 1):
                for word in superlatives.split():
                    yield Form(cls(side, place), "head", f"{ordinal} {word} {{nominal}}")


class Size(Extreme, frozen=True):
    family = "size"
    sides = {
        "small": ("volume", False, "smallest"),
        "large": ("volume", True, "largest biggest"),
        "short": ("height", False, "shortest"),
        "tall": ("height", True, "tallest"),
    }

    @classmethod
    def before(cls, view: View, axis: str) -> Flags:
        """A thick picture is no larger than a thin one, so the largest faces must agree with the volumes."""
        room, ratio = space(view), view.margins["size"]
        is_one = ~view.layout.is_group  # a group's members may be of any size up to its box's
        if axis == "height":
            least = np.maximum(room.heights * _TALLER, room.heights + _LEAST_STEP)
            is_flat = room.heights < np.minimum(_FLAT, room.lengths)  # a book isn't taller, but thicker
            return np.asarray((least[:, None] < room.heights) & is_one & ~is_flat)
        faces = room.volumes / room.halves.min(1)
        return np.asarray(
            (room.volumes[:, None] * ratio < room.volumes) & (faces[:, None] * ratio**0.5 < faces) & is_one
        )

    @classmethod
    def prices(cls, view: View) -> Iterator[tuple[str, list[float]]]:
        for side, (_, is_most, _) in sorted(cls.sides.items(), key=lambda entry: entry[1][0] == "height"):
            yield side, [view.costs["size"] + _LESSER_SURCHARGE * (not is_most)]


class Level(Extreme, frozen=True):
    sides = {"top": ("level", False, "highest topmost"), "bottom": ("level", True, "lowest bottommost")}

    @classmethod
    def before(cls, view: View, axis: str) -> Flags:
        """A tall thing isn't higher than a low one that stands beside it."""
        room = space(view)
        shorter = np.nan_to_num(np.fmin.outer(room.heights, room.heights))
        step = np.maximum(shorter / 2, lead(view, np.fmin.outer(room.lengths, room.lengths)))
        step = np.where(
            boxed(view), step, np.maximum(step, room.distances / 2)
        )  # a point may be a tall thing's
        bottoms = np.where(view.layout.is_group, room.tops + 0 * spread(view), room.bottoms)
        tops = np.where(view.layout.is_group, room.bottoms + 0 * spread(view), room.tops)
        return np.asarray(
            (np.minimum(room.bottoms, tops)[:, None] - bottoms > step) & (tops[:, None] > room.tops)
        )

    @classmethod
    def prices(cls, view: View) -> Iterator[tuple[str, list[float]]]:
        cost = view.costs["rank"] + view.costs["vertical"]
        return iter([("top", [cost]), ("bottom", [cost + _LESSER_SURCHARGE])])


class Seen(Extreme, frozen=True):
    """As the viewer has them. One that is out of their sight makes a count uncertain."""

    kin = "viewer"
    sides = {
        "left": ("bearing", False, "leftmost"),
        "right": ("bearing", True, "rightmost"),
        "near": ("range", False, "nearest closest frontmost"),
        "far": ("range", True, "farthest furthest rearmost backmost"),
    }

    @classmethod
    def counted(cls, view: View, axis: str, kind: Kind) -> Property:
        certain, possible = countable(view, kind)
        unseen = hidden(view) | (axis == "bearing") & (abs(angles(view).centres) >= np.pi / 2)
        return Property(certain & ~view.worlds.pack(unseen), possible)

    @classmethod
    def is_comparable(cls, view: View, kind: Kind) -> bool:
        """One that is the only one in sight isn't "the left one"."""
        return (countable(view, kind).possible & ~view.worlds.pack(hidden(view))).bit_count() > 1

    @classmethod
    def before(cls, view: View, axis: str) -> Flags:
        if view.scene.directions and not view.scene.viewer:
            return order(view, "horizontal" if axis == "bearing" else "depth").before
        return _more_to_the_left(view) if axis == "bearing" else _nearer(view)

    @classmethod
    def prices(cls, view: View) -> Iterator[tuple[str, list[float]]]:
        first, ordinal = view.costs["rank"], view.costs["ordinal"]
        for side in ("left", "right"):
            yield side, [first + 1.5 * ordinal * place for place in range(MOST_PLACES - 1)]
        yield "near", [first, first + 2 * ordinal]
        yield "far", [first + _FAR_SURCHARGE]

    @classmethod
    def least_cost(cls, view: View) -> float | None:
        return view.costs["rank"] if is_watched(view) else None

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for place, ordinal in enumerate(ORDINALS[:MOST_PLACES], 1):
            for side, wordings in WORDS.items():
                for words in [f"{words} {viewer}" for viewer in VIEWER for words in wordings]:
                    yield Form(cls(side, place), "head", f"{{nominal}} {ordinal * (place > 1)} {words}")
        yield from (
            form for form in super().forms(labels) if form.predicate in (cls("left", 1), cls("right", 1))
        )
        for place, ordinal in enumerate(ORDINALS[:MOST_PLACES], 1):
            for side in ("left", "right"):
                yield Form(cls(side, place), "head", f"{ordinal} {{counted}} from the {side}")
        yield from super().forms(labels)


def _more_to_the_left(view: View) -> Flags:
    """What is behind the viewer is only known to be on one side of them."""
    centres, starts, ends = angles(view)
    is_behind, is_group = abs(centres) >= np.pi / 2, view.layout.is_group
    wide = np.where(is_group, spread(view) * 0, 0)
    least, most = np.where(is_group, starts, centres) + wide, np.where(is_group, ends, centres) + wide
    least = np.where(is_behind, np.where(starts > 0, 0, -np.pi), least)
    most = np.where(is_behind, np.where(ends < 0, 0, np.pi), most)
    narrower = np.minimum.outer(ends - starts, ends - starts)
    margin = np.maximum(np.radians(view.margins["bearing"]), _SIDEWAYS * narrower)
    agree = (starts[:, None] <= starts + margin / 2) & (ends[:, None] <= ends + margin / 2)
    before: Flags = (least - most[:, None] > margin) & (agree | is_behind | is_behind[:, None])
    if shows_the_view(view):  # an ignored region has a place only in the picture
        before |= order(view, "horizontal").before & np.isnan(least - most[:, None])
    return before


def _nearer(view: View) -> Flags:
    """Both in a straight line and along the floor."""
    room, ratio = space(view), view.margins["nearest"] ** 0.5
    margin = lead(view, np.fmin.outer(room.lengths, room.lengths))

    def is_less(gaps: Floats) -> Flags:
        most = (gaps + spread(view))[:, None]
        return np.asarray((gaps + 0 * spread(view) >= most + margin) & (gaps > most * ratio))

    nearer = is_less(room.gaps_from(room.eye)) & is_less(room.floor_gaps_from(room.eye))
    if shows_the_view(
        view
    ):  # what has no position is farther if it is both higher and smaller in the picture
        bottoms, heights = view.layout.ends[1], view.layout.extents[1]
        is_beyond = (bottoms[:, None] - bottoms > heights[:, None] / 4) & (heights[:, None] > 2 * heights)
        nearer |= is_beyond & np.isnan(room.bottoms) & view.layout.has_box & ~np.isnan(room.bottoms)[:, None]
    return nearer


_COMPARATIVES = {
    "large": (Size, "bigger larger"),
    "small": (Size, "smaller"),
    "tall": (Size, "taller"),
    "short": (Size, "shorter"),
    "top": (Level, "higher upper"),
    "bottom": (Level, "lower"),
    "left": (Seen, "left"),
    "right": (Seen, "right"),
}


class Comparative(Predicate, frozen=True):
    """Where there are only two: "the taller vase"."""

    side: str

    family, yields = "comparative", True
    usage = f"comparative:SIDE:NOUN, with a side of {', '.join(_COMPARATIVES)}"

    def denote(self, view: View, /, *_: int) -> tuple[int, int]:
        return view.truth(_COMPARATIVES[self.side][0](self.side, 1, among=self.among))

    @classmethod
    def offers(cls, view: View, noun: str) -> Iterator[Offer]:
        for family in [family for _, family in view.families if issubclass(family, Extreme)]:
            for offer in view.offers(family, noun):
                said = offer.predicate
                assert isinstance(said, Rank)
                words = _COMPARATIVES.get(said.side, (None, ""))[1].split()
                alike = countable(view, said.among).possible if said.among else 0
                is_pair = alike.bit_count() == 2 and not alike & view.presence.groups
                if words and is_pair and words[0] not in label_words(view):
                    cost = offer.cost * _COMPARATIVE_SHARE
                    yield Offer(cls(said.side, among=said.among), cost, offer.objects)

    @classmethod
    def least_cost(cls, view: View) -> float:
        return min(view.costs["rank"], view.costs["size"]) * _COMPARATIVE_SHARE

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for side, (_, words) in _COMPARATIVES.items():
            yield from (Form(cls(side), "head", f"{word} {{nominal}}") for word in words.split())


class Middle(Predicate, frozen=True):
    """Of three or five, as the viewer has them. "Second from the left" would favour a side."""

    family, kin, yields = "middle", "rank", True
    usage = "middle:NOUN"

    def denote(self, view: View, /, *_: int) -> tuple[int, int]:
        assert self.among
        alike = countable(view, self.among).possible
        half, is_odd = divmod(alike.bit_count(), 2)

        def holders(place: int) -> list[int]:
            return [view.truth(Seen(side, place, among=self.among)).certain for side in ("left", "right")]

        middle = and_(*holders(half + 1)) if is_odd and 0 < half < MOST_PLACES else 0
        return middle, middle or alike & ~or_(*holders(1))

    @classmethod
    def offers(cls, view: View, noun: str) -> Iterator[Offer]:
        for offer in view.offers(Seen, noun) if Seen in view.settings.families else ():
            said = cls(among=offer.predicate.among)
            is_inner = offer.predicate in [Seen("left", place, among=said.among) for place in (2, 3)]
            if is_inner and offer.objects & view.truth(said).certain and "middle" not in label_words(view):
                yield Offer(said, offer.cost - view.costs["ordinal"], offer.objects)

    @classmethod
    def least_cost(cls, view: View) -> float | None:
        return Seen.least_cost(view)

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        yield Form(cls(), "head", "middle {nominal}")
