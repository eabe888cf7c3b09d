"""KITTI's labels: a text file for each image, or for each sequence if they are tracked.

Scenes stay in its camera's frame, with x to the right, y down and z ahead. The camera is the viewer.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from deixis.errors import InputError
from deixis.formats.files import is_whole_number, number, read_lines
from deixis.formats.packing import Unpacked
from deixis.formats.room_signs import KITTI_CALIBRATION
from deixis.formats.source import Source, within
from deixis.scene import Scene, SceneObject

_CAMERA = {"up": (0, -1, 0), "viewer": {"position": (0, 0, 0), "facing": (0, 0, 1)}}
_COLUMNS = "truncated occluded alpha left top right bottom height width length x y z rotation_y score".split()
_NO_PLACE, _NO_ANGLE = -1000, -10
# These two types aren't English, and get a name and attributes that are.
_SPELT_OUT = {"person_sitting": ("Person", ("sitting",)), "misc": ("object", ())}


class _Row(NamedTuple):
    line: int
    track: str | None
    cells: list[str]


def read(source: Source) -> Iterator[Scene]:
    with Unpacked(source.path) as file:
        text = "".join(read_lines(file))
    if KITTI_CALIBRATION.search(text):
        if source.path == source.input:
            raise InputError(
                "is a camera's calibration, not labels: name the folder label_2, or a file in it"
            )
        return
    frames = _frames(text)
    source.pictures.look_in("image_2", "../image_2")
    for frame, rows in source.counted(frames.items(), len(frames)):
        with source.skippable(""):
            yield _scene(frame, rows, source)


def _frames(text: str) -> dict[int | None, list[_Row]]:
    """The rows of a file for one image are under None."""
    frames: dict[int | None, list[_Row]] = {}
    for line, written in enumerate(text.splitlines(), start=1):
        if not (cells := written.partition("#")[0].split()):
            continue
        if len(cells) >= len(_COLUMNS) + 2 and is_whole_number(cells[0]):
            frames.setdefault(int(cells[0]), []).append(_Row(line, cells[1], cells[2:]))
        else:
            frames.setdefault(None, []).append(_Row(line, None, cells))
    if len(frames) > 1 and None in frames:
        raise InputError(
            f"line {frames[None][0].line} lacks a column, such as the frame or track of the others"
        )
    return frames or {None: []}


def _scene(frame: int | None, rows: list[_Row], source: Source) -> Scene:
    id = source.stem if frame is None else f"{source.stem}/{frame:06d}"
    # Every region to ignore has the track -1.
    tracks = [f"ignored-{place}" if row.track == "-1" else row.track for place, row in enumerate(rows)]
    objects = []
    for own_id, row in zip(source.object_ids(tracks, f"scene {id}"), rows, strict=True):
        with within("line", row.line):
            objects.append(_object(own_id, row.cells, f"scene {id}, object {own_id}", source))
    if frame is None:
        picture = source.picture(id)
    else:
        picture = source.picture(f"{id}.png", near=source.folder.parent / "image_02" / source.stem)
    fields: dict[str, Any] = _CAMERA if any(member.position for member in objects) else {}
    video = None if frame is None else source.stem
    return source.scene(id, objects, image=_image_name(picture, id), video=video, **picture, **fields)


def _image_name(picture: dict[str, Any], id: str) -> str:
    """KITTI's own pictures are PNG files, but its imitators' may not be."""
    return f"{id}.{(picture['image_path'] or '.png').rpartition('.')[2]}"


def _object(id: str | int, cells: list[str], place: str, source: Source) -> SceneObject:
    kind, *numbers = cells
    if len(numbers) not in (len(_COLUMNS) - 1, len(_COLUMNS)):
        raise InputError(
            f"has {len(cells)} columns, but a row is a type of one word, 14 numbers and perhaps a score"
        )
    given = {column: number(cell, column) for column, cell in zip(_COLUMNS, numbers, strict=False)}
    if not 0 <= given.get("score", 0) <= 1:
        source.note("scores that aren't from 0 to 1, left out", place)
        del given["score"]
    corners = [given[side] for side in ("left", "top", "right", "bottom")]
    name, attributes = _SPELT_OUT.get(kind.lower(), (kind, ()))
    return SceneObject(
        name,
        attributes,
        id=id,
        box=source.box(corners[0], corners[1], corners[2], corners[3], place) if max(corners) > 0 else None,
        score=given.get("score"),
        **_solid(given),
    )


def _solid(given: dict[str, float]) -> dict[str, Any]:
    """Nothing for a row in 2D, whose lengths are 0 or -1."""
    size = given["length"], given["height"], given["width"]
    if max(size) <= 0 or given["z"] == _NO_PLACE:
        return {}
    # The location is the middle of the bottom face, and the angle is about y, which points down.
    solid = {"position": (given["x"], round(given["y"] - given["height"] / 2, 6), given["z"]), "size": size}
    if (turn := given["rotation_y"]) == _NO_ANGLE:
        return solid
    return solid | {"heading": -turn, "facing": (math.cos(turn), 0, -math.sin(turn))}
