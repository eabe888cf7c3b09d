"""JSON and Parquet: plain rows, and the trainers' layouts that nest a sentence or its box."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from deixis.errors import InputError
from deixis.formats.files import decode, read_lines, read_start
from deixis.formats.json_stream import JsonStream
from deixis.formats.packing import Unpacked, suffix_of
from deixis.formats.scratch import Groups
from deixis.formats.sentences.fields import Chosen, lack_in, meanings_of
from deixis.formats.sentences.sentence import Row

_LONGEST_FIRST_ROW = 2**20


class _Annotation(msgspec.Struct):
    image_id: int | str
    bbox: list[float]
    tokens_positive: list[list[int]] = []


def has_a_row_a_line(path: Path, chosen: Chosen) -> bool:
    """As against one object that holds all the rows, which may be on one line too."""
    if suffix_of(path) in (".jsonl", ".ndjson"):
        return True
    first, _, rest = read_start(path, _LONGEST_FIRST_ROW).strip().partition("\n")
    row = _value(first.encode())
    is_flat = isinstance(row, dict) and ("grounding" in row or not lack_in(row, chosen))
    return is_flat or (first.rstrip().endswith("}") and rest.lstrip().startswith("{"))


def json_lines(path: Path) -> Iterator[Row]:
    """A broken line spoils only itself."""
    with Unpacked(path) as file:
        for number, line in enumerate(read_lines(file), start=1):
            if "\0" in line:
                raise UnicodeError
            if line.strip():
                yield f"line {number}", _value(line.lstrip("\ufeff").encode())


def json_list(path: Path) -> Iterator[Row]:
    with JsonStream(path) as stream:
        for number, member in enumerate(stream.members(), start=1):
            yield f"entry {number}", _value(member)
        stream.finish()


def json_object(path: Path, chosen: Chosen) -> Iterator[Row]:
    """MDETR's COCO file, which has an entry in `images` for each caption, or rows in a list of any name."""
    rows: Groups[str] = Groups()
    annotations: Groups[str] = Groups()
    with JsonStream(path) as stream:
        for key in stream.fields():
            if stream.peek() != b"[":
                stream.skip()
                continue
            for member in stream.members(key):
                rows.add(key, bytes(member))
        stream.finish()
    first = {key: _value(next(rows[key])) for key in rows.in_first_order()}
    names = {key: tuple(row) for key, row in first.items() if isinstance(row, dict)}
    if "caption" not in names.get("images", ()):
        if not (fitting := [key for key in names if "text" in meanings_of(names[key], chosen)]):
            raise InputError(
                "holds no list of rows with a sentence: call it 'text', or give --fields text=NAME"
            )
        key = min(fitting, key=lambda key: bool(lack_in(names[key], chosen)))
        yield from ((f"{key} entry {count}", _value(row)) for count, row in enumerate(rows[key], start=1))
        return
    for member in rows["annotations"]:
        annotations.add(str(decode(member, _Annotation).image_id), member)
    for member in rows["images"]:
        image = decode(member, dict[str, Any])
        own = [decode(each, _Annotation) for each in annotations[str(image.get("id"))]]
        boxes = [each.bbox for each in own if each.tokens_positive == own[0].tokens_positive]
        yield f"image {image.get('id')}", {"image_id": image.get("original_id"), "box": boxes} | image


def parquet(path: Path, chosen: Chosen) -> Iterator[Row]:
    """Pictures and masks are most of such a file, and stay on disk."""
    import pyarrow as pa
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            schema = file.schema_arrow
            used = {name for names in meanings_of(tuple(schema.names), chosen).values() for name in names}
            columns = [
                f"{field.name}.path"
                if pa.types.is_struct(field.type) and field.name == "image"
                else field.name
                for field in schema
                if not pa.types.is_binary(field.type) and (field.name in used or "segm" not in field.name)
            ]
            rows = (row for batch in file.iter_batches(1000, columns=columns) for row in batch.to_pylist())
            yield from ((f"row {number}", row) for number, row in enumerate(rows, start=1))
    except pa.ArrowException as error:
        raise InputError(f"isn't valid Parquet: {error}") from None


def flattened(place: str, row: Any) -> Iterator[Row]:
    """ODVG's row gives one for each phrase, and ms-swift's one for its reference. Others are flat already."""
    if isinstance(row, dict) and isinstance(grounding := row.get("grounding"), dict):
        caption, regions = grounding.get("caption"), grounding.get("regions")
        phrases: dict[str, dict[str, Any]] = {}
        for region in regions if isinstance(regions, list) else ():
            fields = region if isinstance(region, dict) else {}
            text, box = fields.get("phrase") or caption, fields.get("bbox")
            key = json.dumps([text, fields.get("tokens_positive")])
            is_several = isinstance(box, list) and all(isinstance(each, list) for each in box)
            phrases.setdefault(key, {"text": text, "box": []})["box"] += box if is_several else [box]
        said = list(phrases.values()) or [{"text": caption, "box": []}]
        if "record" in row:  # Deixis's later phrases are landmarks, and no sentences of their own
            said = [said[0] | {"text": caption}]
        for count, phrase in enumerate(said, start=1):
            yield f"{place}, phrase {count}" if len(said) > 1 else place, row | phrase
    elif isinstance(row, dict) and isinstance(objects := row.get("objects"), dict) and "ref" in objects:
        if isinstance(objects["ref"], list) and len(objects["ref"]) > 1:
            yield place, InputError("has several references, and doesn't say which boxes each has")
        else:
            yield place, row | {"text": objects["ref"], "box": objects.get("bbox")}
    else:
        yield place, row


def _value(content: bytes | msgspec.Raw) -> Any:
    """Python and pandas write NaN for a gap, which JSON doesn't have."""
    try:
        return json.loads(bytes(content))
    except UnicodeError:
        raise
    except (ValueError, RecursionError) as error:
        return InputError(f"isn't valid JSON: {getattr(error, 'msg', 'it is too large or too deep').lower()}")
