"""ScanRefer's list and ReferIt3D's table. Both name an object of a scan by its number, and hold no boxes."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, BinaryIO

from deixis.description import Description
from deixis.errors import InputError
from deixis.exports.dataset import Dataset, Pictures, Writer, review_mark, write_list
from deixis.formats.files import is_whole_number
from deixis.scene import Scene

_HEADER = (
    "scan_id target_id instance_type utterance tokens stimulus_id dataset mentions_target_class "
    "distractor_ids anchor_ids anchors_types record"
).split()


def scanrefer_writer(dataset: Dataset) -> Writer:
    _note_viewers(dataset)
    return lambda file, pictures: write_list(file, _scanrefer_rows(pictures), b"\n")


def referit3d_writer(dataset: Dataset) -> Writer:
    if dataset.scenes is None:
        raise InputError(
            "--to referit3d lists each target's namesakes, so it needs the labels: give --scenes"
        )
    _note_viewers(dataset)
    return partial(_write_referit3d, scenes=dataset.scenes, is_reviewed=dataset.is_reviewed)


def _note_viewers(dataset: Dataset) -> None:
    for picture in dataset.pictures:
        if dataset.scenes is not None and dataset.scenes[picture.scene].viewer:
            dataset.notes["are of scenes with a viewer, whom this layout can't hold"] += len(picture.records)


def _scanrefer_rows(pictures: Pictures) -> Iterator[dict[str, Any]]:
    for picture in pictures:
        said = Counter[int]()
        for record in picture.records:
            number = int(record.target)
            yield {
                "scene_id": record.scene,
                "object_id": str(number),
                "object_name": _name(record.name).replace(" ", "_"),
                "ann_id": str(said[number]),
                "description": record.text,
                "token": _tokens(record),
                "record": record.id,
                **review_mark(record),
            }
            said[number] += 1


def _write_referit3d(
    file: BinaryIO, pictures: Pictures, scenes: Mapping[str, Scene], is_reviewed: bool
) -> None:
    table = csv.writer(codecs.getwriter("utf-8")(file))
    table.writerow(_HEADER + ["review"] * is_reviewed)
    for picture in pictures:
        scene = scenes[picture.scene]
        table.writerows(_referit3d_row(record, scene) for record in picture.records)


def _referit3d_row(record: Description, scene: Scene) -> list[object]:
    """Its lists are Python's literals, which is how the loader reads them."""
    name, target = _name(record.name), int(record.target)
    others = [each for each in scene.objects if each.id != record.target and is_whole_number(each.id)]
    distractors = [int(each.id) for each in others if _name(each.name) == name]
    anchors = [each for each in record.landmarks if is_whole_number(each.id)]
    parts = (scene.id, name, len(distractors) + 1, target, *distractors)
    stimulus = "-".join(re.sub(r"[- ]", "_", str(part)) for part in parts)
    return [
        *(scene.id, target, name, record.text, _tokens(record), stimulus, "deixis", record.name is not None),
        *(distractors, [int(each.id) for each in anchors], [_name(each.name) for each in anchors], record.id),
        *review_mark(record).values(),
    ]


def _name(label: str | None) -> str:
    return (label or "object").lower()


def _tokens(record: Description) -> list[str]:
    return re.findall(r"'s\b|\w+|[^\w\s]", (record.text or "").lower())
