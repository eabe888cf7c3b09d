"""Choose what goes to which file, and write them all or none."""

import os
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from deixis.auditing.records import records_in, without_doubted
from deixis.decisions import Review
from deixis.description import Description
from deixis.errors import InputError, InputWarning
from deixis.exports.assembling import NO_MASK, NO_SPLIT, SIDED, Assembly
from deixis.exports.dataset import Dataset
from deixis.exports.exclusion import Exclusions, read_exclusions
from deixis.exports.gathering import distinct, gather
from deixis.exports.layouts import LAYOUTS, Order, Plan, is_folder
from deixis.exports.pictures import Survey, save_copies
from deixis.exports.presets import preset_for
from deixis.exports.splits import Splitter, earlier_splits
from deixis.exports.trainers import trainer_for
from deixis.formats.guard import refuse_overwriting
from deixis.formats.opening import open_input
from deixis.formats.outlines import Outlines
from deixis.formats.reading import Reading
from deixis.formats.registry import StrPath
from deixis.formats.shelves import by_id
from deixis.language.sides import SIDES
from deixis.rechecking import Recheck
from deixis.saving import whole_file
from deixis.scene import Scene

TARGETS = tuple(LAYOUTS)
_HINTS: dict[str | tuple[str, ...], str] = {
    ("without a box", "without a picture"): "Describe again with --images, or use --to parquet or --to csv",
    NO_MASK: "Masks come from the labels given as --scenes",
    NO_SPLIT: "Give the labels as --scenes or, if they have no splits, --split train=0.8,val=0.2",
    SIDED: f"Describe again with --without {SIDES}",
}


@dataclass(frozen=True)
class Exported:
    """`sentences` counts by split, and `left_out` counts records by cause. `notes` are for a person."""

    files: list[Path]
    sentences: dict[str, int]
    left_out: dict[str, int]
    notes: list[str]


def export(
    records: StrPath | Iterable[Description],
    output: StrPath,
    *,
    to: str | None = None,
    trainer: str | None = None,
    scenes: StrPath | Iterable[Scene] | None = None,
    masks: StrPath | None = None,
    masks_format: str | None = None,
    split: str | Mapping[str, float] | None = None,
    seed: int = 0,
    exclude: StrPath | Iterable[str | int] = (),
    landmarks: bool = False,
    flip_safe: bool = False,
    model: str | None = None,
    min_pixels: int | None = None,
    max_pixels: int | None = None,
    review: StrPath | Iterable[StrPath] = (),
    reviewed_only: bool = False,
) -> Exported:
    """Write records, or a file of them, in the layout `to`, one of `TARGETS`, or as `trainer` needs them.

    `scenes` gives the pictures, and records that no longer hold of it are left out.
    `masks` is the file or folder of labels to take masks from: by default
    `scenes`, if that is a path. `split` is like `{"train": 0.9, "val": 0.1}`, or "keep". `exclude` is
    image ids and file names, or a file of them. `flip_safe` leaves out what a mirror makes false.
    `model` chooses how `chat` writes boxes. `review` is one or more files of decisions that a report
    saved, and `reviewed_only` leaves out the sentences that they don't decide on.
    """
    reader = trainer_for(to, trainer, model, landmarks)
    to, layout, needs = reader.to, reader.layout, reader.layout.needs
    if landmarks and to not in ("odvg", "mdetr"):
        raise InputError("--landmarks is for --to odvg and --to mdetr")
    if to != "chat" and (model, min_pixels, max_pixels) != (None, None, None):
        raise InputError("--model, --min-pixels and --max-pixels are for --to chat")
    preset = preset_for(model, min_pixels, max_pixels, reader.scale) if to == "chat" else None
    if preset and preset.no_target is None:
        needs = needs._replace(positives_only=True)
    splitter = Splitter(split, seed)
    reviews = [review] if isinstance(review, str | os.PathLike) else list(review)
    if reviewed_only and not reviews:
        raise InputError("--reviewed-only keeps what a review accepts: give --review too")
    decided = Review(reviews, reviewed_only=reviewed_only)

    if isinstance(scenes, str | os.PathLike):
        scenes = open_input(scenes)
    labels = scenes if isinstance(scenes, Reading) else None
    outlined = labels if masks is None else open_input(masks, format=masks_format)
    outlines = _outlines(outlined, only=masks is not None) if outlined and layout.masks else None
    exclusions = Exclusions(
        read_exclusions(Path(exclude)) if isinstance(exclude, str | os.PathLike) else exclude
    )
    known = None if scenes is None else by_id(scenes)
    given = distinct(records_in(records, known) if isinstance(records, str | os.PathLike) else records)
    if reviews:
        given = decided.applied(given, known)
    recheck = None
    if known is not None:
        recheck = Recheck(known, labels.format if labels else "", landmarks=landmarks or to == "parquet")
        given = recheck.current(given)

    output, dataset, left_out = Path(output), Dataset(known, landmarks), Counter[str]()
    copies = (output if is_folder(output) else output.parent) / "upright" if trainer else None
    survey = Survey(
        labels.bounds if labels else None,
        embedded=to == "parquet",
        copies=copies,
        obeys_exif=reader.obeys_exif,
    )
    assembly = Assembly(reader, survey, splitter, outlines, flip_safe or reader.always_flips, left_out)
    assembly.fill(dataset, gather(without_doubted(given, left_out), known, needs, exclusions, left_out))
    left_out.update(decided.left_out)
    if not (counts := dataset.sentences):
        place = f"{records}: " if isinstance(records, str | os.PathLike) else ""
        raise InputError(place + _nothing_to_write(left_out, recheck))
    dataset.rename = survey.name_of
    if recheck:
        dataset.notes, left_out = recheck.notes + dataset.notes, left_out + recheck.left_out

    is_one_file = split is None and not (trainer and is_folder(output))
    order = Order(dataset, output, None if is_one_file else splitter.names(counts), preset)
    plan = layout.plan(order)
    of_labels = (reading.inputs() for reading in {labels, outlined} if reading)
    of_pictures = (each.path for each in dataset.pictures) if survey.found_any else ()
    refuse_overwriting(plan, records, exclude, *reviews, more=chain(*of_labels, of_pictures))
    saved = save_copies(dataset.pictures) if survey.has_copies else 0
    _write_all(plan)

    notes = decided.notes() + [f"{count:,} {note}" for note, count in dataset.notes.items() if count]
    notes += [*splitter.notes(counts), *assembly.advice(), *exclusions.notes(), *survey.notes()]
    for path in earlier_splits(plan, order.splits) if order.splits else ():
        notes.append(f"{path} isn't of this export, and may share pictures with it")
    if saved:
        notes.append(f"pictures that EXIF turns, saved as they were labelled in {copies}: {saved:,}")
    if reader.settings and known is None:
        notes.append("the pictures have only their names: --scenes finds their paths, and checks them")
    if reader.settings:
        notes.append(f"give the trainer {reader.settings(order, plan, survey.one_folder)}")
    return Exported(
        list(plan), {name: counts[name] for name in splitter.names(counts)}, dict(left_out), notes
    )


def _outlines(labels: Reading, only: bool) -> Outlines:
    """Labels that also give the scenes are read later, and once."""
    outlines = labels.keep_outlines(only=only)
    if only:
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            deque(labels, maxlen=0)
    return outlines


def _nothing_to_write(left_out: Counter[str], recheck: Recheck | None) -> str:
    causes = "; ".join(f"{count:,} {cause}" for cause, count in left_out.most_common())
    if recheck and recheck.left_out:
        return f"no record can be exported: {causes}{'; ' * bool(causes)}{recheck.nothing_left()}"
    if not causes:
        return "there are no records to export"
    hints = (hint for start, hint in _HINTS.items() if any(cause.startswith(start) for cause in left_out))
    return ". ".join([f"no record can be exported: {causes}", *hints])


def _write_all(plan: Plan) -> None:
    """No draft takes its place until the last is complete."""
    with ExitStack() as drafts:
        for path, (write, pictures) in plan.items():
            file = drafts.enter_context(whole_file(path))
            write(file, pictures)
            file.flush()
