"""Apple's Create ML: a list of images, whose boxes are a centre and a size."""

from collections.abc import Iterator

import msgspec

from deixis.errors import InputError
from deixis.formats.drawn import Drawn, scene_of
from deixis.formats.files import Id, Number, decode
from deixis.formats.json_stream import Json, JsonStream, records
from deixis.formats.scratch import Groups
from deixis.formats.shapes import LARGEST_FRACTION, around_centre
from deixis.formats.signs import CREATEML_IMAGE_KEYS
from deixis.formats.source import Source, within
from deixis.scene import Scene


class _Coordinates(msgspec.Struct):
    x: Number
    y: Number
    width: Number
    height: Number


class _Annotation(msgspec.Struct):
    coordinates: _Coordinates
    label: Id | None = None
    confidence: float | None = None


class _Image(msgspec.Struct):
    """Apple's own pages spell the key both ways."""

    annotations: list[_Annotation] | _Annotation | None = None
    annotation: list[_Annotation] | _Annotation | None = None


def read(source: Source) -> Iterator[Scene]:
    """Some converters list an image once for each box, and only the whole file shows its units."""
    images: Groups[str] = Groups()
    largest = 0.0
    with JsonStream(source.path) as stream:
        for place, raw in enumerate(records(stream)):
            with within("image", place):
                image = _name(raw)
            images.add(image, bytes(raw))
            if largest <= LARGEST_FRACTION:
                largest = max(largest, _extent(raw))
        stream.finish()
    for image in source.counted(images.in_first_order(), len(images)):
        with source.skippable("image", image):
            shapes = [shape for raw in images[image] for shape in _shapes(raw)]
            in_fractions = 0 < largest <= LARGEST_FRACTION
            yield scene_of(
                source, image, shapes, in_fractions=in_fractions, image=image, **source.picture(image)
            )


def _name(raw: Json) -> str:
    fields = decode(raw, dict[str, msgspec.Raw])
    if key := next((key for key in CREATEML_IMAGE_KEYS if key in fields), None):
        return str(decode(fields[key], str))
    raise InputError("names no picture: give it the key imagefilename")


def _extent(raw: Json) -> float:
    try:
        return max((max(shape.box) for shape in _shapes(raw) if shape.box), default=0)
    except msgspec.ValidationError:  # told when its scene is due
        return 0


def _shapes(raw: Json) -> list[Drawn]:
    image: _Image = decode(raw, _Image)
    given = image.annotations or image.annotation or []
    return [
        Drawn(
            None if each.label is None else str(each.label),
            around_centre(*msgspec.structs.astuple(each.coordinates)),
            score=each.confidence,
        )
        for each in (given if isinstance(given, list) else [given])
    ]
