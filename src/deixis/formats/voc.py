"""Pascal VOC: an XML file for each image. Coordinates are taken as written, as converters take them."""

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
from deixis.formats.source import Source, within
from deixis.formats.splits import usual_name
from deixis.scene import Scene, SceneObject, check_object_count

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
    for place, element in enumerate(elements):
        with within("object", place):
            objects.append(_object(element, place, f"scene {id}, object {place}", source))
    image = text_of(root, "filename")
    width, height = (optional_number(text_of(root, f"size/{side}"), side) for side in ("width", "height"))
    # Files are often renamed in pairs, which leaves <filename> stale.
    name = image if image and not source.pictures.find(id) else id
    picture = source.picture(name, width, height)
    found = picture["image_path"] and Path(picture["image_path"]).name
    if image and found and not image.endswith(found):
        image = found
    yield source.scene(id, objects, image=image, split=_listed_split(id, source), **picture)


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
    corners = element.find("bndbox")
    if corners is None:
        raise InputError("has no <bndbox>")
    x1, y1, x2, y2 = (number(corners.findtext(tag), tag) for tag in ("xmin", "ymin", "xmax", "ymax"))
    if element.find("part") is not None:
        source.note("objects with parts, kept without them", place)
    fields = {
        text_of(attribute, "name") or "": text_of(attribute, "value")
        for attribute in element.iterfind("attributes/attribute")
    }
    return SceneObject(
        source.name(text_of(element, "name"), place),
        appearance(fields, source),
        id=id,
        box=source.box(x1, y1, x2, y2, place),
        crowd=source.is_crowd(
            fields | {each.tag: each.text for each in element if each.tag in _FLAGS}, place
        ),
        score=optional_number(text_of(element, "score") or text_of(element, "confidence"), "score"),
    )
