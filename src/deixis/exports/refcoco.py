"""RefCOCO's folder: the instances, the references as a pickle, and gRefCOCO's, with negatives and sets."""

import pickle
import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, BinaryIO

from deixis.description import Description
from deixis.exports.coco import Catalog
from deixis.exports.dataset import Dataset, Pictures, Writer, review_mark, sentences, write_list
from deixis.rechecking import meant_by

_NO_TARGET = -1
_PYTHON_2 = 2  # the last pickle protocol that the original loader reads


def writers(dataset: Dataset) -> dict[str, Writer]:
    """By file name. Loaders look for the split called "unc" unless they are told another."""
    catalog = Catalog(dataset)
    for _, record in sentences(dataset.pictures):
        dataset.notes["negatives are only in grefs(unc).json"] += record.status == "no_target"
        dataset.notes["sets are only in grefs(unc).json: refs(unc).p holds one object a sentence"] += bool(
            record.targets
        )
    return {
        "instances.json": lambda file, pictures: catalog.write(
            file, _images(pictures, catalog), _annotations(pictures, catalog)
        ),
        "refs(unc).p": lambda file, pictures: _pickle(file, filter(_is_one, _references(pictures, catalog))),
        "grefs(unc).json": lambda file, pictures: write_list(
            file, map(_generalised, _references(pictures, catalog))
        ),
    }


def _is_one(reference: dict[str, Any]) -> bool:
    return isinstance(reference["ann_id"], int) and reference["ann_id"] != _NO_TARGET


def _pickle(file: BinaryIO, rows: Iterable[Any]) -> None:
    """As one list. A pickler would remember every row, so each is pickled alone and appended."""
    start = pickle.PROTO + bytes([_PYTHON_2])
    file.write(start + pickle.EMPTY_LIST)
    for row in rows:
        file.write(pickle.dumps(row, _PYTHON_2).removeprefix(start).removesuffix(pickle.STOP) + pickle.APPEND)
    file.write(pickle.STOP)


def _images(pictures: Pictures, catalog: Catalog) -> Iterator[dict[str, Any]]:
    for picture in pictures:
        yield {**catalog.image(picture, catalog.image_id(picture)), "scene": picture.scene}


def _annotations(pictures: Pictures, catalog: Catalog) -> Iterator[dict[str, Any]]:
    for picture in pictures:
        for target, id in catalog.annotation_ids(picture).items():
            yield catalog.annotation(picture, picture.things[target], id, catalog.image_id(picture))


def _references(pictures: Pictures, catalog: Catalog) -> Iterator[dict[str, Any]]:
    """One for each object or set, with all its sentences, and for each negative. A set's ids are lists."""
    reference_ids, sentence_ids = count(), count()
    for picture in pictures:
        annotation_ids = catalog.annotation_ids(picture)
        groups: dict[str | frozenset[str], list[Description]] = {}
        for record in picture.records:
            groups.setdefault(frozenset(each.id for each in meant_by(record)) or record.id, []).append(record)
        stem, suffix = posixpath.splitext(picture.name or "")
        for place, records in enumerate(groups.values()):
            ids = [each.id for each in meant_by(records[0])]
            annotations = [annotation_ids[id] for id in ids] or [_NO_TARGET]
            categories = [catalog.category_id(picture.things[id]) for id in ids] or [_NO_TARGET]
            said = [_sentence(record, next(sentence_ids)) for record in records]
            yield {
                "ref_id": next(reference_ids),
                "ann_id": annotations if len(ids) > 1 else annotations[0],
                "category_id": categories if len(ids) > 1 else categories[0],
                "image_id": catalog.image_id(picture),
                "split": picture.split,
                "file_name": f"{stem}_{place}{suffix}",
                "sent_ids": [sentence["sent_id"] for sentence in said],
                "sentences": said,
            }


def _sentence(record: Description, id: int) -> dict[str, Any]:
    words = (word.strip(".,;:!?\"'()") for word in re.split(r"\s+", (record.text or "").lower()))
    tokens = [word for word in words if word]
    return {
        "sent_id": id,
        "raw": record.text,
        "sent": " ".join(tokens),
        "tokens": tokens,
        "record": record.id,
        **review_mark(record),
    }


def _generalised(reference: dict[str, Any]) -> dict[str, Any]:
    """gRefCOCO lists any number of targets, and gives the picture's own name."""
    stem, suffix = posixpath.splitext(reference["file_name"])
    is_one = isinstance(reference["ann_id"], int)
    return reference | {
        **{key: [reference[key]] for key in ("ann_id", "category_id") if is_one},
        "no_target": reference["ann_id"] == _NO_TARGET,
        "file_name": stem.rpartition("_")[0] + suffix,
    }
