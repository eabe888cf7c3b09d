"""`deixis report` and `deixis draw`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

from typer import Option

import deixis
from deixis.cli import arguments as shared
from deixis.cli.terminal import tell
from deixis.errors import InputError
from deixis.formats.guard import refuse_overwriting
from deixis.formats.own_output import PNG_MARK
from deixis.rechecking import Recheck
from deixis.saving import whole_file
from deixis.scene import Scene


@shared.reads_labels
def report(
    records: shared.Records,
    scenes: Annotated[Path, shared.PathOption(metavar="INPUT", help="The labels as they are now.")],
    output: Annotated[
        Path, shared.PathOption("--output", "-o", metavar="FILE", help="The HTML file to write.")
    ],
    max_scenes: Annotated[int, Option(metavar="N", help="Of more scenes, show this many.")] = 200,
    sample: Annotated[
        int, Option(metavar="N", help="Sentences drawn at random, to review for an error rate.")
    ] = 100,
    scene: Annotated[
        list[str] | None, Option(metavar="ID", help="Show this scene, by id or picture. May be repeated.")
    ] = None,
    part: Annotated[
        int | None, Option(metavar="N", help="Show all scenes in parts of --max-scenes: this part, from 1.")
    ] = None,
    least_sure: Annotated[
        bool, Option("--least-sure", help="Show the scenes with the least sure sentences, and those first.")
    ] = False,
    seed: shared.Seed = 0,
    *,
    reader: shared.Reader,
) -> None:
    """Write a page in which to review records on their pictures. It is one file, and works offline."""
    from deixis.report import report as write_page

    _check_suffix(output, ".html", ".htm")
    labels = reader.open(scenes)
    shown = write_page(
        records,
        output,
        scenes=labels,
        max_scenes=max_scenes,
        seed=seed,
        sample=sample,
        only=scene or (),
        part=part,
        least_sure=least_sure,
    )
    is_cut = shown == max_scenes < labels.count and not scene
    limit = ", the most that --max-scenes allows: --part and --scene reach the others" * is_cut
    tell(f"{output} shows {shown:,} scene{'s' * (shown != 1)}{limit}")
    if labels.lacks_pictures:
        tell("note: no picture was found, so layouts are drawn: --images says where to look")


@shared.reads_labels
def draw(
    input: shared.Input,
    output: Annotated[
        Path, shared.PathOption("--output", "-o", metavar="FILE", help="The PNG file to write.")
    ],
    scene: shared.SceneId = None,
    target: Annotated[
        str | None,
        Option(metavar="ID", help="Only this object, or this one of --records, with landmarks and rivals."),
    ] = None,
    records: Annotated[
        Path | None,
        shared.PathOption(metavar="FILE", help="Draw these records, and don't describe the scene anew."),
    ] = None,
    language: shared.Language = "natural",
    font: Annotated[
        Path | None, shared.PathOption(metavar="FILE", help="A font to try before those installed.")
    ] = None,
    *,
    reader: shared.Reader,
) -> None:
    """Save one scene as a PNG, with its boxes and their descriptions."""
    from PIL.PngImagePlugin import PngInfo

    from deixis.report import draw as draw_scene

    _check_suffix(output, ".png")
    reading = reader.open(input)
    labels = list(reading)
    read = chain(reading.inputs(), (each.image_path for each in labels))
    refuse_overwriting([output], records, font, more=read, writes="drawing")
    chosen = shared.pick_scene(labels, scene, input)
    if records:
        found = _still_true(
            records, Recheck({each.id: each for each in labels}, reading.format), chosen, target
        )
    elif target is None:
        found = deixis.describe_all(chosen, language=language)
    else:
        found = [deixis.describe(chosen, target, language=language)]
    picture = draw_scene(chosen, found if target is None else found[0], font=font)
    mark = PngInfo()
    mark.add_text(*PNG_MARK)
    with whole_file(output) as file:
        picture.save(file, "PNG", pnginfo=mark)


def _still_true(path: Path, recheck: Recheck, scene: Scene, target: str | None) -> list["deixis.Description"]:
    own = [each for each in deixis.load_records(path) if each.scene == scene.id]
    if target is not None:
        of_object = [each for each in own if each.target == target and not each.targets]
        own = of_object or [each for each in own if target == each.id or target in each.targets]
    if not own:
        raise InputError(f"{path}: has no record of {f'object {target} in ' * bool(target)}scene {scene.id}")
    if not (found := list(recheck.current(own))):
        raise InputError(f"{path}: no record can be drawn: {recheck.nothing_left()}")
    for line in recheck.lines():
        tell(f"warning: {line}")
    return found


def _check_suffix(output: Path, *suffixes: str) -> None:
    """A slip here could replace a label file or a photo."""
    if output.suffix and output.suffix.lower() not in suffixes:
        raise InputError(f"{output}: the output's name should end in {suffixes[0]}")
