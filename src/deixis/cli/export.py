"""`deixis export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from deixis import exports
from deixis.cli import arguments as shared
from deixis.cli.terminal import tell
from deixis.errors import InputError
from deixis.exports.presets import PRESETS
from deixis.exports.trainers import TRAINERS


@shared.reads_labels
def export(
    records: shared.Records,
    output: Annotated[
        Path, shared.PathOption("--output", "-o", metavar="PATH", help="A file, or a folder for several.")
    ],
    trainer: Annotated[
        str | None, Option(metavar="NAME", help=f"Fit the files to one: {', '.join(TRAINERS)}.")
    ] = None,
    to: Annotated[
        str | None, Option(metavar="LAYOUT", help=f"Or name a layout: {', '.join(exports.TARGETS)}.")
    ] = None,
    scenes: Annotated[
        Path | None,
        shared.PathOption(
            metavar="INPUT", help="The labels as they are now: to check, and for masks and pictures."
        ),
    ] = None,
    review: Annotated[
        list[Path] | None,
        shared.PathOption(metavar="FILE", help="Apply the decisions saved in a report. May be repeated."),
    ] = None,
    reviewed_only: Annotated[
        bool, Option("--reviewed-only", help="Keep only the sentences that --review accepts or edits.")
    ] = False,
    split: Annotated[
        str | None,
        Option(metavar="SHARES|keep", help="By image, such as train=0.8,val=0.2; or keep the labels' own."),
    ] = None,
    seed: shared.Seed = 0,
    exclude: Annotated[
        Path | None,
        shared.PathOption(metavar="FILE", help="Images to leave out: an id or a file name on each line."),
    ] = None,
    landmarks: Annotated[
        bool, Option("--landmarks", help="For odvg and mdetr: also box each landmark that is unique.")
    ] = False,
    flip_safe: Annotated[
        bool, Option("--flip-safe", help="Leave out sentences that are false of a mirrored picture.")
    ] = False,
    model: Annotated[
        str | None,
        Option(metavar="NAME", help=f"For chat, and its trainers: {', '.join(PRESETS)}."),
    ] = None,
    min_pixels: Annotated[int | None, Option(metavar="N", help="For qwen2.5-vl: as in training.")] = None,
    max_pixels: Annotated[int | None, Option(metavar="N", help="For qwen2.5-vl: as in training.")] = None,
    *,
    reader: shared.Reader,
) -> None:
    """Write records as a grounding data set, in the layout that a trainer reads."""
    if scenes is None and reader.given():
        raise InputError(f"options such as {reader.given()[0]} say how to read --scenes: give it too")
    done = exports.export(
        records,
        output,
        to=to,
        trainer=trainer,
        scenes=scenes and reader.open(scenes),
        split=split,
        seed=seed,
        exclude=exclude or (),
        landmarks=landmarks,
        flip_safe=flip_safe,
        model=model,
        min_pixels=min_pixels,
        max_pixels=max_pixels,
        review=review or (),
        reviewed_only=reviewed_only,
    )
    by_split = ", ".join(f"{name} {count:,}" for name, count in done.sentences.items())
    total = sum(done.sentences.values())
    files = ", ".join(map(str, done.files))
    tell(f"{total:,} sentence{'s' * (total != 1)}{f' ({by_split})' if split else ''} in {files}")
    for cause, count in done.left_out.items():
        tell(f"left out: {count:,} {cause}")
    for note in done.notes:
        tell(f"note: {note}")
