"""Pascal VOC and LabelMe's XML, which differ only in how they give a shape and a size.

Coordinates are taken as written, as converters take them.
"""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element

from deixis.errors import InputError
from deixis.formats.appearance import appearance
from deixis.formats.bounds import absolute
from deixis.formats.files import number, read_start
from deixis.formats.markup import optional_number, read_xml, text_of
from deixis.formats.shapes import around_centre, around_points, around_turned
from deixis.formats.source import Source, within
from deixis.formats.splits import usual_name
from deixis.scene import Box, Scene, SceneObject, check_object_count

_SPLITS = ("train", "val", "test")
_FLAGGED = re.compile(r"\S+ +-?[01] *$", re.MULTILINE)
_FLAGS = frozenset({"ignore", "ignored", "iscrowd"})


def read(source: Source) -> Iterator[Scene]:
    root = read_xml(source.path, "annotation")
    id = source.stem
    elements = root.findall("object")
    if not elements and root.find(".//bndbox") is not None:
        raise InputError("its boxes must be in <object> elements, directly inside <annotation>")
    check_object_count(len(elements))
    objects = []
    unplaced: list[str] = []
    for place, element in enumerate(elements):
        if element.find("bndbox") is None and text_of(element, "deleted") == "1":
            source.note("deleted objects, left out", f"scene {id}, object {place}")
            continue
        if _is_empty_polygon(element):
            source.note(
                "polygons without a point, left out as unlabelled objects", f"scene {id}, object {place}"
            )
            unplaced += filter(None, [text_of(element, "name")])
            continue
        with within("object", place):
            objects.append(_object(element, place, f"scene {id}, object {place}", source))
            if source.outlines is not None and (polygon := _polygon(element)):
                source.outline(id, objects[-1], [polygon])
    image = text_of(root, "filename")
    width, height = (
        optional_number(text_of(root, f"size/{side}") or text_of(root, f"imagesize/{count}"), side)
        for side, count in (("width", "ncols"), ("height", "nrows"))
    )
    if root.find("imagesize") is not None:  # LabelMe keeps Annotations/street beside Images/street
        source.pictures.look_in("../Images", Path("../../Images", source.folder.name))
    # Files are often renamed in pairs, which leaves <filename> stale.
    name = image if image and not source.pictures.find(id) else id
    picture = source.picture(name, width, height)
    found = picture["image_path"] and Path(picture["image_path"]).name
    if image and found and not image.endswith(found):
        image = found
    yield source.scene(
        id, objects, image=image, incomplete=unplaced, split=_listed_split(id, source), **picture
    )


def _listed_split(id: str, source: Source) -> str | None:
    """ImageSets is beside Annotations, which may have subfolders."""
    if source.folder not in source.memory:
        places = (absolute(source.folder), *absolute(source.folder).parents[:2])
        lists = next((at for place in places if (at := place / "ImageSets" / "Main").is_dir()), None)
        source.memory[source.folder] = _image_sets(lists) if lists else {}
    split: str | None = source.memory[source.folder].get(id)
    return split


def _image_sets(folder: Path) -> dict[str, str | None]:
    """A class's own list, such as `cat_train.txt`, has a flag after each name. `trainval` comes last."""
    splits: dict[str, str | None] = {}
    for path in sorted(folder.glob("*.txt"), key=lambda path: (usual_name(path.stem) not in _SPLITS, path)):
        with suppress(OSError):
            if not _FLAGGED.match(read_start(path, 1000)):
                for line in read_start(path, -1).splitlines():
                    splits.setdefault(line.strip().rpartition("/")[2], usual_name(path.stem))
    return splits


def _object(element: Element, id: int, place: str, source: Source) -> SceneObject:
    box = _box(element)
    if element.find("part") is not None:
        source.note("objects with parts, kept without them", place)
    fields: dict[str, str | None] = {
        text_of(attribute, "name") or "": text_of(attribute, "value")
        for attribute in element.iterfind("attributes/attribute")
    }
    if element.find("bndbox") is None:  # LabelMe's are typed freely: "red, material=wood"
        typed = (part.partition("=") for part in (text_of(element, "attributes") or "").split(","))
        fields |= {
            name.strip(): value.strip(' "') if mark else "true" for name, mark, value in typed if name.strip()
        }
    return SceneObject(
        source.name(text_of(element, "name"), place),
        appearance(fields, source),
        id=id,
        box=source.box(*box, place),
        crowd=source.is_crowd(
            fields | {each.tag: each.text for each in element if each.tag in _FLAGS}, place
        ),
        score=optional_number(text_of(element, "score") or text_of(element, "confidence"), "score"),
    )


def _box(element: Element) -> Box:
    """LabelMe keeps the box of a painted mask, and roLabelImg a turn in radians."""
    for path in ("bndbox", "segm/box"):
        if (corners := element.find(path)) is not None:
            x1, y1, x2, y2 = (number(corners.findtext(tag), tag) for tag in ("xmin", "ymin", "xmax", "ymax"))
            return x1, y1, x2, y2
    if (turned := element.find("robndbox")) is not None:
        x, y, width, height, angle = (
            number(turned.findtext(tag), tag) for tag in ("cx", "cy", "w", "h", "angle")
        )
        return around_turned(around_centre(x, y, width, height), math.degrees(angle % math.tau))
    if polygon := _polygon(element):
        return around_points(polygon)
    raise InputError("has no <bndbox>, <polygon> or <segm>")


def _is_empty_polygon(element: Element) -> bool:
    outline = element.find("polygon")
    return (
        element.find("bndbox") is None
        and outline is not None
        and {each.tag for each in outline} <= {"username"}
    )


def _polygon(element: Element) -> list[float]:
    return [number(point.findtext(axis), axis) for point in element.iterfind("polygon/pt") for axis in "xy"]
