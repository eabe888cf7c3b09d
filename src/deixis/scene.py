"""A scene and its objects: immutable, validated once, with boxes as pixel `(x1, y1, x2, y2)`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from numbers import Integral
from operator import attrgetter
from typing import Any, TypeVar

from deixis.errors import InputError
from deixis.fields import (
    MAX_COORDINATE,
    Box,
    GivenScores,
    Scores,
    Triple,
    Vector,
    as_direction,
    as_extent,
    as_heading,
    as_label,
    as_labels,
    as_numbers,
    as_score,
    as_scores_by_kind,
    as_size,
    as_triples,
    by_word,
)
from deixis.frames import Directions, Viewer

__all__ = ["MAX_COORDINATE", "Box", "Directions", "Scene", "SceneObject", "Triple", "Vector", "Viewer"]

_Frozen = TypeVar("_Frozen", "Scene", "SceneObject")

MAX_OBJECTS = 5_000
"""In one scene: the natural language builds tables with a cell for each pair."""
UNLABELLED = "unlabelled"
DOUBTS = (UNLABELLED, "hidden", "cut off", "blurred", "faint")

_PLAIN_TYPES = frozenset({int, str, type(None)})  # asking an abstract class is slow
_position, _size, _facing = map(attrgetter, ("position", "size", "facing"))


@dataclass(frozen=True, slots=True, init=False)
class SceneObject:
    """One labelled or detected thing.

    `name` and `attributes` are certain; `maybe_names` and `maybe_attributes` may or may not hold.
    `point` is in pixels and defaults to the box's centre. `position` is in the scene's 3D frame.
    A `crowd` box stands for any number of objects, anywhere inside it.
    `name_scores` are a detector's scores for each name, and `attribute_scores` for each value of each
    kind of attribute, as in `{"color": {"red": 0.9, "pink": 0.1}}`. Only a confidence rests on them.

    In a room, `size` is a box's full lengths about `position`, along the scene's x, y and z before it is
    turned. `heading` turns it about the scene's `up`, in radians, anticlockwise as seen from above.
    `facing` is the way that its front looks, if it has one, and `room` the name of the room that it is in.

    `not_attributes` certainly don't hold. `doubt` is a model's, on seeing the picture: that this object is
    "unlabelled", and so its own guess, or that it can't be made out. Either is a rival, and never a target.
    """

    name: str | None
    attributes: tuple[str, ...]
    id: str
    box: Box | None
    point: tuple[float, float] | None
    position: Vector | None
    score: float | None
    category_id: int | str | None
    crowd: bool
    maybe_names: tuple[str, ...]
    maybe_attributes: tuple[str, ...]
    name_scores: Scores
    attribute_scores: tuple[tuple[str, Scores], ...]
    size: Vector | None
    heading: float | None
    facing: Vector | None
    room: str | None
    not_attributes: tuple[str, ...]
    doubt: str | None

    def __init__(
        self,
        name: str | None = None,
        attributes: Iterable[str] = (),
        *,
        id: str | int = "",
        box: Iterable[float] | None = None,
        point: Iterable[float] | None = None,
        position: Iterable[float] | None = None,
        score: float | None = None,
        category_id: int | str | None = None,
        crowd: bool = False,
        maybe_names: Iterable[str] = (),
        maybe_attributes: Iterable[str] = (),
        name_scores: GivenScores = (),
        attribute_scores: Mapping[str, GivenScores] | tuple[tuple[str, Scores], ...] = (),
        size: Iterable[float] | None = None,
        heading: float | None = None,
        facing: Iterable[float] | None = None,
        room: str | None = None,
        not_attributes: Iterable[str] = (),
        doubt: str | None = None,
    ) -> None:
        if doubt is not None and doubt not in DOUBTS:
            raise InputError(f"doubt must be one of {', '.join(DOUBTS)}, not {doubt!r}")
        if position is None and (size is not None or facing is not None):
            raise InputError(f"{'facing' if size is None else 'size'} needs a position, the object's centre")
        if size is None and heading is not None:
            raise InputError("heading turns a box, so it needs a size: give facing for the way that it looks")
        corners = None if box is None else as_numbers("box", box, 4)
        centre = None
        if corners is not None:
            x1, y1, x2, y2 = corners
            if x2 < x1 or y2 < y1:
                raise InputError(f"box {list(corners)} ends before it starts: give [x1, y1, x2, y2]")
            centre = round((x1 + x2) / 2, 6), round((y1 + y2) / 2, 6)
        if type(category_id) not in _PLAIN_TYPES and isinstance(category_id, Integral):
            category_id = int(category_id)
        put = object.__setattr__
        put(self, "name", None if name is None else as_label("name", name))
        put(self, "attributes", as_labels("attributes", attributes))
        put(self, "id", str(id))
        put(self, "box", corners)
        put(self, "point", centre if point is None else as_numbers("point", point, 2))
        put(self, "position", None if position is None else as_numbers("position", position, 3))
        put(self, "score", None if score is None else as_score(score))
        put(self, "category_id", category_id)
        put(self, "crowd", bool(crowd))
        put(self, "maybe_names", as_labels("maybe_names", maybe_names))
        put(self, "maybe_attributes", as_labels("maybe_attributes", maybe_attributes))
        put(self, "name_scores", by_word("name_scores", name_scores, as_score) if name_scores else ())
        put(self, "attribute_scores", as_scores_by_kind(attribute_scores) if attribute_scores else ())
        put(self, "size", None if size is None else as_size(size))
        put(self, "heading", None if heading is None else as_heading(heading))
        put(self, "facing", None if facing is None else as_direction("facing", facing))
        put(self, "room", None if room is None else as_label("room", room))
        put(self, "not_attributes", as_labels("not_attributes", not_attributes or ()))
        put(self, "doubt", doubt)
        if not_attributes and (both := set(self.not_attributes).intersection(self.attributes)):
            raise InputError(f"{min(both)!r} is in both attributes and not_attributes")

    def replace(self, **changes: Any) -> "SceneObject":
        """A copy with some fields changed. A new box brings its own centre."""
        if "box" in changes:
            changes.setdefault("point", None)
        return SceneObject(**{field: getattr(self, field) for field in self.__slots__} | changes)

    def __reduce__(self) -> tuple[Any, ...]:
        return _assembled, (SceneObject, _GETTERS[SceneObject](self))


@dataclass(frozen=True, slots=True, init=False)
class Scene:
    """Objects and the relations listed among them.

    An object without an id gets its position, from 0. `image` is the picture's name as the input
    gives it, and `image_path` where it was found. Three fields say how far the labels can be trusted:

    - `closed_world`: attributes and relations that aren't listed are false.
    - `incomplete`: names of which the picture may hold more than are labelled.
    - `free_form`: names were typed freely, as in GQA, so a plural name marks a group, and boxes of
      one name that all but coincide are one object.

    In a `normalized` scene, boxes and points are fractions of the image's width and height, not pixels.
    `detector` names the model that found the objects, and so chooses the default calibration.
    `up` is the way up in the 3D frame, and `viewer`, `{"position": ..., "facing": ...}`, who is spoken to.
    `looked` names the models that held the labels against the picture. The words that they added to an
    object are those in its `attribute_scores`.
    `split` is the part of its data set that it came in, such as "val", and `video` what it is a frame of.
    """

    objects: tuple[SceneObject, ...]
    relations: tuple[Triple, ...]
    id: str
    maybe_relations: tuple[Triple, ...]
    image: str | None
    image_path: str | None
    width: float | None
    height: float | None
    directions: Directions | None
    closed_world: bool
    incomplete: tuple[str, ...]
    free_form: bool
    normalized: bool
    detector: str | None
    up: Vector | None
    viewer: Viewer | None
    looked: tuple[str, ...]
    split: str | None
    video: str | None

    def __init__(
        self,
        objects: Iterable[SceneObject],
        relations: Iterable[Sequence[str | int]] = (),
        *,
        id: str | int = "0",
        maybe_relations: Iterable[Sequence[str | int]] = (),
        image: str | None = None,
        image_path: str | None = None,
        width: float | None = None,
        height: float | None = None,
        directions: Directions | Mapping[str, Iterable[float]] | None = None,
        closed_world: bool = False,
        incomplete: Iterable[str] = (),
        free_form: bool = False,
        normalized: bool = False,
        detector: str | None = None,
        up: Iterable[float] | None = None,
        viewer: Viewer | Mapping[str, Any] | None = None,
        looked: Iterable[str] = (),
        split: str | None = None,
        video: str | None = None,
    ) -> None:
        members = tuple([_identified(member, place) for place, member in enumerate(objects)])
        check_object_count(len(members))
        ids = {member.id: member.id for member in members}
        if len(ids) < len(members):
            repeated = Counter(member.id for member in members).most_common(1)[0][0]
            raise InputError(f"two objects have the id {repeated!r}")
        if directions is not None and isinstance(directions, Mapping):
            directions = Directions.from_mapping(directions)
        put = object.__setattr__
        put(self, "objects", members)
        put(self, "relations", as_triples(relations, ids))
        put(self, "id", str(id))
        put(self, "maybe_relations", as_triples(maybe_relations, ids))
        put(self, "image", image)
        put(self, "image_path", None if image_path is None else str(image_path))
        put(self, "width", as_extent("width", width))
        put(self, "height", as_extent("height", height))
        put(self, "directions", directions)
        put(self, "closed_world", bool(closed_world))
        put(self, "incomplete", as_labels("incomplete", incomplete))
        put(self, "free_form", bool(free_form))
        put(self, "normalized", bool(normalized))
        put(self, "detector", None if detector is None else as_label("detector", detector))
        put(self, "up", None if up is None else as_direction("up", up))
        put(self, "viewer", None if viewer is None else Viewer.of(viewer))
        put(self, "looked", as_labels("looked", looked or ()))
        put(self, "split", None if split is None else as_label("split", split))
        put(self, "video", None if video is None else as_label("video", video))
        if self.viewer:
            self.viewer.check_level(self.upward)

    @property
    def upward(self) -> Vector:
        """`up`, or else the `above` of `directions`, or else z."""
        return self.up or (self.directions.above if self.directions else (0.0, 0.0, 1.0))

    @property
    def is_room(self) -> bool:
        """Whether it says more of its 3D frame than positions and `directions` do."""
        objects = self.objects
        return any(map(_position, objects)) and bool(
            self.up or self.viewer or any(map(_size, objects)) or any(map(_facing, objects))
        )

    @classmethod
    def from_boxes(
        cls,
        boxes: Iterable[Iterable[float]],
        labels: Iterable[str],
        scores: Iterable[float] | None = None,
        **fields: Any,
    ) -> "Scene":
        """From parallel lists or arrays of pixel xyxy boxes, names and scores. `fields` go to `Scene`."""
        return cls(_from_columns(box=boxes, name=labels, score=scores), **fields)

    @classmethod
    def from_detections(
        cls, detections: Any, names: Sequence[str] | Mapping[int, str] | None = None, **fields: Any
    ) -> "Scene":
        """From a supervision `Detections`. Names come from `names[class_id]`, else its `class_name` data."""
        labels = detections.data.get("class_name")
        if names is not None and detections.class_id is not None:
            by_id = names if isinstance(names, Mapping) else dict(enumerate(names))
            if unnamed := {int(class_id) for class_id in detections.class_id} - set(by_id):
                raise InputError(f"class {min(unnamed)} has no entry in names")
            labels = [by_id[int(class_id)] for class_id in detections.class_id]
        if labels is None and len(detections.xyxy):
            raise InputError("the detections carry no class names: pass names=[...] for their class ids")
        objects = _from_columns(
            box=detections.xyxy, name=labels, score=detections.confidence, category_id=detections.class_id
        )
        return cls(objects, **fields)

    def index(self, target: str | int | SceneObject) -> int:
        """The position in `objects` of an object, or of the one with that id."""
        wanted = target.id if isinstance(target, SceneObject) else str(target)
        for place, member in enumerate(self.objects):
            if member.id == wanted:
                return place
        known = some_of([member.id for member in self.objects])
        raise InputError(f"scene {self.id}: no object has the id {wanted!r} (its ids: {known})")

    def replace(self, **changes: Any) -> "Scene":
        """A copy with some fields changed."""
        return Scene(**{field: getattr(self, field) for field in self.__slots__} | changes)

    def _reordered(self, objects: Iterable[SceneObject]) -> "Scene":
        """The same scene, given its own objects in another order. Nothing is checked again."""
        return _changed(Scene, self, "objects", tuple(objects))

    def __reduce__(self) -> tuple[Any, ...]:
        return _assembled, (Scene, _GETTERS[Scene](self))


def check_object_count(count: int) -> None:
    """A reader calls this before it builds the objects, so that the refusal is quick."""
    if count > MAX_OBJECTS:
        raise InputError(
            f"has {count:,} objects, but the limit is {MAX_OBJECTS:,} a scene: split the image into tiles"
        )


def some_of(words: Sequence[str], most: int = 8) -> str:
    """The first few words of a list that may be long, for a message."""
    rest = f" and {len(words) - most} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest if words else "none"


# What gets the values of all a class's fields, and what sets each of them.
_GETTERS = {kind: attrgetter(*kind.__slots__) for kind in (Scene, SceneObject)}
_SETTERS = {kind: [getattr(kind, field).__set__ for field in kind.__slots__] for kind in (Scene, SceneObject)}


def _assembled(kind: type[_Frozen], values: Iterable[Any]) -> _Frozen:
    """From values that were checked before. It is several times faster than a dataclass's own unpickling."""
    instance = object.__new__(kind)
    for put, value in zip_longest(_SETTERS[kind], values):  # an older pickle lacks the last fields
        put(instance, value)
    return instance


def _changed(kind: type[_Frozen], original: _Frozen, field: str, value: Any) -> _Frozen:
    copy = _assembled(kind, _GETTERS[kind](original))
    object.__setattr__(copy, field, value)
    return copy


def _from_columns(**given: Iterable[Any] | None) -> list[SceneObject]:
    columns = {field: list(column) for field, column in given.items() if column is not None}
    count = len(columns["box"])
    check_object_count(count)
    for field, column in columns.items():
        if len(column) != count:
            raise InputError(f"there are {count} boxes, but {len(column)} {field}s")
    objects = []
    for place in range(count):
        try:
            objects.append(SceneObject(id=place, **{field: columns[field][place] for field in columns}))
        except InputError as error:
            raise InputError(f"object {place}: {error}") from None
    return objects


def _identified(member: SceneObject, place: int) -> SceneObject:
    if not isinstance(member, SceneObject):
        raise InputError(f"object {place} is a {type(member).__name__}, not a SceneObject")
    return member if member.id else _changed(SceneObject, member, "id", str(place))
