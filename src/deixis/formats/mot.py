"""MOTChallenge: a text file for each video, with a row for each box in each frame.

A row is a frame, a track, a box's corner and size, a flag or a score, and then a class and a visibility.
"""

import configparser
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from deixis.errors import InputError
from deixis.formats.bounds import absolute, is_picture_folder
from deixis.formats.drawn import Drawn, scene_of
from deixis.formats.files import is_whole_number, number, read_lines, read_text
from deixis.formats.packing import Unpacked, unpacked_name
from deixis.formats.pictures import is_picture
from deixis.formats.scratch import Groups
from deixis.formats.signs import mot_cells
from deixis.formats.source import Source, within
from deixis.formats.splits import split_of_folder
from deixis.formats.yolo.config import CONFIG_SUFFIXES, is_stray_link, read_config
from deixis.scene import MAX_COORDINATE, Scene

_CHALLENGE_NAMES = (
    *("pedestrian", "person on vehicle", "car", "bicycle", "motorbike", "non-motorized vehicle"),
    *("static person", "distractor", "occluder", "occluder on the ground", "full occluder", "reflection"),
    "crowd",
)
_DETECTOR = re.compile(r"-(DPM|FRCNN|SDP)$")  # MOT17 holds each video three times
_FOLDERS = ("gt", "det")


class _Row(msgspec.Struct, array_like=True):
    track: int
    box: tuple[float, float, float, float]
    confidence: float
    category: float
    visibility: float


@dataclass
class _Columns:
    """What a file's later columns mean shows only in all of their values."""

    count: int = 0
    categories: set[float] = field(default_factory=set)
    is_scored: bool = False
    scores_fit: bool = True
    any_considered: bool = False
    any_visible: bool = False

    def see(self, row: _Row, count: int) -> None:
        self.count = max(self.count, count)
        self.categories.add(row.category if row.category.is_integer() else -2)
        self.is_scored |= row.confidence not in (-1, 0, 1)
        self.scores_fit &= 0 <= row.confidence <= 1
        self.any_considered |= row.confidence == 1
        self.any_visible |= row.visibility > 0

    @property
    def has_classes(self) -> bool:
        """In MOT15, the eighth column is -1, or begins a place in the world."""
        return max(self.categories, default=-1) >= 0 and min(self.categories) >= (
            -1 if self.count < 10 else 0
        )


class _Sequence(NamedTuple):
    name: str
    root: Path
    settings: dict[str, str]


def read(source: Source) -> Iterator[Scene]:
    files = _chosen(source)
    for path in files:
        source.turn_to(path)
        source.file_label = "" if path == source.input else source.relative(path)
        with within(source.file_label):
            done = files.index(path)
            for share, scene in _scenes(path, source):
                source.progress = partial(float, (done + share) / len(files))
                yield scene


def files_read(source: Source) -> list[Path]:
    files = _chosen(source)
    beside = (each for path in files for each in (path.with_name("labels.txt"), _root(path) / "seqinfo.ini"))
    return [*files, *filter(Path.is_file, beside)]


def _chosen(source: Source) -> list[Path]:
    """The ground truth comes before detections, and before the halves that scripts cut it into."""
    truths = {path.parent for path in source.files if unpacked_name(path).name.lower() == "gt.txt"}
    chosen = []
    for path in source.files:
        if truths and path.parent.name == "det":
            source.note("files of detections beside the ground truth, left out", source.relative(path))
        elif (
            path.parent.name == "gt" and path.parent in truths and not path.name.lower().startswith("gt.txt")
        ):
            source.note("other files beside a gt.txt, left out", source.relative(path))
        else:
            chosen.append(path)
    return chosen


def _scenes(path: Path, source: Source) -> Iterator[tuple[float, Scene]]:
    """Each with the share of the file that is then done."""
    frames, columns, faults = _rows_by_frame(path, source)
    sequence = _sequence(path, source)
    names = _names(path, columns, source)
    if columns.is_scored and not columns.scores_fit:
        source.remark("the scores aren't from 0 to 1, and are left out")
    folder = _picture_folder(sequence, source)
    pictures = _pictures_by_frame(folder)
    width, height = [
        number(text, side) if (text := sequence.settings.get(side)) else None
        for side in ("imwidth", "imheight")
    ]
    above = sequence.root.parent if sequence.root.name == sequence.name else sequence.root
    split = split_of_folder(sequence.root, source.top) or split_of_folder(above, above)
    total = len(frames)
    for done, frame in enumerate(frames.in_sorted_order(), start=1):
        id = f"{sequence.name}/{frame}"
        with source.skippable("frame", frame):
            if frame in faults:
                raise faults[frame]
            rows = (msgspec.msgpack.decode(record, type=_Row) for record in frames[frame])
            shapes = [_shape(row, columns, names, id, source) for row in rows]
            found = pictures.get(frame)
            name = found and os.path.relpath(folder / found, source.images or folder)
            picture = source.picture(name, width, height, folder)
            if picture["image_path"]:
                image = source.bounds.name_of(picture["image_path"])
            else:
                image = f"{sequence.name}/{folder.name}/{frame:06}{sequence.settings.get('imext', '.jpg')}"
            video = _DETECTOR.sub("", sequence.name)
            yield done / total, scene_of(source, id, shapes, image=image, split=split, video=video, **picture)


def _rows_by_frame(path: Path, source: Source) -> tuple[Groups[int], _Columns, dict[int, InputError]]:
    """Ground truth is listed by track. A row's fault waits for its frame, which may be passed over."""
    frames: Groups[int] = Groups()
    columns, faults, has_begun = _Columns(), {}, False
    with Unpacked(path) as file:
        for line, text in enumerate(read_lines(file), start=1):
            if "\0" in text:
                raise UnicodeError
            cells = mot_cells(text)
            if not cells or text.lstrip().startswith("#") or (not has_begun and cells[0][:1].isalpha()):
                continue
            has_begun = True
            with within("line", line):
                frame = _whole(cells[0], "the frame")
            try:
                with within("line", line):
                    row = _row(cells)
            except InputError as fault:
                faults[frame] = fault
                frames.add(frame, b"")
            else:
                columns.see(row, len(cells))
                frames.add(frame, msgspec.msgpack.encode(row))
    return frames, columns, faults


def _row(cells: list[str]) -> _Row:
    if len(cells) < 6:
        raise InputError(f"a row is 'frame,track,left,top,width,height', but has {len(cells)} values")
    x, y, width, height = (number(cell, "a coordinate") for cell in cells[2:6])
    later = [number(cell, "a value after the box") if cell else -1 for cell in cells[6:9]]
    confidence, category, visibility = [*later, -1.0, -1.0, -1.0][:3]
    return _Row(
        _whole(cells[1], "the track"), (x, y, x + width, y + height), confidence, category, visibility
    )


def _whole(cell: str, meaning: str) -> int:
    value = number(cell, meaning)
    if not value.is_integer() or abs(value) > MAX_COORDINATE:
        raise InputError(f"{meaning} must be a whole number of up to 12 digits, not {cell[:40]}")
    return int(value)


def _shape(row: _Row, columns: _Columns, names: dict[int, str], scene: str, source: Source) -> Drawn:
    category = int(row.category) if columns.has_classes and row.category >= 0 else None
    if category is not None and category not in names:
        raise InputError(f"class {category} isn't among the {len(names)} names: give them all with --names")
    name = names.get(-1 if category is None else category)
    fields = {"ignore": row.confidence == 0 and columns.any_considered and not columns.is_scored}
    if name == "crowd" and names.get(1) == "pedestrian":
        name, fields = "pedestrian", {"crowd": True}
    elif row.visibility == 0 and columns.any_visible and columns.count == 9 and not columns.is_scored:
        source.note("objects that are wholly hidden, kept only as rivals", f"scene {scene}")
        fields = {"crowd": True}
    score = row.confidence if columns.is_scored and columns.scores_fit else None
    return Drawn(
        name, row.box, row.track if row.track >= 0 else None, fields, score=score, category_id=category
    )


def _names(path: Path, columns: _Columns, source: Source) -> dict[int, str]:
    """By class, and under -1 for rows without one."""
    beside = path.with_name("labels.txt")
    if listing := source.names or (beside if beside.is_file() and not is_stray_link(beside) else None):
        with within(listing):
            names = read_config(listing).names
        first = 0 if listing.suffix.lower() in CONFIG_SUFFIXES or 0 in columns.categories else 1
        sole = {-1: next(iter(names.values()))} if len(names) == 1 else {}
        return {first + place: name for place, name in names.items()} | sole
    if not columns.has_classes:
        source.remark("the rows have no class, so all are named pedestrian: --names gives another name")
        return {-1: "pedestrian"}
    fits = columns.count < 10 and columns.categories <= {-1, *range(1, len(_CHALLENGE_NAMES) + 1)}
    if not (fits or columns.categories == {1}):
        raise InputError("its classes aren't MOTChallenge's: give a file of their names with --names")
    source.remark(
        "no labels.txt names the classes, so they are taken as MOTChallenge's: --names gives others"
    )
    return dict(enumerate(_CHALLENGE_NAMES, start=1))


def _root(path: Path) -> Path:
    return (
        Path(os.path.normpath(path.parent / "..")) if absolute(path).parent.name in _FOLDERS else path.parent
    )


def _sequence(path: Path, source: Source) -> _Sequence:
    root, stem = _root(path), unpacked_name(path).stem
    is_named_by_folder = stem.lower() in _FOLDERS
    settings = configparser.ConfigParser(interpolation=None, strict=False)
    if (info := root / "seqinfo.ini").is_file():
        with within(source.relative(info)):
            try:
                settings.read_string("\n".join(line.strip() for line in read_text(info).splitlines()))
            except configparser.Error as error:
                raise InputError(f"isn't valid INI: {error.message.splitlines()[0]}") from None
    given = {key: value for section in settings.values() for key, value in section.items()}
    return _Sequence((absolute(root).name or stem) if is_named_by_folder else stem, root, given)


def _picture_folder(sequence: _Sequence, source: Source) -> Path:
    """Every video has a 000001.jpg, so a frame is sought in one folder only."""
    inner = Path(sequence.settings.get("imdir") or "img1").name
    own = sequence.root / inner
    if not os.path.islink(own) and (inner == "img1" or is_picture_folder(own)):  # noqa: PTH114
        source.bounds.admit(own)
    if top := source.images:
        starts = [top / sequence.name, top / absolute(sequence.root).parent.name / sequence.name, top]
        places = [place for start in starts for place in (start / inner, start)]
    else:
        places = [own, *(sequence.root / up / "sequences" / sequence.name for up in (".", ".."))]
        places += [sequence.root / "images" / sequence.name, sequence.root / "images"]
    return next(filter(os.path.isdir, places), own)


def _pictures_by_frame(folder: Path) -> dict[int, str]:
    """By the numbers that they are named with, or else in their order, from 1."""
    names = sorted(filter(is_picture, os.listdir(folder))) if os.path.isdir(folder) else []  # noqa: PTH112, PTH208
    names = [name for name in names if not name.startswith(".")]
    numbers = [re.sub(r"^(frame|img|image)?[-_]?|\.\w+$", "", name.lower()) for name in names]
    if not all(map(is_whole_number, numbers)):
        return dict(enumerate(names, start=1))
    shift = 0 in map(int, numbers)  # CVAT counts its pictures from 0, and its rows from 1
    return {int(text) + shift: name for text, name in zip(numbers, names, strict=True)}
