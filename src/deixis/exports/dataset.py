"""What every writer is given: the records that it can hold, gathered by picture."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from deixis.description import Box, Description
from deixis.errors import InputError
from deixis.formats.shelves import Shelves
from deixis.rechecking import meant_by
from deixis.scene import Scene


class Mask(NamedTuple):
    """`segmentation` is COCO's: a list of polygons, or a run-length code."""

    segmentation: Any
    area: float | None


@dataclass(slots=True)
class Thing:
    """An object with a box. The box is as labelled: `Picture.inside` cuts it to the picture."""

    id: str
    name: str
    category_id: int | str | None
    box: Box
    crowd: bool = False
    mask: Mask | None = None


@dataclass(slots=True)
class Picture:
    """`described_as` is its name in the records, or else its scene's id.

    `copy` is where it is saved without EXIF's turn, for a trainer that would get that wrong.
    `number` counts a data set's pictures from 1, and `things_before` the things of those before it.
    """

    scene: str
    described_as: str
    name: str | None
    width: int | None
    height: int | None
    path: str | None = None
    copy: Path | None = None
    split: str = "train"
    number: int = 0
    things_before: int = 0
    records: list[Description] = field(default_factory=list)
    things: dict[str, Thing] = field(default_factory=dict)

    def absolute_name(self) -> str | None:
        """Or its plain name, if it wasn't found."""
        return str(Path(self.copy or self.path).resolve()) if self.path else self.name

    def inside(self, box: Box) -> Box:
        sides = (self.width, self.height) * 2
        x1, y1, x2, y2 = (
            round(float(max(0, min(value, side or value))), 2) for value, side in zip(box, sides, strict=True)
        )
        return x1, y1, x2, y2

    def shows(self, box: Box) -> bool:
        """Trainers drop a box that is under a pixel across, and with it the sentence's answer."""
        x1, y1, x2, y2 = self.inside(box)
        return x2 - x1 >= 1 and y2 - y1 >= 1

    def box_of(self, record: Description) -> Box | None:
        """A negative has none, and a set has no one box."""
        is_one = record.status != "no_target" and not record.targets
        return self.inside(record.box) if record.box and is_one else None

    def boxes_of(self, record: Description) -> list[Box | None]:
        return [each.box and self.inside(each.box) for each in meant_by(record)]

    def masks_of(self, record: Description) -> list[Mask | None]:
        return [self.things[each.id].mask if each.id in self.things else None for each in meant_by(record)]

    def regions(self, record: Description, landmarks: bool) -> Iterator[tuple[Thing, tuple[int, int]]]:
        """Each target and then, if asked, each landmark that no other object could be, with their spans."""
        if record.status == "no_target":
            return
        text = record.text or ""
        if not all(_cuts_whole_words(text, *span) for span in record.spans):
            raise InputError(f"record {record.id}: its spans don't fit its text: empty them if you edited it")
        for target in meant_by(record):
            yield self.things[target.id], record.spans[0] if record.spans else (0, len(text))
        for landmark, span in zip(record.landmarks if landmarks else (), record.spans[1:], strict=False):
            if landmark.unique and landmark.id in self.things:
                yield self.things[landmark.id], span


def _cuts_whole_words(text: str, start: int, end: int) -> bool:
    inside_word = any(at and at < len(text) and text[at - 1 : at + 1].isalnum() for at in (start, end))
    return 0 <= start < end <= len(text) and not inside_word


class Dataset:
    """The pictures wait on disk. `notes` counts what a user should know of the sentences that were written.

    `scenes` are the labels, if they were given. `rename` gives a picture its last name as it is taken out.
    """

    def __init__(self, scenes: Mapping[str, Scene] | None, landmarks: bool) -> None:
        self.scenes, self.landmarks = scenes, landmarks
        self.rename: Callable[[Picture], str | None] = lambda picture: picture.name
        self.notes: Counter[str] = Counter()
        self.sentences: Counter[str] = Counter()
        """By split."""
        self.has_sets = False
        """Then a table has their columns, in every split."""
        self.is_reviewed = False
        self._shelves: Shelves[Picture] = Shelves()
        self._pictures = self._things = 0

    def add(self, picture: Picture) -> None:
        picture.number, picture.things_before = self._pictures + 1, self._things
        self._pictures += 1
        self._things += len(picture.things)
        self.sentences[picture.split] += len(picture.records)
        self.has_sets |= any(record.targets for record in picture.records)
        self.is_reviewed |= any(record.review for record in picture.records)
        self._shelves.add(picture.split, picture)

    @property
    def pictures(self) -> "Pictures":
        return Pictures(self, None)

    def read(self, split: str | None) -> Iterator[Picture]:
        for picture in self._shelves if split is None else self._shelves[split]:
            picture.name = self.rename(picture)
            yield picture


@dataclass(frozen=True)
class Pictures:
    """Those of one split, or all. Each time that they are gone through, they are read from disk."""

    dataset: Dataset
    split: str | None

    def __iter__(self) -> Iterator[Picture]:
        return self.dataset.read(self.split)


Writer = Callable[[BinaryIO, Pictures], None]
"""Writes some of a data set's pictures to one file."""


def sentences(pictures: Iterable[Picture]) -> Iterator[tuple[Picture, Description]]:
    return ((picture, record) for picture in pictures for record in picture.records)


def origin(record: Description) -> dict[str, str]:
    """What leads from an exported sentence back to its record and its label.

    A set's ids are joined, since `datasets` can't read JSON Lines whose rows differ in keys or types.
    """
    target = ",".join(record.targets) or record.target
    return {"record": record.id, "scene": record.scene, "target": target, **review_mark(record)}


def review_mark(record: Description) -> dict[str, str]:
    """Every sentence of a reviewed export has one, and none of another."""
    return {"review": record.review} if record.review else {}


def as_json(value: Any) -> bytes:
    """In ASCII, since most trainers open their files in the locale's encoding."""
    return json.dumps(value).encode()


def write_lines(file: BinaryIO, rows: Iterable[Any]) -> None:
    file.writelines(as_json(row) + b"\n" for row in rows)


def write_list(file: BinaryIO, rows: Iterable[Any], margin: bytes = b"") -> None:
    """As one JSON list. A `margin` of a newline gives each row a line."""
    file.write(b"[" + margin)
    comma = b"," + (margin or b" ")
    file.writelines(comma * bool(place) + as_json(row) for place, row in enumerate(rows))
    file.write(margin + b"]" + margin)
