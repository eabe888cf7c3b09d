"""A CSV table with a row for each box. Its header says which column is which."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path

import msgspec

from deixis.errors import InputError
from deixis.formats.appearance import appearance, is_about_labelling, is_about_looks
from deixis.formats.class_codes import class_names, listings
from deixis.formats.coded import CODE
from deixis.formats.files import is_whole_number
from deixis.formats.pictures import is_picture
from deixis.formats.scratch import Groups
from deixis.formats.shapes import LARGEST_FRACTION, around_centre, in_pixels
from deixis.formats.source import Source, within
from deixis.formats.splits import FOLDER_NAMES, usual_name
from deixis.formats.table.layout import CENTRE_AND_SIZE, CORNERS, POINT_AND_SIZE, Table, read_table
from deixis.formats.table.numbers import Numbers
from deixis.scene import Box, Scene, SceneObject
from deixis.text import as_seen

_NO_VALUE = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
_FLAGS = dict.fromkeys(("1", "true", "yes", "y"), True) | dict.fromkeys(
    (*_NO_VALUE, "0", "-1", "false", "no", "n"), False
)
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum:?", re.IGNORECASE)
_OF_AN_OBJECT = ("name", "id", "score", "crowd", "ignore")
_UNWANTED = re.compile(r"[-_]?|XClick\d[XY]")  # Open Images keeps the clicks that made a box


class _Entry(msgspec.Struct, array_like=True):
    """One row. A row with neither name nor box stands for an image without objects."""

    line: int
    cells: dict[str, str]
    box: Box | None = None
    size: tuple[float | None, float | None] = None, None
    score: float | None = None
    attributes: list[str] = []
    fault: str | None = None
    """What is wrong with the row, kept until its scene is due."""


_ENTRIES = msgspec.msgpack.Decoder(_Entry)


def read(source: Source) -> Iterator[Scene]:
    """The whole table decides what its columns mean, so its rows wait on disk, filed by scene."""
    table = read_table(source.path, source.columns)
    key = next((meaning for meaning in ("scene", "image") if meaning in table.columns), None)
    scenes: Groups[str] = Groups()
    largest, has_extent, sizes_are_of_boxes = -math.inf, False, True
    id_of = _scene_ids(source)
    name_of = _naming(source)
    for entry in _entries(table, source):
        name_of(entry)
        if key and not entry.cells[key]:
            with within("line", entry.line):
                raise InputError(f"{table.headings[table.columns[key]]} is missing: give it in every row")
        id, video = entry.cells[key] if key else "", entry.cells.get("video", "")
        is_frame = key == "scene" and id.isdecimal()
        scenes.add(id_of(id, video if is_frame else ""), msgspec.msgpack.encode(entry))
        if entry.box:
            largest, has_extent = max(largest, *entry.box), has_extent or any(entry.box)
            sizes_are_of_boxes = sizes_are_of_boxes and _is_size_of_box(entry)
    # In pixels, such boxes would all lie in the image's very corner.
    in_fractions = has_extent and largest <= LARGEST_FRACTION
    if in_fractions and table.box_form == POINT_AND_SIZE:
        raise InputError(
            "with boxes in fractions of the image, x and y may be the centre or the top left corner: "
            "head them x_center and y_center, or xmin and ymin"
        )
    folders = FOLDER_NAMES.get(source.split("", None, None), ())
    source.pictures.look_in(
        *(Path(root, name) for root in (".", "..", "images", "../images") for name in folders), "../data"
    )
    if key is None:
        source.remark("no column names the image, so all rows are one scene")
    for id in source.counted(scenes.in_first_order(), len(scenes)):
        with source.skippable(""):
            entries = [_ENTRIES.decode(record) for record in scenes[id]]
            for entry in entries if sizes_are_of_boxes else ():
                entry.size = None, None
            yield _scene(id or source.stem, entries, in_fractions, source)


def _scene_ids(source: Source) -> Callable[[str, str], str]:
    """From an image's name, or a frame's number and its video. Rows that are parted miss their rivals."""
    firsts: Groups[str] = Groups()

    @lru_cache(maxsize=1024)
    def id_of(id: str, video: str) -> str:
        key = as_seen(id).casefold()
        if (first := next(firsts[key], None)) is None:
            firsts.add(key, first := msgspec.msgpack.encode([id, video]))
        first_id, first_video = msgspec.msgpack.decode(first, type=tuple[str, str])
        if as_seen(first_id) != as_seen(id):
            source.note("images whose names differ only in letter case, kept apart", id)
            return id
        return f"{video}/{id}" if video and video != first_video else first_id

    return id_of


def files_beside(source: Source) -> list[Path]:
    return [] if source.names else list(dict.fromkeys(chain.from_iterable(map(listings, _folders(source)))))


def _folders(source: Source) -> Iterable[Path]:
    return dict.fromkeys(path.parent for path in source.files)


def _naming(source: Source) -> Callable[[_Entry], None]:
    """What puts a class's name in place of its code. Without --names, only Open Images' codes are sought."""
    names = cache(partial(class_names, [source.names] if source.names else listings(source.folder)))

    def name(entry: _Entry) -> None:
        code = entry.cells["name"]
        if CODE.fullmatch(code) or (source.names and is_whole_number(code := code.removesuffix(".0"))):
            if code in names():
                entry.cells = {"category": code} | entry.cells | {"name": names()[code]}
            else:
                source.note("classes without a name, kept as codes (--names gives a file of names)", code)

    return name


def _entries(table: Table, source: Source) -> Iterator[_Entry]:
    is_footer = _footer_test(table)
    measures = [*table.box_form, "image_width", "image_height", "score"]
    numeric = {meaning: table.columns[meaning] for meaning in measures if meaning in table.columns}
    body = (cells for _, cells in table.rows if not is_footer(cells))
    numbers = Numbers((cells[column] for cells in body for column in numeric.values()), table.delimiter)
    looks = _columns_of_looks(table, source)
    for line, cells in table.rows:
        if is_footer(cells):
            source.note("rows of totals or notes, left out", f"line {line}")
            continue
        entry = _Entry(line, {meaning: cells[column] for meaning, column in table.columns.items()})
        try:
            values = {
                meaning: numbers.read(cells[column], table.headings[column])
                for meaning, column in numeric.items()
                if cells[column].lower() not in _NO_VALUE
            }
            if entry.cells["name"].lower() not in _NO_VALUE or not values.keys().isdisjoint(table.box_form):
                entry.box = _box(values, table)
        except InputError as error:
            if not source.skip_invalid:
                with within("line", line):
                    raise
            entry.fault = str(error)
        else:
            entry.size = values.get("image_width"), values.get("image_height")
            entry.score = values.get("score")
            fields = {table.headings[column]: re.split(r"[,;|]", cells[column]) for column in looks}
            entry.attributes = appearance(fields, source) if fields else []
        yield entry


def _footer_test(table: Table) -> Callable[[list[str]], bool]:
    """A spreadsheet's totals and notes would otherwise become images."""
    name, image = table.columns["name"], table.columns.get("image")
    has_suffixes = image is not None and all(
        is_picture(cells[image]) for _, cells in table.rows if cells[name]
    )

    def is_footer(cells: list[str]) -> bool:
        if cells[name]:
            return False
        is_note = has_suffixes and image is not None and cells[image] and not is_picture(cells[image])
        return bool(is_note or _TOTAL.fullmatch(next(filter(None, cells))))

    return is_footer


def _columns_of_looks(table: Table, source: Source) -> list[int]:
    others = {
        column: heading
        for column, heading in enumerate(table.headings)
        if column not in table.columns.values()
    }
    unknown = [
        name
        for name in others.values()
        if not (_UNWANTED.fullmatch(name) or is_about_looks(name) or is_about_labelling(name))
    ]
    if unknown:
        source.remark(f"columns that aren't understood, left out: {', '.join(unknown)}")
    return [column for column, heading in others.items() if is_about_looks(heading)]


def _box(values: dict[str, float], table: Table) -> Box:
    for meaning in table.box_form:
        if meaning not in values:
            raise InputError(f"{table.headings[table.columns[meaning]]} is missing")
    x, y, third, fourth = (values[meaning] for meaning in table.box_form)
    if table.box_form == CORNERS:
        return x, y, third, fourth
    if table.box_form == CENTRE_AND_SIZE:
        return around_centre(x, y, third, fourth)
    return x, y, x + third, y + fourth


def _is_size_of_box(entry: _Entry) -> bool:
    """Some tables give both a box's corners and its width and height."""
    if entry.box is None or entry.size[0] is None or entry.size[1] is None:
        return False
    x1, y1, x2, y2 = entry.box
    fits = math.isclose(x2 - x1, entry.size[0], abs_tol=1) and math.isclose(y2 - y1, entry.size[1], abs_tol=1)
    return fits and entry.cells.get("width") == entry.cells["image_width"]


def _check_rows(id: str, entries: list[_Entry]) -> None:
    image = as_seen(entries[0].cells.get("image", ""))
    for entry in entries:
        if entry.fault or as_seen(entry.cells.get("image", "")) != image:
            with within("line", entry.line):
                raise InputError(entry.fault or f"scene {id} has another image on line {entries[0].line}")


def _scene(id: str, entries: list[_Entry], in_fractions: bool, source: Source) -> Scene:
    _check_rows(id, entries)
    image = entries[0].cells.get("image") or None
    picture = source.picture(image or id, *_size(entries))
    image = (
        image
        or (id if is_picture(id) else None)
        or (picture["image_path"] and source.bounds.name_of(picture["image_path"]))
    )
    normalized = in_fractions and picture["width"] is None
    boxed = [(entry, entry.box) for entry in entries if entry.box]
    with within("scene", id):
        ids = source.object_ids([entry.cells.get("id") for entry, _ in boxed], f"scene {id}")
    objects = []
    rows = ((box, *map(entry.cells.get, _OF_AN_OBJECT), *entry.attributes) for entry, box in boxed)
    for position in source.unrepeated(rows, f"scene {id}"):
        member, (entry, box) = ids[position], boxed[position]
        if in_fractions and not normalized:
            box = in_pixels(box, picture["width"], picture["height"])
        with within("line", entry.line):
            objects.append(_object(entry, member, box, source))
    with within("scene", id):
        if len({entry.cells.get("split") for entry in entries} - {""}) > 1:
            source.note("images whose rows are in several splits, put in the first", f"scene {id}")
        split, video = usual_name(entries[0].cells.get("split")), entries[0].cells.get("video") or None
        return source.scene(
            id, objects, image=image, normalized=normalized, split=split, video=video, **picture
        )


def _size(entries: list[_Entry]) -> tuple[float | None, float | None]:
    sized = [entry for entry in entries if all(entry.size)]
    for entry in sized:
        if entry.size != sized[0].size:
            with within("line", entry.line):
                raise InputError(f"the image's width and height differ from those on line {sized[0].line}")
    return sized[0].size if sized else (None, None)


def _object(entry: _Entry, id: str | int, box: Box, source: Source) -> SceneObject:
    place = f"line {entry.line}"
    flags = {meaning: entry.cells.get(meaning, "") for meaning in ("crowd", "ignore")}
    for meaning, flag in flags.items():
        if flag.lower().removesuffix(".0") not in _FLAGS:
            raise InputError(f"the {meaning} column must hold 0 or 1, not {flag!r}")
    crowd, ignored = (_FLAGS[flag.lower().removesuffix(".0")] for flag in flags.values())
    category = entry.cells.get("category", "")
    digits = category.removesuffix(".0")  # pandas writes a column with gaps as floats
    return SceneObject(
        source.name(entry.cells["name"], place),
        entry.attributes,
        id=id,
        box=source.box(*box, place),
        score=entry.score,
        category_id=int(digits) if is_whole_number(digits) else category or None,
        crowd=source.is_crowd({"ignore": ignored}, place) or crowd,
    )
