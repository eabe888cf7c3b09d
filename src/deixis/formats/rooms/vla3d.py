"""VLA-3D: a table of objects for each scene, with a table of its regions beside it. Metres, with z up."""

import csv
import math
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from deixis.errors import InputError
from deixis.formats.files import read_lines
from deixis.formats.packing import Unpacked, suffix_of, unpacked_name
from deixis.formats.source import Source, within
from deixis.formats.table.layout import Rows
from deixis.formats.table.numbers import Numbers
from deixis.scene import Scene, SceneObject

_PART = re.compile(r"_(object_result|region_result|scene_graph)$")
_CENTRE = ("object_bbox_cx", "object_bbox_cy", "object_bbox_cz")
_LENGTHS = ("object_bbox_xlength", "object_bbox_ylength", "object_bbox_zlength")
_NO_VALUE = ("", "_", "n/a")
_TITLE_ROWS = 50
_RUN_TOGETHER = re.compile(r"\b(dining|family|laundry|living|meeting|utility)(?=room\b)", re.IGNORECASE)


class _Table:
    """`rows` has each line's cells by heading, without those that have no value."""

    def __init__(self, path: Path, *needed: str) -> None:
        delimiter, line, headings = _header(path, needed[0])
        keys = [re.sub(r"[\W_]+", "_", heading.lower()) for heading in headings]
        if missing := [heading for heading in needed if heading not in keys]:
            raise InputError(f"has no column {missing[0]}")
        self.rows = {
            line: {key: cell for key, cell in zip(keys, cells, strict=True) if cell.lower() not in _NO_VALUE}
            for line, cells in Rows(path, delimiter, (line, headings))
        }
        for row in self.rows.values():  # a column that has gaps comes back from pandas as floats
            row.update({key: row[key].removesuffix(".0") for key in ("object_id", "region_id") if key in row})
        measures = (row.get(key, "") for row in self.rows.values() for key in _CENTRE + _LENGTHS)
        self._numbers = Numbers(measures, delimiter)

    def number(self, row: dict[str, str], heading: str) -> float:
        return self._numbers.read(row.get(heading, ""), heading)


def _header(path: Path, heading: str) -> tuple[str, int, list[str]]:
    pattern = re.compile(heading.replace("_", r"[\W_]") + r"""["' ]*([,;|\t])""", re.IGNORECASE)
    with Unpacked(path) as file:
        for line, written in enumerate(islice(read_lines(file), _TITLE_ROWS), start=1):
            if found := pattern.search(written := written[:10_000]):
                cells = next(csv.reader([written], delimiter=found[1], skipinitialspace=True))
                return found[1], line, [cell.strip() for cell in cells]
    raise InputError(f"has no column {heading}")


def files_read(source: Source) -> list[Path]:
    tables = _object_tables(source)
    return tables + list(filter(None, (_beside(table, "region_result") for table in tables)))


def read(source: Source) -> Iterator[Scene]:
    tables = _object_tables(source)
    for table in source.counted(tables, len(tables)):
        with source.skippable("" if table == source.input else source.relative(table)):
            yield _scene(table, source)


def _object_tables(source: Source) -> list[Path]:
    """Any of a scene's files stands for its table of objects: the graph lacks those outside every region."""
    tables = []
    for path in source.files:
        is_companion = suffix_of(path) == ".json" or unpacked_name(path).stem.endswith("_region_result")
        if not (table := _beside(path, "object_result") if is_companion else path):
            raise InputError(f"{path.name} needs the table {_scene_name(path)}_object_result.csv beside it")
        tables.append(table)
    return list(dict.fromkeys(tables))


def _scene_name(path: Path) -> str:
    return _PART.sub("", unpacked_name(path).stem)


def _beside(path: Path, part: str) -> Path | None:
    names = (f"{_scene_name(path)}_{part}.csv{packing}" for packing in ("", ".gz"))
    return next(filter(Path.is_file, map(path.with_name, names)), None)


def _scene(path: Path, source: Source) -> Scene:
    id = _scene_name(path)
    table = _Table(path, *_CENTRE, *_LENGTHS, "raw_label")
    rooms = _rooms(path, source)
    for line, row in list(table.rows.items()):
        if "raw_label" not in row and not row.get("object_id", "0")[0].isdecimal():
            source.note("rows of totals or notes, left out", f"line {line}")
            del table.rows[line]
    ids = source.object_ids([row.get("object_id") for row in table.rows.values()], f"scene {id}")
    objects = []
    for own_id, (line, row) in zip(ids, table.rows.items(), strict=True):
        with within("line", line):
            place = f"scene {id}, object {own_id}"
            objects.append(_object(own_id, row, table, rooms.get(row.get("region_id", "")), place, source))
    return source.scene(id, objects, up=(0, 0, 1))


def _rooms(objects: Path, source: Source) -> dict[str, str]:
    if not (path := _beside(objects, "region_result")):
        source.note("scenes with no _region_result.csv beside them, read without rooms", _scene_name(objects))
        return {}
    with within(path.name):
        rows = _Table(path, "region_id", "region_label").rows.values()
    return {
        row["region_id"]: _RUN_TOGETHER.sub(r"\1 ", row["region_label"])
        for row in rows
        if "region_id" in row and "region_label" in row
    }


def _object(
    id: str | int, row: dict[str, str], table: _Table, room: str | None, place: str, source: Source
) -> SceneObject:
    size = [table.number(row, heading) for heading in _LENGTHS]
    if not (is_solid := size.count(0) < 2):
        source.note("boxes with two or three lengths of 0, kept as points", place)
    turn, front = (
        table.number(row, heading) if heading in row else None
        for heading in ("object_bbox_heading", "object_front_heading")
    )
    certain, possible = _colours(row, table)
    return SceneObject(
        source.name(row.get("raw_label") or row.get("nyu_label"), place),
        certain,
        id=id,
        maybe_attributes=possible,
        position=[table.number(row, heading) for heading in _CENTRE],
        size=size if is_solid else None,
        heading=turn if is_solid else None,
        facing=None if front is None else (math.cos(front), math.sin(front), 0),
        room=room,
    )


def _colours(row: dict[str, str], table: _Table) -> tuple[list[str], list[str]]:
    """A thing is of the colour that covers over half of it, and may be called by any other that it has."""
    shares: dict[str, float] = {}
    for rank in "123":
        if colour := row.get(f"object_color_scheme{rank}"):
            heading = f"object_color_scheme_percentage{rank}"
            shares[colour] = shares.get(colour, 0) + (table.number(row, heading) if heading in row else 0)
    certain = [colour for colour, share in shares.items() if share > 0.5]
    return certain, [colour for colour in shares if colour not in certain]
