"""CLEVR scene files, bare lists of such scenes, and scenes whose attributes a network predicted."""

from collections.abc import Iterator
from functools import lru_cache

import msgspec

from deixis.errors import InputError
from deixis.formats.files import Id, decode
from deixis.formats.json_stream import JsonStream, records
from deixis.formats.source import Source, plain_object, within
from deixis.formats.splits import usual_name
from deixis.scene import Scene, SceneObject, Triple, check_object_count


class _Prediction(msgspec.Struct):
    probs: list[float]
    attrs: list[str]


class _Object(msgspec.Struct, rename={"position": "3d_coords"}, gc=False):
    shape: str | _Prediction
    size: str | _Prediction | None = None
    color: str | _Prediction | None = None
    material: str | _Prediction | None = None
    position: list[float] | None = None
    pixel_coords: list[float] | None = None


class _Scene(msgspec.Struct):
    objects: list[_Object]
    relationships: dict[str, list[list[int]]] | None = None
    image_index: Id | None = None
    image_filename: str | None = None
    split: str | None = None
    directions: dict[str, list[float]] | None = None


def read(source: Source) -> Iterator[Scene]:
    splits = {None}
    with JsonStream(source.path) as stream:
        source.progress = stream.share
        for place, raw in enumerate(records(stream, "scenes")):  # its renderer also writes a file a scene
            with source.skippable(""):
                with within("scene", place):
                    record = decode(raw, _Scene)
                if record.split not in splits:
                    splits.add(record.split)
                    source.pictures.look_in(f"images/{record.split}", f"../images/{record.split}")
                id = place if record.image_index is None else record.image_index
                with within("scene", id):
                    yield _scene(record, id, source)
        stream.finish()


def _scene(record: _Scene, id: Id, source: Source) -> Scene:
    check_object_count(len(record.objects))
    objects: list[SceneObject] = []
    try:
        for place, member in enumerate(record.objects):
            objects.append(_object(member, place))
    except InputError:
        with within("object", len(objects)):
            raise
    if record.relationships is None:
        source.note("scenes that list no relationships, kept", f"scene {id}")
    relations = []
    for name, rows in (record.relationships or {}).items():
        triples = _triples(name, rows, len(objects))
        relations += triples
        if len(triples) < sum(map(len, rows)):
            source.note("relations of an object to itself, left out", f"scene {id}")
    return Scene(
        objects,
        relations,
        id=id,
        image=record.image_filename,
        directions=record.directions,
        closed_world=True,
        split=usual_name(record.split),
        **source.picture(record.image_filename),
    )


def _object(member: _Object, place: int) -> SceneObject:
    match member.shape, member.size, member.color, member.material, member.position, member.pixel_coords:
        case str() as shape, str() as size, str() as color, str() as material, None, None:
            return plain_object(place, shape, (size, color, material))
    names, maybe_names = _values(member.shape)
    attributes, maybe_attributes = _values(member.size, member.color, member.material)
    return SceneObject(
        names[0] if names else None,
        attributes,
        id=place,
        point=member.pixel_coords and member.pixel_coords[:2],  # the third is depth
        position=member.position,
        maybe_names=maybe_names,
        maybe_attributes=maybe_attributes,
    )


def _values(*kinds: str | _Prediction | None) -> tuple[list[str], list[str]]:
    """The certain and the uncertain values. One of probability 1/2 or more is certain if it has no peer."""
    certain: list[str] = []
    uncertain: list[str] = []
    for kind in kinds:
        if isinstance(kind, str):
            certain.append(kind)
        elif kind is not None:
            if len(kind.probs) != len(kind.attrs):
                raise InputError(
                    f"there are {len(kind.probs)} probs for the {len(kind.attrs)} attrs {kind.attrs}"
                )
            likely = [value for value, chance in zip(kind.attrs, kind.probs, strict=True) if chance >= 0.5]
            (certain if len(likely) == 1 else uncertain).extend(likely)
    return certain, uncertain


@lru_cache(maxsize=16)
def _ids(count: int) -> dict[int, str]:
    return {place: str(place) for place in range(count)}


def _triples(name: str, rows: list[list[int]], count: int) -> list[Triple]:
    """Row i lists each j such that j is `name` of i."""
    if len(rows) != count:
        raise InputError(f"relationships.{name} has {len(rows)} rows, but the scene has {count} objects")
    ids = _ids(count)
    try:
        return [(ids[j], name, ids[i]) for i, row in enumerate(rows) for j in row if j != i]
    except KeyError as error:
        raise InputError(
            f"relationships.{name} names object {error}, but the scene's objects are 0 to {count - 1}"
        ) from None
