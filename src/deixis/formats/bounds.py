"""Where a data set ends. Labels come from strangers, and must not lead to the user's other files."""

import os
import re
import tempfile
from functools import lru_cache
from pathlib import Path

from deixis.formats.own_output import is_own_output

ALLOW_PICTURES = "to allow them, name their folder with --images"

_SPLIT = r"(train|val|valid|validation|trainval|test|unlabeled)[-_]?(dev)?\d*"
_LABELS = (
    r"(annotations?|annos?|anns?|labels?|labeltxt|labelme|jsons?|xmls?|scenes|scenegraphs|results)([-_].*)?"
)
_PICTURES = r"(images?|imgs?|jpegimages|photos|pictures|pics|frames|vg_100k|obj_\w+_data)([-_].*)?"
_BESIDE = re.compile(rf"({_SPLIT}/)?(images|JPEGImages|labels)|(train|val|test|unlabeled)\d{{4}}")


class OutsidePath(str):
    """A stored `image_path` that leads out of its data set. The scene keeps it, but it is never opened."""

    def __str__(self) -> str:
        return self  # so that the mark survives `str`


class Bounds:
    """`start` is the folder that the user named, or that holds the file they named.

    `folder` is the data set's: `start`, or the folder above if `start` is only its labels.
    """

    def __init__(self, start: Path, images: Path | None = None) -> None:
        self.images = images and absolute(images)
        self._names: dict[str, str] = {}
        self._held: set[str] = set()
        self._refused: set[str] = set()
        self._roots: set[Path] = set()
        self.move_to(start)
        if images:
            self.admit(images)

    def move_to(self, start: Path) -> None:
        """Go by another folder that the user named. What was inside stays so."""
        self.start = absolute(start)
        self.folder = _data_set_of(self.start)
        self.admit(self.folder)

    def admit(self, place: Path) -> None:
        """Add a folder, or one file, that the layout implies."""
        self._roots.add(_real(place))
        self._refused.clear()
        self._held.add(str(absolute(place)))

    def holds(self, path: Path) -> bool:
        if os.path.isdir(path):  # noqa: PTH112
            return self._holds_folder(os.path.abspath(path))  # noqa: PTH100
        return self.holds_file(path)

    def holds_file(self, path: str | Path) -> bool:
        name = os.path.abspath(path)  # noqa: PTH100
        if "\0" in name:
            return False
        if ".." in str(path) and os.path.realpath(path) != os.path.realpath(name):  # back out of a link
            return self._is_under_a_root(Path(path))
        if not os.path.islink(name):  # noqa: PTH114
            return name in self._held or self._holds_folder(os.path.dirname(name))  # noqa: PTH120
        link = Path(name)
        if self._is_under_a_root(link) or (self.images and link.is_relative_to(self.images)):
            return True
        return self._holds_folder(str(link.parent)) and _is_in_folder_of_links(link)

    def folder_of(self, paths: list[Path]) -> Path:
        """The folder that a data set's users would write these absolute paths from."""
        for folder in filter(None, (self.start, self.folder, self.images)):
            if all(path.is_relative_to(folder) for path in paths):
                return folder
        return Path(os.path.commonpath([self.start, *paths]))

    def name_of(self, path: str) -> str:
        """A file's path from `folder_of` it."""
        folder, name = os.path.split(path)
        if folder not in self._names:
            inner = absolute(folder)
            self._names[folder] = "".join(
                f"{part}/" for part in inner.relative_to(self.folder_of([inner])).parts
            )
        return self._names[folder] + name

    def _holds_folder(self, name: str) -> bool:
        if name not in self._held and name not in self._refused:
            holds = self._is_under_a_root(Path(name)) or self._is_usual(Path(name))
            (self._held if holds else self._refused).add(name)
        return name in self._held

    def _is_under_a_root(self, path: Path) -> bool:
        real = _real(path)
        return not self._roots.isdisjoint([real, *real.parents])

    def _is_usual(self, folder: Path) -> bool:
        """Such as `../images`, or a `val2017` that is a link to another disk."""
        if self.images and folder.is_relative_to(self.images):
            return True
        above = self.start.parent
        if folder.is_relative_to(above) and _BESIDE.fullmatch(folder.relative_to(above).as_posix()):
            return True
        if folder == folder.parent or not self._holds_folder(str(folder.parent)):
            return False
        return not os.path.islink(folder) or _is_named(folder, f"{_PICTURES}|{_LABELS}|{_SPLIT}")  # noqa: PTH114


def absolute(path: str | Path) -> Path:
    """Without `..`, but with its links."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def is_picture_folder(folder: Path) -> bool:
    """By its name. A home folder's "Pictures" has a capital."""
    return re.fullmatch(_PICTURES, folder.name) is not None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_named(folder: Path, pattern: str) -> bool:
    return re.fullmatch(pattern, folder.name, re.IGNORECASE) is not None


def _data_set_of(start: Path) -> Path:
    labels = start.parent if _is_named(start, _SPLIT) else start
    shared = (Path(start.anchor), Path(os.path.expanduser("~")), Path(tempfile.gettempdir()))  # noqa: PTH111
    return labels.parent if _is_named(labels, _LABELS) and labels.parent not in shared else start


def _is_in_folder_of_links(link: Path) -> bool:
    """People and caches link every file of a kind. A stray link, or a lone renamed one, is a way out."""
    links = _links_in(link.parent, link.suffix.lower(), link.parent.stat().st_mtime_ns)
    return links > 1 or (links == 1 and _real(link).name == link.name)


@lru_cache(maxsize=64)
def _links_in(folder: Path, suffix: str, modified: int) -> int:
    """The number of files with that suffix, or 0 unless all are links. `modified` keys the cache."""
    with os.scandir(folder) as entries:
        alike = [
            entry
            for entry in entries
            if entry.name.lower().endswith(suffix) and not entry.name.startswith(".")
        ]
    plain = (Path(entry) for entry in alike if not entry.is_symlink())
    return len(alike) if all(map(is_own_output, plain)) else 0
