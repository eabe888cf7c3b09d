"""Label Studio's several kinds of file, each brought to the tasks of its full JSON."""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Any

import msgspec

from deixis.errors import InputError
from deixis.formats.files import Id, decode
from deixis.formats.json_stream import Json, JsonStream, records
from deixis.formats.packing import suffix_of
from deixis.formats.scratch import Groups
from deixis.formats.source import Source, within
from deixis.formats.table.keyed import keyed_rows

_GEOMETRY = (
    "x",
    "y",
    "width",
    "height",
    "radiusX",
    "radiusY",
    "rotation",
    "points",
    "vertices",
    "rle",
    "sequence",
)
_SHAPE_KEYS = frozenset({"x", "points", "vertices", "rle", "sequence", "imageDataURL"})


class Result(msgspec.Struct):
    """Those with one id are about one region: its shape, its labels, and what was chosen for it."""

    id: Id | None = None
    type: str = ""
    from_name: str = ""
    to_name: str = ""
    item_index: int | None = None
    parent: Id | None = msgspec.field(default=None, name="parentID")
    original_width: float | None = None
    original_height: float | None = None
    score: float | None = None
    value: dict[str, Any] | None = None
    from_id: Id | None = None
    to_id: Id | None = None
    direction: str | None = None
    labels: list[str] | None = None

    @property
    def is_shape(self) -> bool:
        return not _SHAPE_KEYS.isdisjoint(self.value or ())


class Annotation(msgspec.Struct):
    """Or a prediction. The first releases gave times as numbers."""

    result: list[Result] | None = None
    was_cancelled: bool | None = None
    skipped: bool | None = None
    ground_truth: bool | None = None
    created_at: str | float | None = None
    updated_at: str | float | None = None


class Task(msgspec.Struct):
    id: Id | None = None
    data: dict[str, Any] = {}
    annotations: list[Annotation] | None = None
    completions: list[Annotation] | None = None
    predictions: list[Annotation | int] | None = None

    def submitted(self) -> list[Annotation]:
        given = self.annotations or self.completions or []
        return [each for each in given if not (each.was_cancelled or each.skipped)]


def tasks(source: Source) -> Generator[tuple[object, Json], None, None]:
    """Each as JSON, with its id or its place. The minimal forms have a record for each annotation."""
    minimal: Groups[str] = Groups()
    for place, raw in enumerate(_records(source)):
        with within("task", place):
            fields = decode(raw, dict[str, msgspec.Raw])
            id = decode(fields.get("id", b"null"), Id | None)
        if "task" in fields and "result" in fields:  # cloud storage has a file for each annotation
            with within("task", place):
                task = decode(fields["task"], dict[str, Any] | Id)
            about = task if isinstance(task, dict) else {"id": task}
            yield (
                about.get("id", place),
                msgspec.json.encode(about | {"annotations": [msgspec.Raw(bytes(raw))]}),
            )
        elif "data" in fields and memoryview(fields["data"])[0] == ord("{"):
            yield place if id is None else id, raw
        else:
            minimal.add(str(place if id in (None, "") else id), bytes(raw))
    if count := len(minimal):
        for id in source.counted(minimal.in_first_order(), count):
            with within("task", id):
                task = _in_full([decode(raw, dict[str, Any]) for raw in minimal[id]])
            yield id, msgspec.json.encode(task)


def _records(source: Source) -> Iterator[Json]:
    if suffix_of(source.path) != ".json":
        for line, row in keyed_rows(source.path, "annotationid"):
            with within("line", line):
                record = {key: _cell(text) for key, text in row.items()}
            stamps = {"annotation_id": row["annotationid"], "updated_at": row.get("updatedat")}
            yield msgspec.json.encode(record | stamps)
        return
    with JsonStream(source.path) as stream:
        source.progress = stream.share
        yield from records(stream)
        stream.finish()


def _cell(text: str) -> Any:
    if text.startswith("[{"):
        return decode(text.encode(), Any)
    with suppress(InputError):
        return decode(text.encode(), Any) if text.startswith('["') else text
    return text


def _in_full(annotations: list[dict[str, Any]]) -> dict[str, Any]:
    """A minimal record has the task's data and each control's values side by side."""
    full = [
        {
            "result": list(_results(record)),
            **{key: record.get(key) for key in ("created_at", "updated_at")},
        }
        for record in annotations
        if record.get("annotation_id", True) not in (None, "")
    ]
    return {"data": annotations[0], "annotations": full}


def _results(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Regions have no ids there, so two controls' values are about one region if they have one shape."""
    regions: dict[tuple[str, int], int] = {}
    for control, values in record.items():
        alike: Counter[str] = Counter()
        for value in values if isinstance(values, list) else ():
            if isinstance(value, dict):
                alike[shape := repr([value.get(key) for key in _GEOMETRY])] += 1
                id = regions.setdefault((shape, alike[shape]), len(regions))
                size = {key: value.get(key) for key in ("original_width", "original_height")}
                yield {"id": id, "from_name": control, "value": value, **size}
