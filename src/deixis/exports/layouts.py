"""The table of layouts: what each needs of a record, and which files it writes."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from deixis.errors import InputError
from deixis.exports import chat, mdetr, odvg, refcoco, scans, spreadsheet
from deixis.exports.dataset import Dataset, Pictures, Writer
from deixis.exports.gathering import Needs
from deixis.exports.presets import Preset

Plan = dict[Path, tuple[Writer, Pictures]]


class Order(NamedTuple):
    """What is to be written. `splits` is None if none were asked for."""

    dataset: Dataset
    output: Path
    splits: list[str] | None
    preset: Preset | None


class Layout(NamedTuple):
    """`flips` says who mirrors its pictures at random, and how to stop that."""

    plan: Callable[[Order], Plan]
    needs: Needs
    masks: bool = False
    flips: str = ""


def by_split(suffix: str, writer: Callable[[Dataset], Writer]) -> Callable[[Order], Plan]:
    """A file for each split."""
    return lambda order: _files(order, suffix, writer(order.dataset))


def is_folder(output: Path) -> bool:
    """Where it may name either a file or a folder."""
    return output.is_dir() or not output.suffix


def _files(order: Order, suffix: str, write: Writer) -> Plan:
    dataset, output = order.dataset, order.output
    if order.splits is None:
        return {output: (write, dataset.pictures)}
    plan: Plan = {}
    for name in order.splits:
        path = output / f"{name}{suffix}" if is_folder(output) else output.with_stem(f"{output.stem}.{name}")
        plan[path] = write, Pictures(dataset, name)
    return plan


def _refcoco(order: Order) -> Plan:
    if order.output.is_file():
        raise InputError(f"{order.output}: is a file, and --to refcoco writes a folder")
    writers = refcoco.writers(order.dataset)
    return {order.output / name: (write, order.dataset.pictures) for name, write in writers.items()}


def _chat(order: Order) -> Plan:
    assert order.preset
    as_list = order.output.suffix.lower() == ".json"
    return _files(order, ".jsonl", chat.chat_writer(order.dataset, order.preset, as_list))


def _parquet(dataset: Dataset) -> Writer:
    from deixis.exports import parquet  # PyArrow is slow to load

    return parquet.writer(dataset)


_IN_A_SCAN = Needs(boxes=False, positives_only=True, numbered=True)
LAYOUTS = {
    "odvg": Layout(
        by_split(".jsonl", odvg.writer),
        Needs(positives_only=True),
        flips="Open-GroundingDino always flips, and MMDetection where its pipeline has RandomFlip",
    ),
    "mdetr": Layout(by_split(".json", mdetr.writer), Needs(), masks=True),
    "refcoco": Layout(_refcoco, Needs(), masks=True),
    "swift": Layout(by_split(".jsonl", chat.swift_writer), Needs(size=False)),
    "chat": Layout(_chat, Needs()),
    "parquet": Layout(by_split(".parquet", _parquet), Needs(boxes=False), masks=True),
    "csv": Layout(by_split(".csv", spreadsheet.writer), Needs(boxes=False)),
    "scanrefer": Layout(
        by_split(".json", scans.scanrefer_writer),
        _IN_A_SCAN,
        flips="ScanRefer mirrors scans where its data set is made with augment=True",
    ),
    "referit3d": Layout(by_split(".csv", scans.referit3d_writer), _IN_A_SCAN),
}
