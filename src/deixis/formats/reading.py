"""One pass over an input: its scenes, how far it has got, and what it passed over."""

import copy
import hashlib
import warnings
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from types import ModuleType

from deixis.errors import InputError, InputWarning
from deixis.formats.bounds import Bounds
from deixis.formats.outlines import Outlines
from deixis.formats.scratch import SeenIds
from deixis.formats.source import Source, within
from deixis.scene import Scene

# Their readers take all of `Source.files` at once, and have `files_read`.
_JOINED = ("visual-genome", "yolo", "vla-3d", "mot")
_FILE_A_SCENE = ("voc", "labelme", "labelme-xml", "dota")
_WHY_NO_OBJECTS = {
    "coco": "the list `annotations` is empty or missing",
    "yolo": "every label file is empty",
    "voc": "there is no <object> inside <annotation>, or all are deleted",
    "labelme-xml": "there is no <object> inside <annotation>, or all are deleted",
    "cvat": "no <image> or <track> holds a shape",
    "labelme": "the list `shapes` is empty",
    "label-studio": "no annotation has a region on a picture",
    "via": "no image has a region",
    "createml": "every list of annotations is empty",
    "bdd100k": "no frame has a label with a box, a closed polygon or a mask",
    "dota": "no file has a row of corners",
    "mot": "there is no row of numbers",
    "csv": "no row below the header has a box",
}


class Reading:
    """Iterable once. So far, `count` scenes were read, and `invalid` has a message for each passed over."""

    def __init__(self, source: Source, format: str, reader: ModuleType) -> None:
        self.format = format
        self.invalid = source.invalid
        self.count = 0
        self._any_named = self._any_found = self._any_objects = False
        self._source = source
        self._reader = reader
        self._before = 0.0  # the share of the input in the files that are done
        self._current = 1.0  # and in the one being read
        self._started = False

    def __iter__(self) -> Iterator[Scene]:
        if self._started:
            raise RuntimeError("a Reading can be iterated only once")
        self._started = True
        return self._decoded()

    def fraction(self) -> float | None:
        """How much of the input has been yielded, from 0 to 1; None if that isn't known yet."""
        if self._source.progress is None:
            return self._before or None
        return min(1.0, self._before + self._current * self._source.progress())

    @property
    def bounds(self) -> Bounds:
        return self._source.bounds

    @property
    def lacks_pictures(self) -> bool:
        """Whether the scenes so far name pictures, and none was found."""
        return self._any_named and not self._any_found

    def keep_outlines(self, *, only: bool = False) -> Outlines:
        """They come in as the scenes are read. With `only`, the scenes may lack names, or be left out."""
        self._source.outlines, self._source.outlines_only = Outlines(), only
        return self._source.outlines

    def inputs(self) -> Iterator[Path]:
        """The files and folders that no output may replace, or replace a part of."""
        yield from filter(None, [self._source.input, self._source.images, *self._files()])

    def fingerprint(self) -> str:
        """A digest of the content of the files of labels, whatever their paths and times."""
        source = self._source
        digest = hashlib.sha256()
        for path in self._files():
            place = "" if path == source.input else source.relative(path)
            with within(source.label), within(place), path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def _files(self) -> list[Path]:
        source = self._source
        files = source.decoding.run(self._joined_files) if self.format in _JOINED else source.files
        listings = self._reader.files_beside(source) if self.format == "csv" else []
        return list(filter(None, [*files, *listings, source.annotations, source.names]))

    def _joined_files(self) -> list[Path]:
        with within(self._source.label):
            return list(self._reader.files_read(copy.copy(self._source)))

    def _decoded(self) -> Iterator[Scene]:
        """The encoding holds while a scene is read, and not while the caller has it."""
        with closing(self._scenes()) as scenes:
            while scene := self._source.decoding.run(next, scenes, None):
                yield scene

    def _scenes(self) -> Generator[Scene, None, None]:
        source = self._source
        warned = 0
        try:
            with within(source.label):
                by_file = source.input.is_dir() and self.format not in _JOINED
                for scene in self._distinct(self._file_by_file() if by_file else self._reader.read(source)):
                    self.count += 1
                    self._any_objects |= bool(scene.objects)
                    self._any_named |= bool(scene.image)
                    self._any_found |= bool(scene.image_path)
                    if len(self.invalid) > warned:
                        warned = self._warn_of_invalid(warned)
                    yield scene
                self._warn_of_invalid(warned)
                if not (self._any_objects or source.outlines_only):
                    self._tell_why_empty()
            self._before, source.progress = 1.0, None
            source.note_missing_pictures()
        except GeneratorExit:  # a caller that stops early still hears of what was read
            pass
        if summary := source.summary():
            warnings.warn(f"{source.label}: {summary}", InputWarning, stacklevel=3)

    def _tell_why_empty(self) -> None:
        if self.invalid and not self.count:
            raise InputError("holds no valid scenes")
        why = _WHY_NO_OBJECTS.get(self.format)
        if not self.count:
            why = "; ".join(filter(None, [why, self._source.summary()]))
            raise InputError(f"holds no scenes{': ' * bool(why)}{why}")
        if why and not self.invalid:
            self._source.remark(f"read as {self.format}, it yields no objects: {why}")

    def _warn_of_invalid(self, warned: int) -> int:
        for message in self.invalid[warned:]:
            warnings.warn(f"passed over {message}", InputWarning, stacklevel=4)
        return len(self.invalid)

    def _distinct(self, scenes: Iterator[Scene]) -> Iterator[Scene]:
        seen = SeenIds()
        for scene in scenes:
            if seen.add(scene.id):
                yield scene
                continue
            with self._source.skippable(""):
                raise InputError(f"two scenes have the id {scene.id!r}: give each its own")

    def _file_by_file(self) -> Iterator[Scene]:
        source = self._source
        sizes = [_size(file) for file in source.files]
        total = sum(sizes)
        seen = SeenIds()
        for file, size in zip(source.files, sizes, strict=True):
            name = source.relative(file)
            source.turn_to(file)
            self._current = size / total
            with source.skippable("") if self.format in _FILE_A_SCENE else within(""), within(name):
                source.file_label = name
                before = self.count
                try:
                    for scene in self._reader.read(source):
                        yield scene if seen.add(scene.id) else self._renamed(scene, seen)
                finally:
                    source.file_label = ""
                if self.count == before:
                    source.note("files that yield no scene", name)
            self._before += self._current

    def _renamed(self, scene: Scene, seen: SeenIds) -> Scene:
        prefix = self._source.prefix
        id = prefix if scene.id == self._source.stem else f"{prefix}/{scene.id}"
        self._source.note("scenes whose id an earlier file uses, renamed", id)
        seen.add(id)
        return scene.replace(id=id)


def _size(file: Path) -> int:
    """Never 0. What is wrong with a file that can't be opened is said when its turn comes."""
    return 1 + (file.stat().st_size if file.is_file() else 0)
