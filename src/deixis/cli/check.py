"""`deixis check`."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer
from typer import Option

import deixis
from deixis.cli import arguments as shared
from deixis.cli.terminal import printable, tell
from deixis.description import load_records
from deixis.errors import InputError


@shared.reads_labels
def check(
    records: shared.Records,
    scenes: Annotated[Path, shared.PathOption(metavar="INPUT", help="The labels as they are now.")],
    closed_world: Annotated[
        bool | None, Option("--closed-world/--open-world", help="In place of each record's own setting.")
    ] = None,
    incomplete: shared.Incomplete = None,
    config: shared.Config = None,
    viewer: shared.Viewer = None,
    json: shared.Json = False,
    *,
    reader: shared.Reader,
) -> None:
    """Check saved sentences again: list any that are ambiguous, wrong or not understood, and exit 1."""

    given = {
        "closed_world": closed_world,
        "incomplete": shared.split_commas(incomplete) or None,
        "config": config,
        "viewer": viewer,
    }
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    labels = reader.open(scenes)
    outcomes: Counter[str] = Counter()
    for verdict in deixis.check(load_records(records), labels, **options):
        outcome = verdict.outcome.replace("_", " ")
        outcomes[outcome] += 1
        if verdict.outcome != "ok" and json:
            typer.echo(msgspec.json.encode(verdict))
        elif verdict.outcome != "ok":
            print(printable(f"{verdict.id}  {outcome}  {verdict.expression}: {verdict.reason}"))
    if not outcomes:
        raise InputError(f"{records}: holds no sentence or program to check")
    tell(
        f"{outcomes.total():,} checked: "
        + ", ".join(f"{count:,} {name}" for name, count in outcomes.most_common())
    )
    if outcomes.keys() - {"ok"}:
        raise typer.Exit(1)
