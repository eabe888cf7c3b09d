"""Finding a CSV table's header, its delimiter, and what each of its columns means."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from deixis.errors import InputError
from deixis.formats.files import read_lines
from deixis.formats.packing import Unpacked
from deixis.formats.pictures import is_picture
from deixis.text import text_stream

Row = tuple[int, list[str]]
"""A line number and its cells."""

# Headings are compared in lower case, without spaces, punctuation or a unit. Earlier ones are preferred.
_HEADINGS = {
    "image": "filename image imagename imagefile imagefilename imagepath filepath file path img photo",
    "scene": "imageid scene sceneid frame frameid",
    "split": "split subset",
    "video": "video videoname videoid sequence",
    "name": "label labelname classname categoryname class category objectname object name",
    "category": "categoryid classid labelid",
    "id": "objectid annotationid id trackid",
    "score": "score confidence conf probability",
    "crowd": "iscrowd crowd isgroupof",
    "ignore": "ignore ignored isignore isignored dontcare",
    "left": "xmin x1 left xtl minx bboxx boxx bboxxmin boxxmin bboxleft bbleft",
    "top": "ymin y1 top ytl miny bboxy boxy bboxymin boxymin bboxtop bbtop",
    "right": "xmax x2 right xbr maxx bboxxmax boxxmax",
    "bottom": "ymax y2 bottom ybr maxy bboxymax boxymax",
    "x": "x",
    "y": "y",
    "centre_x": "xcenter xcentre centerx centrex cx xc",
    "centre_y": "ycenter ycentre centery centrey cy yc",
    "width": "bboxwidth bboxw boxwidth boxw bbwidth w width",
    "height": "bboxheight bboxh boxheight boxh bbheight h height",
    "image_width": "imagewidth imgwidth imagew imgw",
    "image_height": "imageheight imgheight imageh imgh",
}
CORNERS = ("left", "top", "right", "bottom")
CENTRE_AND_SIZE = ("centre_x", "centre_y", "width", "height")
POINT_AND_SIZE = ("x", "y", "width", "height")
_BOX_FORMS = (CORNERS, ("left", "top", "width", "height"), CENTRE_AND_SIZE, POINT_AND_SIZE)
DELIMITERS = ",;\t|"
_NUMBER = re.compile(r"[-+]?[.,]?\d[-+\d.,eE]* ?%?")
_TITLE_ROWS = 50
_START = 2**20  # the characters in which the header is looked for


@dataclass(frozen=True)
class Rows:
    """The rows below the header. Each pass reads the file again, since it may be too long to hold."""

    path: Path
    delimiter: str
    header: Row
    named_by: str = "the header"

    def __iter__(self) -> Iterator[Row]:
        start, headings = self.header
        with Unpacked(self.path) as file:
            for line, cells in rows_of(read_lines(file), self.delimiter):
                if line <= start or cells == headings:  # tables that were joined repeat their header
                    continue
                if len(cells) > len(headings):
                    raise InputError(
                        f"line {line} has {len(cells)} cells, but {self.named_by} has {len(headings)}: "
                        f"put quotes around any value that holds {self.delimiter!r}"
                    )
                yield line, cells + [""] * (len(headings) - len(cells))


@dataclass(frozen=True)
class Table:
    delimiter: str
    headings: list[str]
    columns: dict[str, int]
    """The column of each meaning that the table has."""
    box_form: tuple[str, ...]
    rows: Rows


def has_header(path: Path) -> bool:
    return _header(_start(path, errors="replace")) is not None


def _start(path: Path, errors: str = "strict") -> str:
    with text_stream(Unpacked(path), errors) as file:
        return file.read(_START)


def read_table(path: Path, columns: Sequence[str] = ()) -> Table:
    """`columns` are the user's headings, in place of any that the table has."""
    text = _start(path)
    if "\0" in text:
        raise UnicodeError
    if not text.strip():
        raise InputError("the file is empty")
    if (header := _given_header(text, columns) if columns else _header(text)) is None:
        raise InputError(
            "no row names the columns of a box: add a header, or list them in their order, as in "
            f"--columns {_suggestion(text)} (for a corner and a size, x,y,width,height; - passes over one)"
        )
    delimiter, (start, headings), box_form = header
    rows = Rows(path, delimiter, (start, headings), "--columns" if columns else "the header")
    return Table(delimiter, headings, _columns(headings, rows), box_form, rows)


def looks_like_table(path: Path) -> bool:
    """Whether one of its first rows has the four numbers of a box."""
    return bool(_row_of_box(_start(path, errors="replace")))


def _row_of_box(text: str) -> list[str]:
    lines = [line[:10_000] for line in text.split("\n", _TITLE_ROWS)[:_TITLE_ROWS]]
    rows = (_cells(line.replace('"', "").split(mark)) for mark in (*";\t|,", None) for line in lines)
    return next((cells for cells in rows if sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= 4), [])


def _suggestion(text: str) -> str:
    """Only the user knows whether four numbers are corners, so it is never applied."""
    cells = _row_of_box(text)
    kinds = "".join("p" if is_picture(cell) else "n" if _NUMBER.fullmatch(cell) else "w" for cell in cells)
    if not re.fullmatch("[pw]*nnnn[pw]*", kinds) or kinds.count("w") != 1 or kinds.count("p") > 1:
        return "image,xmin,ymin,xmax,ymax,label"
    names = {"p": "image", "w": "label", "n": "xmin,ymin,xmax,ymax"}
    return ",".join(names[kind] for kind in kinds.replace("nnnn", "n"))


def _given_header(text: str, columns: Sequence[str]) -> tuple[str, Row, tuple[str, ...]]:
    """Rows above the first with a box are titles or a header, unless they have a picture or a number."""
    headings = [heading.strip() for heading in columns]
    meanings = _candidates(headings)
    if not (form := _box_form(headings)):
        raise InputError(
            "--columns names no box: list xmin,ymin,xmax,ymax, or x,y,width,height, or cx,cy,w,h"
        )
    for delimiter in f"{DELIMITERS} ":
        start = 0
        for line, cells in islice(rows_of(io.StringIO(text), delimiter), _TITLE_ROWS):
            box = [cells[at] for side in form if (at := meanings[side][0]) < len(cells)]
            if len(box) == 4 and all(map(_NUMBER.fullmatch, box)):
                return delimiter, (start, headings), form
            if not any(map(is_picture, cells)) and not any(map(_NUMBER.fullmatch, box)):
                start = line
    raise InputError(
        f"no row has numbers where --columns has its box: the first is {text.split(chr(10))[0][:80]!r}"
    )


def _box_form(headings: list[str]) -> tuple[str, ...] | None:
    meanings = _candidates(headings).keys()
    return next((form for form in _BOX_FORMS if meanings >= set(form)), None)


def _header(text: str) -> tuple[str, Row, tuple[str, ...]] | None:
    """The first row that names a box's columns, with the delimiter that shows them."""
    start = "".join(islice(io.StringIO(text), _TITLE_ROWS))
    for line, written in enumerate(start.split("\n"), start=1):
        for delimiter in DELIMITERS:
            cells = _cells(
                next(csv.reader([written[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            )
            if form := _box_form(cells):
                return delimiter, (line, cells), form
    return None


def rows_of(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for written in reader:
            if "\0" in "".join(written):
                raise UnicodeError
            if cells := _cells(written):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} isn't valid CSV: {error}") from None


def _cells(written: list[str]) -> list[str]:
    cells = [cell.strip() for cell in written]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _candidates(headings: list[str]) -> dict[str, list[int]]:
    """For each meaning, the columns that may have it, likeliest first."""
    keys = [heading_key(heading) for heading in headings]
    found = {
        meaning: [column for name in names.split() for column, key in enumerate(keys) if key == name]
        for meaning, names in _HEADINGS.items()
    }
    return {meaning: columns for meaning, columns in found.items() if columns}


def heading_key(heading: str) -> str:
    return re.sub(r"[(\[].*|[\W_]", "", heading.lower())


def _columns(headings: list[str], rows: Rows) -> dict[str, int]:
    candidates = _candidates(headings)
    for columns in candidates.values():
        if len(columns) > 1 and heading_key(headings[columns[0]]) == heading_key(headings[columns[1]]):
            raise InputError(f"two columns are named {headings[columns[0]]!r}: remove or rename one")
    if "name" not in candidates and "category" not in candidates:
        raise InputError(
            f"no column names the objects: head one 'label' (its columns: {', '.join(headings)})"
        )
    # In `class,name`, as detectors write it, the class is a number.
    names = candidates.get("name") or candidates["category"]
    numeric = [column for column in names if all(re.fullmatch(r"[\d.]*", cells[column]) for _, cells in rows)]
    if numeric and numeric != names:
        candidates.setdefault("category", numeric)
    candidates["name"] = [column for column in names if column not in numeric] or names
    # Beside a box's corners or its own size, a plain `width` is the image's.
    for side in ("width", "height"):
        sizes = candidates.get(side, [])
        spare = sizes if candidates.keys() >= set(CORNERS) else sizes[1:]
        if plain := [column for column in spare if heading_key(headings[column]) == side]:
            candidates.setdefault(f"image_{side}", plain)
    return {meaning: columns[0] for meaning, columns in candidates.items()}
