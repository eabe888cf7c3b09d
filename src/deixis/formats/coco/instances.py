"""COCO instances, with or without scores, and LVIS. Masks are passed over as the file is parsed."""

import re
from collections.abc import Iterator
from pathlib import Path

from deixis.errors import InputError
from deixis.formats.appearance import appearance
from deixis.formats.coco.index import Annotation, Boxes, Catalog, Category, read_catalog
from deixis.formats.files import Id
from deixis.formats.packing import unpacked_name
from deixis.formats.source import Source, within
from deixis.scene import Scene, SceneObject, some_of


def read(source: Source) -> Iterator[Scene]:
    boxes = Boxes(source)
    yield from scenes(read_catalog(source.path, source, boxes), boxes, source)


def scenes(catalog: Catalog, boxes: Boxes, source: Source) -> Iterator[Scene]:
    """A scene for each image of the catalog."""
    categories = _categories(catalog)
    _check_images(catalog, boxes, source)
    source.pictures.look_in(*_picture_folders(catalog))
    for image in source.counted(catalog.images, len(catalog.images)):
        with source.skippable("image", image.id):
            name = image.file_name or (image.coco_url and _name_in(image.coco_url)) or None
            partly_labelled = (_category(id, categories).name for id in image.not_exhaustive_category_ids)
            yield source.scene(
                image.id,
                _objects(boxes.take(str(image.id)), categories, source),
                image=name,
                video=image.video,
                incomplete=[name for name in partly_labelled if name],
                **source.picture(name, image.width, image.height),
            )


def _name_in(url: str) -> str:
    """LVIS takes its pictures from several of COCO's folders, and only the URL says which."""
    in_folder = re.search(r"(?<=/)[a-z]+\d{4}/[^/]+$", url)
    return in_folder[0] if in_folder else url.rpartition("/")[2]


def _picture_folders(catalog: Catalog) -> list[Path]:
    """The pictures of annotations/instances_val2017.json are in val2017/ or images/val2017/."""
    in_urls = {
        image.coco_url.split("/")[-2] for image in catalog.images if image.coco_url and "/" in image.coco_url
    }
    splits = [unpacked_name(catalog.path).stem.rpartition("_")[2], *sorted(in_urls)]
    return [Path(folder, split) for split in splits for folder in ("..", "../images", ".", "images")]


def _categories(catalog: Catalog) -> dict[str, Category]:
    categories: dict[str, Category] = {}
    for category in catalog.categories:
        first = categories.setdefault(str(category.id), category)
        if first.name != category.name:
            raise InputError(f"category {category.id} is declared as {first.name!r} and as {category.name!r}")
    return categories


def _category(id: Id, categories: dict[str, Category]) -> Category:
    if (category := categories.get(str(id))) is None:
        raise InputError(f"category {id} isn't declared (the ids in categories: {some_of(list(categories))})")
    return category


def _check_images(catalog: Catalog, boxes: Boxes, source: Source) -> None:
    declared: dict[str, None] = {}
    for image in catalog.images:
        if str(image.id) in declared:
            raise InputError(f"two images have the id {image.id}: give each its own")
        declared[str(image.id)] = None
    strays = [id for id in boxes.counts if id not in declared]
    if strays and len(strays) == len(boxes.counts):
        raise InputError(
            f"no image_id (the first is {strays[0]}) is among the images of "
            f"{catalog.path.name} ({some_of(list(declared), 3)})"
        )
    for id in strays:
        source.note("annotations of an undeclared image, left out", f"image {id}", boxes.counts[id])


def _is_crowd(annotation: Annotation, place: str, source: Source) -> bool:
    if annotation.iscrowd or not (annotation.ignore or annotation.attributes):
        return bool(annotation.iscrowd)
    fields = annotation.attributes if isinstance(annotation.attributes, dict) else {}
    return source.is_crowd({"ignore": True} if annotation.ignore else fields, place)


def _objects(
    annotations: list[Annotation], categories: dict[str, Category], source: Source
) -> list[SceneObject]:
    if not annotations:
        return []
    scene = f"scene {annotations[0].image_id}"
    ids = source.object_ids([annotation.id for annotation in annotations], scene)
    objects = []
    for id, annotation in zip(ids, annotations, strict=True):
        try:
            category = _category(annotation.category_id, categories)
            place = f"{scene}, object {id}"
            objects.append(
                SceneObject(
                    source.name(category.name, place),
                    appearance(annotation.attributes, source) if annotation.attributes else (),
                    id=id,
                    box=source.box(*annotation.box(), place),
                    score=annotation.score,
                    category_id=category.id,
                    crowd=_is_crowd(annotation, place, source),
                )
            )
        except InputError:
            with within("annotation", id):
                raise
    return objects
