"""Label Studio's tasks as scenes: one annotation of each, and a scene for each picture that it is about."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import PurePosixPath
from typing import Any

import msgspec

from deixis.formats.drawn import scene_of
from deixis.formats.files import decode
from deixis.formats.label_studio.regions import Size, drawn, frames_of, is_keypoint
from deixis.formats.label_studio.tasks import Annotation, Result, Task, tasks
from deixis.formats.pictures import is_picture, name_in_url
from deixis.formats.source import Source, within
from deixis.formats.splits import usual_name
from deixis.scene import Scene, Triple, check_object_count

_UPLOADED = re.compile(r"(?:^|/)upload/(?:\d+/)?((?:[0-9a-f]{8}-|[0-9a-f]{32}-)?([^/]+))$")
_MEDIA_KEYS = ("image", "img", "image_url", "ocr", "video", "video_url", "url")

_Region = list[Result]


def read(source: Source) -> Iterator[Scene]:
    is_annotated = _has_annotations(source)
    for id, raw in tasks(source):
        with source.skippable("task", id):
            task: Task = decode(raw, Task)
            if chosen := _chosen(task, is_annotated, f"task {id}", source):
                yield from list(_scenes(str(id), task, chosen.result or [], source))


def _has_annotations(source: Source) -> bool:
    with closing(tasks(source)) as every:
        for _, raw in every:
            with suppress(msgspec.ValidationError, UnicodeError):  # told when its turn comes
                if decode(raw, Task).submitted():
                    return True
    return False


def _chosen(task: Task, is_annotated: bool, place: str, source: Source) -> Annotation | None:
    """Two people's boxes around one object would make it two. Predictions are never mixed with labels."""
    submitted = task.submitted()
    predictions = [each for each in task.predictions or () if isinstance(each, Annotation)]
    if len(submitted) > 1:
        source.note("tasks with several annotations, read by their ground truth or else the latest", place)
    if not submitted and (task.annotations or task.completions):
        source.note("skipped tasks, left out", place)
        return None
    if not submitted and (is_annotated or not predictions):
        source.note(f"tasks with {'only predictions' if predictions else 'no annotation'}, left out", place)
        return None
    if not submitted:
        source.remark("no task is annotated, so the predictions are read")
    return max(
        reversed(submitted or predictions),
        key=lambda each: (bool(each.ground_truth), str(each.updated_at or each.created_at or "")),
    )


def _scenes(id: str, task: Task, results: list[Result], source: Source) -> Iterator[Scene]:
    by_id: dict[object, _Region] = {}
    for place, result in enumerate(results):
        if result.type != "relation":
            by_id.setdefault((place,) if result.id is None else _key(result, by_id), []).append(result)
    views: dict[tuple[str, int | None], list[_Region]] = {}
    for region in by_id.values():
        if not any(result.is_shape for result in region):
            source.note("choices and texts that aren't about a region, left out", f"task {id}")
        elif region[0].parent is not None and is_keypoint(region):
            source.note("keypoints of another region, left out", f"task {id}")
        else:
            views.setdefault((region[0].to_name, region[0].item_index), []).append(region)
    for (tag, item), regions in (views or {("", None): []}).items():
        check_object_count(len(regions))
        own = id if len(views) < 2 else "/".join([id, tag, *[str(item)] * (item is not None)])
        written = _media(task.data, tag, item, is_sole=len({tag for tag, _ in views}) < 2)
        if any("sequence" in (result.value or ()) for region in regions for result in region):
            video = _names(written)[-1] if written else f"task {id}"
            for frame, shapes in frames_of(regions):
                fields = source.picture(None)
                yield scene_of(source, f"{own}/{frame}", shapes, in_fractions=True, video=video, **fields)
        else:
            split = task.data.get("split")
            yield _scene(
                own, written, usual_name(split) if isinstance(split, str) else None, regions, results, source
            )


def _key(result: Result, by_id: dict[object, _Region]) -> object:
    """A control speaks once of a region. Imported predictions may give all their regions one id."""
    earlier = by_id.get(result.id, ())
    is_taken = any(each.from_name == result.from_name for each in earlier)
    return (result.id, len(by_id)) if is_taken else result.id


def _scene(
    id: str,
    written: str | None,
    split: str | None,
    regions: list[_Region],
    results: list[Result],
    source: Source,
) -> Scene:
    names = _names(written) if written else [""]
    found = next(
        (name for name in [*names, names[-1].replace("_", " ")] if name and source.pictures.find(name)), None
    )
    picture = source.picture(found or names[-1], *_stated_size(regions) or (None, None))
    size = (picture["width"], picture["height"]) if picture["width"] else None
    if regions and not size:
        source.note("tasks without a size or a picture, kept in fractions of the image", f"task {id}")
    shapes = []
    for place, region in enumerate(regions):
        with within("region", place if region[0].id is None else region[0].id):
            shapes.append(drawn(region, size))
    relations = list(_relations(results, {shape.id for shape in shapes}))
    return scene_of(
        source, id, shapes, relations, in_fractions=True, image=names[-1] or None, split=split, **picture
    )


def _stated_size(regions: list[_Region]) -> Size | None:
    """It is written as 1 by 1 if the picture hadn't loaded."""
    sizes = ((each.original_width or 0, each.original_height or 0) for region in regions for each in region)
    return next((size for size in sizes if min(size) > 1 and max(size) < float("inf")), None)


def _media(data: dict[str, Any], tag: str, item: int | None, is_sole: bool) -> str | None:
    """The export doesn't say which key of a task's data a tag shows, but most are named alike."""

    def text_in(value: Any) -> str:
        if isinstance(value, list):
            value = value[item or 0] if 0 <= (item or 0) < len(value) else ""
        return value if isinstance(value, str) and not value.startswith("data:") else ""

    texts = {key: text_in(value) for key, value in data.items()}
    pictures = {key: text for key, text in texts.items() if is_picture(name_in_url(text))}
    if tag in pictures or not is_sole:
        return pictures.get(tag)
    usual = (among.get(key) for among in (pictures, texts) for key in (*_MEDIA_KEYS, *pictures))
    return next(filter(None, usual), None)


def _names(written: str) -> list[str]:
    """What its file may be called. An upload gets a random prefix, and the last name is without it."""
    name = name_in_url(written)
    if uploaded := _UPLOADED.search(name):
        return [uploaded[1], uploaded[2]]
    return [PurePosixPath(name).as_posix()]


def _relations(results: list[Result], ids: set[Any]) -> Iterator[Triple]:
    for result in results:
        if result.type == "relation" and {result.from_id, result.to_id} & ids:
            ends = str(result.from_id), str(result.to_id)
            ways = {"left": [ends[::-1]], "bi": [ends, ends[::-1]]}.get(result.direction or "", [ends])
            yield from ((subject, name, other) for subject, other in ways for name in result.labels or [""])
