"""MDETR's COCO JSON, with an entry in `images` for each sentence. A negative's has no annotation."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from deixis.exports.coco import Catalog
from deixis.exports.dataset import Dataset, Pictures, Writer, origin, sentences


def writer(dataset: Dataset, name: str = "deixis") -> Writer:
    catalog = Catalog(dataset)
    return lambda file, pictures: catalog.write(
        file, _images(pictures, catalog, name), _annotations(pictures, catalog, dataset.landmarks)
    )


def _images(pictures: Pictures, catalog: Catalog, name: str) -> Iterator[dict[str, Any]]:
    for id, (picture, record) in enumerate(sentences(pictures), start=1):
        source = {"dataset_name": name, "original_id": catalog.image_id(picture)}
        yield {**catalog.image(picture, id), "caption": record.text, **source, **origin(record)}


def _annotations(pictures: Pictures, catalog: Catalog, landmarks: bool) -> Iterator[dict[str, Any]]:
    image_ids, ids = count(1), count(1)
    for picture in pictures:
        original_ids = catalog.annotation_ids(picture)
        for record, image_id in zip(picture.records, image_ids, strict=False):
            for thing, span in picture.regions(record, landmarks):
                annotation = catalog.annotation(picture, thing, next(ids), image_id)
                yield {**annotation, "tokens_positive": [span], "original_id": original_ids[thing.id]}
