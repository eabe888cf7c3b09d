"""Write a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from deixis.errors import InputError


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """What is written takes the place of `path` only if the block ends well."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder, and a file's name is needed")
    if path.exists() and not path.is_file():  # a pipe or a device can't be replaced
        with path.open("wb") as stream:
            yield stream
        return
    final = Path(os.path.realpath(path))
    draft = final.with_name(f".{final.name[:200]}.{os.getpid()}.draft")
    try:
        if not final.parent.exists():
            final.parent.mkdir(parents=True)
        with draft.open("wb") as file:
            yield file
        draft.replace(final)
    except OSError as error:
        if error.filename not in (None, str(draft), str(final.parent)):
            raise
        raise InputError(f"{path}: can't be written: {(error.strerror or str(error)).lower()}") from None
    finally:
        if draft.exists():
            draft.unlink()


def refuse_unwritable(path: Path) -> None:
    """Before long work, and not after. A pipe isn't tried, since its reader would take that for the end."""
    if path.is_dir() or path.is_file() or not path.exists():
        with suppress(_TriedError), whole_file(path):
            raise _TriedError


class _TriedError(Exception):
    pass
