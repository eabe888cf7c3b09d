"""`deixis talk`."""

import sys
from dataclasses import asdict
from json import dumps
from typing import Annotated

from typer import Option

import deixis
from deixis.cli import arguments as shared
from deixis.cli.terminal import printable, tell
from deixis.errors import InputError
from deixis.formats.shelves import by_id
from deixis.text import text_stream


@shared.reads_labels
def talk(
    input: shared.Input,
    scene: shared.SceneId = None,
    confidence: Annotated[
        float, Option(metavar="LEVEL", help="Ask until one object has this chance of being meant.")
    ] = 0.9,
    choices: Annotated[
        bool, Option(help='Also ask "the red one or the blue one?", not only yes or no.')
    ] = True,
    without: Annotated[
        list[str] | None, Option(metavar="FAMILIES", help="Don't ask in these families of words.")
    ] = None,
    closed_world: shared.ClosedWorld = False,
    incomplete: shared.Incomplete = None,
    config: shared.Config = None,
    viewer: shared.Viewer = None,
    calibration: shared.Calibration = None,
    seed: shared.Seed = 0,
    json: shared.Json = False,
    *,
    reader: shared.Reader,
) -> None:
    """Find out which object you mean, by asking. It reads a line and answers it, until the input ends."""
    if sys.stdin is None:
        raise InputError("standard input is closed, and that is where requests are read from")
    chosen = shared.pick_scene(by_id(reader.open(input)).values(), scene, input)
    dialogue = deixis.Dialogue(
        chosen,
        confidence=confidence,
        choices=choices,
        calibration=calibration,
        without=shared.split_commas(without),
        closed_world=closed_world,
        incomplete=shared.split_commas(incomplete),
        config=config,
        viewer=viewer,
        seed=seed,
    )
    is_typed = sys.stdin.isatty()
    if is_typed:
        tell('Which object do you mean? End with "quit".')
    print("> " * is_typed, end="", file=sys.stderr, flush=True)
    for line in text_stream(sys.stdin.buffer, errors="replace"):
        if line.strip().lower() in ("quit", "exit", "bye"):
            break
        try:
            if line.strip():
                print(_shown(dialogue.say(line.strip()), json), flush=True)
        except InputError as error:
            if not is_typed:
                raise
            tell(f"error: {error}")
        print("> " * is_typed, end="", file=sys.stderr, flush=True)


def _shown(turn: "deixis.Turn", as_json: bool) -> str:
    if as_json:
        return dumps(asdict(turn) | {"done": turn.done})
    if not turn.done or turn.best is None:
        return printable(turn.text)
    how = "proved" if turn.status == "unique" else f"{int(turn.probabilities[turn.best] * 100)}% sure"
    return printable(f"{turn.text} (object {turn.best}, {how})")
