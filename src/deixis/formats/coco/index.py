"""One pass over a COCO file, which keeps its images, its categories and a compact row for each box."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from deixis.errors import InputError
from deixis.formats.files import Id, decode, number
from deixis.formats.json_stream import Json, JsonStream
from deixis.formats.outlines import Outline, Outlines
from deixis.formats.runs import CocoRuns
from deixis.formats.shapes import around_points, around_turned
from deixis.formats.source import Source, within
from deixis.scene import Box, check_object_count


class Annotation(msgspec.Struct, gc=False):
    image_id: Id
    category_id: Id
    bbox: tuple[float, ...] | None = None
    id: Id | None = None
    iscrowd: bool | int | None = None
    ignore: bool | int | None = None
    score: float | None = None
    attributes: dict[str, Any] | list[Any] | None = None

    def box(self) -> Box:
        """CVAT writes a turned rectangle as it was before the turn, with the degrees in `attributes`."""
        if not self.bbox:
            raise InputError("has no bbox, and no mask with a pixel in it: export the labels with boxes")
        if len(self.bbox) != 4:
            raise InputError(f"bbox must be [x, y, width, height], not {list(self.bbox)}")
        x, y, width, height = self.bbox
        if isinstance(self.attributes, dict) and (degrees := self.attributes.get("rotation")):
            with suppress(InputError):  # another tool's attribute of that name may be a word
                return around_turned((x, y, x + width, y + height), number(str(degrees), "rotation"))
        return x, y, x + width, y + height


class Image(msgspec.Struct, gc=False):
    id: Id
    file_name: str | None = None
    coco_url: str | None = None
    width: float | None = None
    height: float | None = None
    not_exhaustive_category_ids: tuple[Id, ...] = ()
    video_id: Any = None

    @property
    def video(self) -> str | None:
        """Sets for tracking give a still picture the id -1."""
        return None if self.video_id in (None, "", -1) else str(self.video_id)


class Category(msgspec.Struct):
    id: Id
    name: str | None


@dataclass
class Catalog:
    """The images and categories that annotations refer to."""

    path: Path
    images: list[Image]
    categories: list[Category]


class _Row(Annotation, array_like=True, gc=False):
    pass


_ROWS = list[_Row]
_NO_BOX = (0.0, 0.0, 0.0, 0.0)  # as exporters of masks fill the field in


class _Owner(msgspec.Struct):
    image_id: Id


class _Outlined(msgspec.Struct):
    segmentation: list[list[float] | float] | CocoRuns | None = None


class _Mask(msgspec.Struct, gc=False):
    segmentation: msgspec.Raw = msgspec.Raw()
    area: float | None = None


class Boxes:
    """Annotations by image. Each waits as about 50 bytes of JSON, a sixth of its size as Python objects."""

    def __init__(self, source: Source) -> None:
        self.counts: Counter[str] = Counter()
        self._rows: defaultdict[str, bytearray] = defaultdict(bytearray)
        self._faults: dict[str, Exception] = {}
        self._source = source

    def read(self, stream: JsonStream, key: str = "") -> None:
        """Take in the list of annotations that comes next."""
        append = msgspec.json.Encoder().encode_into
        for place, raw in enumerate(stream.members(key)):
            try:
                annotation = _annotation(raw, key, place)
            except (InputError, msgspec.ValidationError, UnicodeError) as fault:
                if (image := _owner(raw)) is None:
                    raise
                if not self._source.skip_invalid:
                    with within("image", image):
                        raise
                self._faults.setdefault(image, fault.with_traceback(None))
            else:
                image = str(annotation.image_id)
                rows = self._rows[image]
                rows += b","
                append(msgspec.structs.astuple(annotation), rows, -1)
                if self._source.outlines is not None:
                    _add_outline(raw, annotation, self._source.outlines)
            self.counts[image] += 1

    def take(self, image: str) -> list[Annotation]:
        """An image's annotations, which are then forgotten. It raises the fault of a broken one."""
        rows = self._rows.pop(image, b"")
        if image in self._faults:
            raise self._faults.pop(image)
        check_object_count(self.counts[image])
        annotations: list[Annotation] = decode(b"[%b]" % bytes(rows[1:]), _ROWS)
        return annotations


def read_catalog(path: Path, source: Source, boxes: Boxes | None = None) -> Catalog:
    """The file's annotations go into `boxes`, if it is given."""
    lists: dict[str, list[Any]] = {}
    with JsonStream(path) as stream:
        for key in stream.fields():
            if key == "images":
                lists[key] = list(_images(stream, source))
            elif key == "categories":
                lists[key] = [_member(raw, Category, key, at) for at, raw in enumerate(stream.members(key))]
            elif key == "annotations" and boxes and stream.peek() != b"n":
                boxes.read(stream, key)
            else:
                stream.skip()
        stream.finish()
    for key in ("images", "categories"):
        if key not in lists:
            raise InputError(f"missing required field `{key}`")
    return Catalog(path, **lists)


def _images(stream: JsonStream, source: Source) -> Iterator[Image]:
    for place, raw in enumerate(stream.members("images")):
        with source.skippable(""):
            yield _member(raw, Image, "images", place)


def _member(raw: Json, shape: type, key: str, place: int) -> Any:
    """A member of a list. An error gives its path from the top of the file."""
    try:
        return decode(raw, shape)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        raise msgspec.ValidationError(f"{cause} - at `$.{key}[{place}]{path or '`'}") from None


def _annotation(raw: Json, key: str, place: int) -> Annotation:
    annotation: Annotation = _member(raw, Annotation, key, place)
    if annotation.bbox == _NO_BOX:
        with suppress(msgspec.ValidationError, InputError):
            annotation.bbox = _around_mask(raw) or _NO_BOX
    if annotation.bbox and math.isfinite(sum(annotation.bbox, annotation.score or 0)):
        return annotation
    with within("annotation", annotation.id):
        annotation.bbox = annotation.bbox or _around_mask(raw)
        if not all(map(math.isfinite, annotation.bbox)):  # a row, being JSON, can't hold such a number
            raise InputError(f"bbox must be 4 finite numbers, not {list(annotation.bbox)}")
        if not math.isfinite(annotation.score or 0):
            raise InputError(f"score must be from 0 to 1, not {annotation.score}")
    return annotation


def _add_outline(raw: Json, annotation: Annotation, outlines: Outlines) -> None:
    with suppress(
        msgspec.ValidationError, InputError
    ):  # a broken mask is none, and a broken box is told later
        mask = decode(raw, _Mask)
        if mask.segmentation:
            outline = Outline(str(annotation.id), annotation.box(), mask.segmentation.copy(), mask.area)
            outlines.add(annotation.image_id, outline)


def _around_mask(raw: Json) -> tuple[float, ...]:
    """Only an annotation without a box pays for parsing its mask. One polygon may lack its outer list."""
    mask = decode(raw, _Outlined).segmentation
    if isinstance(mask, CocoRuns):
        box = mask.box()
    else:
        numbers = [each for part in mask or () for each in (part if isinstance(part, list) else [part])]
        box = around_points(numbers) if numbers else None
    return (box[0], box[1], box[2] - box[0], box[3] - box[1]) if box else ()


def _owner(raw: Json) -> str | None:
    """The image that a broken annotation spoils, if that much can be read."""
    with suppress(msgspec.ValidationError, UnicodeError):
        return str(decode(raw, _Owner).image_id)
    return None
