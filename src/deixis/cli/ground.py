"""`deixis ground`."""

from dataclasses import asdict
from json import dumps
from typing import Annotated

from typer import Argument

import deixis
from deixis.cli import arguments as shared
from deixis.cli import looking
from deixis.cli.terminal import printable
from deixis.formats.shelves import by_id

_MOST_SHOWN, _LEAST_SHOWN = 5, 0.02


@shared.reads_labels
def ground(
    input: shared.Input,
    text: Annotated[str, Argument(metavar="TEXT", help="What someone said, in any English.")],
    scene: shared.SceneId = None,
    language: shared.Language = "natural",
    closed_world: shared.ClosedWorld = False,
    incomplete: shared.Incomplete = None,
    config: shared.Config = None,
    viewer: shared.Viewer = None,
    calibration: shared.Calibration = None,
    look: looking.Look = False,
    attributes: looking.Attributes = None,
    cache: looking.Cache = None,
    device: looking.Device = "cpu",
    json: shared.Json = False,
    *,
    reader: shared.Reader,
) -> None:
    """Find the object that a person's words mean, with the chance of each."""
    from deixis.api.options import Options
    from deixis.language.families.attribute import is_phrase

    looking.refuse_without_look(look, attributes, cache)
    partly_labelled = shared.split_commas(incomplete)
    watch = Options.of({"incomplete": partly_labelled, "config": config}).watching_names
    chosen = shared.pick_scene(by_id(watch(reader.open(input))).values(), scene, input)
    if look:
        [chosen] = looking.looked_at([chosen], attributes, config=config, cache=cache, device=device)
    found = deixis.ground(
        chosen,
        text,
        language=language,
        closed_world=closed_world,
        incomplete=partly_labelled,
        config=config,
        viewer=viewer,
        calibration=calibration,
        crops=looking.crop_scorer(look, cache, device),
    )
    if json:
        print(dumps(asdict(found)))
        return
    print(
        printable(
            found.status.replace("_", " ") + f": object {found.best}" * (found.status in ("unique", "likely"))
        )
    )
    for id, chance in list(found.probabilities.items())[:_MOST_SHOWN]:
        if chance >= _LEAST_SHOWN:
            member = chosen.objects[chosen.index(id)]
            words = sorted([*member.attributes, member.name or "object"], key=is_phrase)
            print(printable(f"{chance:5.0%}  object {id}  {' '.join(words)}"))
    if (rest := 1 - sum(found.probabilities.values())) >= _LEAST_SHOWN:
        print(f"{rest:5.0%}  none of these")
    if found.reading:
        print(printable(f"reading: {found.reading}"))
    if found.unchecked:
        print(printable(f"unchecked: {'; '.join(found.unchecked)}"))
