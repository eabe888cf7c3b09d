"""Collections that would grow with the number of scenes, kept on disk behind a small cache."""

import sqlite3
import weakref
from collections.abc import Iterator
from typing import Generic, TypeVar

_Key = TypeVar("_Key", str, int)


def temporary_database(owner: object, schema: str) -> sqlite3.Connection:
    """SQLite touches the disk only when its cache is full, and leaves no file even if it is killed."""
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode = OFF; {schema}")
    weakref.finalize(owner, database.close)
    return database


class SeenIds:
    def __init__(self) -> None:
        self._database = temporary_database(self, "CREATE TABLE ids (id BLOB PRIMARY KEY) WITHOUT ROWID")

    def add(self, id: str) -> bool:
        """Whether the id is new."""
        key = id.encode(errors="surrogatepass")  # an id may be a file's name
        return self._database.execute("INSERT OR IGNORE INTO ids VALUES (?)", (key,)).rowcount == 1


class Groups(Generic[_Key]):
    """Records filed under keys. The records of a key keep their order."""

    def __init__(self) -> None:
        self._database = temporary_database(
            self, "CREATE TABLE records (key, record BLOB); CREATE INDEX by_key ON records (key)"
        )

    def add(self, key: _Key, record: bytes) -> None:
        self._database.execute("INSERT INTO records VALUES (?, ?)", (key, record))

    def __getitem__(self, key: _Key) -> Iterator[bytes]:
        rows = self._database.execute("SELECT record FROM records WHERE key = ? ORDER BY rowid", (key,))
        return (record for (record,) in rows)

    def __len__(self) -> int:
        return int(self._database.execute("SELECT count(DISTINCT key) FROM records").fetchone()[0])

    def in_first_order(self) -> Iterator[_Key]:
        """The keys, in the order of their first records."""
        rows = self._database.execute("SELECT key FROM records GROUP BY key ORDER BY min(rowid)")
        return (key for (key,) in rows)

    def in_sorted_order(self) -> Iterator[_Key]:
        return (key for (key,) in self._database.execute("SELECT DISTINCT key FROM records ORDER BY key"))
