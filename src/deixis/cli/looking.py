"""`deixis look`, and what `--look` does for other commands."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import msgspec
from typer import Option

from deixis import perception
from deixis.cli import arguments as shared
from deixis.cli.terminal import printable, progress, tell
from deixis.description import in_pixels
from deixis.errors import InputError
from deixis.formats import save
from deixis.formats.guard import refuse_overwriting
from deixis.perception.files import is_images
from deixis.saving import refuse_unwritable
from deixis.scene import UNLABELLED, Scene

Look = Annotated[
    bool, Option("--look", help="Hold the labels against their pictures first, as `deixis look` does.")
]
Attributes = Annotated[
    list[str] | None,
    Option(metavar="WORDS", help='More looks to tell rivals apart by: "striped", or "door: open, closed".'),
]
Cache = Annotated[
    Path | None, shared.PathOption(metavar="DIR", help="Where the models' answers are kept between runs.")
]
Device = Annotated[str, Option(metavar="cpu|cuda", help="Where networks run.")]

_LIKELY = 0.5  # a detector's usual threshold


@shared.reads_labels
def look(
    input: shared.Input,
    output: Annotated[
        Path,
        shared.PathOption("--output", "-o", metavar="FILE", help="Write scenes here, as .json or .jsonl."),
    ],
    attributes: Attributes = None,
    detector: Annotated[
        str | None, Option(metavar="NAME", help="A Hugging Face model or folder, in place of DETR.")
    ] = None,
    colors: Annotated[
        str | None, Option(metavar="NAME", help="The image-text model that reads looks, or none.")
    ] = None,
    config: shared.Config = None,
    cache: Cache = None,
    device: Device = "cpu",
    json: shared.Json = False,
    *,
    reader: shared.Reader,
) -> None:
    """Hold labels against their pictures: add rivals and looks, and list likely missing labels."""
    if output.suffix.lower() not in (".json", ".jsonl", ".ndjson"):  # before an hour's work, and not after
        raise InputError(f"{output}: the name of a scene file must end in .json or .jsonl")
    refuse_pictures(input)
    reading = reader.open(input)
    models = shared.model_files(detector, colors)
    refuse_overwriting([output], config, *models, more=reading.inputs(), writes="scenes")
    refuse_unwritable(output)
    choice = {} if colors is None else {"colors": None if colors.lower() == "none" else colors}
    scenes = looked_at(
        reading, attributes, detector=detector, config=config, cache=cache, device=device, **choice
    )
    save(scenes, output)
    _list_missing(scenes, json)


def refuse_pictures(input: Path) -> None:
    if is_images(input):
        raise InputError(
            f"{input}: has no labels to hold against its pictures: `deixis perceive` finds objects"
        )


def refuse_without_look(is_looking: bool, attributes: list[str] | None, cache: Path | None) -> None:
    if (attributes or cache) and not is_looking:
        raise InputError(f"{'--attributes' if attributes else '--cache'} is for --look")


def crop_scorer(is_looking: bool, cache: Path | None, device: str) -> "perception.CropScorer | None":
    return perception.CropScorer(cache=cache, device=device) if is_looking else None


def looked_at(scenes: Iterable[Scene], attributes: list[str] | None, **options: Any) -> list[Scene]:
    """With a bar, and a line on what was found."""
    labelled, seen = list(scenes), []
    try:
        with progress("Looking", len(labelled)) as advance:
            for scene in perception.look(labelled, attributes=attributes or (), **options):
                seen.append(scene)
                advance(1)
    except KeyboardInterrupt:
        tell("stopped: the pictures so far are in the cache, so the same command goes on from here")
        raise
    objects = [member for scene in seen if scene.looked for member in scene.objects]
    doubts = Counter(member.doubt for member in objects if member.doubt)
    added, kept = (
        doubts.pop(UNLABELLED, 0),
        sum(len(member.attributes) for one in labelled for member in one.objects),
    )
    words = sum(len(member.attributes) for scene in seen for member in scene.objects) - kept
    tell(
        f"looked at {sum(bool(scene.looked) for scene in seen):,} of {len(seen):,} pictures; "
        f"unlabelled objects: {added:,}; can't be made out: {doubts.total():,}; words for looks: {words:,}"
    )
    return seen


def _list_missing(scenes: list[Scene], as_json: bool) -> None:
    """The surest first."""
    rows: list[dict[str, Any]] = [
        {"scene": scene.id, "image": scene.image, "object": member.id, "name": name, "score": score}
        | {"box": in_pixels(member.box, scene) or member.box}
        for scene in scenes
        for member in scene.objects
        for name, score in (member.name_scores if member.doubt == UNLABELLED else ())
        if score >= _LIKELY
    ]
    rows.sort(key=lambda row: -row["score"])
    if as_json:
        print(*[msgspec.json.encode(row).decode() + "\n" for row in rows], sep="", end="")
    elif rows:
        table = [("picture", "missing label", "score", "box")] + [
            (
                printable(row["image"] or row["scene"]),
                printable(row["name"]),
                f"{row['score']:.2f}",
                " ".join(f"{round(edge):d}" if max(row["box"]) > 1 else f"{edge:.3f}" for edge in row["box"]),
            )
            for row in rows
        ]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for cells in table:
            print("  ".join(map(str.ljust, cells, widths)).rstrip())
