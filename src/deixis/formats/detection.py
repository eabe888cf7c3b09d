"""Telling a file's format from its suffix and its structure."""

import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from deixis.formats import signs
from deixis.formats.files import decode, read_start
from deixis.formats.json_stream import Json, JsonStream
from deixis.formats.markup import root_tag
from deixis.formats.packing import is_packed, suffix_of
from deixis.formats.pictures import is_picture
from deixis.formats.room_signs import is_ros, is_vla_table, text_format
from deixis.formats.table.layout import has_header

_Fields = dict[str, msgspec.Raw]

SUFFIXES = {
    "deixis": (".json", ".jsonl", ".ndjson"),
    "clevr": (".json",),
    "coco": (".json",),
    "coco-results": (".json",),
    "gqa": (".json",),
    "visual-genome": (".json",),
    "yolo": (".txt", ".yaml", ".yml", ".data"),
    "voc": (".xml",),
    "cvat": (".xml",),
    "labelme": (".json",),
    "labelme-xml": (".xml",),
    "label-studio": (".json", ".csv", ".tsv"),
    "via": (".json", ".csv"),
    "createml": (".json",),
    "bdd100k": (".json",),
    "dota": (".txt",),
    "mot": (".txt",),
    "csv": (".csv", ".tsv"),
    "kitti": (".txt",),
    "vla-3d": (".csv", ".json"),
    "ros": (".yaml", ".yml", ".json", ".jsonl", ".ndjson", ".txt"),
}
LABEL_SUFFIXES = frozenset(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)
_STUDIO_LABELS = frozenset({"rectanglelabels", "polygonlabels", "ellipselabels", "brushlabels"})
_MOST_KEYS = 1000  # of a top object that shows no format
_YOLO_ROW = re.compile(r"^[ \t]*\S+([ \t]+[-+.,\deE]+){4,}[ \t]*$", re.MULTILINE)
_JSON_LINE = re.compile(r'\s*\{\s*".*\}\s*$', re.MULTILINE)
_SCENE_KEY = re.compile(r'"deixis"\s*:|"objects"\s*:\s*\[')
_NAMES_KEY = re.compile(r"""(^|[{,] *)["']?names["']? *[:=]""", re.MULTILINE | re.IGNORECASE)


def detect(path: Path) -> str | None:
    """The name of the format that a file is in, or None if it doesn't look like labels."""
    match suffix_of(path):
        case ".json":
            return _json_format(path)
        case ".jsonl" | ".ndjson":
            start = read_start(path)  # a broken line is left for the reader to explain
            if is_ros(start):
                return "ros"
            return None if _JSON_LINE.match(start) and not _SCENE_KEY.search(start) else "deixis"
        case ".xml":
            return {"annotation": "voc", "annotations": "cvat"}.get(root_tag(path))
        case ".csv" | ".tsv":
            if is_vla_table(start := read_start(path)):
                return "vla-3d"
            return "csv" if has_header(path) else signs.table_format(start)
        case ".yaml" | ".yml" if is_ros(read_start(path)):
            return "ros"
        case ".txt":
            return _text_format(path)
        case ".yaml" | ".yml" | ".data" if not is_packed(path):
            return "yolo" if _NAMES_KEY.search(read_start(path)) else None
    return None


def _text_format(path: Path) -> str | None:
    start = read_start(path)
    if format := text_format(start) or signs.text_format(path, start):
        return format
    return "yolo" if (_YOLO_ROW.search(start) or lists_pictures(start)) and not is_packed(path) else None


def lists_pictures(start: str) -> bool:
    """Whether a text that starts so is a list of pictures, as YOLO's splits may be."""
    return is_picture(start.lstrip().partition("\n")[0].strip())


def _json_format(path: Path) -> str | None:
    """It reads only as far as it must, and keeps only the first member of a list."""
    with JsonStream(path) as stream:
        if stream.peek() == b"[":
            first = next(stream.members(), None)
            return "deixis" if first is None else _record_format(_fields(msgspec.Raw(first)))
        if stream.peek() != b"{":
            stream.value()
            stream.finish()
            return None
        top: _Fields = {}
        for key in stream.fields():
            rest: Iterator[Json] = iter(())
            if stream.peek() == b"[":
                rest = stream.members()
                top[key] = msgspec.Raw(b"[%b]" % bytes(next(rest, b"")))
            else:
                top[key] = msgspec.Raw(stream.value())
            if (format := _file_format(top)) or len(top) > _MOST_KEYS:
                return format
            deque(rest, maxlen=0)
        stream.finish()
    return _record_format(top)


def _file_format(top: _Fields) -> str | None:
    """The format of a file whose top object begins with these fields, if they settle it."""
    if "deixis" in top:
        return "deixis"
    if ("categories" in top and "images" in top) or "bbox" in _first(top.get("annotations")):
        return "coco"
    if {"scene_name", "regions"} <= top.keys():
        return "vla-3d"
    if "shapes" in top:
        return "labelme"
    if "scenes" in top:
        return "clevr" if _record_format(_first(top["scenes"])) == "clevr" else "deixis"
    if "_via_img_metadata" in top or ("file" in top and "pid" in _fields(top.get("project"))):
        return "via"
    if _is_frame(_first(top.get("frames"))) or ("name" in top and "objects" in _first(top.get("frames"))):
        return "bdd100k"
    if len(top) == 1:
        first = _fields(next(iter(top.values())))
        return "gqa" if _is_object(first.get("objects")) else "via" if _is_of_via(first) else None
    return None


def _record_format(record: _Fields) -> str | None:
    """The format of a file whose first image, or first detection, is this."""
    if {"image_id", "category_id"} <= record.keys():
        return "coco-results"
    message = _fields(record["msg"]) if "msg" in record else record
    if "detections" in message and ("header" in message or "results" in _first(message["detections"])):
        return "ros"
    if format := _tool_format(record):
        return format
    member = _first(record.get("objects"))
    if _is_object(record.get("relationships")) or "shape" in member or "image_filename" in record:
        return "clevr"
    lists = record.keys() & {"objects", "attributes", "relationships"}
    if lists and ("image_id" in record or "object_id" in member):
        return "visual-genome"
    if {"image_id", "url", "width"} <= record.keys():  # image_data.json
        return "visual-genome"
    if "predicate" in _first(record.get("relationships")) or "object_id" in _first(record.get("attributes")):
        return "visual-genome"
    return "deixis" if "objects" in record else None


def _tool_format(record: _Fields) -> str | None:
    """The first image may well have no objects."""
    is_task = _is_object(record.get("data")) and record.keys() & {"annotations", "completions", "predictions"}
    is_minimal = {"annotator", "annotation_id"} <= record.keys() or any(
        {"x", "original_width"} <= (first := _first(value)).keys() or first.keys() & _STUDIO_LABELS
        for value in record.values()
    )
    if is_task or is_minimal or {"task", "result", "was_cancelled"} <= record.keys():
        return "label-studio"
    if _is_of_via(record):
        return "via"
    if record.keys() & signs.CREATEML_IMAGE_KEYS and (key := record.keys() & {"annotations", "annotation"}):
        given = record[min(key)]
        if not (first := _fields(given) or _first(given)) or "coordinates" in first:
            return "createml"
    return "bdd100k" if _is_frame(record) else None


def _is_of_via(image: _Fields) -> bool:
    return {"filename", "regions"} <= image.keys()


def _is_frame(record: _Fields) -> bool:
    if "name" not in record or "objects" in record:
        return False
    label = _first(record.get("labels"))
    is_bare = not label and record.keys() & {"labels", "videoName", "timestamp"}
    return bool(label.keys() & {"category", "box2d", "poly2d", "rle"} or is_bare)


def _is_object(raw: msgspec.Raw | None) -> bool:
    return raw is not None and memoryview(raw)[0] == ord("{")


def _fields(raw: msgspec.Raw | None) -> _Fields:
    fields: _Fields = decode(raw, _Fields) if raw is not None and _is_object(raw) else {}
    return fields


def _first(raw: msgspec.Raw | None) -> _Fields:
    """The fields of a list's first member."""
    members: Any = (
        decode(raw, list[msgspec.Raw]) if raw is not None and memoryview(raw)[0] == ord("[") else []
    )
    return _fields(members[0]) if members else {}
