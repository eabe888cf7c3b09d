"""Users' text: UTF-8, with or without a byte-order mark, and one spelling for what looks the same."""

import codecs
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import Context, ContextVar, copy_context
from pathlib import Path
from typing import IO, TextIO

from deixis.errors import InputError

UTF_8 = "utf-8-sig"
NOT_TEXT = "isn't UTF-8 text: save it with the UTF-8 encoding"
ENCODING = ContextVar("encoding", default=UTF_8)
"""Of the labels being read. It differs from UTF-8 only inside a context from `decoding`."""

# Soft hyphens, spaces without width, marks of direction and fillers, which come along with pasted text.
_UNSEEN = re.compile(
    r"[\u00ad\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u202a-\u202c\u2060-\u206f\u3164\ufeff\uffa0]"
)
# Joiners and selectors shape Persian, Indic scripts and emoji, but nothing in Latin, Greek or Cyrillic.
_IDLE = re.compile(r"(?<![^\0-\u052f\u1e00-\u1fff])[\u200c\u200d\ufe00-\ufe0f]+(?!\u20e3)|\u200c+(?!\S)")


def as_seen(text: str) -> str:
    """Without the letters that don't show, and with accents composed (NFC)."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _IDLE.sub("", _UNSEEN.sub("", text)))


def decoding(encoding: str | None) -> Context:
    """A context in which all text is read in that encoding."""
    try:
        io.TextIOWrapper(io.BytesIO(), name := codecs.lookup(encoding or UTF_8).name).read()
    except (LookupError, ValueError):
        raise InputError(
            f"there is no encoding {encoding!r}: use a name such as cp1252, utf-16, gbk or shift_jis"
        ) from None
    context = copy_context()
    context.run(ENCODING.set, UTF_8 if name == "utf-8" else name)
    return context


def not_labels_text() -> str:
    """What to say of labels that can't be decoded."""
    if ENCODING.get() == UTF_8:
        return f"{NOT_TEXT}, or name its own with --encoding, such as cp1252 or utf-16"
    return f"isn't {ENCODING.get()} text: give another --encoding"


def as_text(content: bytes, errors: str = "strict") -> str:
    return content.decode(ENCODING.get(), errors)


def text_stream(file: IO[bytes], errors: str = "strict", newline: str | None = None) -> TextIO:
    """Closing it closes the file."""
    return io.TextIOWrapper(file, ENCODING.get(), errors, newline)


@contextmanager
def open_text(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """A file that can't be opened or decoded raises an `InputError` that names it."""
    try:
        with text_stream(Path(path).open("rb")) as text:
            yield text
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or str(error)).lower()}") from None
    except UnicodeError:
        raise InputError(f"{path}: {NOT_TEXT}") from None
