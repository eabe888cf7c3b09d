"""Finding the picture that a label names, and its size."""

import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from deixis.errors import InputWarning
from deixis.formats.bounds import ALLOW_PICTURES, Bounds, OutsidePath
from deixis.formats.own_output import is_own_output
from deixis.scene import Scene
from deixis.text import as_seen

if TYPE_CHECKING:
    from PIL.Image import Image

PERCEIVE_FIRST = "`deixis perceive` saves what a detector finds in images as scenes"
OUTSIDE = f"pictures outside the data set, not opened ({ALLOW_PICTURES})"

_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".gif", ".avif")
_USUAL_FOLDERS = (".", "images", "../images", "JPEGImages", "../JPEGImages")
_URL = re.compile(r"(?:\w{2,}://[^/]*|/data(?=/(?:upload|local-files)))(?P<path>[^?]*)(?:\?(?P<query>.*))?")
_EXIF_ORIENTATION = 0x0112
_QUARTER_TURNS = (5, 6, 7, 8)


class Pictures:
    """Looks in the folder that the user gave, at any depth, or else in the usual places beside the labels.

    `refused` is a picture that the last search passed over for being outside the data set.
    """

    def __init__(self, given: Path | None, labels: Path) -> None:
        self.bounds = Bounds(labels, given)
        self.found_any = False
        self.refused: Path | None = None
        self._given = given
        self._listings: dict[Path, dict[str, list[Path]]] = {}
        self.start_from(labels)

    def start_from(self, labels: Path) -> None:
        """Set the folder of labels that the usual places are beside."""
        self._labels = labels
        self._folders: list[Path] = []
        self.look_in(*_USUAL_FOLDERS)

    def look_in(self, *folders: str | Path) -> None:
        """Add a format's own usual places, relative to the labels. They come before the others."""
        places = (Path(os.path.normpath(self._labels / folder)) for folder in folders)
        existing = [place for place in places if os.path.isdir(place)]  # noqa: PTH112
        self._folders = list(dict.fromkeys(existing + self._folders))

    def find(self, name: str, near: Path | None = None) -> Path | None:
        """The picture of that name, which may lack its suffix. `near` is the first usual place to try."""
        wanted = PurePosixPath(name.replace("\\", "/"))
        folders = [self._given] if self._given else [near, *self._folders] if near else self._folders
        self.refused = None
        for folder in folders:
            matches = self._listing(folder).get(_key(wanted.name), [])
            if len(matches) > 1:
                matches = [path for path in matches if not _is_drawing(path)]
            if len(matches) > 1:
                matches = [path for path in matches if path.parent == folder / wanted.parent] or [
                    path for path in matches if near and path.parent.name == near.name
                ]
            if len(wanted.parts) > 1 and is_picture(name) and os.path.isfile(folder / wanted):  # noqa: PTH113
                matches = [Path(os.path.normpath(folder / wanted)), *matches]
            for path in matches:
                if not self.bounds.holds_file(path):
                    self.refused = path
                elif not _is_drawing(path):
                    self.found_any = True
                    return path
        return None

    def _listing(self, folder: Path) -> dict[str, list[Path]]:
        """The folder's pictures, under the keys of their names with and without the suffix."""
        if folder not in self._listings:
            listing = self._listings[folder] = {}
            for parent, _, names in os.walk(folder):
                for name in sorted(names):
                    if is_picture(name):
                        path = Path(parent, name)
                        listing.setdefault(key := _key(name), []).append(path)
                        listing.setdefault(key.rpartition(".")[0], []).append(path)
                if folder != self._given:
                    break
        return self._listings[folder]


def _key(name: str) -> str:
    """macOS splits the accents in a file's name, and Windows ignores its letter case."""
    return as_seen(name).lower()


def is_picture(name: str) -> bool:
    return name.lower().endswith(_PICTURE_SUFFIXES)


def name_in_url(written: str) -> str:
    """The path in a URL, or in Label Studio's link to a local file. Anything else is a path already."""
    if not (url := _URL.fullmatch(written := written.strip())):
        return written
    local = re.search(r"(?:^|&)d=([^&]*)", url["query"] or "")
    return unquote(local[1] if local else url["path"]).replace("\\", "/").lstrip("/")


def _is_drawing(path: Path) -> bool:
    return path.name.lower().endswith(".png") and is_own_output(path)


def picture_of(scene: Scene) -> str | None:
    """The path that may be opened for an export, a report or a drawing."""
    if isinstance(scene.image_path, OutsidePath):
        return None
    return scene.image_path


def warn_of_outside(scenes: Iterable[Scene]) -> None:
    if paths := [scene.image_path for scene in scenes if isinstance(scene.image_path, OutsidePath)]:
        warnings.warn(f"{OUTSIDE}: {len(paths):,} (first: {paths[0]})", InputWarning, stacklevel=3)


class Header(NamedTuple):
    """`stored` is the size of the pixels in the file, and `orientation` how EXIF says to turn them."""

    stored: tuple[int, int]
    orientation: int

    @property
    def shown(self) -> tuple[int, int]:
        return self.stored[::-1] if self.orientation in _QUARTER_TURNS else self.stored

    @property
    def is_turned(self) -> bool:
        return self.orientation in range(2, 9)


def read_header(path: str | Path) -> Header | None:
    """None if it isn't a picture that can be read."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as picture:
            # Asking a PNG for EXIF data that its header lacks would decode every pixel.
            orientation = picture.getexif().get(_EXIF_ORIENTATION, 1) if "exif" in picture.info else 1
            return Header(picture.size, orientation)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return None


def picture_size(path: Path) -> tuple[int, int] | None:
    """Width and height as a viewer shows the picture."""
    header = read_header(path)
    return header.shown if header else None


def as_labelled(stored: "Image", size: tuple[float, float] | None) -> "Image":
    """Turned as EXIF says, unless the labels' size shows that their tool ignored that."""
    from PIL import ImageOps

    upright = ImageOps.exif_transpose(stored)
    return stored.copy() if upright.size != size == stored.size else upright
