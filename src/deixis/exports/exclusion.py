"""The images to keep out of an export, such as those of a benchmark."""

import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from deixis.errors import InputError
from deixis.exports.dataset import Picture
from deixis.formats.files import Id, decode, read_text
from deixis.formats.pictures import is_picture
from deixis.formats.source import within
from deixis.text import as_seen


class Exclusions:
    """A picture's file name matches pictures. Anything else matches scene ids too."""

    def __init__(self, entries: Iterable[Id]) -> None:
        texts = [str(entry).strip() for entry in entries]
        self._ids = {_key(text) for text in texts if not is_picture(text)}
        self._names = {_key(text) for text in texts}
        self._matched: set[str] = set()

    def notes(self) -> Iterator[str]:
        if self._names:
            yield f"{len(self._matched):,} of the {len(self._names):,} entries to exclude matched an image"

    def has(self, picture: Picture) -> bool:
        if not self._names:
            return False
        names = {_key(picture.name or picture.scene), _key(picture.described_as)}
        found = {_key(picture.scene)} & self._ids | names & self._names
        self._matched |= found
        return bool(found)


def _key(name: str) -> str:
    """COCO's picture 139 is also 000000000139.jpg and, in RefCOCO, COCO_val2014_000000000139.jpg."""
    name = re.split(r"[/\\]", as_seen(name))[-1].casefold()
    stem = name.rpartition(".")[0] if is_picture(name) else name
    number = re.fullmatch(r"(?:coco_[a-z]+\d{4}_)?0*(\d+)(?:\.0+)?", stem)
    return number[1] if number else stem


def read_exclusions(path: Path) -> list[Id]:
    """From a JSON list, or an image on each line."""
    with within("--exclude", path):
        text = read_text(path).strip()
        entries: list[Id] = decode(text.encode(), list[Id]) if text.startswith("[") else list(_lines(text))
        if not entries:
            raise InputError("lists no image")
    return entries


def _lines(text: str) -> Iterator[str]:
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if not line or line.startswith("#"):
            continue
        with within("line", number):
            if len(line) > csv.field_size_limit() or line.startswith("{"):
                raise InputError("expected an image's id or file name on each line, or a JSON list of them")
            cells = [cell.strip() for cell in next(csv.reader([re.sub("[;\t]", ",", line)])) if cell.strip()]
            pictures = [cell for cell in cells if is_picture(cell)]
            # A header may have several cells, but of several numbers none is surely the image.
            if (
                not pictures
                and re.search(r"\d", line)
                and (len(cells) > 1 or re.fullmatch(r"\d+ [\d ]+", line))
            ):
                raise InputError(f"has several values, {line[:60]!r}: keep one id or file name on each line")
        if len(cells) > 1 and is_picture(line):
            yield line  # a name may hold a comma
        yield from pictures or cells
