"""Grounding data for YOLO-World and YOLOE: MDETR's tables, where each span is a whole sentence.

Ultralytics makes a class of the text inside each span. It loads a picture once for each entry, and gives an
object one class there. So an entry has many of a picture's sentences, but no two for the same object.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any

from deixis.description import Description
from deixis.exports.coco import Catalog
from deixis.exports.dataset import Dataset, Picture, Pictures, Writer, origin
from deixis.rechecking import meant_by

_BETWEEN = ". "
_MOST_TEXTS = 80  # it draws no more than these from an entry


def writer(dataset: Dataset) -> Writer:
    catalog = Catalog(dataset)
    return lambda file, pictures: catalog.write(
        file, _images(pictures, catalog), _annotations(pictures, catalog)
    )


def _entries(pictures: Pictures) -> Iterator[tuple[Picture, list[Description]]]:
    for picture in pictures:
        entries: list[tuple[set[str], list[Description]]] = []
        for record in picture.records:
            meant = {each.id for each in meant_by(record)}
            free = (each for each in entries if len(each[1]) < _MOST_TEXTS and meant.isdisjoint(each[0]))
            if (entry := next(free, None)) is None:
                entries.append(entry := (set(), []))
            entry[0].update(meant)
            entry[1].append(record)
        yield from ((picture, records) for _, records in entries)


def _images(pictures: Pictures, catalog: Catalog) -> Iterator[dict[str, Any]]:
    for id, (picture, records) in enumerate(_entries(pictures), start=1):
        caption = _BETWEEN.join(record.text or "" for record in records)
        yield {**catalog.image(picture, id), "caption": caption, "scene": picture.scene}


def _annotations(pictures: Pictures, catalog: Catalog) -> Iterator[dict[str, Any]]:
    ids = count(1)
    for image_id, (picture, records) in enumerate(_entries(pictures), start=1):
        start = 0
        for record in records:
            end = start + len(record.text or "")
            for member in meant_by(record):
                annotation = catalog.annotation(picture, picture.things[member.id], next(ids), image_id)
                yield {**origin(record), **annotation, "tokens_positive": [[start, end]]}
            start = end + len(_BETWEEN)
