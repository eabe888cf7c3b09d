"""RefCOCO's folder: references as a pickle, or gRefCOCO's as JSON, beside the instances that they are of."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from deixis.errors import InputError
from deixis.formats.files import decode
from deixis.formats.json_stream import JsonStream
from deixis.formats.scratch import Groups
from deixis.formats.sentences.sentence import Row
from deixis.formats.source import within

INSTANCES = "instances.json"
# A folder's files hold the same sentences, split in other ways. Only gRefCOCO's has negatives and sets.
_PREFERRED = ("grefs(*.json", "refs(unc).p", "refs(umd).p", "refs*.p")


class _Entry(msgspec.Struct):
    """An image or an annotation."""

    id: int | str
    file_name: str | None = None
    bbox: list[float] | None = None


def references_in(folder: Path) -> Path:
    for pattern in _PREFERRED:
        if found := sorted(folder.glob(pattern)):
            return found[0]
    raise InputError("is a folder without RefCOCO's refs(NAME).p: name the file of sentences")


def with_instances(rows: Iterator[Row], instances: Path) -> Iterator[Row]:
    """With each reference's picture and boxes, so that it can be found in labels that have other ids."""
    known: Groups[str] = Groups()
    with within(INSTANCES), JsonStream(instances) as stream:
        for key in stream.fields():
            if key not in ("images", "annotations"):
                stream.skip()
                continue
            for member in stream.members(key):
                entry = decode(member, _Entry)
                known.add(f"{key} {entry.id}", msgspec.json.encode(entry.file_name or entry.bbox))

    def look_up(key: str, id: Any) -> Any:
        is_id = isinstance(id, str) or (isinstance(id, int) and abs(id) < 1e100)
        return msgspec.json.decode(next(known[f"{key} {id!s}"], b"null")) if is_id else None

    for place, row in rows:
        if isinstance(row, dict):
            ids = row["ann_id"] if isinstance(row.get("ann_id"), list) else [row.get("ann_id")]
            boxes = [look_up("annotations", id) for id in ids]
            found = {"file_name": look_up("images", row.get("image_id")), "box": boxes * all(boxes)}
            row = row | {name: value for name, value in found.items() if value}
        yield place, row
