"""A CSV table with a row for each sentence."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from deixis.errors import InputError
from deixis.formats.files import read_lines
from deixis.formats.packing import Unpacked
from deixis.formats.sentences.fields import Chosen, box_columns, lack_in, meanings_of
from deixis.formats.sentences.sentence import Row
from deixis.formats.table.layout import Rows
from deixis.formats.table.numbers import Numbers

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 50
_DEFUSED = re.compile(r"^'(?=\s*[-=+@])")  # so that a spreadsheet doesn't take a cell for a formula


def read(path: Path, chosen: Chosen) -> Iterator[Row]:
    rows = _below_header(path, chosen)
    _, headings = rows.header
    meanings = meanings_of(tuple(headings), chosen)
    for names in meanings.values():
        if len(names) > len(set(names)):
            raise InputError(f"two columns are named {names[0]!r}: remove or rename one")
    measures = [*columns, "width", "height"] if (columns := box_columns(meanings)) else []
    numeric = {name: headings.index(name) for meaning in measures for name in meanings.get(meaning, [])[:1]}
    everywhere = (cells[column] for _, cells in rows for column in numeric.values()) if numeric else ()
    numbers = Numbers(everywhere, rows.delimiter)
    for line, cells in rows:
        _refuse_open_quote(line, cells, rows.delimiter)
        row: dict[str, Any] = {
            name: _DEFUSED.sub("", cell) for name, cell in zip(headings, cells, strict=True)
        }
        for name in filter(row.get, numeric):
            try:
                row[name] = numbers.read(row[name], name)
            except InputError as error:
                row[name] = error if any(map(str.isdigit, row[name])) else None
        yield f"line {line}", row


def _below_header(path: Path, chosen: Chosen) -> Rows:
    """The header is the first row that names a sentence and its object."""
    start = _start(path)
    tried = []
    for line, written in enumerate(start, start=1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([written[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
            headings = [cell.strip() for cell in cells]
            while headings and not headings[-1]:
                headings.pop()
            if not lack_in(headings, chosen):
                return Rows(path, delimiter, (line, headings))
            tried.append(headings)
    likeliest = max(tried, key=lambda names: (len(meanings_of(tuple(names), chosen)), len(names)))
    raise InputError(f"its header must name the columns, but {lack_in(likeliest, chosen)}")


def _start(path: Path) -> list[str]:
    with Unpacked(path) as file:
        lines = list(islice(read_lines(file), _TITLE_ROWS))
    if any("\0" in line for line in lines):
        raise UnicodeError
    return lines


def _refuse_open_quote(line: int, cells: list[str], delimiter: str) -> None:
    """It makes one cell of all the rows up to the next quote, and those would never be audited."""
    for cell in cells:
        first, *later = cell.split("\n")
        if any(text.count(delimiter) >= len(cells) - 1 > 0 for text in later):
            raise InputError(
                f"line {line - len(later)}: the quote before {first[:40]!r} isn't closed on its row: "
                "close it, and double any quote inside a cell"
            )
