"""The arguments that several commands share."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial, wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from deixis.errors import InputError
from deixis.formats import FORMATS
from deixis.formats.opening import open_input
from deixis.formats.reading import Reading
from deixis.scene import Scene, some_of

# Typer would answer a file that can't be read with the whole usage. Its reader says it in a line.
PathArgument = partial(Argument, readable=False)
PathOption = partial(Option, readable=False)

Input = Annotated[
    Path, PathArgument(metavar="INPUT", help="A file or folder of labels, detections or scenes.")
]
Records = Annotated[
    Path, PathArgument(metavar="RECORDS", help="A file that `deixis describe --output` wrote.")
]
Format = Annotated[
    str | None, Option("--format", metavar="NAME", help=f"If not the one detected: {', '.join(FORMATS)}.")
]
SceneId = Annotated[str | None, Option("--scene", metavar="ID", help="The scene with this id.")]
Language = Annotated[
    str, Option("--language", metavar="natural|paper", help="What may be said, and what it means.")
]
ClosedWorld = Annotated[
    bool, Option("--closed-world", help="Attributes and relations that aren't listed are false.")
]
Incomplete = Annotated[
    list[str] | None,
    Option("--incomplete", metavar="NAMES", help="Names that are only partly labelled, with commas between."),
]
Config = Annotated[
    Path | None, PathOption("--config", metavar="FILE", help="A TOML file of margins, costs, bans and words.")
]
Viewer = Annotated[
    str | None,
    Option(
        "--viewer",
        metavar="X,Y,Z:X,Y,Z",
        help="In a room: where the listener is and the way that they face, or none.",
    ),
]
Calibration = Annotated[
    Path | None,
    PathOption("--calibration", metavar="FILE", help="For detections: what `deixis calibrate` wrote."),
]
Json = Annotated[bool, Option("--json", help="Write JSON, for a program to read.")]
Seed = Annotated[int, Option("--seed", metavar="N", help="The same seed gives the same output.")]


@dataclass(frozen=True)
class Reader:
    """How to read labels. Each field is an option of every command that `reads_labels`."""

    format: Format = None
    images: Annotated[Path | None, PathOption(metavar="DIR", help="The folder of pictures.")] = None
    annotations: Annotated[
        Path | None, PathOption(metavar="FILE", help="The COCO file that a results list belongs to.")
    ] = None
    names: Annotated[
        Path | None,
        PathOption(metavar="FILE", help="The class names, for labels that hold only numbers or codes."),
    ] = None
    columns: Annotated[
        str | None,
        Option(metavar="NAMES", help="For a table with no header, such as image,xmin,ymin,xmax,ymax,label."),
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of labels that aren't UTF-8, such as cp1252 or utf-16.")
    ] = None

    def open(self, path: Path, *, skip_invalid: bool = False) -> Reading:
        return open_input(path, **vars(self), skip_invalid=skip_invalid)

    def given(self) -> list[str]:
        """The options that the user set."""
        return [f"--{name}" for name, value in vars(self).items() if value]


def reads_labels(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of `Reader`, which it takes as one keyword argument, `reader`."""
    own, options = dict(signature(command).parameters), signature(Reader).parameters
    del own["reader"]

    @wraps(command)
    def with_options(**given: Any) -> None:
        command(reader=Reader(**{name: given.pop(name) for name in options}), **given)

    every = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*own.values(), *options.values())]
    with_options.__signature__ = Signature(every)  # type: ignore[attr-defined]
    with_options.__annotations__ = {each.name: each.annotation for each in every}
    return with_options


def pick_scene(scenes: Collection[Scene], wanted: str | None, path: Path) -> Scene:
    for scene in scenes if wanted is not None or len(scenes) == 1 else ():
        if wanted in (scene.id, None):
            return scene
    ids = some_of([scene.id for scene in scenes])
    if wanted is None:
        raise InputError(f"{path}: holds {len(scenes)} scenes, so choose one with --scene (its ids: {ids})")
    raise InputError(f"{path}: no scene has the id {wanted!r} (its ids: {ids})")


def model_files(*models: str | Path | None) -> list[Path]:
    """The files that options such as --detector name, alone or as a folder."""
    paths = [Path(model) for model in models if model]
    for link in filter(os.path.islink, paths):
        link.stat()  # a broken link is told now, by its own name
    inside = (
        file for path in paths for kind in ("safetensors", "bin", "model") for file in path.glob(f"*.{kind}")
    )
    return [*paths, *inside]


def split_commas(values: list[str] | None) -> list[str]:
    return [part for value in values or () for part in value.split(",")]
