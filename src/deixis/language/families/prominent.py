"""A place among the big ones, whatever the specks turn out to be: "the big person second from the left".

A speck has its place among the small ones, as nobody would look for it under a bare "the leftmost person".
"""

from collections.abc import Iterator
from itertools import product

from deixis.language.families.salience import countable
from deixis.language.families.size import Size
from deixis.language.families.spoken import Member, Spoken, frame, label_words, members_of
from deixis.language.layout import Margin
from deixis.language.view import Form, Kind, Labels, View, derived

# "The big cup on the left" and "the second big cup from the left" speak of an attribute.
_PLACES = ("to the {}", "second from the {}", "third from the {}")
_MOST = 32  # of more, none stands out


class Prominent(Spoken, frozen=True):
    size: str
    side: str
    place: int

    family, kin = "prominent", "rank"
    usage = f"prominent:SIZE:SIDE:PLACE:NOUN, with big or small, left or right, and 1 to {len(_PLACES)}"
    costs = {"prominent": 3.8}
    margins = {"big": Margin(0.3)}

    def denote(self, view: View, /, *_: int) -> tuple[int, int]:
        assert self.among
        if not frame(view) or len(_of_size(view, self.among, self.size)) > _MOST:
            return 0, countable(view, self.among).possible
        holder = open_to = 0
        for bit, is_sure, fewest, most in _counts(view, self.among, self.size)[self.side == "right"]:
            holder |= bit * (is_sure and fewest == most == self.place - 1)
            open_to |= bit * (fewest < self.place <= most + 1)
        return holder, open_to

    def surcharge(self, view: View, kind: Kind, count: int) -> float | None:
        """Only where some are left out, and it isn't the last of those left in."""
        # In a photo a small box is mostly far or half hidden, so a viewer counts other ones as big.
        if view.scene.looked and (self.size == "small" or self.place > 1):
            return None
        is_telling = self.place < _count(view, kind, self.size) < count
        return view.costs["ordinal"] * (self.place - 1) if is_telling else None

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for size, (place, words), side in product(("big", "small"), enumerate(_PLACES, 1), ("left", "right")):
            yield Form(cls(size, side, place), "head", f"{size} {{nominal}} {words.format(side)}")


@derived
def _count(view: View, kind: Kind, size: str) -> int:
    """None are counted where sizes are banned, or are the scene's own attributes."""
    is_free = Size in view.settings.families and label_words(view).isdisjoint(("big", "large", "small"))
    return len(_of_size(view, kind, size)) if is_free and frame(view) else 0


@derived
def _of_size(view: View, kind: Kind, size: str) -> list[tuple[Member, bool]]:
    """Those that may be of that size, and whether each certainly is."""
    members, margins = members_of(view, kind), view.margins
    small = margins["faint"] * max([0, *[one.area for one in members if one.is_certain]])
    big = margins["big"] * max([0, *[one.area for one in members if not one.is_group]])
    if size == "big":
        return [(one, one.is_certain and one.area >= big) for one in members if not one.area < small]
    return [
        (one, one.is_certain and one.area < small) for one in members if one.is_group or not one.area >= big
    ]


@derived
def _counts(view: View, kind: Kind, size: str) -> list[list[tuple[int, bool, int, int]]]:
    """From the left and from the right: each one's bit, its certainty, and the fewest and most before it."""
    least, share = view.margins["image"] * frame(view)[0], view.margins["width"]
    members = _of_size(view, kind, size)
    lefts, rights = dict.fromkeys([one.bit for one, _ in members], 0), {}
    for one, _ in members:
        rights[one.bit] = 0
        for other, _ in members:
            lead = other.x - one.x - (one.is_group * one.width + other.is_group * other.width) / 2
            if lead > least and (lead > share * one.width or lead > share * other.width):
                rights[one.bit] |= other.bit
                lefts[other.bit] |= one.bit
    everyone, sure = sum(lefts), sum([one.bit for one, is_sure in members if is_sure])
    groups = sum([one.bit for one, _ in members if one.is_group])

    def counts(bit: int, before: int, after: int) -> tuple[int, bool, int, int]:
        unsure = everyone & ~after & (~bit | groups)
        return (
            bit,
            bool(sure & bit),
            (before & sure).bit_count(),
            _MOST if unsure & groups else unsure.bit_count(),
        )

    return [
        [counts(bit, one[bit], other[bit]) for bit in one]
        for one, other in ((lefts, rights), (rights, lefts))
    ]


FAMILY = Prominent
