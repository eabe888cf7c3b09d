"""The result for one object, and its record: a line of JSON."""

import os
from collections.abc import Callable, Iterator
from operator import mul
from typing import Any, Literal, TypeVar

import msgspec
from msgspec.structs import replace

from deixis.errors import InputError
from deixis.scene import Scene
from deixis.text import as_seen, open_text

RECORD_FORMAT = 1
SET_FORMAT = 2  # so that a reader that knows only `target` refuses a record with `targets`

Status = Literal["unique", "impossible", "timeout", "not_found", "likely", "skipped", "no_target", "unproved"]
Reviewed = Literal["none", "accepted", "edited", "reviewer"]
Box = tuple[float, float, float, float]
_Line = TypeVar("_Line")


class Landmark(msgspec.Struct, frozen=True):
    """An object that a sentence mentions. Unless it is `unique`, others could take its place."""

    id: str
    name: str | None = None
    category_id: int | str | None = None
    box: Box | None = None
    unique: bool = False


class Seen(msgspec.Struct, frozen=True):
    """A model's chance that a word is true of an object. `holds` is None where that decides nothing."""

    id: str
    box: Box | None
    word: str
    chance: float
    holds: bool | None


class Look(msgspec.Struct, frozen=True):
    """The models that looked at the picture, their doubt of the target, and what the sentence owes them."""

    models: list[str]
    doubt: str | None = None
    seen: list[Seen] = []


class Description(msgspec.Struct, frozen=True, kw_only=True, dict=True):
    """docs/reference/records.md explains each field."""

    format: int = RECORD_FORMAT
    id: str
    scene: str
    target: str
    language: str
    settings: dict[str, Any] = {}
    image: str | None = None
    width: float | int | None = None
    height: float | int | None = None
    name: str | None = None
    category_id: int | str | None = None
    box: Box | None = None
    point: tuple[float, float] | None = None
    status: Status
    reason: str | None = None
    program: str | None = None
    clauses: list[list[str | int]] | None = None
    cost: float | int | None = None
    optimal: bool = False
    text: str | None = None
    witness: list[str] | None = None
    rivals: list[str] = []
    spans: list[tuple[int, int]] = []
    landmarks: list[Landmark] = []
    same_name_rivals: int = 0
    relation_count: int = 0
    families: list[str] = []
    positive: str | None = None
    confidence: float | None = None
    question: str | None = None
    targets: list[str] = []
    boxes: list[Box | None] = []
    split: str | None = None
    video: str | None = None
    look: Look | msgspec.UnsetType = msgspec.UNSET  # only of a scene that was looked at
    review: Reviewed | msgspec.UnsetType = msgspec.UNSET  # only on its way through `export --review`

    def to_dict(self) -> dict[str, Any]:
        """The record, as `json.loads` would give it."""
        return msgspec.json.decode(self.to_json(), type=dict[str, Any])

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def _repr_html_(self) -> str:
        from deixis.report.notebook import as_html

        return as_html(self, self.__dict__.get("_scene"))

    def __str__(self) -> str:
        return self.text or f"{self.status}: {self.reason}"


def in_pixels(coordinates: Any, scene: Scene) -> Any:
    """A box or a point as a record has it. None for fractions of an image whose size is unknown."""
    if coordinates is None or not scene.normalized:
        return coordinates
    if not (scene.width and scene.height):
        return None
    return tuple(map(mul, coordinates, (scene.width, scene.height) * 2))


class _Versioned(msgspec.Struct):
    format: int


def load_records(path: str | os.PathLike[str]) -> Iterator[Description]:
    """The descriptions in a file that `deixis describe --output` wrote."""
    return decoded_lines(path, _decode, "a record of `deixis describe`")


def decoded_lines(path: str | os.PathLike[str], decode: Callable[[str], _Line], kind: str) -> Iterator[_Line]:
    with open_text(path) as lines:
        for number, line in enumerate(lines, start=1):
            try:
                if line.strip():
                    yield decode(line)
            except (msgspec.DecodeError, InputError, RecursionError) as error:
                raise InputError(f"{path}, line {number}: isn't {kind}: {error}") from None


def _decode(line: str) -> Description:
    """A tool that records were edited in may have written 1 as 1.0, or as "1"."""
    version = msgspec.json.decode(line, type=_Versioned, strict=False).format
    if version not in (RECORD_FORMAT, SET_FORMAT):
        raise InputError(f"its format is {version}, and this release reads formats 1 and {SET_FORMAT}")
    record = msgspec.json.decode(line, type=Description, strict=False)
    if len(record.boxes) != len(record.targets) or (version == SET_FORMAT) != bool(record.targets):
        raise InputError(
            f"its format is {version}, but format 2, and only that, has `targets` and as many `boxes`"
        )
    return record if line.isascii() and "\\u" not in line else _respelt(record)


def _respelt(record: Description) -> Description:
    """With its words as scenes spell them. Release 0.1.0 kept invisible letters and split accents."""
    text = record.text or ""

    def moved(at: int) -> int:
        return at - len(text[:at]) + len(as_seen(text[:at]))

    return replace(
        record,
        name=record.name and as_seen(record.name),
        text=record.text and as_seen(text),
        spans=[(moved(start), moved(end)) for start, end in record.spans],
        program=record.program and as_seen(record.program),
        clauses=record.clauses
        and [[as_seen(part) if isinstance(part, str) else part for part in each] for each in record.clauses],
        landmarks=[replace(each, name=each.name and as_seen(each.name)) for each in record.landmarks],
    )
