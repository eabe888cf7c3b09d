"""What MDETR and RefCOCO share: COCO's tables, whose ids must be whole numbers."""

import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from deixis.exports.dataset import Dataset, Picture, Thing, as_json, write_list
from deixis.formats.own_output import MADE_BY
from deixis.formats.scratch import SeenIds


class _Ids:
    """The original ids `will_do` if each is a whole number of its own. Else they are numbered from 1."""

    def __init__(self, first: Iterable[str] = ()) -> None:
        self.will_do = True
        self._seen = SeenIds()
        self.add(first)

    def add(self, ids: Iterable[str]) -> None:
        self.will_do = self.will_do and all(
            re.fullmatch("0|[1-9][0-9]{0,17}", id) and self._seen.add(id) for id in ids
        )


class Catalog:
    """Made for a whole data set, so that its splits agree on every id."""

    def __init__(self, dataset: Dataset) -> None:
        self._images, self._annotations, kinds = _Ids(), _Ids(), set[tuple[str, str]]()
        for picture in dataset.pictures:
            self._images.add([picture.scene])
            self._annotations.add(picture.things)
            kinds.update((thing.name, str(thing.category_id)) for thing in picture.things.values())
        are_kept = _Ids(id for _, id in kinds).will_do
        self._category_ids = {
            kind: int(kind[1]) if are_kept else number for number, kind in enumerate(sorted(kinds), start=1)
        }

    def image_id(self, picture: Picture) -> int:
        return int(picture.scene) if self._images.will_do else picture.number

    def annotation_ids(self, picture: Picture) -> dict[str, int]:
        numbered = enumerate(picture.things, start=picture.things_before + 1)
        return {id: int(id) if self._annotations.will_do else number for number, id in numbered}

    def category_id(self, thing: Thing) -> int:
        return self._category_ids[thing.name, str(thing.category_id)]

    def image(self, picture: Picture, id: int) -> dict[str, Any]:
        return {"id": id, "file_name": picture.name, "width": picture.width, "height": picture.height}

    def annotation(self, picture: Picture, thing: Thing, id: int, image_id: int) -> dict[str, Any]:
        x1, y1, x2, y2 = picture.inside(thing.box)
        width, height = round(x2 - x1, 2), round(y2 - y1, 2)
        return {
            "id": id,
            "image_id": image_id,
            "category_id": self.category_id(thing),
            "bbox": [x1, y1, width, height],
            "area": (thing.mask and thing.mask.area) or round(width * height, 2),
            "iscrowd": int(thing.crowd),
            "segmentation": thing.mask.segmentation if thing.mask else [],
            "target": thing.id,
        }

    def write(self, file: BinaryIO, images: Iterable[Any], annotations: Iterable[Any]) -> None:
        categories = sorted((id, name) for (name, _), id in self._category_ids.items())
        tables: dict[str, Iterable[Any]] = {
            "licenses": [],
            "images": images,
            "annotations": annotations,
            "categories": [{"id": id, "name": name} for id, name in categories],
        }
        file.write(b'{"info": ' + as_json({"description": MADE_BY}))
        for name, rows in tables.items():
            file.write(b", " + as_json(name) + b": ")
            write_list(file, rows)
        file.write(b"}")
