"""DOTA: a text file for each image, and a row for each object: four corners, a name and a difficulty."""

import re
from collections.abc import Iterator

from deixis.errors import InputError
from deixis.formats.drawn import Drawn, scene_of
from deixis.formats.files import number, read_text
from deixis.formats.shapes import around_points
from deixis.formats.source import Source, within
from deixis.scene import Scene

_HEADING = re.compile(r"[A-Za-z][\w ]*:|#")  # imagesource:GoogleEarth, gsd:0.146
_CUT_BY_TILING = "2"


def read(source: Source) -> Iterator[Scene]:
    shapes = []
    for line, text in enumerate(read_text(source.path).splitlines(), start=1):
        if text.strip() and not _HEADING.match(text.lstrip()):
            with within("line", line):
                shapes.append(_shape(text))
    source.pictures.look_in("../../images")  # the download has labelTxt-v1.0/labelTxt
    picture = source.picture(source.stem)
    image = picture["image_path"] and source.bounds.name_of(picture["image_path"])
    yield scene_of(source, source.stem, shapes, image=image, **picture)


def _shape(text: str) -> Drawn:
    cells = text.split()
    if len(cells) < 9 or cells[0].endswith(","):
        cells = text.replace(",", " ").split()
    if len(cells) < 9:
        raise InputError(f"a row is 'x1 y1 x2 y2 x3 y3 x4 y4 name difficult', not {text.strip()[:60]!r}")
    corners = [number(cell, "a corner") for cell in cells[:8]]
    words = cells[8:]
    difficulty = words.pop() if len(words) > 1 and re.fullmatch(r"-?\d([.,]0+)?", words[-1]) else ""
    fields = {"ignore": True} if difficulty == _CUT_BY_TILING else {}
    return Drawn(" ".join(words), around_points(corners), fields=fields, polygons=[corners])
