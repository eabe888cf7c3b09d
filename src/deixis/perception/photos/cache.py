"""What models have said before, in a file that several runs may share."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from deixis.errors import InputError, import_extra

_FILE = "looks-1.sqlite"  # the number is the version of what is kept

_Question = TypeVar("_Question")


def default_folder() -> Path:
    return Path(
        os.environ.get("DEIXIS_CACHE") or import_extra("platformdirs", "vision").user_cache_dir("deixis")
    )


class Cache:
    """Each answer is stored once it is known, so a run that is broken off loses one picture at most."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / _FILE

    def answers(
        self,
        subject: object,
        questions: Sequence[_Question],
        answer: Callable[[list[_Question]], Iterable[bytes]],
    ) -> list[bytes]:
        """`answer` is asked once, for those that are new. The subject and questions must be JSON values."""
        keys = [hashlib.sha256(msgspec.json.encode([subject, one])).digest() for one in questions]
        with self._opened() as database:
            query = "SELECT key, value FROM answers WHERE key = ?"
            known = dict(row for key in keys for row in database.execute(query, [key]))
        if new := {key: one for key, one in zip(keys, questions, strict=True) if key not in known}:
            fresh = dict(zip(new, answer(list(new.values())), strict=True))
            with self._opened() as database:
                database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", fresh.items())
            known |= fresh
        return [known[key] for key in keys]

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, value BLOB)")
                yield database
        except (sqlite3.Error, OSError) as error:
            cause = (getattr(error, "strerror", None) or str(error)).lower()
            raise InputError(
                f"{self.path}: the cache can't be used ({cause}): delete it, or give another --cache"
            ) from None
