"""The names for a table whose classes are numbers, or codes such as Open Images' `/m/02p5f1q`."""

import re
from pathlib import Path

from deixis.formats.coded import CODE
from deixis.formats.files import read_text
from deixis.formats.packing import suffix_of
from deixis.formats.source import within
from deixis.formats.table.layout import DELIMITERS, rows_of
from deixis.formats.yolo.config import is_stray_link, read_config

_LISTING = re.compile(r".*class.?descriptions?.*\.csv|classes\.csv", re.IGNORECASE)
_PLACES = (".", "metadata", "../metadata", "..")


def is_listing(path: Path) -> bool:
    return _LISTING.fullmatch(path.name) is not None


def listings(folder: Path) -> list[Path]:
    """Those in the nearest of the usual places."""
    found = (sorted(filter(is_listing, (folder / place).glob("*.[cC][sS][vV]"))) for place in _PLACES)
    return [path for path in next(filter(None, found), []) if not is_stray_link(path)]


def class_names(files: list[Path]) -> dict[str, str]:
    """From tables of a code and a name, in either order, or from a list of names as for YOLO."""
    names: dict[str, str] = {}
    for path in files:
        with within(path):
            if suffix_of(path) not in (".csv", ".tsv"):
                return {str(number): name for number, name in read_config(path).names.items()}
            lines = read_text(path).splitlines()
            delimiter = max(DELIMITERS, key=lambda mark: sum(mark in line for line in lines[:100]))
            for _, cells in rows_of(lines, delimiter):
                if len(cells) > 1:
                    is_second = _is_code(cells[1]) and not _is_code(cells[0])
                    names.setdefault(cells[is_second], cells[not is_second])
    return names


def _is_code(cell: str) -> bool:
    return cell.isdecimal() or CODE.fullmatch(cell) is not None
