"""From a path to a `Reading`: checking the options, spooling a pipe, and settling the format."""

import importlib
import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from deixis.errors import InputError
from deixis.formats.detection import detect
from deixis.formats.packing import suffix_of
from deixis.formats.pictures import PERCEIVE_FIRST, is_picture
from deixis.formats.pipes import spool
from deixis.formats.reading import Reading
from deixis.formats.registry import FORMATS, READERS, StrPath
from deixis.formats.source import Source, within
from deixis.formats.survey import survey
from deixis.formats.table.layout import looks_like_table
from deixis.text import decoding

# For a file that shows no format, the reader that can best say what is wrong with it.
_OWNERS = dict.fromkeys((".txt", ".yaml", ".yml", ".data"), "yolo") | {".csv": "csv", ".tsv": "csv"}
_OWNERS |= {".jsonl": "deixis", ".ndjson": "deixis"}
_CONTAINERS = dict.fromkeys(
    (".zip", ".tar", ".tgz", ".7z", ".rar"), "is an archive: unpack it, and name its folder"
)
_CONTAINERS |= dict.fromkeys((".xlsx", ".xls", ".ods"), "is a spreadsheet: save it as CSV")


def open_input(
    path: StrPath,
    *,
    format: str | None = None,
    images: StrPath | None = None,
    annotations: StrPath | None = None,
    names: StrPath | None = None,
    columns: str | Sequence[str] | None = None,
    encoding: str | None = None,
    skip_invalid: bool = False,
) -> Reading:
    """`load`, for a caller that also wants the progress, the fingerprint or the scenes passed over."""
    if format is not None and format.lower() not in READERS:
        raise InputError(f"there is no format {format!r}: use one of {', '.join(FORMATS)}")
    format = format.lower() if format else "csv" if columns else None
    given = None if os.fspath(path) == "-" else _existing(path)
    source_of = partial(
        Source,
        images=None if images is None else _existing(images, "--images"),
        annotations=None if annotations is None else _existing(annotations, "--annotations"),
        names=None if names is None else _existing(names, "--names"),
        columns=columns.split(",") if columns and isinstance(columns, str) else columns or (),
        encoding=encoding,
        skip_invalid=skip_invalid,
    )
    return decoding(encoding).run(_opened, given, format, source_of)


def _opened(given: Path | None, format: str | None, source_of: Callable[..., Source]) -> Reading:
    is_stored = given and (given.is_file() or given.is_dir())
    source = source_of(given) if is_stored else _piped(given, format, source_of)
    with within(source.label):
        if source.images and not source.images.is_dir():
            raise InputError(f"--images must be a folder of pictures, but {source.images} is a file")
        if source.images and not os.access(source.images, os.R_OK | os.X_OK):
            raise InputError(f"--images {source.images}: permission denied")
        format = _settle_format(source, format)
        if source.annotations and format != "coco-results":
            raise InputError(f"--annotations is for a COCO results list, but this is in the {format} format")
        if source.names and format not in ("yolo", "mot", "csv", "ros"):
            raise InputError(
                f"--names is for YOLO labels, MOT, tables or ROS messages, but this is in the {format} format"
            )
        if source.columns and format != "csv":
            raise InputError(f"--columns is for a table, but this is in the {format} format")
    return Reading(source, format, importlib.import_module(f"deixis.formats.{READERS[format]}"))


def _existing(given: StrPath, option: str = "") -> Path:
    path = Path(given)
    with within(f"{option} {path}".strip()):
        try:
            os.stat(given)  # noqa: PTH116
        except (FileNotFoundError, NotADirectoryError, ValueError):
            raise InputError("no such file or folder") from None
    return path


def _piped(pipe: Path | None, format: str | None, source_of: Callable[..., Source]) -> Source:
    """The source for a named pipe, or else for standard input. Its copy lasts as long as it does."""
    label = str(pipe or "standard input")
    with within(label):
        if format == "yolo":
            raise InputError("YOLO labels are a file for each image: name their folder instead")
        if pipe is None and (sys.stdin is None or sys.stdin.isatty()):
            raise InputError("nothing is piped in: pipe a file of labels, or give its name")
        folder = Path(tempfile.mkdtemp(prefix="deixis-"))
        try:
            with pipe.open("rb") if pipe else nullcontext(sys.stdin.buffer) as stream:
                source = source_of(spool(stream, folder, format), pipe=label)
        except BaseException:
            shutil.rmtree(folder)
            raise
    weakref.finalize(source, shutil.rmtree, folder, ignore_errors=True)
    return source


def _settle_format(source: Source, format: str | None) -> str:
    if source.input.is_dir():
        format, source.files = survey(source, format)
    format = format or detect(source.input)
    if format is None and (owner := _OWNERS.get(suffix_of(source.input))):
        return "csv" if owner == "yolo" and looks_like_table(source.input) else owner
    if format is None and is_picture(source.input.name):
        raise InputError(f"is an image, not labels: {PERCEIVE_FIRST}")
    if format is None and (advice := _CONTAINERS.get(suffix_of(source.input))):
        raise InputError(advice)
    if format is None:
        raise InputError(f"its format isn't recognised: if it is one of {', '.join(FORMATS)}, give --format")
    return format
