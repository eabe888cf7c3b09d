"""`deixis audit`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, get_args

import msgspec
import typer
from typer import Option

from deixis.auditing.audited import Audited, Outcome
from deixis.cli import arguments as shared
from deixis.cli import looking
from deixis.cli.terminal import printable, progress, tell
from deixis.errors import InputError
from deixis.formats.guard import refuse_overwriting
from deixis.saving import refuse_unwritable, whole_file
from deixis.scene import some_of

_UNMATCHED_SHOWN = 5
_LONGEST_SHOWN = 200


@shared.reads_labels
def audit(
    sentences: Annotated[
        Path,
        shared.PathArgument(
            metavar="SENTENCES", help="JSON Lines, JSON, CSV, Parquet, ODVG, MDETR or RefCOCO's folder."
        ),
    ],
    scenes: Annotated[
        Path | None,
        shared.PathOption(metavar="INPUT", help="The labels; for RefCOCO's folder, its own by default."),
    ] = None,
    fields: Annotated[
        str | None,
        Option(metavar="PAIRS", help="Your names for text, scene, image, target, box or id: text=utterance."),
    ] = None,
    sentence_encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of sentences that aren't UTF-8, such as cp1252.")
    ] = None,
    closed_world: shared.ClosedWorld = False,
    incomplete: shared.Incomplete = None,
    config: shared.Config = None,
    show: Annotated[int, Option(metavar="N", min=0, help="How many of the most suspect to print.")] = 10,
    look: looking.Look = False,
    attributes: looking.Attributes = None,
    cache: looking.Cache = None,
    device: looking.Device = "cpu",
    json: shared.Json = False,
    quiet: Annotated[bool, Option("--quiet", "-q", help="Show no progress.")] = False,
    output: Annotated[
        Path | None, shared.PathOption("--output", "-o", metavar="FILE", help="Write JSON Lines here.")
    ] = None,
    *,
    reader: shared.Reader,
) -> None:
    """Find the ambiguous and the wrong among anyone's sentences. Exits 1 if a row matches no object."""
    from deixis.api.options import Options
    from deixis.auditing.pipeline import Audit
    from deixis.formats.sentences.reader import files_of

    looking.refuse_without_look(look, attributes, cache)
    meaning = {"closed_world": closed_world, "config": config}
    options = Options.of(meaning | {"incomplete": shared.split_commas(incomplete)})
    files = files_of(sentences)
    if scenes is None and len(files) == 1:
        raise InputError("give --scenes INPUT: the labels of the pictures that the sentences are about")
    if str(sentences) == str(scenes) == "-":
        raise InputError("the sentences and --scenes can't both come from standard input")
    labels = reader.open(scenes or files[1])
    refuse_overwriting([output] if output else [], sentences, *files, config, more=labels.inputs())
    run = Audit(sentences, labels, options, fields, sentence_encoding)
    if output:
        refuse_unwritable(output)
    if look:
        run.look(partial(looking.looked_at, attributes=attributes, config=config, cache=cache, device=device))
    with progress("auditing", run.count, not quiet) as advance:
        results = run.results(advance, looking.crop_scorer(look, cache, device))
    summary = _Summary(show)
    lines = (msgspec.json.encode(audited) + b"\n" for audited in summary.counting(results))
    if output:
        with whole_file(output) as file:
            file.writelines(lines)
    else:
        for line in lines:
            if json:
                typer.echo(line, nl=False)
    if json:
        tell(summary.totals())
    else:
        print("\n".join(map(printable, summary.lines())))
    if output:
        tell(f"wrote {output}: `deixis report` shows it on the pictures")
    if summary.outcomes["unmatched"]:
        raise typer.Exit(1)


class _Summary:
    def __init__(self, shown: int) -> None:
        self.outcomes: Counter[str] = Counter()
        self._proved: Counter[str] = Counter()
        self._shown = shown
        self._suspects: list[Audited] = []
        self._unmatched: list[Audited] = []

    def counting(self, results: Iterable[Audited]) -> Iterator[Audited]:
        for audited in results:
            self.outcomes[audited.outcome] += 1
            self._proved[audited.outcome] += audited.proved
            if audited.outcome in ("wrong", "ambiguous") and len(self._suspects) < self._shown:
                self._suspects.append(audited)
            elif audited.outcome == "unmatched" and len(self._unmatched) < _UNMATCHED_SHOWN:
                self._unmatched.append(audited)
            yield audited

    def totals(self) -> str:
        counts = [
            f"{count:,} {outcome.replace('_', ' ')}"
            + f" ({self._proved[outcome]:,} proved)" * bool(self._proved[outcome])
            for outcome in get_args(Outcome)
            if (count := self.outcomes[outcome])
        ]
        total = self.outcomes.total()
        return f"{total:,} sentence{'s' * (total != 1)}: {', '.join(counts)}"

    def lines(self) -> Iterator[str]:
        for one in self._suspects:
            objects = f"object{'s' * (len(one.targets) > 1)} {some_of(one.targets)}"
            meant = objects if one.targets else "no object"
            where = f"{one.place}: scene {one.scene}, {meant}"
            yield f'{one.suspicion:.2f}  "{one.text[:_LONGEST_SHOWN]}"  ({where})'
            outcome = f"{one.outcome}, proved" if one.proved else f"probably {one.outcome}"
            yield f"      {outcome}: {one.reason}"
            if one.suggestion:
                yield f'      instead: "{one.suggestion}"'
        yield from _rest(self.outcomes["wrong"] + self.outcomes["ambiguous"], self._suspects, "suspect")
        yield from (f"{one.place}: {one.reason}" for one in self._unmatched)
        yield from _rest(self.outcomes["unmatched"], self._unmatched, "unmatched")
        yield self.totals()


def _rest(count: int, shown: list[Audited], kind: str) -> Iterator[str]:
    if shown and count > len(shown):
        yield f"and {count - len(shown):,} more {kind}, which --output or --json lists"
    if shown:
        yield ""
