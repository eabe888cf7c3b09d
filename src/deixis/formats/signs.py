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
_FLAG_OR_SCORE = re.compile(r"-?1([.,]0*)?|0|0?[.,]\d+")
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
    line = line.strip()
    mark = ";" if ";" in line else None if re.search(r"[^\s,]\s+[^\s,]", line) else ","
    return [cell.strip() for cell in line.rstrip(",; \t").split(mark)] if line.strip(",; \t") else []


def _is_mot(path: Path, start: str) -> bool:
    """Other lists of numbers look alike, so it takes MOT's name for the file, or its seventh column."""
    lines = [line for line in start.splitlines()[:50] if line.strip()[:1].isdecimal()]
    rows = [mot_cells(line) for line in lines[:-1] or lines]
    try:
        frame, track, _, _, width, height, *_ = (float(cell.replace(",", ".")) for cell in rows[0])
    except (ValueError, IndexError):
        return False
    if not (frame.is_integer() and track.is_integer()) or min(width, height) <= LARGEST_FRACTION:
        return False
    if path.name.lower().partition(".")[0] in _MOT_PLACES:
        return True
    return all(len(row) in (9, 10) and (_FLAG_OR_SCORE.fullmatch(row[6]) or row[-1] == "-1") for row in rows)
