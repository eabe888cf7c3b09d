"""From one row of any layout to its sentences."""

import math
import re
from collections.abc import Container, Iterator, Mapping
from typing import Any

import msgspec

from deixis.errors import InputError
from deixis.formats.files import number
from deixis.formats.sentences.fields import BOX_COLUMNS, Chosen, box_columns, meanings_of
from deixis.scene import MAX_OBJECTS, Box

LONGEST_TEXT = 10_000
_NO_VALUE = frozenset(["", "na", "n/a", "#n/a", "nan", "null", "none", "[]"])
_WITHOUT_SENTENCE = frozenset(["impossible", "timeout", "not_found", "skipped"])
_NO_TARGET = "-1"  # gRefCOCO's
_NEGATIVE_RECORD = re.compile(r".+:.*:n\d+")
_WHOLE = re.compile(r"-?\d+\.0+")
_NUMBER = re.compile(r"(?<![\w.])[-+\N{MINUS SIGN}]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_LISTED_TEXT = re.compile(r"""\[\s*(?:"[^"]*"|'[^']*')(?:\s*,?\s*(?:"[^"]*"|'[^']*'))*\s*\]""")


class Sentence(msgspec.Struct, array_like=True):
    """As its file gives it. A `negative` is meant to fit nothing, and a `fault` keeps it from being audited.

    `forms` are the ways in which the numbers of its `boxes` may be meant, if the file narrows that.
    `size` is that of the picture that they were measured on. `number` counts the sentences from 1.
    """

    place: str
    text: str = ""
    id: str | None = None
    scene: str | None = None
    image: str | None = None
    targets: list[str] = []
    boxes: list[Box] = []
    forms: tuple[str, ...] = ()
    size: tuple[float, float] | None = None
    negative: bool = False
    fault: str | None = None
    number: int = 0


Row = tuple[str, Any]
"""A place in a file, and the fields that are there, or an `InputError` that says why there are none."""


def sentences_in(place: str, row: Any, chosen: Chosen) -> Iterator[Sentence]:
    """At least one, unless the row is a record of `describe` that says why it has none."""
    if not isinstance(row, Mapping):
        yield Sentence(place, fault=str(row) if isinstance(row, InputError) else "isn't a row with fields")
        return
    fields = _filled(row, chosen)
    if "text" not in fields and _scalar(fields.get("status")) in _WITHOUT_SENTENCE:
        return
    id, scene, image = (_id(fields.get(meaning)) for meaning in ("id", "scene", "image"))
    common = Sentence(place, id=id, scene=scene, image=image)
    try:
        _read_target(common, fields, box_columns(meanings_of(_names(row), chosen)))
    except InputError as error:
        common.fault = str(error)
    said = _texts(fields.get("text"))
    for count, one in enumerate(said, start=1):
        own = _filled(one, ()) if isinstance(one, Mapping) else {"text": one}
        text = (_scalar(own.get("text")) or "").strip()
        fault = None if text else "has no sentence"
        if len(text) > LONGEST_TEXT:
            text, fault = text[:80], f"has {len(text):,} characters, but the limit is {LONGEST_TEXT:,}"
        yield msgspec.structs.replace(
            common,
            place=f"{place}, sentence {count}" if len(said) > 1 else place,
            text=text,
            id=_id(own.get("id")) or common.id,
            fault=fault or common.fault,
        )


def _names(row: Mapping[Any, Any]) -> tuple[str, ...]:
    return tuple([name for name in row if isinstance(name, str)])


def _filled(row: Mapping[Any, Any], chosen: Chosen) -> dict[str, Any]:
    """For each meaning, the value of the likeliest field. A blank one gives way, unless it is the text."""
    fields = {}
    for meaning, names in meanings_of(_names(row), chosen).items():
        tried, blanks = (names[:1], {""}) if meaning == "text" else (names, _NO_VALUE)
        if values := [row[name] for name in tried if not _is_blank(row[name], blanks)]:
            fields[meaning] = values[0].tolist() if hasattr(values[0], "tolist") else values[0]  # NumPy's
    return fields


def _is_blank(value: Any, blanks: Container[str]) -> bool:
    if isinstance(value, str):
        return value.strip().lower() in blanks
    if isinstance(value, list | tuple):
        return not value
    return value is None or (isinstance(value, float) and math.isnan(value))


def _texts(value: Any) -> list[Any]:
    """A table's cell may hold a list as pandas prints it."""
    if isinstance(value, str) and len(value) <= LONGEST_TEXT and _LISTED_TEXT.fullmatch(value):
        return [quoted[1:-1] for quoted in re.findall(r""""[^"]*"|'[^']*'""", value)]
    return list(value) if isinstance(value, list | tuple) else [value]


def _scalar(value: Any) -> str | None:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()  # half a surrogate pair can't be written
    return str(value) if isinstance(value, int | float) and abs(value) < 1e100 else None


def _id(value: Any) -> str | None:
    """pandas writes a column with gaps as floats. `datasets` keeps a picture's name under `path`."""
    if isinstance(value, Mapping):
        value = value.get("path")
    elif isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    text = (_scalar(value) or "").strip()[:LONGEST_TEXT]
    return (text.partition(".")[0] if _WHOLE.fullmatch(text) else text) or None


def _read_target(sentence: Sentence, fields: dict[str, Any], columns: tuple[str, ...] | None) -> None:
    targets = _targets(fields.get("target"))
    sentence.negative = (
        targets == [_NO_TARGET]
        or fields.get("status") == "no_target"
        or (_scalar(fields.get("no_target")) or "").lower() in ("true", "1", "yes")
        or bool(_NEGATIVE_RECORD.fullmatch(sentence.id or ""))
    )
    if sentence.negative:
        return
    sentence.targets = targets
    if "box" in fields:
        sentence.boxes = _boxes(fields["box"])
    elif columns and not fields.keys().isdisjoint(columns):
        sentence.boxes, sentence.forms = [_box([fields.get(side) for side in columns])], BOX_COLUMNS[columns]
    if not (sentence.targets or sentence.boxes):
        raise InputError("says neither by an id nor by a box which object is meant")
    if sentence.boxes and fields.keys() >= {"width", "height"}:
        width, height = (_number(fields[side], f"the picture's {side}") for side in ("width", "height"))
        is_of_box = (width, height) == _sides(sentence.boxes[0]) or (width, height) == sentence.boxes[0][2:]
        sentence.size = (width, height) if min(width, height) > 0 and not is_of_box else None


def _sides(box: Box) -> tuple[float, float]:
    return round(box[2] - box[0], 2), round(box[3] - box[1], 2)


def _targets(value: Any) -> list[str]:
    if isinstance(value, str) and value.startswith("[") and value.endswith("]"):
        value = [part.strip(" \"'") for part in value[1:-1].split(",")]
    listed = value if isinstance(value, list | tuple) else [value]
    if len(listed) > MAX_OBJECTS:
        raise InputError(f"names more than {MAX_OBJECTS:,} objects")
    return list(dict.fromkeys(filter(None, map(_id, listed))))


def _boxes(value: Any) -> list[Box]:
    """From four numbers, a list of such, two corners, named sides, or any of those as text."""
    if isinstance(value, str):
        if value.strip("[] ") in ("null", "None"):
            return []
        value = _NUMBER.findall(re.sub(r"(?<=\d),(?=\d)", ".", value) if ";" in value else value)
    if isinstance(value, Mapping) and (columns := box_columns(meanings_of(_names(value)))):
        sides = _filled(value, ())
        value = [sides.get(side) for side in columns]
    parts = value[: 4 * MAX_OBJECTS] if isinstance(value, list | tuple) else [value]
    if all(part is None for part in parts) and parts:
        return []
    flat = [one for part in parts for one in (part[:5] if isinstance(part, list | tuple) else [part])]
    if not flat or len(flat) % 4:
        raise InputError(f"its box must be 4 numbers, but has {len(flat)}")
    return [_box(flat[start : start + 4]) for start in range(0, len(flat), 4)]


def _box(values: list[Any]) -> Box:
    first, second, third, fourth = (_number(value, "a side of its box") for value in values)
    return first, second, third, fourth


def _number(value: Any, field: str) -> float:
    if isinstance(value, InputError):
        raise value
    return number(_scalar(value), field)
