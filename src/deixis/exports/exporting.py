"""Choose what goes to which file, and write them all or none."""

import os
import warnings
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from deixis.description import Description, load_records
from deixis.errors import InputError, InputWarning
from deixis.exports.dataset import Dataset, Picture
from deixis.exports.exclusion import Exclusions, read_exclusions
from deixis.exports.gathering import distinct, gather
from deixis.exports.layouts import LAYOUTS, Order, Plan
from deixis.exports.masks import add_masks
from deixis.exports.pictures import Survey
from deixis.exports.presets import preset_for
from deixis.exports.splits import read_shares, split_of
from deixis.formats.bounds import OutsidePath
from deixis.formats.guard import refuse_overwriting
from deixis.formats.opening import open_input
from deixis.formats.outlines import Outlines
from deixis.formats.pictures import warn_of_outside
from deixis.formats.reading import Reading
from deixis.formats.registry import StrPath
from deixis.formats.shelves import Shelves, by_id
from deixis.rechecking import Recheck
from deixis.saving import whole_file
from deixis.scene import Scene

TARGETS = tuple(LAYOUTS)
_MISSING = "whose picture is missing"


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
    to: str,
    scenes: StrPath | Iterable[Scene] | None = None,
    masks: StrPath | None = None,
    masks_format: str | None = None,
    split: str | Mapping[str, float] | None = None,
    seed: int = 0,
    exclude: StrPath | Iterable[str | int] = (),
    landmarks: bool = False,
    model: str | None = None,
    min_pixels: int | None = None,
    max_pixels: int | None = None,
) -> Exported:
    """Write records, or a file of them, in the layout `to`, one of `TARGETS`.

    `scenes` gives the pictures, and records that no longer hold of it are left out.
    `masks` is the file or folder of labels to take masks from: by default
    `scenes`, if that is a path. `split` is like `{"train": 0.9, "val": 0.1}`. `exclude` is image ids and
    file names, or a file of them. `model` chooses how `chat` writes boxes.
    """
    to = to.lower()
    if to not in LAYOUTS:
        raise InputError(f"--to takes {', '.join(TARGETS)}, not {to!r}")
    if landmarks and to not in ("odvg", "mdetr"):
        raise InputError("--landmarks is for --to odvg and --to mdetr")
    if to != "chat" and (model, min_pixels, max_pixels) != (None, None, None):
        raise InputError("--model, --min-pixels and --max-pixels are for --to chat")
    layout, needs = LAYOUTS[to], LAYOUTS[to].needs
    preset = preset_for(model, min_pixels, max_pixels) if to == "chat" else None
    if preset and preset.no_target is None:
        needs = needs._replace(positives_only=True)
    shares = {"train": 1.0} if split is None else read_shares(split)

    if isinstance(scenes, str | os.PathLike):
        scenes = open_input(scenes)
    labels = scenes if isinstance(scenes, Reading) else None
    outlined = labels if masks is None else open_input(masks, format=masks_format)
    outlines = _outlines(outlined, only=masks is not None) if outlined and layout.masks else None
    exclusions = Exclusions(
        read_exclusions(Path(exclude)) if isinstance(exclude, str | os.PathLike) else exclude
    )
    known = None if scenes is None else by_id(scenes)
    given = distinct(load_records(records) if isinstance(records, str | os.PathLike) else records)
    recheck = None
    if known is not None:
        recheck = Recheck(known, labels.format if labels else "", landmarks=landmarks or to == "parquet")
        given = recheck.current(given)

    dataset, left_out = Dataset(known, landmarks), Counter[str]()
    survey = Survey(labels.bounds if labels else None, embedded=to == "parquet")
    pictures = gather(given, known, needs, exclusions, left_out)
    if known is not None:
        pictures = _surveyed(pictures, known, survey, dataset, left_out if needs.boxes else None)
    for picture in pictures:
        picture.split = split_of(picture, shares, seed)
        if outlines:
            add_masks(picture, outlines)
        _note_gaps(picture, dataset.notes, expects_masks=to == "refcoco" or outlines is not None)
        dataset.add(picture)
    if not (counts := dataset.sentences):
        place = f"{records}: " if isinstance(records, str | os.PathLike) else ""
        raise InputError(place + _nothing_to_write(left_out, recheck))
    dataset.rename = survey.name_of
    if recheck:
        dataset.notes, left_out = recheck.notes + dataset.notes, left_out + recheck.left_out

    plan = layout.plan(Order(dataset, Path(output), None if split is None else list(shares), preset))
    of_labels = (reading.inputs() for reading in {labels, outlined} if reading)
    of_pictures = (each.path for each in dataset.pictures) if survey.found_any else ()
    refuse_overwriting(plan, records, exclude, more=chain(*of_labels, of_pictures))
    _write_all(plan)
    notes = [f"{count:,} {note}" for note, count in dataset.notes.items() if count]
    notes += [
        f"no image fell to {name}: there are too few for its share" for name in shares if not counts[name]
    ]
    if exclusions:
        notes.append(
            f"{len(exclusions.matched):,} of the {len(exclusions):,} entries to exclude matched an image"
        )
    by_split = {name: counts[name] for name in shares}
    return Exported(list(plan), by_split, dict(left_out), [*notes, *survey.notes()])


def _surveyed(
    pictures: Iterable[Picture],
    scenes: Mapping[str, Scene],
    survey: Survey,
    dataset: Dataset,
    left_out: Counter[str] | None,
) -> Iterator[Picture]:
    """Given `left_out`, missing pictures are left out once any is found: one bad path stops a trainer.

    Labels without any picture are exported, for use elsewhere.
    """
    outside: Shelves[Scene] = Shelves()
    for picture in pictures:
        if isinstance(scenes[picture.scene].image_path, OutsidePath):
            outside.add("", scenes[picture.scene])
        had_none = not survey.found_any
        survey.add(picture)
        if left_out is not None and survey.found_any:
            if had_none and dataset.sentences:
                left_out[_MISSING] += dataset.sentences.total()
                dataset.clear()
            if not picture.path:
                left_out[_MISSING] += len(picture.records)
                continue
        yield picture
    warn_of_outside(outside)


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
    lacks_pixels = any(cause.startswith(("without a box", "without a picture")) for cause in left_out)
    hint = ". Describe again with --images, or use --to parquet or --to csv" * lacks_pixels
    return f"no record can be exported: {causes}{hint}"


def _note_gaps(picture: Picture, notes: Counter[str], expects_masks: bool) -> None:
    for record in picture.records:
        notes["are likely, and not proved"] += record.status == "likely"
        if None in picture.boxes_of(record):
            notes["have no box"] += 1
        elif expects_masks and None in picture.masks_of(record):
            notes["have no mask: masks come from the labels given as --scenes"] += 1


def _write_all(plan: Plan) -> None:
    """No draft takes its place until the last is complete."""
    with ExitStack() as drafts:
        for path, (write, pictures) in plan.items():
            file = drafts.enter_context(whole_file(path))
            write(file, pictures)
            file.flush()
