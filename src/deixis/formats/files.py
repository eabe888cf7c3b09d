"""Files to text, JSON and numbers."""

import codecs
import math
import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec

from deixis.errors import InputError
from deixis.formats import limits
from deixis.formats.packing import Unpacked, read_bytes
from deixis.scene import MAX_COORDINATE
from deixis.text import as_text, text_stream

Id = int | str
Number = Annotated[float, msgspec.Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
"""One that is safe to compute with."""
KEEP_BYTES = "surrogateescape"
"""Bytes that aren't UTF-8 reach the JSON parser unchanged, and spoil only the record that holds them."""
CUT_OFF = "the JSON stops before its end: the file is cut off, or a bracket or quote isn't closed"
_COMPLAINT = re.compile(r"JSON is malformed: (.*) \(byte (\d+)\)")


def read_text(path: Path) -> str:
    text = as_text(read_bytes(path))
    if "\0" in text:
        raise UnicodeError
    return text


def read_start(path: Path, size: int = 2**16) -> str:
    """For telling formats apart, where a stray file in some other encoding is merely not recognised."""
    return as_text(read_bytes(path, size), "replace").replace("\r\n", "\n").replace("\r", "\n")


def read_lines(file: Unpacked, errors: str = "strict") -> Iterator[str]:
    """With any line ends."""
    with text_stream(file, errors) as text:
        while line := text.readline(limits.MAX_RECORD_BYTES + 1):
            if len(line) > limits.MAX_RECORD_BYTES:
                raise InputError(limits.TOO_LARGE)
            yield line


def read_json(path: Path, shape: Any) -> Any:
    """The file as a value of the type `shape`. Parts typed `msgspec.Raw` are left for `decode`."""
    content = as_text(read_bytes(path), KEEP_BYTES).encode(errors=KEEP_BYTES)
    if not content or content.isspace():
        raise InputError("the file is empty")
    return decode(content, shape)


def decode(content: bytes | msgspec.Raw, shape: Any) -> Any:
    """JSON as a value of the type `shape`. Numbers may be written as strings."""
    try:
        return _decoder(shape)(content)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError as error:
        raise json_fault(bytes(content), *json_complaint(error) or (CUT_OFF, 0)) from None


@cache
def _decoder(shape: Any) -> Callable[[bytes | msgspec.Raw], Any]:
    return msgspec.json.Decoder(shape, strict=False).decode


def json_complaint(error: msgspec.DecodeError) -> tuple[str, int] | None:
    """What is malformed, and at which byte. None if the JSON is only cut off."""
    found = _COMPLAINT.fullmatch(str(error))
    if not found:
        return None
    # msgspec is terser about a value that it only passes over.
    return found[1].replace("expected '\"'", "object keys must be strings"), int(found[2])


def json_fault(content: bytes, cause: str, offset: int, lines_before: int = 0) -> InputError:
    """The error for a complaint about `content`, which may be only a part of its file."""
    if "\0" in codecs.getincrementaldecoder("utf-8")().decode(content):
        raise UnicodeError
    if cause == CUT_OFF:
        return InputError(cause)
    line = lines_before + content.count(b"\n", 0, offset) + 1
    nearby = " ".join(content[max(0, offset - 20) : offset + 20].decode(errors="ignore").split())
    where = (
        f"line {line}, near {nearby!r}" if lines_before or b"\n" in content.strip() else f"near {nearby!r}"
    )
    hint = "; JSON Lines needs the suffix .jsonl" if cause == "trailing characters" else ""
    return InputError(f"isn't valid JSON: {cause} ({where}){hint}")


def number(text: str | None, field: str) -> float:
    """A number from text, with a decimal point or a decimal comma."""
    if text is None or not text.strip():
        raise InputError(f"{field} is missing")
    try:
        value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f"{field} must be a number, not {text.strip()[:40]!r}")
    return value


def is_whole_number(text: str) -> bool:
    """Digits only, and no more of them than an id has: `int` refuses thousands."""
    return text.isdecimal() and len(text) <= 100


def visible_files(folder: Path, _above: frozenset[str] = frozenset()) -> Iterator[Path]:
    """A folder's files at any depth, without hidden ones. A link back to a folder above isn't followed."""
    if (real := os.path.realpath(folder)) in _above:
        return
    with os.scandir(folder) as entries:
        visible = [entry for entry in entries if not entry.name.startswith((".", "__MACOSX"))]
    for entry in visible:
        if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():  # noqa: PTH112
            yield from visible_files(folder / entry.name, _above | {real})
        else:
            yield folder / entry.name
