"""The split of its data set that an image is in, from what the set calls its files and folders."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from deixis.formats.bounds import absolute

FOLDER_NAMES: dict[str | None, tuple[str, ...]] = {
    "train": ("train", "training"),
    "val": ("val", "valid", "validation", "minival"),
    "test": ("test", "testing"),
    "trainval": ("trainval",),
}
_WORD = re.compile("|".join(f"(?P<{split}>{'|'.join(words)})" for split, words in FOLDER_NAMES.items()))
# What else may be in the name of a split's folder: obj_train_data, train2017, VisDrone2019-DET-val.
_PART = re.compile(
    r"annotations?|annos?|anns?|labels?|labeltxt|labelme|jsons?|xmls?|gt|det|scenes|images?|imgs?|jpegimages"
)
_FILLER = re.compile(
    rf"{_PART.pattern}|obj|data|dataset|set|split|dev|challenge|visdrone|mot|coco|voc|dota|v"
)


def usual_name(split: str | None) -> str | None:
    """`Train`, `valid` and `val2017` as train, val or test. Any other is kept, but `default` is none."""
    split = (split or "").strip()
    if found := _WORD.fullmatch(split.lower().rstrip("0123456789")):
        return found.lastgroup
    return split if split.lower() not in ("", "default", "unassigned") else None


def split_of_file(name: str) -> str | None:
    """For a file of many images, such as `instances_val2017.json`."""
    splits = {found.lastgroup for word in _words(name) if (found := _WORD.fullmatch(word))}
    return splits.pop() if len(splits) == 1 else None


@lru_cache(maxsize=1024)
def split_of_folder(folder: Path, top: Path) -> str | None:
    """The nearest one named. Above `top`, the search goes on only through folders such as `labels`."""
    folder, top = absolute(folder), absolute(top)
    for place in (folder, *folder.parents):
        if split := split_among([place.name]):
            return split
        if top not in place.parents and not any(map(_PART.fullmatch, _words(place.name))):
            break
    return None


def split_among(folders: Iterable[str]) -> str | None:
    """By the first of these names that says little else."""
    for name in folders:
        if all(_WORD.fullmatch(word) or _FILLER.fullmatch(word) for word in _words(name)) and (
            split := split_of_file(name)
        ):
            return split
    return None


@lru_cache(maxsize=1024)
def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+", name.lower()))
