"""Pictures as a trainer meets them: by a path that opens, and with pixels that the boxes fit."""

import hashlib
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from deixis.exports.dataset import Picture
from deixis.formats.bounds import Bounds, absolute
from deixis.formats.pictures import as_labelled, read_header
from deixis.formats.source import within
from deixis.saving import whole_file

_MOST_NAMED = 20
_NOT_FOUND = "pictures that weren't found, or can't be read (--images says where to look)"
_UPRIGHT = (
    "pictures that EXIF turns, whose boxes fit them upright (ms-swift, LLaMA-Factory, InternVL and "
    "Open-GroundingDino ignore EXIF: --trainer saves upright copies for them)"
)
_AS_STORED = (
    "pictures that EXIF turns, whose boxes fit them unturned (for a trainer that obeys EXIF, "
    "remove their orientation)"
)
_RESIZED = "pictures of another size than their labels give, which the boxes may not fit"
_RISKS = _NOT_FOUND, _UPRIGHT, _AS_STORED, _RESIZED


class Survey:
    """What is learnt of the pictures' files, one at a time: where they lie, and which are at risk.

    Given a folder for `copies`, it marks those that a trainer would turn wrongly, and gives absolute paths.
    """

    def __init__(
        self, bounds: Bounds | None, *, embedded: bool, copies: Path | None = None, obeys_exif: bool = False
    ) -> None:
        self._bounds, self._embedded, self._copies = bounds, embedded, copies
        self._mended = () if copies is None else (_AS_STORED,) if obeys_exif else (_AS_STORED, _UPRIGHT)
        self.has_copies = False
        self._folders: set[Path] = set()
        self._counts: Counter[str] = Counter()
        self._firsts: dict[str, list[Picture]] = {risk: [] for risk in _RISKS}

    @property
    def found_any(self) -> bool:
        return bool(self._folders)

    def add(self, picture: Picture) -> None:
        """One that can't be read loses its path."""
        risk = _risk(picture, self._embedded) if picture.name or picture.path else None
        if self._copies and risk in self._mended:
            picture.copy, self.has_copies = self._copies / _copy_name(absolute(picture.path or "")), True
        elif risk and not (self._copies and risk == _UPRIGHT):
            self._counts[risk] += 1
            if len(self._firsts[risk]) < (3 if risk == _NOT_FOUND else _MOST_NAMED):
                self._firsts[risk].append(picture)
        if picture.path:
            self._folders.add(absolute(picture.path).parent)

    @cached_property
    def folder(self) -> Path | None:
        """The data set's, if that is known. Ask once all are added."""
        return self._bounds.folder_of(list(self._folders)) if self._bounds and self._folders else None

    @property
    def one_folder(self) -> Path | None:
        """The first that holds a picture."""
        return min(self._folders, default=None)

    def name_of(self, picture: Picture) -> str | None:
        if self._copies:
            return picture.absolute_name()
        if self.folder and picture.path:
            return absolute(picture.path).relative_to(self.folder).as_posix()
        return picture.name

    def notes(self) -> Iterator[str]:
        if self.folder and not self._copies:
            yield f"the pictures' paths start from {self.folder}"
        for risk in filter(self._counts.get, _RISKS):
            names = [self.name_of(picture) or picture.scene for picture in self._firsts[risk]]
            more = self._counts[risk] - len(names)
            yield f"{risk}: {self._counts[risk]:,} ({', '.join(names)}{f' and {more} more' * bool(more)})"


def save_copies(pictures: Iterable[Picture]) -> int:
    saved = 0
    for picture in pictures:
        if picture.copy:
            with whole_file(picture.copy) as file:
                file.write(content_of(picture))
            saved += 1
    return saved


def _copy_name(path: Path) -> str:
    """Pictures in two folders may have one name."""
    suffix = ".jpg" if path.suffix.lower() in (".jpg", ".jpeg") else ".png"
    return f"{path.stem[:100]}.{hashlib.sha256(bytes(path)).hexdigest()[:12]}{suffix}"


def _risk(picture: Picture, embedded: bool) -> str | None:
    if not picture.path or not (header := read_header(picture.path)):
        picture.path = None  # what isn't a picture is never copied
        return _NOT_FOUND
    size = picture.width, picture.height
    if picture.width and size != header.shown and not (header.is_turned and size == header.stored):
        return _RESIZED
    if embedded or not header.is_turned:
        return None
    return _AS_STORED if header.shown != size == header.stored else _UPRIGHT


def content_of(picture: Picture) -> bytes:
    """The file's bytes or, where EXIF would turn it, the pixels that were labelled, without EXIF."""
    if not picture.path:
        return b""
    with within(picture.path):
        if not (header := read_header(picture.path)) or not header.is_turned:
            return Path(picture.path).read_bytes()
        from PIL import Image

        with Image.open(picture.path) as stored:
            labelled = as_labelled(stored, (picture.width or 0, picture.height or 0))
            kind = "JPEG" if stored.format in ("JPEG", "MPO") else "PNG"
        content = io.BytesIO()
        labelled.save(
            content, kind, quality=95, exif=b"", xmp=b"", icc_profile=labelled.info.get("icc_profile")
        )
        return content.getvalue()
