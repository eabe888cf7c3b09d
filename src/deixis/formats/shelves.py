"""Python objects that wait on disk, so that a whole data set needn't fit in memory.

They are pickled, but only here and by this process, into a file that has no name.
"""

import pickle
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Generic, TypeVar

from deixis.formats.scratch import temporary_database
from deixis.scene import Scene

_Item = TypeVar("_Item")


class Shelves(Generic[_Item]):
    """Items filed under keys, and given back in the order in which they came."""

    def __init__(self) -> None:
        self._database = temporary_database(
            self, "CREATE TABLE items (key BLOB, item BLOB); CREATE INDEX by_key ON items (key)"
        )

    def add(self, key: str, item: _Item) -> None:
        self._database.execute("INSERT INTO items VALUES (?, ?)", (_encoded(key), pickle.dumps(item)))

    def __getitem__(self, key: str) -> Iterator[_Item]:
        rows = self._database.execute("SELECT item FROM items WHERE key = ? ORDER BY rowid", (_encoded(key),))
        return (pickle.loads(item) for (item,) in rows)

    def __iter__(self) -> Iterator[_Item]:
        rows = self._database.execute("SELECT item FROM items ORDER BY rowid")
        return (pickle.loads(item) for (item,) in rows)

    def __bool__(self) -> bool:
        return self._database.execute("SELECT 1 FROM items").fetchone() is not None

    def keys(self) -> Iterator[str]:
        rows = self._database.execute("SELECT key FROM items GROUP BY key ORDER BY min(rowid)")
        return (key.decode(errors="surrogatepass") for (key,) in rows)


def _encoded(key: str) -> bytes:
    return key.encode(errors="surrogatepass")  # a key may be a file's name


class _ShelvedScenes(Mapping[str, Scene]):
    def __init__(self, scenes: Iterable[Scene]) -> None:
        self._shelves: Shelves[Scene] = Shelves()
        self._last: Scene | None = None  # the records of one scene mostly come together
        for scene in scenes:
            self._shelves.add(scene.id, scene)

    def __getitem__(self, id: str) -> Scene:
        if self._last is None or self._last.id != id:
            if not (found := list(self._shelves[id])):
                raise KeyError(id)
            self._last = found[-1]
        return self._last

    def __iter__(self) -> Iterator[str]:
        return self._shelves.keys()

    def __len__(self) -> int:
        return sum(1 for _ in self)


def by_id(scenes: Iterable[Scene]) -> Mapping[str, Scene]:
    """Scenes that are in memory stay there, and a stream of them goes to disk."""
    if isinstance(scenes, Collection):
        return {scene.id: scene for scene in scenes}
    return _ShelvedScenes(scenes)
