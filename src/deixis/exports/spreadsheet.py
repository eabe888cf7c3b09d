"""CSV, with a row for each sentence."""

import codecs
import csv
import json
from functools import partial
from typing import BinaryIO

from deixis.exports.dataset import Dataset, Pictures, Writer, review_mark, sentences
from deixis.rechecking import meant_by

_HEADER = (
    "id scene target split image width height name category_id x1 y1 x2 y2 point_x point_y "
    "status text program same_name_rivals relation_count families positive confidence"
).split()
_FORMULA_STARTS = tuple("=+-@")


def writer(dataset: Dataset) -> Writer:
    return partial(_write, with_sets=dataset.has_sets, is_reviewed=dataset.is_reviewed)


def _write(file: BinaryIO, pictures: Pictures, with_sets: bool, is_reviewed: bool) -> None:
    table = csv.writer(codecs.getwriter("utf-8")(file))
    table.writerow(_HEADER + ["targets", "boxes"] * with_sets + ["review"] * is_reviewed)
    for picture, record in sentences(pictures):
        lists = ([each.id for each in meant_by(record)], picture.boxes_of(record)) if with_sets else ()
        cells = (
            *(record.id, record.scene, record.target, picture.split),
            *(picture.name, picture.width, picture.height, record.name, record.category_id),
            *(picture.box_of(record) or [None] * 4),
            *(record.point or [None] * 2),
            *(record.status, record.text, record.program, record.same_name_rivals, record.relation_count),
            *(" ".join(record.families), record.positive, record.confidence),
            *(json.dumps(each, ensure_ascii=False) for each in lists),
            *review_mark(record).values(),
        )
        table.writerow(map(_inert, cells))


def _inert(cell: object) -> object:
    """An apostrophe makes a spreadsheet show a formula, and not run it."""
    if isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))):
        return f"'{cell}"
    return cell
