"""One scene as a picture, with its descriptions written out."""

import os
import warnings
from collections.abc import Iterable, Sequence

from PIL import Image, ImageColor, ImageDraw

import deixis
from deixis.description import Description
from deixis.errors import InputWarning
from deixis.formats.pictures import warn_of_outside
from deixis.report.layout import Layout, Mark, lay_out
from deixis.report.lettering import Colored, Lettering
from deixis.report.plan.canvas import Look, picture_of_plan
from deixis.report.roles import Roles, check_belongs, pieces, roles_in
from deixis.scene import Box, Scene

_INK, _FAINT, _GROUND = "#22242a", "#666a74", "#eceae5"
TEXT_COLORS = {"target": "#00845c", "landmark": "#1c64d8", "": _INK}
_ROLE_COLORS = {"rival": "#ff7a2e", "landmark": "#3d8bff", "target": "#00c98d"}
_PALETTE = ("#d62f55", "#1c64d8", "#00845c", "#c9580a", "#8742c9", "#007f96", "#b8309c", "#6b7500")
_SIDE, _COLUMN, _MARGIN = 900, 420, 20
_TEXT, _LINE, _SMALL = 18, 25, 13
_LONGEST_TAG = 3  # objects with longer ids are numbered
_MOST_LINES = 8  # of one sentence in the legend
_MOST_COLUMNS = 3
_CLEARANCE = 3  # an outline goes around its box, so that it hides nothing of a small object


def draw(
    scene: Scene,
    descriptions: Description | Iterable[Description] | None = None,
    *,
    font: str | os.PathLike[str] | None = None,
) -> Image.Image:
    """The scene with numbered boxes and a legend. Without `descriptions`, every object is described.

    One `Description` is shown with its landmarks and rivals. `font` is a font file to try first.
    """
    lettering = Lettering(None if font is None else os.fspath(font))
    warn_of_outside([scene])
    if descriptions is None:
        descriptions = deixis.describe_all(scene)
    records = [descriptions] if isinstance(descriptions, Description) else list(descriptions)
    if isinstance(descriptions, Description):
        picture = spotlight(scene, roles_in(records, scene)[0], lettering, _SIDE)
        picture = _captioned(picture, descriptions, lettering)
    else:
        picture = _overview(scene, records, lettering)
    if lettering.missing:
        letters = "".join(sorted(lettering.missing)[:10])
        warnings.warn(f"no installed font has {letters}: give one with --font", InputWarning, stacklevel=2)
    return picture


class _Canvas:
    def __init__(self, layout: Layout, side: int, lettering: Lettering) -> None:
        size = max(1, round(side * min(1, layout.aspect))), max(1, round(side / max(1, layout.aspect)))
        self.image = layout.picture.resize(size) if layout.picture else Image.new("RGB", size, _GROUND)
        self.pen, self.lettering = ImageDraw.Draw(self.image, "RGBA"), lettering
        self._tags: list[Box] = []
        if not layout.picture:
            for mark in layout.marks:
                self._stand_in(mark)
            discs = [self.pixels(mark) for mark in layout.marks if mark.dot]
            for mark in layout.marks:  # last, so that no disc covers one
                self._name(mark, discs)
            lettering.write(self.pen, 6, size[1] - 6, [(layout.basis, _FAINT)], _SMALL)

    def pixels(self, mark: Mark, clearance: int = 0) -> Box:
        (x1, y1, x2, y2), right, bottom = mark.box, self.image.width - 1, self.image.height - 1
        return (
            max(0, x1 * right - clearance),
            max(0, y1 * bottom - clearance),
            min(right, x2 * right + clearance),
            min(bottom, y2 * bottom + clearance),
        )

    def outline(self, mark: Mark, color: str, width: int) -> None:
        shape = self.pen.ellipse if mark.dot else self.pen.rectangle
        x1, y1, x2, y2 = self.pixels(mark, _CLEARANCE)
        shape((x1 - 1, y1 - 1, x2 + 1, y2 + 1), outline="#ffffffb0", width=width + 2)
        shape((x1, y1, x2, y2), outline=color, width=width)

    def tag(self, mark: Mark, text: str, color: str, ink: str) -> None:
        """At the first corner of the box where it covers no other tag."""
        text = self.lettering.shortened(text, _SMALL, self.image.width / 2)
        width, height = self.lettering.width(text, _SMALL) + 10, _SMALL + 6
        x1, y1, x2, y2 = self.pixels(mark, _CLEARANCE)
        places = []
        for x, y in ((x1, y1 - height), (x1, y1), (x2 - width, y1 - height), (x1, y2), (x2 - width, y2)):
            x, y = max(0, min(x, self.image.width - width)), max(0, min(y, self.image.height - height))
            places.append((x, y, x + width, y + height))
        place = next((box for box in places if not any(_meet(box, tag) for tag in self._tags)), places[0])
        self._tags.append(place)
        self.pen.rectangle(place, color)
        self.lettering.write(self.pen, place[0] + 5, place[3] - 4, [(text, ink)], _SMALL)

    def _stand_in(self, mark: Mark) -> None:
        box, color = self.pixels(mark), ImageColor.getrgb(mark.color or "#778899")
        if mark.dot:
            self.pen.ellipse(box, color, _FAINT)
        else:
            self.pen.rectangle(box, (*color, 40), _FAINT)

    def _name(self, mark: Mark, taken: list[Box]) -> None:
        """Inside a box, or on the first side of a disc where it covers nothing that is `taken`."""
        x1, y1, x2, y2 = self.pixels(mark)
        label = self.lettering.shortened(mark.label, _SMALL, 200 if mark.dot else x2 - x1 - 8)
        width = self.lettering.width(label, _SMALL)
        middle, level = (x1 + x2 - width) / 2, (y1 + y2) / 2 + 5
        around = [(middle, y2 + 15), (middle, y1 - 6), (x2 + 5, level), (x1 - width - 5, level)]
        places = []
        for x, y in around if mark.dot else [(middle, y1 + 17)]:
            x = max(2, min(x, self.image.width - width - 2))
            places.append((x, y - _SMALL, x + width, y + 3))
        place = next((box for box in places if not any(_meet(box, other) for other in taken)), places[0])
        taken.append(place)
        self.lettering.write(self.pen, place[0], place[3] - 3, [(label, _INK)], _SMALL)


def _meet(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def spotlight(scene: Scene, roles: Roles, lettering: Lettering, side: int) -> Image.Image:
    layout = lay_out(scene, side)
    members = {"rival": roles.rivals, "landmark": roles.landmarks, "target": roles.targets}
    lit = [
        (mark, Look(role, mark.color, _ROLE_COLORS[role], 2 if role == "rival" else 4, "black"))
        for role, ids in members.items()
        for mark in layout.marks
        if mark.id in ids
    ]
    return _tagged(layout, lit, side, lettering)


def _tagged(layout: Layout, lit: list[tuple[Mark, Look]], side: int, lettering: Lettering) -> Image.Image:
    """Each look's label is a tag. In a plan, the tag and the name share one label."""
    if layout.plan:
        named = {mark.id: look._replace(label=f"{look.label}: {mark.label}") for mark, look in lit}
        plain = {mark.id: Look(mark.label, mark.color) for mark in layout.marks if mark.id not in named}
        return picture_of_plan(layout.plan, plain | named, side, lettering).image
    canvas = _Canvas(layout, side, lettering)
    for mark, look in lit:
        canvas.outline(mark, look.lit or _FAINT, look.line)
    for mark, look in lit:
        canvas.tag(mark, look.label, look.lit or _FAINT, look.ink)
    return canvas.image


def _captioned(picture: Image.Image, record: Description, lettering: Lettering) -> Image.Image:
    width = max(picture.width, _COLUMN)
    words = [(text, TEXT_COLORS[role]) for text, role in pieces(record)] + _verdict(record)
    lines = lettering.wrapped(words, _TEXT, width - 2 * _MARGIN)
    sheet = Image.new("RGB", (width, picture.height + len(lines) * _LINE + _MARGIN + 4), "white")
    sheet.paste(picture, ((width - picture.width) // 2, 0))
    for number, line in enumerate(lines, start=1):
        lettering.write(ImageDraw.Draw(sheet), _MARGIN, picture.height + 5 + number * _LINE, line, _TEXT)
    return sheet


def _verdict(record: Description) -> list[tuple[str, str]]:
    """A sentence that isn't proved to fit its object says so."""
    if record.status == "no_target":
        return [(" (fits nothing)", _FAINT)]
    return [(" (likely)", _FAINT)] if record.status == "likely" else []


_Entry = tuple[str, str, list[Colored]]  # a number, its colour, and the lines beside it


def _overview(scene: Scene, records: Sequence[Description], lettering: Lettering) -> Image.Image:
    layout = lay_out(scene, _SIDE)
    records = sorted(records, key=lambda record: bool(record.targets))  # sets come last
    ids = list(dict.fromkeys(id for record in records for id in record.targets or [record.target]))
    by_id = all(len(id) <= _LONGEST_TAG for id in ids)
    tags = {id: id if by_id else str(number) for number, id in enumerate(ids, start=1)}
    colors: dict[str, str] = {}
    entries: list[_Entry] = []
    for record in records:
        check_belongs(record, scene)
        id, first = record.target, record.target not in colors
        for each in record.targets or [id]:
            colors.setdefault(each, _PALETTE[len(colors) % len(_PALETTE)] if record.text else _FAINT)
        words = [(text, _INK if record.text else _FAINT) for text, _ in pieces(record)] + _verdict(record)
        if record.targets:
            words.append((f" ({', '.join(tags[each] for each in record.targets)})", _FAINT))
        elif first and not by_id:
            words.append((f" [{id}]", _FAINT))
        lines = lettering.wrapped(words, _TEXT, _COLUMN - 2 * _MARGIN - 40)
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES - 1 :] = [[*lines[_MOST_LINES - 1], ("…", _FAINT)]]
        entries.append(
            ("set", _INK, lines) if record.targets else (tags[id] if first else "", colors[id], lines)
        )
    line = 2 if layout.plan else 3
    lit = [
        (mark, Look(tags[mark.id], mark.color, color, 1 if color == _FAINT else line, "white"))
        for mark in layout.marks
        if (color := colors.get(mark.id))
    ]
    return _with_legend(_tagged(layout, lit, _SIDE, lettering), entries, lettering)


def _with_legend(picture: Image.Image, entries: list[_Entry], lettering: Lettering) -> Image.Image:
    heights = [len(lines) * _LINE + 10 for _, _, lines in entries]
    room = max(picture.height - 2 * _MARGIN, sum(heights) // _MOST_COLUMNS + max(heights, default=0))
    places, column, filled = [], 0, 0
    for height in heights:
        if filled + height > room:
            column, filled = column + 1, 0
        places.append((picture.width + column * _COLUMN + _MARGIN, _MARGIN + filled))
        filled += height
    width = picture.width + (column + 1) * _COLUMN * bool(entries)
    sheet = Image.new("RGB", (width, room + 2 * _MARGIN), "white")
    sheet.paste(picture)
    pen = ImageDraw.Draw(sheet)
    for (x, y), (number, color, lines) in zip(places, entries, strict=True):
        if number:
            pen.rounded_rectangle((x, y + 2, x + 30, y + 22), 4, color)
            lettering.write(
                pen, x + 15.5 - lettering.width(number, _SMALL) / 2, y + 17, [(number, "white")], _SMALL
            )
        for place, line in enumerate(lines):
            lettering.write(pen, x + 40, y + _TEXT + place * _LINE, line, _TEXT)
    return sheet
