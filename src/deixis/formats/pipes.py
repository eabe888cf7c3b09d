"""Standard input and other pipes, kept in a temporary file: detection and some formats read twice."""

import shutil
from pathlib import Path
from typing import BinaryIO

from deixis.formats import signs
from deixis.formats.detection import SUFFIXES
from deixis.formats.files import read_start
from deixis.formats.packing import Unpacked
from deixis.formats.room_signs import text_format
from deixis.text import text_stream

_GZIP_MAGIC = b"\x1f\x8b"
_LONGEST_FIRST_LINE = 2**24


def spool(pipe: BinaryIO, folder: Path, format: str | None) -> Path:
    """Copy a pipe into the folder, under a name whose suffix says what it holds."""
    start = pipe.read(len(_GZIP_MAGIC))
    packing = ".gz" if start == _GZIP_MAGIC else ""
    path = folder / f"stdin{packing}"
    with path.open("wb") as file:
        file.write(start)
        shutil.copyfileobj(pipe, file)
    suffix = (
        _suffix(path) if format in (None, "deixis", "ros", "via", "label-studio") else SUFFIXES[format][0]
    )
    return path.rename(folder / f"stdin{suffix}{packing}")


def _suffix(path: Path) -> str:
    with text_stream(Unpacked(path), "replace") as text:
        lines = (line.strip() for line in iter(lambda: text.readline(_LONGEST_FIRST_LINE), ""))
        written = filter(None, lines)
        first = next(written, "")
        if first.startswith("{") and first.endswith("}") and next(written, "").startswith("{"):
            return ".jsonl"
    start = read_start(path)
    if (text_format(start) or signs.text_format(path, start)) and not first.startswith(("{", "[")):
        return ".txt"
    return {"{": ".json", "[": ".json", "": ".json", "<": ".xml"}.get(first[:1], ".csv")
