"""`deixis resolve`."""

from json import dumps
from typing import Annotated

from typer import Argument

import deixis
from deixis.cli import arguments as shared
from deixis.cli.terminal import printable, tell
from deixis.errors import ExpressionError
from deixis.formats.shelves import by_id
from deixis.text import as_seen


@shared.reads_labels
def resolve(
    input: shared.Input,
    expression: Annotated[
        str, Argument(metavar="EXPRESSION", help="A program, or a sentence in Deixis's English.")
    ],
    scene: shared.SceneId = None,
    language: shared.Language = "natural",
    closed_world: shared.ClosedWorld = False,
    incomplete: shared.Incomplete = None,
    config: shared.Config = None,
    viewer: shared.Viewer = None,
    json: shared.Json = False,
    *,
    reader: shared.Reader,
) -> None:
    """List the objects that a sentence or a program fits."""
    from deixis.api.options import Options

    partly_labelled = shared.split_commas(incomplete)
    watch = Options.of({"incomplete": partly_labelled, "config": config}).watching_names
    scenes = by_id(watch(reader.open(input))).values()
    chosen = shared.pick_scene(scenes, scene, input)
    try:
        matches = deixis.resolve(
            chosen,
            as_seen(expression),
            context=scenes,
            language=language,
            closed_world=closed_world,
            incomplete=partly_labelled,
            config=config,
            viewer=viewer,
        )
    except ExpressionError as error:
        raise ExpressionError(f"{input}, scene {chosen.id}: {error}") from None
    if json:
        print(dumps({"certain": matches.certain, "possible": matches.possible}))
    elif not matches.possible:
        print("no labelled object fits" if matches.unlabelled else "nothing fits")
    for id in () if json else matches.possible:
        member = chosen.objects[chosen.index(id)]
        label = " ".join([*member.attributes, member.name or "object"])
        print(printable(f"{'certain ' if id in matches.certain else 'possible'}  object {id}  {label}"))
    if matches.unlabelled:
        tell("warning: it may also fit an object that isn't labelled")
