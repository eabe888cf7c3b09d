"""BDD100K and Scalabel: a list of frames, a data set with `frames`, or the first release's file an image."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from deixis.errors import InputError
from deixis.formats.drawn import Drawn, scene_of
from deixis.formats.files import Id, Number, decode
from deixis.formats.json_stream import JsonStream, heading_of, records
from deixis.formats.pictures import name_in_url
from deixis.formats.runs import CocoRuns
from deixis.formats.shapes import around_points
from deixis.formats.source import Source, within
from deixis.formats.splits import FOLDER_NAMES
from deixis.scene import Box, Scene

_OF_THE_ROAD = re.compile(r"(lane|area)(/.*)?|drivable area|direct|alternative")
_ROAD_FIELDS = frozenset({"laneDirection", "laneStyle", "laneType", "laneTypes", "areaType"})
_LIGHTS = {"G": "green", "Y": "yellow", "R": "red", "NA": "none"}
_UNSURE = {"other person": "pedestrian", "other vehicle": "car"}  # the benchmark ignores them as these
_ROOTS = (".", "..", "../..", "../../..")  # from labels/box_track_20/val up to the data set
_CURVE_STEPS = 16


class _Box(msgspec.Struct, gc=False):
    x1: Number
    y1: Number
    x2: Number
    y2: Number


class _Line(msgspec.Struct):
    """In `types`, C marks the control points of a Bézier curve."""

    vertices: list[tuple[Number, Number]]
    types: str = ""
    closed: bool = True


class _Node(msgspec.Struct):
    location: list[Number]


class _Graph(msgspec.Struct):
    nodes: list[_Node]


class _Label(msgspec.Struct):
    id: Id | None = None
    category: str | None = None
    attributes: dict[str, Any] | None = None
    score: float | None = None
    box2d: _Box | None = None
    poly2d: Any = None
    rle: CocoRuns | None = None
    graph: _Graph | None = None


class _Size(msgspec.Struct):
    width: float | None = None
    height: float | None = None


class _Frame(msgspec.Struct, rename="camel"):
    name: Id | None = None
    video_name: Id | None = None
    older_video_name: Id | None = msgspec.field(default=None, name="video_name")
    timestamp: float | None = None
    size: _Size | None = None
    labels: list[_Label] | None = None
    objects: list[_Label] | None = None


class _Config(msgspec.Struct, rename="camel"):
    image_size: _Size | None = None


class _Heading(msgspec.Struct):
    name: Id | None = None
    config: _Config | None = None


def read(source: Source) -> Iterator[Scene]:
    heading: _Heading = decode(heading_of(source.path), _Heading)
    split = source.split("", None, None)
    parts = [f"images/{kind}/{name}" for kind in ("100k", "10k") for name in FOLDER_NAMES.get(split, ())]
    source.pictures.look_in(*(Path(root, part) for root in _ROOTS for part in parts))
    tracks = (source.folder / root / "images" / "track" / (split or "") for root in _ROOTS)
    videos = next(filter(Path.is_dir, tracks), source.folder / "images")
    with JsonStream(source.path) as stream:
        source.progress = stream.share
        for place, raw in enumerate(records(stream, "frames")):
            with source.skippable(""):
                with within("frame", place):
                    frame: _Frame = decode(raw, _Frame)
                    if frame.name is None and heading.name is None:
                        raise InputError("names no picture: give it the key name")
                yield _scene(frame, place, heading, videos, source)
        stream.finish()


def _scene(frame: _Frame, place: int, heading: _Heading, videos: Path, source: Source) -> Scene:
    id = name = name_in_url(str(heading.name if frame.name is None else frame.name))
    video = str(frame.video_name or frame.older_video_name or "").strip() or None
    if frame.name is None and place:  # the first release names only the video
        id, video = f"{name}/{place}", name
    elif video and video not in name:
        id = f"{video}/{name}"
    with within("frame", id):
        shapes = []
        for position, label in enumerate(frame.labels or frame.objects or ()):
            with within("label", position):
                if _is_of_the_road(label):
                    source.note("lanes, drivable areas and other lines, left out", f"scene {id}")
                else:
                    shapes.append(_shape(label))
        size = frame.size or (heading.config and heading.config.image_size) or _Size()
        in_video = f"{video}/{name}" if video and source.images and video not in Path(name).parts else name
        picture = source.picture(in_video, size.width, size.height, videos / video if video else None)
        image = name if Path(name).suffix else f"{name}{Path(picture['image_path'] or 'a.jpg').suffix}"
        return scene_of(source, id, shapes, image=image, video=video, **picture)


def _is_of_the_road(label: _Label) -> bool:
    if label.box2d:
        return False
    if _OF_THE_ROAD.fullmatch(label.category or "") or not _ROAD_FIELDS.isdisjoint(label.attributes or ()):
        return True
    return bool(label.poly2d) and not any(line.closed for line in _lines(label))


def _shape(label: _Label) -> Drawn:
    fields = dict(label.attributes or {})
    if light := fields.pop("trafficLightColor", None) or fields.pop("Traffic Light Color", None):
        colour = str(light[-1] if isinstance(light, list) else light)  # Scalabel once wrote [1, "G"]
        fields["color"] = _LIGHTS.get(colour, colour)
    name = label.category
    if name in _UNSURE:
        name, fields["ignore"] = _UNSURE[name], True
    polygons = [_flattened(line) for line in _lines(label) if line.closed and line.vertices]
    return Drawn(name, _box(label, polygons), label.id, fields, polygons, label.score)


def _box(label: _Label, polygons: list[list[float]]) -> Box | None:
    if box := label.box2d:
        return box.x1, box.y1, box.x2, box.y2
    if label.rle:
        return label.rle.box()
    joints = [node.location[:2] for node in label.graph.nodes] if label.graph else []
    coordinates = [value for points in polygons or joints for value in points]
    return around_points(coordinates) if coordinates else None


def _lines(label: _Label) -> list[_Line]:
    """The first release has one line, as a list of [x, y, type]."""
    if not label.poly2d:
        return []
    given = msgspec.convert(label.poly2d, list[_Line | tuple[Number, Number, str]] | _Line, strict=False)
    listed = given if isinstance(given, list) else [given]
    if points := [each for each in listed if isinstance(each, tuple)]:
        return [_Line([(x, y) for x, y, _ in points], "".join(kind for _, _, kind in points))]
    return [each for each in listed if isinstance(each, _Line)]


def _flattened(line: _Line) -> list[float]:
    """A curve's control points lie off the object, so the curve is followed in small steps."""
    corners = [complex(*vertex) for vertex in line.vertices]
    points, at = corners[:1], 1
    while at < len(corners):
        if line.types[at : at + 1] == "C" and at + 1 < len(corners):
            start, first, second, end = (corners[(at + step) % len(corners)] for step in range(-1, 3))
            for step in range(1, _CURVE_STEPS + 1):
                done, left = step / _CURVE_STEPS, 1 - step / _CURVE_STEPS
                points.append(
                    left**3 * start + 3 * left * done * (left * first + done * second) + done**3 * end
                )
            at += 3
        else:
            points.append(corners[at])
            at += 1
    return [round(value, 2) for point in points for value in (point.real, point.imag)]
