"""A Detection3DArray or Detection2DArray of ROS's vision_msgs as a scene. ROS itself is never imported."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import msgspec

from deixis.errors import InputError
from deixis.formats.files import is_whole_number
from deixis.formats.rooms.upright import upright_box
from deixis.formats.shapes import around_centre, around_turned
from deixis.formats.source import within
from deixis.scene import Scene, SceneObject, Vector, check_object_count

Names = Sequence[str] | Mapping[int, str]
Note = Callable[[str, str], None]
"""It is told of an oddity, and of its place."""

# The axes are those of REP 103, and the frames that stay still those of REP 105.
_OPTICAL = re.compile(r"optical", re.IGNORECASE)
_Z_DOWN = re.compile(r"_(ned|frd)(_|$)", re.IGNORECASE)
_FIXED = re.compile(r"map|odom|world|earth", re.IGNORECASE)
_ON_BOARD = re.compile(r"base|body|head|cam|lidar|laser|velodyne|sensor", re.IGNORECASE)
_CLOSE_SECOND = 0.5  # of the best hypothesis's score


class _Triple(msgspec.Struct):
    x: float
    y: float
    z: float = 0.0

    def vector(self) -> Vector:
        return self.x, self.y, self.z


class _Quaternion(msgspec.Struct):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    w: float = 0.0


class _Pose(msgspec.Struct):
    """In 3D or in 2D. Before version 4 of vision_msgs, a 2D pose has `x` and `y` in place of `position`."""

    position: _Triple | None = None
    orientation: _Quaternion = msgspec.field(default_factory=_Quaternion)
    x: float | None = None
    y: float | None = None
    theta: float = 0.0


class _PoseWithCovariance(msgspec.Struct):
    pose: _Pose | None = None


class _Hypothesis(msgspec.Struct):
    class_id: int | str
    score: float = 0.0


class _Result(msgspec.Struct):
    """Before version 3, it has `id` and `score` in place of `hypothesis`."""

    hypothesis: _Hypothesis | None = None
    id: int | str = ""
    score: float = 0.0
    pose: _PoseWithCovariance | None = None


class _Box(msgspec.Struct):
    center: _Pose
    size: _Triple | None = None
    size_x: float | None = None
    size_y: float | None = None


class _Header(msgspec.Struct):
    frame_id: str = ""


class _Detection(msgspec.Struct):
    bbox: _Box
    results: list[_Result] = []
    header: _Header = msgspec.field(default_factory=_Header)
    id: int | str = ""
    tracking_id: int | str = ""


class _Array(msgspec.Struct):
    detections: list[Any]
    header: _Header = msgspec.field(default_factory=_Header)


def from_ros(
    message: Any, names: Names | None = None, *, fronts: Collection[str] = (), **fields: Any
) -> Scene:
    """The scene in a `Detection3DArray` or `Detection2DArray`: a message, or nested dicts with its fields.

    `names` gives the names of numbered classes. `fronts` are the names of the things whose box has its x axis
    to their front. `up` and `viewer` follow from the header's frame, unless `fields`, which go to `Scene`,
    give them.
    """
    with within("the message"):
        objects, frame = contents(message, names, lambda oddity, place: None, fronts, fields.get("up"))
        return Scene(objects, **frame | fields)


def contents(
    message: Any, names: Names | None, note: Note, fronts: Collection[str] = (), up: Vector | None = None
) -> tuple[list[SceneObject], dict[str, Any]]:
    """A message's objects, and the `up` and `viewer` of its frame."""
    array = _as(message, _Array)
    check_object_count(len(array.detections))
    detections: list[_Detection] = []
    for place, given in enumerate(array.detections):
        if isinstance(given, str) and given == "...":
            raise InputError(f"its detections are cut off after {place}: echo the topic with --full-length")
        with within("detection", place):
            detections.append(_as(given, _Detection))
    frame = _frame(array, detections)
    way_up = Scene((), up=up).upward if up is not None else frame["up"]
    by_id = names if names is None or isinstance(names, Mapping) else dict(enumerate(names))
    ids = [str(detection.id) or str(detection.tracking_id) for detection in detections]
    if "" in ids or len(set(ids)) < len(ids):
        ids = [str(place) for place in range(len(ids))]
    objects = []
    for place, (id, detection) in enumerate(zip(ids, detections, strict=True)):
        with within("detection", place):
            results = sorted(detection.results, key=lambda result: -_hypothesis(result).score)
            labels = _labels([_hypothesis(result) for result in results], by_id, note, f"object {id}")
            geometry = _geometry(detection.bbox, results, way_up, labels.get("name") in fronts)
            objects.append(SceneObject(id=id, **labels, **geometry))
    return objects, frame if any(member.position for member in objects) else {}


def _as(given: Any, kind: Any) -> Any:
    return msgspec.convert(given, kind, strict=False, from_attributes=True)


def _frame(array: _Array, detections: list[_Detection]) -> dict[str, Any]:
    """A frame that moves with the robot has the viewer at its origin."""
    own = sorted({detection.header.frame_id for detection in detections} - {""})
    if len(own) > 1:
        raise InputError(f"its detections are in the frames {own[0]} and {own[1]}: transform them into one")
    name = own[0] if own else array.header.frame_id
    if _OPTICAL.search(name):
        return {"up": (0, -1, 0), "viewer": {"position": (0, 0, 0), "facing": (0, 0, 1)}}
    is_on_board = _ON_BOARD.search(name) and not _FIXED.search(name)
    viewer = {"position": (0, 0, 0), "facing": (1, 0, 0)} if is_on_board else None
    return {"up": (0, 0, -1 if _Z_DOWN.search(name) else 1), "viewer": viewer}


def _hypothesis(result: _Result) -> _Hypothesis:
    return result.hypothesis or _Hypothesis(result.id, result.score)


def _labels(
    hypotheses: list[_Hypothesis], names: Mapping[int, str] | None, note: Note, place: str
) -> dict[str, Any]:
    """From hypotheses with the best first."""
    scores: dict[str, float] = {}
    for hypothesis in hypotheses:
        if label := str(hypothesis.class_id).strip():
            scores.setdefault(_name(label, names), hypothesis.score)
    if not scores:
        note("objects without a name, kept", place)
        return {}
    (name, best), *others = scores.items()
    labels: dict[str, Any] = {"name": name}
    labels["maybe_names"] = [other for other, score in others if score >= _CLOSE_SECOND * best]
    if is_whole_number(label := str(hypotheses[0].class_id).strip()):
        labels["category_id"] = int(label)
    if not all(0 <= score <= 1 for score in scores.values()):
        note("scores that aren't from 0 to 1, left out", place)
    elif best:  # a score that nobody set is 0
        labels |= {"score": best, "name_scores": scores if others else ()}
    return labels


def _name(label: str, names: Mapping[int, str] | None) -> str:
    if not is_whole_number(label):
        return label
    if names is None:
        raise InputError(f"its class is the number {label}: give the classes' names with --names, or names=")
    if int(label) not in names:
        raise InputError(f"class {label} has no entry in the names")
    return names[int(label)]


def _geometry(box: _Box, results: list[_Result], up: Vector, has_front: bool) -> dict[str, Any]:
    # A field that nobody set is all zeros, and some detectors place an object only in its hypothesis.
    poses = [result.pose.pose for result in results[:1] if result.pose and result.pose.pose]
    placed = next((pose for pose in poses if pose.position and any(pose.position.vector())), None)
    if box.size is None:
        position = placed.position.vector() if placed and placed.position else None
        return {"box": _flat_box(box), "position": position}
    if box.center.position is None:
        raise InputError("bbox.center has no position")
    pose = placed if placed and not any(box.center.position.vector()) else box.center
    assert pose.position
    turn = pose.orientation
    size, heading, front = upright_box(box.size.vector(), (turn.x, turn.y, turn.z, turn.w), up)
    geometry = {"position": pose.position.vector(), "facing": front if has_front else None}
    return geometry if box.size.vector().count(0) > 1 else geometry | {"size": size, "heading": heading}


def _flat_box(box: _Box) -> tuple[float, ...]:
    centre = box.center.position or box.center
    if centre.x is None or centre.y is None or box.size_x is None or box.size_y is None:
        raise InputError("bbox needs a center with x and y, and either size or both size_x and size_y")
    if not math.isfinite(box.center.theta) or min(box.size_x, box.size_y) < 0:
        raise InputError("bbox needs a finite theta, and sizes that aren't negative")
    corners = around_centre(centre.x, centre.y, box.size_x, box.size_y)
    return tuple(round(value, 6) for value in around_turned(corners, math.degrees(box.center.theta)))
