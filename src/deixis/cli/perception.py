"""`deixis perceive`, `calibrate`, `render` and `train detector`."""

import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from deixis import perception
from deixis.cli import arguments as shared
from deixis.cli.looking import Device
from deixis.cli.terminal import progress, tell
from deixis.errors import InputError
from deixis.formats import load, save
from deixis.formats.guard import refuse_overwriting
from deixis.formats.native import encode_scene
from deixis.perception.files import image_files, is_images
from deixis.scene import Scene


def perceive(
    images: Annotated[
        list[Path], shared.PathArgument(metavar="IMAGES...", help="Images, or folders of them.")
    ],
    detector: Annotated[
        str | None,
        Option(metavar="NAME", help="clevr, a network that you trained, or a Hugging Face model or folder."),
    ] = None,
    labels: Annotated[
        str | None, Option(metavar="NAMES", help="What to look for, with commas between.")
    ] = None,
    colors: Annotated[
        str | None,
        Option(metavar="NAME", help="For photos: the image-text model that reads colors, or none."),
    ] = None,
    device: Device = "cpu",
    weak: Annotated[
        bool, Option("--weak", help="Keep far weaker detections too, for `describe --confidence`.")
    ] = False,
    output: Annotated[
        Path | None,
        shared.PathOption(
            "--output",
            "-o",
            metavar="FILE",
            help="A .json or .jsonl file; by default JSON Lines are printed.",
        ),
    ] = None,
) -> None:
    """Find the objects in images, and write them as scenes."""
    if output:
        refuse_overwriting([output], *images, *shared.model_files(detector, colors), writes="scenes")
    choice = {} if colors is None else {"colors": None if colors.lower() == "none" else colors}
    scenes = _perceived(images, detector, labels, device=device, weak=weak, **choice)
    if output:
        save(scenes, output)
    else:
        sys.stdout.buffer.writelines(encode_scene(scene) + b"\n" for scene in scenes)


def scenes_from_images(
    path: Path, detector: str | None, labels: str | None, device: str, weak: bool = False
) -> list[Scene] | None:
    """None unless the input is an image, or a folder of images without labels."""
    if is_images(path, anew=(detector, labels) != (None, None)):
        return list(_perceived([path], detector, labels, device=device, weak=weak))
    if (detector, labels) != (None, None) and path.exists():
        advice = ": to pass over its label files, run `deixis perceive` on it" if path.is_dir() else ""
        option = "--labels" if detector is None else "--detector"
        raise InputError(f"{option} is for images, and {path} isn't one, or a folder of only images{advice}")
    return None


def _perceived(
    paths: list[Path], detector: str | None, labels: str | None, **options: Any
) -> Iterator[Scene]:

    count = len({file for path in paths for file in image_files(path)})
    with progress("Looking", count, shown=count > 1) as advance:
        for scene in perception.perceive(paths, detector, labels=labels or (), **options):
            advance(1)
            yield scene


@shared.reads_labels
def calibrate(
    detections: Annotated[
        Path, shared.PathArgument(metavar="DETECTIONS", help="A file or folder of scored detections.")
    ],
    truth: Annotated[Path, shared.PathArgument(metavar="LABELS", help="The true labels of the same images.")],
    output: Annotated[
        Path, shared.PathOption("--output", "-o", metavar="FILE", help="Write the calibration here, as JSON.")
    ],
    *,
    reader: shared.Reader,
) -> None:
    """Learn a detector's mistakes from true labels, for `describe --confidence`."""
    found = reader.open(detections)
    true = shared.Reader(images=reader.images, encoding=reader.encoding).open(truth)
    refuse_overwriting([output], more=chain(found.inputs(), true.inputs()))
    fitted = perception.calibrate(found, true)
    fitted.save(output)
    tell(f"fitted to {fitted.detections:,} detections in {fitted.images:,} images")


def render(
    input: Annotated[
        Path | None,
        shared.PathArgument(metavar="[INPUT]", help="Scenes from `deixis generate`; by default random ones."),
    ] = None,
    *,
    output: Annotated[
        Path, shared.PathOption("--output", "-o", metavar="DIR", help="A folder for the pictures and labels.")
    ],
    scenes: Annotated[
        int | None, Option(metavar="N", min=1, help="How many; by default all, or one random one.")
    ] = None,
    width: Annotated[int, Option(metavar="PIXELS", help="The height is two thirds of it.")] = 480,
    samples: Annotated[int, Option(metavar="N", help="Rays a pixel: more are smoother and slower.")] = 64,
    seed: shared.Seed = 0,
) -> None:
    """Draw scenes in CLEVR's style."""
    chosen = list(load(input))[:scenes] if input else scenes or 1
    with progress("Rendering", chosen if isinstance(chosen, int) else len(chosen)) as advance:
        perception.render(
            chosen, output, width=width, samples=samples, seed=seed, on_picture=lambda: advance(1)
        )


def detector(
    renders: Annotated[
        list[Path], shared.PathArgument(metavar="RENDERS...", help="Folders that `deixis render` wrote.")
    ],
    output: Annotated[
        Path,
        shared.PathOption("--output", "-o", metavar="FILE", help="Write the network here, as .safetensors."),
    ],
    steps: Annotated[int, Option(metavar="N", help="Each learns from 12 crops.")] = 5000,
    seed: shared.Seed = 0,
    device: Device = "cpu",
) -> None:
    """Train the detector for CLEVR's objects on renders."""
    refuse_overwriting([output], *renders)
    scenes = (scene for folder in renders for scene in load(folder))
    with progress("Training", steps) as advance:
        perception.train_detector(
            scenes, output, steps=steps, seed=seed, device=device, on_step=lambda _: advance(1)
        )
