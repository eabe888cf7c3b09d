"""How the formats of labelling tools and benchmarks show themselves, where a suffix is shared."""

import re
from pathlib import Path

from deixis.formats.shapes import LARGEST_FRACTION

_NUMBER = r"[-+\N{MINUS SIGN}]?[.,]?\d[-+.,\deE]*"
_DOTA_ROW = re.compile(rf"^[ \t]*(({_NUMBER}[ \t]+){{8}}[^\W\d]|(imagesource|gsd) *:)", re.MULTILINE)
_VIA_HEADING = re.compile(r"region\W?_?shape\W?_?attributes|CSV_HEADER *= *metadata_id", re.IGNORECASE)
_STUDIO_HEADINGS = [
    re.compile(name, re.IGNORECASE) for name in (r"annotation\W?_?id", "annotator", r"lead\W?_?time")
]
CREATEML_IMAGE_KEYS = ("imagefilename", "imageFilename", "image", "filename", "path")
_SAMPLE = 20  # lines
_MOT_PLACES = ("gt", "det")


def text_format(path: Path, start: str) -> str | None:
    """Of a .txt file."""
    if _is_mot(path, start):
        return "mot"
    in_own_folder = (
        path.parent.name.lower().startswith("labeltxt") and len(start.partition("\n")[0].split()) == 10
    )
    return "dota" if in_own_folder or _DOTA_ROW.search(start) else None


def table_format(start: str) -> str | None:
    """Of a .csv file whose cells hold JSON."""
    if _VIA_HEADING.search(start):
        return "via"
    return "label-studio" if all(heading.search(start) for heading in _STUDIO_HEADINGS) else None


def mot_cells(line: str) -> list[str]:
    """Between commas, or else between semicolons or spaces, where a comma is a decimal one."""
    line = line.replace('"', "").strip()
    mark = ";" if ";" in line else None if re.search(r"[^\s,]\s+[^\s,]", line) else ","
    return [cell.strip() for cell in line.rstrip(",; \t").split(mark)] if line.strip(",; \t") else []


def _is_mot(path: Path, start: str) -> bool:
    """Other lists of numbers look alike, so it takes MOT's name for the file, or its seventh column."""
    lines = [line for line in start.split("\n", _SAMPLE)[:_SAMPLE] if line.strip(' "')[:1].isdecimal()]
    rows = list(map(mot_cells, lines))
    is_named = path.name.lower().partition(".")[0] in _MOT_PLACES
    return 2 * sum(_is_mot_row(row, is_named) for row in rows) > len(rows)


def _is_mot_row(row: list[str], is_named: bool) -> bool:
    if not (len(row) in (9, 10) or (is_named and len(row) > 5)):
        return False
    try:
        frame, track, _, _, width, height, *later = (float(cell.replace(",", ".")) for cell in row)
    except ValueError:
        return False
    if not (frame.is_integer() and track.is_integer()) or min(width, height) <= LARGEST_FRACTION:
        return False
    return is_named or -1 <= later[0] <= 1 or later[-1] == -1
