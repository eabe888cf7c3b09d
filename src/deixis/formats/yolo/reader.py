"""YOLO labels: a text file for each image, and a row for each box or polygon, in fractions of the image."""

import copy
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from deixis.errors import InputError
from deixis.formats.outlines import Outline
from deixis.formats.shapes import in_pixels
from deixis.formats.source import Source, within
from deixis.formats.splits import split_of_folder
from deixis.formats.yolo.config import (
    CONFIG_SUFFIXES,
    Config,
    nearest_config,
    nearest_keypoint_values,
    read_config,
)
from deixis.formats.yolo.dialects import dialect_of, names_by_coco_id, refuse_score_second, sample_rows
from deixis.formats.yolo.layout import label_files, picture_folder
from deixis.formats.yolo.rows import Dialect, box_of, read_rows, shape_and_score
from deixis.scene import Scene, SceneObject, check_object_count


class _Folder(NamedTuple):
    """What the label files of one folder share."""

    config: Config | None
    dialect: Dialect
    pictures: Path


def read(source: Source) -> Iterator[Scene]:
    config = _config(source)
    files = label_files(source, config)
    bare = _known_by_stem(files, config, source)
    keypoint_values = config.keypoint_values if config else 0
    if source.names:
        with within("--names", source.names):
            config = read_config(source.names)
        config = replace(config, keypoint_values=config.keypoint_values or keypoint_values)
    by_folder: dict[Path, list[Path]] = {}
    for path in files:
        by_folder.setdefault(path.parent, []).append(path)
    folders = {folder: _folder(paths, config, source) for folder, paths in by_folder.items()}
    for path in source.counted(files, len(files)):
        name = source.relative(path)
        id = path.stem if path in bare else Path(name).with_suffix("").as_posix()
        with within("") if path == source.input else source.skippable(name):
            yield _scene(id, path, files[path], folders[path.parent], source)


def _known_by_stem(files: Collection[Path], config: Config | None, source: Source) -> set[Path]:
    """Those that have it to themselves. A split under a key such as `validation` takes no id from `train`."""
    bare = _sole(files)
    if len(bare) < len(files) and config and config.standard < {*config.splits, *config.other_paths}:
        splits = {path: name for path, name in config.splits.items() if path in config.standard}
        with suppress(InputError):
            bare |= _sole(label_files(copy.copy(source), replace(config, splits=splits, other_paths={})))
    return bare


def _sole(files: Collection[Path]) -> set[Path]:
    stems = Counter(path.stem for path in files)
    return {path for path in files if stems[path.stem] == 1}


def files_read(source: Source) -> list[Path]:
    config = _config(source)
    files = label_files(source, config)
    folders = dict.fromkeys(path.parent for path in files)
    configs = [config] if config or source.names else map(nearest_config, folders)
    if source.names:
        with within("--names", source.names):
            configs = [*configs, read_config(source.names)]
    return [*files, *(path for config in configs if config for path in config.files)]


def _folder(files: list[Path], config: Config | None, source: Source) -> _Folder:
    folder = files[0].parent
    if files == [source.input]:  # one file is too little evidence, so its neighbours are heard too
        files = list(dict.fromkeys([source.input, *sorted(folder.glob("*.txt"))]))
    rows = sample_rows(files)
    with within("" if folder == source.folder else source.relative(folder)):
        refuse_score_second(rows)
        config = None if source.outlines_only else config or nearest_config(folder)
    if config is None and not rows and files[0] == source.input:
        raise InputError("holds no rows of YOLO labels: if it is in another format, give --format")
    if config is None and not source.outlines_only:
        raise InputError(
            "no class names were found beside the labels: give a YAML or .names file with --names"
        )
    if config and (names := names_by_coco_id(rows, config.names)):
        source.remark(f"the classes in {folder} are COCO's category ids, 1 to 90, and are named as such")
        config = replace(config, names=names)
    keypoint_values = (config and config.keypoint_values) or nearest_keypoint_values(folder)
    pictures = picture_folder(folder)
    if pictures != folder and source.bounds.holds(folder):
        source.bounds.admit(pictures)
    return _Folder(config, dialect_of(rows, keypoint_values, source.remark), pictures)


def _config(source: Source) -> Config | None:
    if source.input.is_file() and source.input.suffix.lower() in CONFIG_SUFFIXES:
        return read_config(source.input)
    return None if source.names or source.outlines_only else nearest_config(source.folder)


def _scene(id: str, path: Path, split: str | None, folder: _Folder, source: Source) -> Scene:
    picture, config = source.picture(path.stem, near=folder.pictures), folder.config
    normalized = picture["width"] is None
    if normalized:
        source.note("label files without a picture, kept in fractions of the image", f"scene {id}")
    objects = []
    rows = list(read_rows(path))
    check_object_count(len(rows))
    for position in source.unrepeated(((row.category, *row.values) for row in rows), f"scene {id}"):
        row = rows[position]
        with within("line", row.line):
            if config and row.category not in config.names:
                raise InputError(
                    f"class {row.category} isn't among the {len(config.names)} names of {config.path}"
                )
            shape, score = shape_and_score(row, folder.dialect)
            box = box_of(shape)
            if source.outlines is not None and len(shape) > 4:
                source.outlines.add(id, Outline(str(position), box, [shape], fractions=True))
            if not normalized:
                box = in_pixels(box, picture["width"], picture["height"])
            box = source.box(*box, f"scene {id}, object {position}")
            name = config.names[row.category] if config else None
            objects.append(SceneObject(name, id=position, box=box, score=score, category_id=row.category))
    # The labels don't name their picture, and a bare name wouldn't say which split it is in.
    image = picture["image_path"] and source.bounds.name_of(picture["image_path"])
    split = split or split_of_folder(path.parent, source.folder)
    return source.scene(id, objects, image=image, normalized=normalized, split=split, **picture)
