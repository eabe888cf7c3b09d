"""Sort records by picture, and count those that a format can't hold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from deixis.description import Description, Landmark
from deixis.errors import InputError
from deixis.exports.dataset import Picture, Thing
from deixis.exports.exclusion import Exclusions
from deixis.formats.bounds import OutsidePath
from deixis.formats.files import is_whole_number
from deixis.formats.pictures import picture_of, warn_of_outside
from deixis.formats.scratch import SeenIds
from deixis.formats.shelves import Shelves
from deixis.rechecking import meant_by
from deixis.scene import UNLABELLED, Scene, SceneObject

_WITH_SENTENCE = ("unique", "likely", "no_target", "unproved")


class Needs(NamedTuple):
    """`boxes` means a box in pixels on a named picture, and `numbered` one target whose id is a number."""

    boxes: bool = True
    size: bool = True
    positives_only: bool = False
    numbered: bool = False


def distinct(records: Iterable[Description]) -> Iterator[Description]:
    seen = SeenIds()
    for record in records:
        if not seen.add(record.id):
            raise InputError(f"two records have the id {record.id}: export each run of `describe` by itself")
        yield record


def gather(
    records: Iterable[Description],
    scenes: Mapping[str, Scene] | None,
    needs: Needs,
    exclusions: Exclusions,
    left_out: Counter[str],
) -> Iterator[Picture]:
    """In the order of their first records. What can't be held is counted in `left_out`."""
    by_scene: Shelves[list[Description]] = Shelves()
    for id, run in groupby(records, attrgetter("scene")):
        # Without what takes most of a record's room.
        by_scene.add(id, [replace(record, settings={}, clauses=None) for record in run])
    outside: Shelves[Scene] = Shelves()
    for id in by_scene.keys():  # noqa: SIM118
        own = list(chain.from_iterable(by_scene[id]))
        scene = None if scenes is None else scenes[id]
        picture = _picture(own[0], scene)
        is_excluded = exclusions.has(picture)
        for record in own:
            if scene is None and record.image and record.image != picture.name:
                raise InputError(f"scene {id} has two pictures, {picture.name} and {record.image}")
            if cause := "of excluded images" if is_excluded else _obstacle(record, picture, needs):
                left_out[cause] += 1
            else:
                picture.records.append(record)
        if picture.records:
            if scene and isinstance(scene.image_path, OutsidePath):
                outside.add("", scene)
            _furnish(picture, scene)
            yield picture
    warn_of_outside(outside)


def _furnish(picture: Picture, scene: Scene | None) -> None:
    for record in picture.records:
        target = Landmark(record.target, record.name, record.category_id, record.box)
        _add_things(picture, record.landmarks if record.targets else [target, *record.landmarks])
    if scene and not scene.normalized:
        # A nameless crowd is a region to ignore, and no class.
        labelled = (each for each in scene.objects if each.doubt != UNLABELLED)
        _add_things(picture, (each for each in labelled if each.name or not each.crowd))
    # Last, since a set gives all its members the name and class of one.
    _add_things(picture, (each for record in picture.records if record.targets for each in meant_by(record)))


def _picture(record: Description, scene: Scene | None) -> Picture:
    name, width, height, path = record.image, record.width, record.height, None
    if scene is not None:
        path = picture_of(scene)
        name = (scene.image if path else name) or name or scene.image
    described_as = record.image or name or record.scene
    if not (width and height and min(width, height) >= 1):
        return Picture(record.scene, described_as, name, None, None, path)
    return Picture(record.scene, described_as, name, round(width), round(height), path)


def _obstacle(record: Description, picture: Picture, needs: Needs) -> str | None:
    negative = record.status == "no_target"
    if record.status not in _WITH_SENTENCE or not record.text:
        return "without a sentence"
    if negative and needs.positives_only:
        return "negatives, which this layout can't hold"
    if needs.numbered and record.targets:
        return "sets, which this layout can't hold"
    if needs.numbered and not is_whole_number(record.target):
        return "of objects whose id isn't a whole number"
    if not needs.boxes:
        return None
    boxes = [each.box for each in meant_by(record)]
    if None in boxes:
        return "without a box in pixels"
    if not picture.name:
        return "without a picture's name"
    if needs.size and not picture.width:
        return "without a picture's size"
    if not all(map(picture.shows, filter(None, [record.box, *boxes]))):
        if record.targets:
            return "sets with a member that has under a pixel in the picture"
        return "with under a pixel of their box in the picture"
    return None


def _add_things(picture: Picture, members: Iterable[Landmark | SceneObject]) -> None:
    for member in members:
        if member.id not in picture.things and member.box and picture.shows(member.box):
            crowd = isinstance(member, SceneObject) and member.crowd
            picture.things[member.id] = Thing(
                member.id, member.name or "object", member.category_id, member.box, crowd
            )
