"""What an audit says of one sentence, and its line of JSON."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from deixis.description import decoded_lines
from deixis.errors import InputError
from deixis.text import open_text

AUDIT_FORMAT = 1

Outcome = Literal["wrong", "ambiguous", "not_checkable", "fine", "unmatched"]


class Audited(msgspec.Struct, frozen=True, kw_only=True):
    """docs/guides/audit.md explains each field."""

    deixis_audit: int = AUDIT_FORMAT
    number: int
    place: str
    id: str | None = None
    scene: str | None = None
    image: str | None = None
    targets: list[str] = []
    no_target: bool = False
    text: str
    outcome: Outcome
    proved: bool = False
    suspicion: float | None = None
    reason: str | None = None
    others: list[str] = []
    chance: float | None = None
    reading: str | None = None
    unchecked: list[str] = []
    suggestion: str | None = None


def is_audit(path: str | os.PathLike[str]) -> bool:
    if not Path(path).is_file():  # a pipe can be read only once
        return False
    with open_text(path) as text:
        return bool(re.search(r'"deixis_audit"\s*:', text.readline(2**16)))


def load_audit(path: str | os.PathLike[str]) -> Iterator[Audited]:
    return decoded_lines(path, _decode, "a line of `deixis audit`")


class _Versioned(msgspec.Struct):
    deixis_audit: int


def _decode(line: str) -> Audited:
    if (version := msgspec.json.decode(line, type=_Versioned, strict=False).deixis_audit) != AUDIT_FORMAT:
        raise InputError(f"its format is {version}, and this release reads format {AUDIT_FORMAT}")
    return msgspec.json.decode(line, type=Audited, strict=False)
