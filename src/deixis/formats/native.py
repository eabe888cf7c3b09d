"""Deixis's own scene format, as JSON or JSON Lines. Its keys are the fields of `Scene` and `SceneObject`."""

import difflib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from deixis.errors import InputError
from deixis.formats.bounds import OutsidePath
from deixis.formats.files import KEEP_BYTES, Id, decode, read_lines
from deixis.formats.guard import refuse_overwriting
from deixis.formats.json_stream import Json, JsonStream, joined
from deixis.formats.packing import Unpacked, suffix_of
from deixis.formats.source import Source, plain_object, within
from deixis.saving import whole_file
from deixis.scene import Scene, SceneObject, check_object_count

VERSION = 2
_SINCE_2 = ("up", "viewer", "looked", "split", "video")
_OBJECT_SINCE_2 = ("size", "heading", "facing", "room", "not_attributes", "doubt")
"""A scene that has none of these keys is written as version 1, which older releases read."""
_VERSIONS = range(1, VERSION + 1)
_LINE_SUFFIXES = (".jsonl", ".ndjson")

_Words = tuple[str, ...] | str
_Numbers = tuple[float, ...]
_Triples = tuple[tuple[Id, str, Id], ...]


class _Object(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    id: Id = ""
    name: str | None = None
    attributes: _Words = ()
    maybe_names: _Words = ()
    maybe_attributes: _Words = ()
    box: _Numbers | None = None
    point: _Numbers | None = None
    position: _Numbers | None = None
    score: float | None = None
    category_id: Id | None = None
    crowd: bool = False
    name_scores: dict[str, float] = {}
    attribute_scores: dict[str, dict[str, float]] = {}
    size: _Numbers | None = None
    heading: float | None = None
    facing: _Numbers | None = None
    room: str | None = None
    not_attributes: _Words = ()
    doubt: str | None = None


class _Scene(msgspec.Struct, omit_defaults=True, kw_only=True, forbid_unknown_fields=True):
    deixis: int | None = None
    id: Id | None = None
    image: str | None = None
    image_path: str | None = None
    width: float | None = None
    height: float | None = None
    normalized: bool = False
    split: str | None = None
    video: str | None = None
    detector: str | None = None
    looked: _Words = ()
    closed_world: bool = False
    free_form: bool = False
    incomplete: _Words = ()
    directions: dict[str, _Numbers] | None = None
    up: _Numbers | None = None
    viewer: dict[str, _Numbers | None] | None = None
    objects: list[Any]
    relations: _Triples = ()
    maybe_relations: _Triples = ()


class _SoundScene(_Scene, kw_only=True):
    """Decoded in one go. A record that doesn't fit is gone through key by key, to say what is wrong."""

    objects: list[_Object]


class _File(msgspec.Struct):
    scenes: list[Any]
    deixis: int | None = None


def read(source: Source) -> Iterator[Scene]:
    is_lines = suffix_of(source.path) in _LINE_SUFFIXES
    for place, (line, raw) in enumerate(_lines(source) if is_lines else _members(source)):
        with source.skippable(""):
            try:
                scene = _scene(_decoded(raw), place, source)
            except Exception:
                with within("line", line) if is_lines else within("scene", _given_id(raw, place)):
                    raise
            yield scene


def _lines(source: Source) -> Iterator[tuple[int, Json]]:
    with Unpacked(source.path) as file:
        source.progress = file.share
        for number, line in enumerate(read_lines(file, KEEP_BYTES), start=1):
            if number == 1 and line.strip() == "[":
                raise InputError("is one JSON list, and not a scene on each line: give it the suffix .json")
            if (raw := line.encode(errors=KEEP_BYTES)).strip():
                yield number, raw


def _members(source: Source) -> Iterator[tuple[int, Json]]:
    with JsonStream(source.path) as stream:
        source.progress = stream.share
        match stream.peek():
            case b"[":
                yield from enumerate(stream.members())
                stream.finish()
            case b"{":
                yield from enumerate(_in_object(stream))
            case _:
                yield 0, stream.value()
                stream.finish()


def _in_object(stream: JsonStream) -> Iterator[Json]:
    """The members of its list of scenes, or else the object itself."""
    fields = {}
    for key in stream.fields():
        if key == "scenes":
            fields[key] = b"[]"
            _check_heading(fields)
            yield from stream.members(key)
        else:
            fields[key] = stream.value()
    stream.finish()
    if "scenes" in fields:
        _check_heading(fields)
    else:
        yield joined(fields)


def _check_heading(fields: dict[str, bytes]) -> None:
    _fields(_current(decode(joined(fields), Any)), _File)


def _given_id(raw: Json, place: int) -> object:
    try:
        return decode(decode(raw, dict[str, msgspec.Raw])["id"], Id)
    except (KeyError, ValueError, msgspec.MsgspecError, RecursionError):
        return place


def _decoded(raw: Json) -> dict[str, Any]:
    """A scene's fields, with `objects` a list of `_Object`."""
    with suppress(msgspec.ValidationError):
        if (record := decode(raw, _SoundScene)).deixis in (None, *_VERSIONS):
            return msgspec.structs.asdict(record)
    fields = msgspec.structs.asdict(_fields(_current(decode(raw, Any)), _Scene))
    check_object_count(len(fields["objects"]))
    for position, member in enumerate(fields["objects"]):
        with within("object", position):
            fields["objects"][position] = _fields(member, _Object)
    return fields


def _current(record: Any) -> Any:
    """Check the version before the keys, which a newer version may have changed."""
    version = record.get("deixis", VERSION) if isinstance(record, dict) else VERSION
    if isinstance(version, int | float) and version > VERSION:
        raise InputError(
            f"is in version {version} of the scene format, but this Deixis reads {VERSION}: upgrade it"
        )
    if str(version).removesuffix(".0") not in map(str, _VERSIONS):
        raise InputError(
            f'"deixis" is the version of the scene format and must be 1 or {VERSION}, not {version!r}'
        )
    return record


def _fields(record: Any, shape: type[msgspec.Struct]) -> msgspec.Struct:
    keys = shape.__struct_fields__
    if not isinstance(record, dict):
        raise InputError(f"must be a JSON object, in braces, not {msgspec.json.encode(record).decode()[:40]}")
    if unknown := record.keys() - keys:
        key = min(unknown)
        close = difflib.get_close_matches(key.lower(), keys, n=1)
        advice = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(keys)}"
        raise InputError(f"unknown key {key!r}: {advice}")
    given = {key: value for key, value in record.items() if value is not None}
    return msgspec.convert(given, shape, strict=False)


def _scene(fields: dict[str, Any], place: int, source: Source) -> Scene:
    del fields["deixis"]
    check_object_count(len(fields["objects"]))
    objects: list[SceneObject] = []
    try:
        for member in fields.pop("objects"):
            objects.append(_object(member))
    except InputError:
        with within("object", len(objects)):
            raise
    if fields["id"] is None:
        fields["id"] = place
    stored = fields["image_path"]
    if stored and not source.bounds.holds_file(stored):
        fields["image_path"] = OutsidePath(stored)
    if source.images or not stored:
        picture = source.picture(fields["image"] or stored, fields["width"], fields["height"])
        if picture["image_path"]:
            fields |= {"image_path": picture["image_path"]} if fields["normalized"] else picture
    elif not os.path.exists(stored) and (moved := source.pictures.find(stored)):  # noqa: PTH110
        fields["image_path"] = str(moved)
    return Scene(objects, **fields)


def _object(member: _Object) -> SceneObject:
    if member == _Object(member.id, member.name, member.attributes):
        return plain_object(member.id, member.name, member.attributes)
    return SceneObject(**msgspec.structs.asdict(member))


def encode_scene(scene: Scene) -> bytes:
    """One line of JSON, without its line end. Fields that have their default value are left out."""
    fields = {key: getattr(scene, key) for key in _Scene.__struct_fields__ if key != "deixis"}
    fields["image_path"] = scene.image_path and "".join(scene.image_path)  # as a plain str
    fields["objects"] = [_encodable(member) for member in scene.objects]
    return msgspec.json.encode(_Scene(deixis=_version(scene), **fields))


def _version(scene: Scene) -> int:
    """The oldest that holds the scene."""
    given = chain(attrgetter(*_SINCE_2)(scene), *map(attrgetter(*_OBJECT_SINCE_2), scene.objects))
    return VERSION if any(given) else 1


def _encodable(member: SceneObject) -> _Object:
    record = _Object(**{key: getattr(member, key) for key in _Object.__struct_fields__})
    record.name_scores = dict(member.name_scores)
    record.attribute_scores = {kind: dict(scores) for kind, scores in member.attribute_scores}
    if member.box and member.point == SceneObject(box=member.box).point:
        record.point = None  # so that it follows the box when someone edits the file
    return record


def write(scenes: Iterable[Scene], path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".json", *_LINE_SUFFIXES):
        raise InputError(f"{path}: the name of a scene file must end in .json or .jsonl")
    refuse_overwriting([path], writes="scenes")
    with whole_file(path) as file:
        if suffix == ".json":
            _write_list(scenes, file)
        else:
            file.writelines(encode_scene(scene) + b"\n" for scene in scenes)


def _write_list(scenes: Iterable[Scene], file: BinaryIO) -> None:
    file.write(b"[")
    for place, scene in enumerate(scenes):
        file.write((b",\n" if place else b"\n") + encode_scene(scene))
    file.write(b"\n]\n")
