"""Parquet for Hugging Face `datasets`, with a row for each sentence and the pictures inside."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, BinaryIO

import pyarrow as pa
from pyarrow import parquet

from deixis.exports.dataset import Dataset, Picture, Pictures, Writer, review_mark
from deixis.exports.pictures import content_of
from deixis.rechecking import meant_by

_TEXT, _WHOLE, _NUMBERS = pa.string(), pa.int64(), pa.list_(pa.float64())
_FROM_RECORD = {
    "id": _TEXT,
    "scene": _TEXT,
    "target": _TEXT,
    "name": _TEXT,
    "status": _TEXT,
    "text": _TEXT,
    "program": _TEXT,
    "point": _NUMBERS,
    "spans": pa.list_(pa.list_(_WHOLE)),
    "same_name_rivals": _WHOLE,
    "relation_count": _WHOLE,
    "families": pa.list_(_TEXT),
    "positive": _TEXT,
    "confidence": pa.float64(),
}
_SCHEMA = pa.schema(
    {
        "image": pa.struct({"bytes": pa.binary(), "path": _TEXT}),
        "file_name": _TEXT,
        "width": _WHOLE,
        "height": _WHOLE,
        "split": _TEXT,
        **_FROM_RECORD,
        "category_id": _TEXT,
        "box": _NUMBERS,
        "segmentation": _TEXT,
        "landmarks": pa.list_(pa.struct({"id": _TEXT, "name": _TEXT, "box": _NUMBERS, "unique": pa.bool_()})),
    },
    # Without this, `datasets` hands over the bytes and not a picture.
    metadata={"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})},
)
_OF_SETS = {"targets": pa.list_(_TEXT), "boxes": pa.list_(_NUMBERS), "segmentations": pa.list_(_TEXT)}
_GROUP_BYTES = 64 << 20  # a reader unpacks a whole group of rows at once
_ROW_BYTES = 8000  # as Python objects


def writer(dataset: Dataset) -> Writer:
    dataset.notes["have no picture inside: --scenes and --images say where to find them"] += sum(
        len(picture.records) for picture in dataset.pictures if not picture.path
    )
    more = pa.schema(
        (_OF_SETS if dataset.has_sets else {}) | ({"review": _TEXT} if dataset.is_reviewed else {})
    )
    return partial(_write, schema=pa.schema([*_SCHEMA, *more], _SCHEMA.metadata))


def _write(file: BinaryIO, pictures: Pictures, schema: pa.Schema) -> None:
    # A dictionary with room for a group's pictures stores each once, however many sentences it has.
    with parquet.ParquetWriter(file, schema, dictionary_pagesize_limit=2 * _GROUP_BYTES) as output:
        for rows in _groups(pictures):
            output.write_table(_table(rows, schema))


def _table(rows: list[dict[str, Any]], schema: pa.Schema) -> pa.Table:
    """The rows of one picture share its bytes, as one chunk that is repeated."""
    column, chunks = schema.field("image"), []
    for image, run in groupby(rows, itemgetter("image")):
        chunks += [pa.array([image], column.type)] * len(list(run))
    rest = pa.Table.from_pylist(rows, schema.remove(0))
    return rest.add_column(0, column, pa.chunked_array(chunks))


def _groups(pictures: Pictures) -> Iterator[list[dict[str, Any]]]:
    rows, size = [], 0
    for picture in pictures:
        content = content_of(picture)
        for row in _rows(picture, content):
            rows.append(row)
            size += len(content) + _ROW_BYTES
            if size > _GROUP_BYTES:
                yield rows
                rows, size = [], 0
    if rows:
        yield rows


def _rows(picture: Picture, content: bytes) -> Iterator[dict[str, Any]]:
    for record in picture.records:
        box = picture.box_of(record)
        masks = [mask and json.dumps(mask.segmentation) for mask in picture.masks_of(record)]
        yield {field: getattr(record, field) for field in _FROM_RECORD} | {
            "image": {"bytes": content, "path": picture.name} if content else None,
            "file_name": picture.name,
            "width": picture.width,
            "height": picture.height,
            "split": picture.split,
            "category_id": None if record.category_id is None else str(record.category_id),
            "box": box,
            "segmentation": masks[0] if box else None,
            "targets": [each.id for each in meant_by(record)],
            "boxes": picture.boxes_of(record),
            "segmentations": masks,
            **review_mark(record),
            "landmarks": [
                {
                    "id": mark.id,
                    "name": mark.name,
                    "box": mark.box and picture.inside(mark.box),
                    "unique": mark.unique,
                }
                for mark in record.landmarks
            ],
        }
