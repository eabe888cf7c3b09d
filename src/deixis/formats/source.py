"""One input being read: its options, its pictures, the place of an error, and a tally of odd records."""

import os
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from types import TracebackType
from typing import Any, TypeVar

import msgspec

from deixis.errors import InputError
from deixis.formats.limits import TOO_DEEP
from deixis.formats.outlines import Outline, Outlines
from deixis.formats.packing import unpacked_name
from deixis.formats.pictures import OUTSIDE, Pictures, picture_size
from deixis.formats.shapes import LARGEST_FRACTION
from deixis.formats.splits import split_among, split_of_file, split_of_folder
from deixis.scene import Box, Scene, SceneObject, Triple, check_object_count
from deixis.text import as_seen, decoding, not_labels_text

_Item = TypeVar("_Item")
_OVERHANG = 1.0  # pixels that rounding alone may put a box outside its image
_IGNORED_REGION = re.compile(r"ignored?(regions?|areas?|zones?)?|do(nt|not)care(regions?|areas?)?")
_IGNORE_FLAGS = frozenset({"ignore", "ignored", "isignore", "isignored", "dontcare"})
_CROWD_FLAGS = frozenset({"crowd", "iscrowd"})
_SET = frozenset({"1", "1.0", "true", "yes"})


class _PlacedError(InputError):
    """Its message already starts with a place."""


class within:  # noqa: N801
    """Name the file or record that a block reads, in any error that bad input causes there.

    Nested blocks give "scenes.json, scene 12, object 3: the cause". An empty place adds nothing.
    """

    __slots__ = ("_place",)

    def __init__(self, *place: object) -> None:
        self._place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if error is not None and self._place != ("",) and (cause := _cause(error)):
            raise _placed(self._place, error, cause) from None


class _Skippable:
    __slots__ = ("_place", "_source")

    def __init__(self, source: "Source", place: tuple[object, ...]) -> None:
        self._source = source
        self._place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if error is None or not (cause := _cause(error)):
            return False
        fault = _placed(self._place, error, cause)
        if not self._source.skip_invalid or isinstance(error, sqlite3.Error):
            raise fault from None
        for place in (self._source.file_label, self._source.label):
            fault = _placed((place,), fault, str(fault))
        self._source.invalid.append(str(fault))
        return True


def _placed(place: tuple[object, ...], error: BaseException, cause: str) -> InputError:
    if place == ("",):
        return error if isinstance(error, InputError) else InputError(cause)
    message = f"{' '.join(map(str, place))}{',' if isinstance(error, _PlacedError) else ':'} {cause}"
    return _PlacedError(" ".join(message.splitlines()))


def _cause(error: BaseException) -> str | None:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, msgspec.ValidationError):
        cause = str(error).replace(" - at `$.", " in `").replace(" - at `$", " in `").removeprefix("Object ")
        return cause[0].lower() + cause[1:]
    if isinstance(error, UnicodeError):
        return not_labels_text()
    if isinstance(error, OSError):
        return (error.strerror or str(error)).lower()
    if isinstance(error, RecursionError):
        return TOO_DEEP
    if isinstance(error, sqlite3.OperationalError):
        return f"its temporary file can't be written ({error}): free some space, or set TMPDIR"
    return None


@lru_cache(maxsize=4096)
def plain_object(id: str | int, name: str | None, attributes: tuple[str, ...] | str) -> SceneObject:
    """Objects without coordinates repeat, and scenes can share them, since they never change."""
    return SceneObject(name, attributes, id=id)


@lru_cache(maxsize=4096)
def _bare(label: str | None) -> str:
    return re.sub(r"[\W_]", "", label or "").lower()


@lru_cache(maxsize=4096)
def _is_ignored_region(name: str | None) -> bool:
    return _IGNORED_REGION.fullmatch(_bare(name)) is not None


def _is_speck(box: Box | None) -> bool:
    return box is not None and 0 < max(box) <= LARGEST_FRACTION


class Source:
    """What a reader is given. Readers build their scenes through it, so all treat odd records alike.

    `input` is the file or folder that the user named, `top` that folder or the file's, `files` its files of
    labels, and `path` the one being read.
    `label` names the input in messages, and `file_label` the file, within a folder.
    All that reads text runs in the context `decoding`.
    A reader sets `progress` to a function that says how much of `path` it has yielded, from 0 to 1.
    It keeps in `memory` what the files of a folder share.
    It adds to `outlines` if that is set. With `outlines_only`, it does without names and sizes.
    """

    def __init__(
        self,
        path: Path,
        images: Path | None = None,
        annotations: Path | None = None,
        names: Path | None = None,
        *,
        columns: Sequence[str] = (),
        encoding: str | None = None,
        skip_invalid: bool = False,
        pipe: str | None = None,
    ) -> None:
        """If `path` is the copy of a pipe, `pipe` is what to call it."""
        self.label = pipe or str(path)
        self.file_label = ""
        self.skip_invalid = skip_invalid
        self.invalid: list[str] = []
        self.progress: Callable[[], float] | None = None
        self.input = self.path = path
        self.files = [path]
        self.images = images
        self.annotations = annotations
        self.names = names
        self.columns = columns
        self.decoding = decoding(encoding)
        self.folder = Path() if pipe else path if path.is_dir() else path.parent
        self.top = self.folder
        self._named_split: tuple[Path | None, str, str | None] = None, "", None
        self.pictures = Pictures(images, self.folder)
        self.bounds = self.pictures.bounds
        self.outlines: Outlines | None = None
        self.outlines_only = False
        self.memory: dict[Path, Any] = {}
        self._remarks: list[str] = []
        self._counts: Counter[str] = Counter()
        self._first: dict[str, str] = {}

    def __copy__(self) -> "Source":
        """The same input, with a tally of its own."""
        twin = Source(self.input, self.images, self.annotations, self.names)
        twin.files, twin.outlines_only = self.files, self.outlines_only
        return twin

    @property
    def stem(self) -> str:
        """The name of the file being read, without its suffixes."""
        return unpacked_name(self.path).stem

    @property
    def prefix(self) -> str:
        """For a scene whose id is taken: the file's path in the input, without its suffixes."""
        return unpacked_name(Path(self.relative(self.path))).with_suffix("").as_posix()

    def skippable(self, *place: object) -> _Skippable:
        """`within`, around one whole scene: with `skip_invalid`, an error is listed and ends the block."""
        return _Skippable(self, place)

    def counted(self, items: Iterable[_Item], total: int) -> Iterator[_Item]:
        """The items, with `progress` following them."""
        done = 0
        self.progress = lambda: done / max(total, 1)
        for item in items:
            done += 1
            yield item

    def turn_to(self, file: Path) -> None:
        """Start on another file of a folder."""
        self.path = file
        self.progress = None
        if file.parent != self.folder:
            self.folder = file.parent
            self.pictures.start_from(self.folder)

    def relative(self, file: Path) -> str:
        """A file's name for a message, from the input's folder."""
        return os.path.relpath(file, self.input if self.input.is_dir() else self.input.parent)

    def remark(self, text: str) -> None:
        """Tell the user of a choice made for the whole input."""
        if text not in self._remarks:
            self._remarks.append(text)

    def note(self, oddity: str, place: str, count: int = 1) -> None:
        """Count an odd record. `oddity` says what such records are, and what is done with them."""
        self._counts[oddity] += count
        self._first.setdefault(oddity, place)

    def note_missing_pictures(self) -> None:
        if self.images and not self.pictures.found_any:
            self.remark(f"none of its pictures is in {self.images}")

    def summary(self) -> str:
        """Every remark and odd record, on one line."""
        parts = self._remarks + [
            f"{oddity}: {count} ({'first: ' if count > 1 else ''}{self._first[oddity]})"
            for oddity, count in self._counts.items()
        ]
        return " ".join("; ".join(parts).splitlines())

    def name(self, label: str | None, place: str) -> str | None:
        """A blank label is no name. The object stays, since it may be mistaken for another."""
        if label and as_seen(label).strip():
            return label
        self.note("objects without a name, kept", place)
        return None

    def is_crowd(self, fields: Mapping[str, Any], place: str) -> bool:
        """By a labelling tool's flags. An object to ignore is a crowd: no target, but still a rival."""
        flags = {_bare(field) for field, value in fields.items() if str(value).strip().lower() in _SET}
        if flags & _IGNORE_FLAGS:
            self.note("objects flagged to be ignored, kept only as rivals", place)
        return bool(flags & (_IGNORE_FLAGS | _CROWD_FLAGS))

    def outline(self, scene: str | int, member: SceneObject, polygons: list[list[float]]) -> None:
        if self.outlines is not None and polygons and member.box:
            self.outlines.add(scene, Outline(member.id, member.box, polygons))

    def object_ids(self, given: Sequence[str | int | None], place: str) -> Sequence[str | int]:
        """The file's ids for the objects of a scene if each has its own, else their positions."""
        check_object_count(len(given))
        ids = [str(id) for id in given if id is not None and id != ""]
        if len(set(ids)) == len(given):
            return ids
        if ids:
            self.note("scenes with repeated or missing object ids, numbered from 0", place)
        return range(len(given))

    def unrepeated(self, rows: Iterable[Hashable], place: str) -> list[int]:
        """The positions of the rows that no earlier one equals. Nothing could tell such twins apart."""
        firsts: dict[Hashable, int] = {}
        for position, row in enumerate(rows):
            if firsts.setdefault(row, position) != position:
                self.note("repeated rows, read as one object", place)
        return list(firsts.values())

    def box(self, x1: float, y1: float, x2: float, y2: float, place: str) -> Box:
        """A box from two opposite corners. Rounding drops the noise that adding floats leaves."""
        if x2 < x1 or y2 < y1:
            self.note("boxes of negative width or height, turned round", place)
            (x1, x2), (y1, y2) = sorted((x1, x2)), sorted((y1, y2))
        return round(x1, 6), round(y1, 6), round(x2, 6), round(y2, 6)

    def picture(
        self,
        name: str | None,
        width: float | None = None,
        height: float | None = None,
        near: Path | None = None,
    ) -> dict[str, Any]:
        """A scene's `image_path`, `width` and `height`. The picture gives the size if the labels don't."""
        path = self.pictures.find(name, near) if name else None
        if name and not path and self.pictures.refused:
            self.note(OUTSIDE, str(self.pictures.refused))
        if path and not (width and height):
            if size := picture_size(path):
                width, height = size
            else:
                self.note("pictures that can't be opened or exceed 178 megapixels, ignored", path.name)
                path = None
        if not (width and height):  # labelling tools write 0 for a size they don't know
            width = height = None
        return {"image_path": path and str(path), "width": width, "height": height}

    def scene(
        self, id: str | int, objects: Sequence[SceneObject], relations: Iterable[Triple] = (), **fields: Any
    ) -> Scene:
        """A scene of labelled boxes, with what is odd about it noted."""
        objects = [self._region(id, each) if _is_ignored_region(each.name) else each for each in objects]
        sound = self._sound_relations(id, objects, relations) if relations else ()
        fields["split"] = fields.get("split") or self.split(id, fields.get("image"), fields.get("image_path"))
        scene = Scene(objects, sound, id=id, **fields)
        if not objects:
            self.note("images without objects, kept", f"scene {id}")
        width, height = (
            (1, 1) if scene.normalized else (scene.width or float("inf"), scene.height or float("inf"))
        )
        slack = 0.005 if scene.normalized else _OVERHANG
        for member in scene.objects:
            if member.box is None:
                if not (scene.up and member.position):
                    self.note("objects without a box, kept", f"scene {id}, object {member.id}")
                continue
            x1, y1, x2, y2 = member.box
            if x1 == x2 or y1 == y2:
                self.note("boxes of zero width or height, kept", f"scene {id}, object {member.id}")
            if x1 < -slack or y1 < -slack or x2 > width + slack or y2 > height + slack:
                self.note("boxes that reach outside the image, kept", f"scene {id}, object {member.id}")
        if objects and not scene.normalized and all(_is_speck(member.box) for member in objects):
            self.note("images whose boxes look like fractions, read as pixels", f"scene {id}")
        return scene

    def split(self, id: str | int, image: str | None, image_path: str | None) -> str | None:
        """For labels that don't state it. A file that is named after its one scene says nothing."""
        if self._named_split[0] is not self.path:
            self._named_split = self.path, self.stem, split_of_file(self.stem)
        _, stem, split = self._named_split
        return (
            (split if id != stem else None)
            or split_of_folder(self.folder, self.top)
            or split_among(reversed(re.split(r"[/\\]", image or "")[:-1]))
            or (split_of_folder(Path(image_path).parent, self.images or self.top) if image_path else None)
        )

    def _region(self, scene: str | int, member: SceneObject) -> SceneObject:
        """It may hold anything, anywhere in its box."""
        self.note("ignored regions, kept only as rivals", f"scene {scene}, object {member.id}")
        return SceneObject(id=member.id, box=member.box, crowd=True)

    def _sound_relations(
        self, id: str | int, objects: Sequence[SceneObject], relations: Iterable[Triple]
    ) -> Iterable[Triple]:
        ids = {member.id for member in objects}
        for subject, name, other in relations:
            if subject not in ids or other not in ids:
                self.note("relations to an unknown object, left out", f"scene {id}, object {subject}")
            elif subject == other:
                self.note("relations of an object to itself, left out", f"scene {id}, object {subject}")
            elif not name.strip():
                self.note("relations without a name, left out", f"scene {id}, object {subject}")
            else:
                yield subject, name, other
