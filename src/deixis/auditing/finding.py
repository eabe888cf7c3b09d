"""Scenes kept on disk, to be found by an id or by any spelling of a picture's name."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product

from deixis.errors import InputError
from deixis.formats.pictures import is_picture
from deixis.formats.shelves import Shelves
from deixis.scene import Scene
from deixis.text import as_seen

# COCO's pictures lost this prefix in 2017, and a spreadsheet drops a number's zeros.
_PADDING = re.compile(r"(?:coco_[a-z]+\d{4}_)?0*(?=\d+$)")
_SPLITS = frozenset(["train", "val", "valid", "test"])
_MOST_FOLDERS = 6
_MOST_NAMESAKES = 100


class SceneFinder:
    """Iterating it gives all the scenes again."""

    def __init__(self, scenes: Iterable[Scene]) -> None:
        self._scenes: Shelves[Scene] = Shelves()
        self._by_name: Shelves[tuple[str, str]] = Shelves()
        for scene in scenes:
            if next(self._scenes[scene.id], None):
                raise InputError(f"two scenes have the id {scene.id!r}: give each its own")
            self._scenes.add(scene.id, scene)
            keys = [f"id {scene.id}", *(f"picture {ending}" for ending in _endings(scene.image or ""))]
            for key in keys + [f"like {ending}" for ending in _endings(scene.id)]:
                self._by_name.add(key, (scene.id, scene.image or ""))
        self._first_ids = list(islice(self._scenes.keys(), 2))
        self.find = lru_cache(maxsize=256)(self._find)

    def __getitem__(self, id: str) -> Scene:
        return next(self._scenes[id])

    def __iter__(self) -> Iterator[Scene]:
        return iter(self._scenes)

    def _find(self, id: str | None, image: str | None) -> str:
        """Files number the same pictures differently, so a picture's name counts for more than an id."""
        if not (id or image):
            if len(self._first_ids) == 1:
                return self._first_ids[0]
            raise InputError("names no scene or picture, and the labels have several")
        if by_id := next(self._by_name[f"id {id or image}"], None):
            if not (id and image and _contradicts(image, by_id[1])):
                return by_id[0]
            if found := self._named(image, "picture"):
                return found
            if self._named(image, "like") == id:  # VOC's name for a picture may be stale
                return id
            raise InputError(f"its picture is {image}, but that of scene {id} is {by_id[1]}")
        for name, kind in product(filter(None, [image, id]), ("picture", "like")):
            if found := self._named(name, kind):
                return found
        lacking = f"scene {id}" if id else f"picture {image}"
        raise InputError(f"the labels have no {lacking} (their first scene is {self._example()})")

    def _named(self, name: str, kind: str) -> str | None:
        for ending in _endings(name):
            having = islice(self._by_name[f"{kind} {ending}"], _MOST_NAMESAKES)
            found = [id for id, image in having if not _of_other_splits(name, image or id)]
            if len(found) > 1:
                raise InputError(
                    f"{name} may be scene {found[0]} or {found[1]}: give its folder, or the scene's id"
                )
            if found:
                return found[0]
        return None

    def _example(self) -> str:
        id, image = next(self._by_name[f"id {self._first_ids[0]}"]) if self._first_ids else ("missing", "")
        return f"{id}, of {image}" if image and image != id else id


def _contradicts(name: str, image: str) -> bool:
    """RefCOCO adds a number to a picture's name for each reference."""
    if not (image and is_picture(name)):
        return False
    stem, suffix = posixpath.splitext(name)
    spellings = {*_endings(name), *_endings(re.sub(r"_\d+$", "", stem) + suffix)}
    return spellings.isdisjoint(_endings(image)) or _of_other_splits(name, image)


def _of_other_splits(*names: str) -> bool:
    """val/1.jpg isn't train/1.jpg. Other folders are mostly where someone kept their copy."""
    one, other = (_SPLITS.intersection(_parts(name)[:-1]) for name in names)
    return bool(one and other and one.isdisjoint(other))


def _parts(name: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", as_seen(name).casefold()) if part not in ("", ".")]


def _endings(name: str) -> Iterator[str]:
    """The ways to write a path's end, the most telling first."""
    if not (parts := _parts(name)):
        return
    *folders, file = parts[-_MOST_FOLDERS:]
    stem = posixpath.splitext(file)[0] if is_picture(file) else file
    bare = stem[padding.end() :] if (padding := _PADDING.match(stem)) else stem
    for start in range(len(folders) + 1):
        for last in dict.fromkeys([file, stem, bare]):
            yield "/" + "/".join([*folders[start:], last])
