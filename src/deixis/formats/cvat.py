"""CVAT's XML of a task or project, for images (shapes in each image) and video (a track for each object)."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import msgspec

from deixis.errors import InputError
from deixis.formats.appearance import appearance
from deixis.formats.files import number
from deixis.formats.markup import optional_number, pieces, text_of
from deixis.formats.packing import Unpacked
from deixis.formats.scratch import Groups, SeenIds
from deixis.formats.shapes import around_centre, around_points, around_turned
from deixis.formats.source import Source, within
from deixis.formats.splits import usual_name
from deixis.scene import MAX_COORDINATE, Box, Scene, SceneObject, check_object_count

_CUBOID = [f"{axis}{corner}{face}" for face in "12" for corner in ("tl", "bl", "tr", "br") for axis in "xy"]


class _Task(NamedTuple):
    """A project's file holds several, and each may number its images or frames from 0."""

    id: str | None
    subset: str | None
    video: str | None
    size: tuple[float | None, float | None]


def read(source: Source) -> Iterator[Scene]:
    videos: dict[
        tuple[str | None, str | None], Groups[int]
    ] = {}  # tracks list shapes by object, not by frame
    heading = Element("annotations")
    task_of = cache(partial(_task, heading))
    seen = SeenIds()
    images = tracks = 0
    with Unpacked(source.path) as file:
        source.progress = file.share
        for parent, element in pieces(file, "annotations", opened="track"):
            if parent.tag == "track":
                if (key := (parent.get("task_id"), parent.get("subset"))) not in videos:
                    videos[key] = Groups()
                _file_by_frame(element, parent.get("id", str(tracks)), parent.get("label"), videos[key])
            elif element.tag == "track":
                tracks += 1
            elif element.tag == "meta":
                heading.append(element)
                task_of.cache_clear()
            elif element.tag == "image":
                task = task_of(element.get("task_id"), element.get("subset"))
                id = _own_id(element.get("id", str(images)), task, seen, source)
                images += 1
                with source.skippable("image", id):
                    yield _image(id, element, task, source)
    for key, frames in videos.items():
        yield from _frames(frames, task_of(*key), seen, source)


def _task(heading: Element, id: str | None, subset: str | None) -> _Task:
    in_project = (task for task in heading.iterfind("meta/project/tasks/task") if text_of(task, "id") == id)
    about = next(chain(in_project, heading.iterfind("meta")), heading)
    width, height = (
        optional_number(text_of(about, f".//original_size/{side}"), side) for side in ("width", "height")
    )

    def stated(field: str) -> str | None:
        return text_of(about, field) or text_of(about, f"task/{field}") or text_of(about, f"job/{field}")

    is_video = stated("mode") == "interpolation"
    video = stated("source") or stated("name") or f"task {id or stated('id')}" if is_video else None
    return _Task(id, subset or stated("subset"), video, (width, height))


def _own_id(id: str, task: _Task, seen: SeenIds, source: Source) -> str:
    """A used id gets the file's name in front, as stored records have it, then the subset and the task."""
    if seen.add(id):
        return id
    front = [*filter(None, [source.prefix, task.subset, task.id])]
    return next(filter(seen.add, ("/".join([*front[:count], id]) for count in (1, 2, 3))), id)


def _image(id: str, image: Element, task: _Task, source: Source) -> Scene:
    shapes = [shape for shape in image if shape.tag != "tag"]
    check_object_count(len(shapes))
    if len(shapes) < len(image):
        source.note("images with tags, kept without them", f"scene {id}")
    objects = [
        _object(shape, shape.get("label"), str(place), id, source) for place, shape in enumerate(shapes)
    ]
    name = image.get("name")
    width, height = (optional_number(image.get(side), side) for side in ("width", "height"))
    picture = source.picture(name, width, height, source.folder / "images" / (task.subset or ""))
    return source.scene(id, objects, image=name, split=usual_name(task.subset), video=task.video, **picture)


def _file_by_frame(shape: Element, track: str, label: str | None, frames: Groups[int]) -> None:
    if shape.tag != "attribute" and shape.get("outside") != "1":
        with within("track", track):
            frame = int(number(shape.get("frame"), "frame"))
            if abs(frame) > MAX_COORDINATE:
                raise InputError(f"frame is {frame:g}, but the limit is {MAX_COORDINATE:g}")
        frames.add(frame, msgspec.json.encode([track, label, _flattened(shape)]))


def _flattened(element: Element) -> list[Any]:
    return [element.tag, element.attrib, element.text, *map(_flattened, element)]


def _rebuilt(flattened: list[Any]) -> Element:
    tag, attributes, text, *children = flattened
    element = Element(tag, attributes)
    element.text = text
    element.extend([_rebuilt(child) for child in children])
    return element


def _frames(frames: Groups[int], task: _Task, seen: SeenIds, source: Source) -> Iterator[Scene]:
    """A scene for each frame that shows a tracked object."""
    video = task.video or (f"task {task.id}" if task.id else source.file_label or "video")
    near = source.folder / "images" / (task.subset or "")
    for frame in source.counted(frames.in_sorted_order(), len(frames)):
        id = _own_id(str(frame), task, seen, source)
        with source.skippable("frame", id):
            shapes = list(frames[frame])
            check_object_count(len(shapes))
            objects = [
                _object(_rebuilt(shape), label, track, id, source)
                for track, label, shape in map(msgspec.json.decode, shapes)
            ]
            picture = source.picture(f"frame_{frame:06}", *task.size, near)
            yield source.scene(id, objects, split=usual_name(task.subset), video=video, **picture)


def _object(shape: Element, label: str | None, id: str, scene: str, source: Source) -> SceneObject:
    place = f"scene {scene}, object {id}"
    fields = {field.get("name", ""): field.text for field in shape.iterfind("attribute")}
    with within("object", id):
        member = SceneObject(
            source.name(label, place),
            appearance(fields, source),
            id=id,
            box=source.box(*_box(shape), place),
            score=optional_number(fields.get("score") or fields.get("confidence"), "score"),
            crowd=source.is_crowd(fields, place),
        )
    if source.outlines is not None and shape.tag == "polygon":
        source.outline(scene, member, [_points(shape)])
    return member


def _box(shape: Element) -> Box:
    rotation = optional_number(shape.get("rotation"), "rotation") or 0
    match shape.tag:
        case "box":
            x1, y1, x2, y2 = _numbers(shape, ("xtl", "ytl", "xbr", "ybr"))
            return around_turned((x1, y1, x2, y2), rotation)
        case "ellipse":
            x, y, x_radius, y_radius = _numbers(shape, ("cx", "cy", "rx", "ry"))
            return around_turned(around_centre(x, y, 2 * x_radius, 2 * y_radius), rotation, ellipse=True)
        case "mask":
            x, y, width, height = _numbers(shape, ("left", "top", "width", "height"))
            return x, y, x + width, y + height
        case "cuboid":
            return around_points(_numbers(shape, _CUBOID))
        case "polygon" | "polyline" | "points":
            return around_points(_points(shape))
        case "skeleton":
            joints = shape.findall("points")
            seen = [joint for joint in joints if joint.get("outside") != "1"] or joints
            return around_points([coordinate for joint in seen for coordinate in _points(joint)])
    raise InputError(f"<{shape.tag}> isn't one of CVAT's shapes")


def _numbers(shape: Element, keys: Sequence[str]) -> list[float]:
    return [number(shape.get(key), key) for key in keys]


def _points(shape: Element) -> list[float]:
    return [number(text, "points") for text in re.findall(r"[^,;\s]+", shape.get("points", ""))]
