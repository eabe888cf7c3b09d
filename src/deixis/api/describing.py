"""Describe the objects of one scene."""

from collections.abc import Iterable, Sequence
from typing import Unpack

from deixis.api.options import BatchKeywords, Options, SearchKeywords, as_scene
from deixis.api.records import records, set_records
from deixis.api.speaker import Speaker
from deixis.description import Description
from deixis.language.rooms.view import RoomView
from deixis.scene import Scene, SceneObject
from deixis.search.preference import rankings

Task = tuple[Scene, Sequence[int]]
"""A scene, and the places of the objects to describe."""


def describe(scene: Scene, target: str | int | SceneObject, **options: Unpack[SearchKeywords]) -> Description:
    """The cheapest description that fits only `target`, an object or its id, or why there is none."""
    checked = Options.of(options, SearchKeywords)
    return _showing(scene, describe_tasks([(scene, [as_scene(scene).index(target)])], checked))[0]


def describe_all(scene: Scene, **options: Unpack[BatchKeywords]) -> list[Description]:
    """A description for each object, in order. An object's variants, negatives and sets follow it."""
    return _showing(
        scene, describe_tasks([(scene, range(len(as_scene(scene).objects)))], Options.of(options))
    )


def _showing(scene: Scene, descriptions: list[Description]) -> list[Description]:
    """A notebook draws a description on its scene, which is no part of the record."""
    for description in descriptions:
        description.__dict__["_scene"] = scene
    return descriptions


def describe_tasks(tasks: Iterable[Task], options: Options) -> list[Description]:
    """Each step is taken for all the scenes before the next, which keeps its code in the cache."""
    wanted = [(_speaker(scene, targets, options), scene, targets) for scene, targets in tasks if targets]
    pictures = [speaker.view for speaker, _, _ in wanted if not isinstance(speaker.view, RoomView)]
    ranked = (
        dict(zip(pictures, rankings(pictures), strict=True)) if pictures and options.follows_people else {}
    )
    found = [
        (speaker, place, speaker.findings(place, rows[place] if rows else None))
        for speaker, scene, targets in wanted
        for rows in [ranked.get(speaker.view)]
        for place in [speaker.view.places[scene.objects[target].id] for target in targets]
    ]
    made: list[Description] = []
    for speaker, place, findings in found:
        made += records(speaker.view, options, place, findings)
        made += set_records(speaker.view, options, place, speaker.sets(place)) if options.sets else ()
    return made


def _speaker(scene: Scene, targets: Sequence[int], options: Options) -> Speaker:
    if options.confidence:
        from deixis.api.confidence import likely_speaker  # the inference library is slow to load

        return likely_speaker(scene, options)
    return Speaker(options.view(scene), options, targets)
