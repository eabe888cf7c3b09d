"""Tables that a labelling tool wrote, with JSON in their cells, as a mapping for each row."""

import csv
from collections.abc import Iterator
from pathlib import Path

from deixis.errors import InputError
from deixis.formats import limits
from deixis.formats.files import read_lines, read_start
from deixis.formats.packing import Unpacked
from deixis.formats.table.layout import DELIMITERS, Rows, heading_key, rows_of


def keyed_rows(path: Path, needed: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line, and its cells by `heading_key`. The header is the first row that has `needed`."""
    csv.field_size_limit(limits.MAX_RECORD_BYTES)  # an outline or a mask is one cell
    lines = read_start(path).split("\n")
    for line, written in enumerate(lines, start=1):
        for delimiter in (
            DELIMITERS if needed in heading_key(written.replace("(", "").replace("[", "")) else ()
        ):
            _, headings = next(rows_of([written], delimiter), (0, []))
            if needed in (keys := list(map(heading_key, headings))):
                for number, cells in Rows(path, delimiter, (line, headings)):
                    yield number, dict(zip(keys, cells, strict=True))
                return
    with Unpacked(path) as file:
        if "\0" in next(read_lines(file), ""):
            raise UnicodeError
    raise InputError(f"has no column {needed}")
