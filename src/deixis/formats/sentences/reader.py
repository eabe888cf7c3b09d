"""From a path, or from rows in memory, to sentences."""

import os
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any

from deixis.errors import InputError, InputWarning
from deixis.formats.files import read_start
from deixis.formats.packing import read_bytes, suffix_of
from deixis.formats.pipes import spool
from deixis.formats.sentences import layouts, plain_pickle, refcoco, table
from deixis.formats.sentences.fields import Chosen, lack_in
from deixis.formats.sentences.sentence import Row, Sentence, sentences_in
from deixis.formats.source import within
from deixis.text import ENCODING, NOT_TEXT, UTF_8

_PICKLES = (".p", ".pkl", ".pickle")
_ROWS_TO_JUDGE_BY = 100


def files_of(path: Path) -> list[Path]:
    """The file of sentences and, in RefCOCO's layout, the instances beside it."""
    with within(path):
        file = refcoco.references_in(path) if path.is_dir() else path
    is_refcoco = suffix_of(file) in _PICKLES or file.name.startswith("grefs(")
    instances = file.parent / refcoco.INSTANCES
    return [file, instances] if is_refcoco and instances.is_file() else [file]


def read_sentences(path: Path, chosen: Chosen = ()) -> Iterator[Sentence]:
    """A row that can't be used has a `fault`. A file that can't be read raises `InputError`."""
    file, *instances = files_of(path)
    is_piped = os.fspath(path) == "-"
    label = "standard input" if is_piped else str(file)
    with within(label), tempfile.TemporaryDirectory(prefix="deixis-") as folder:
        if is_piped and (sys.stdin is None or sys.stdin.isatty()):
            raise InputError("nothing is piped in: pipe a file of sentences, or give its name")
        if is_piped or not file.is_file():
            with nullcontext(sys.stdin.buffer) if is_piped else file.open("rb") as stream:
                file = spool(stream, Path(folder), None)
        try:
            rows = _rows(file, chosen)
            rows = refcoco.with_instances(rows, *instances) if instances else rows
            # A pickle may repeat one value without end, at no cost in size.
            most = file.stat().st_size if suffix_of(file) in _PICKLES else None
            found = sentences_of(rows, chosen, label)
            yield from islice(found, most)
            if next(found, None):
                raise InputError("repeats its sentences more often than it has bytes")
        except UnicodeError:
            fault = NOT_TEXT + ", or" if ENCODING.get() == UTF_8 else f"isn't {ENCODING.get()} text:"
            raise InputError(
                f"{fault} name its own with --sentence-encoding, such as cp1252 or utf-16"
            ) from None


def sentences_of(rows: Iterable[Row], chosen: Chosen, label: str) -> Iterator[Sentence]:
    flat = (one for place, row in rows for one in layouts.flattened(place, row))
    first = list(islice(flat, _ROWS_TO_JUDGE_BY))
    if not first:
        raise InputError("holds no sentences")
    if all(lacks := [_lack(row, chosen) for _, row in first]):
        with within(first[0][0]):
            raise InputError(lacks[0])
    unsaid = said = 0
    for place, row in chain(first, flat):
        before = said
        for sentence in sentences_in(place, row, chosen):
            sentence.number = said = said + 1
            yield sentence
        unsaid += said == before
    if not said:
        raise InputError("none of its records has a sentence")
    if unsaid:
        warnings.warn(
            f"{label}: records without a sentence, passed over: {unsaid:,}", InputWarning, stacklevel=2
        )


def _lack(row: Any, chosen: Chosen) -> str | None:
    if not isinstance(row, Mapping):
        return str(row) if isinstance(row, InputError) else "isn't a row with fields"
    if "conversations" in row and lack_in(map(str, row), chosen):
        return "its sentences are inside prompts: audit the records that it was made from"
    return lack_in((name for name in row if isinstance(name, str)), chosen)


def _rows(path: Path, chosen: Chosen) -> Iterator[Row]:
    """By what the file holds: its suffix is often wrong."""
    start = read_bytes(path, 4)
    if suffix_of(path) in _PICKLES and start:
        return ((f"reference {count}", one) for count, one in enumerate(plain_pickle.members(path), start=1))
    if start == b"PAR1":
        return layouts.parquet(path, chosen)
    if start in (b"PK\3\4", b"\xd0\xcf\x11\xe0"):
        raise InputError("is a workbook or an archive: save its sheet as CSV, or unpack it")
    if not (text := read_start(path).lstrip()):
        raise InputError("the file is empty")
    if text.startswith("[") and suffix_of(path) not in (".csv", ".tsv"):
        return layouts.json_list(path)
    if text.startswith("{") or suffix_of(path) in (".json", ".jsonl", ".ndjson"):
        return (
            layouts.json_lines(path)
            if layouts.has_a_row_a_line(path, chosen)
            else layouts.json_object(path, chosen)
        )
    return table.read(path, chosen)
