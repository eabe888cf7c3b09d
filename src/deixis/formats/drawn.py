"""From the shapes that a labelling tool saved to a scene, the same way for every tool."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from deixis.formats.appearance import appearance
from deixis.formats.files import Id
from deixis.formats.shapes import in_pixels
from deixis.formats.source import Source, within
from deixis.scene import Box, Scene, SceneObject, Triple, check_object_count


class Drawn(NamedTuple):
    """`box` is None for a shape that can't be placed. `fields` are the tool's attributes and flags."""

    name: str | None
    box: Box | None
    id: Id | None = None
    fields: Mapping[str, Any] = {}
    polygons: Sequence[list[float]] = ()
    score: float | None = None
    other_names: Sequence[str] = ()
    category_id: int | None = None


def scene_of(
    source: Source,
    id: Id,
    shapes: Sequence[Drawn],
    relations: Iterable[Triple] = (),
    *,
    in_fractions: bool = False,
    **fields: Any,
) -> Scene:
    """`fields` are the scene's, with those from `Source.picture`."""
    check_object_count(len(shapes))
    positions: Sequence[int] = range(len(shapes))
    if len({shape.box for shape in shapes}) < len(shapes):
        positions = source.unrepeated(map(repr, shapes), f"scene {id}")
    unplaced = [shapes[at].name for at in positions if shapes[at].box is None]
    if unplaced:
        source.note("shapes that give no box, left out as unlabelled objects", f"scene {id}", len(unplaced))
    placed = [(at, box) for at in positions if (box := shapes[at].box)]
    ids = source.object_ids([shapes[at].id for at, _ in placed], f"scene {id}")
    sides = (fields["width"], fields["height"]) if in_fractions and fields["width"] else None
    normalized = in_fractions and not sides
    objects = []
    for own, (at, box) in zip(ids, placed, strict=True):
        shape, member_id = shapes[at], own if isinstance(own, str) else at
        with within("object", member_id):
            member = _object(shape, member_id, in_pixels(box, *sides) if sides else box, id, source)
        objects.append(member)
        if source.outlines is not None and not normalized:
            source.outline(id, member, [_scaled(polygon, sides) for polygon in shape.polygons])
    incomplete = [name for name in unplaced if name and name.strip()]
    return source.scene(id, objects, relations, normalized=normalized, incomplete=incomplete, **fields)


def _object(shape: Drawn, id: Id, box: Box, scene: Id, source: Source) -> SceneObject:
    place = f"scene {scene}, object {id}"
    return SceneObject(
        source.name(shape.name, place),
        appearance(shape.fields, source) if shape.fields else (),
        id=id,
        box=source.box(*box, place),
        score=shape.score,
        category_id=shape.category_id,
        crowd=bool(shape.fields) and source.is_crowd(shape.fields, place),
        maybe_names=shape.other_names,
    )


def _scaled(polygon: list[float], sides: tuple[float, float] | None) -> list[float]:
    return [round(value * sides[at % 2], 2) for at, value in enumerate(polygon)] if sides else polygon
