"""`load` and `save`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from deixis.formats.native import write
from deixis.formats.opening import open_input
from deixis.formats.registry import StrPath
from deixis.scene import Scene


def load(
    path: StrPath,
    *,
    format: str | None = None,
    images: StrPath | None = None,
    annotations: StrPath | None = None,
    names: StrPath | None = None,
    columns: str | Sequence[str] | None = None,
    encoding: str | None = None,
    skip_invalid: bool = False,
) -> Iterator[Scene]:
    """The scenes of a file or folder, in its order. A file may be gzip, and `-` is standard input.

    `format`, one of `FORMATS`, overrides detection. `images` is the folder of pictures, `annotations`
    the COCO file that a results list belongs to, and `names` a file of class names. `columns` heads a
    table that has no header, and `encoding` names that of text which isn't UTF-8.
    Broken input raises `InputError`; with `skip_invalid`, a broken scene is passed over with an
    `InputWarning` instead. Odd records are summed up in one `InputWarning` when reading ends.
    """
    return iter(
        open_input(
            path,
            format=format,
            images=images,
            annotations=annotations,
            names=names,
            columns=columns,
            encoding=encoding,
            skip_invalid=skip_invalid,
        )
    )


def save(scenes: Scene | Iterable[Scene], path: StrPath) -> None:
    """Write scenes in Deixis's own format, as `.json` or `.jsonl`. It is written whole or not at all.

    It may replace a file of such scenes, but never labels in another format.
    """
    write([scenes] if isinstance(scenes, Scene) else scenes, Path(path))
