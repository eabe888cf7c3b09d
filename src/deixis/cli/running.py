"""A run of `describe`, from its first line to its closing summary."""

import hashlib
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from deixis.api import batch
from deixis.api.options import Options
from deixis.api.resuming import resumable
from deixis.cli.selection import Selection
from deixis.cli.table import SET, UNASKED, VARIANT, Lines, Table, about_one, as_json_lines
from deixis.cli.terminal import estimated_progress, tell
from deixis.description import Description
from deixis.formats.native import encode_scene
from deixis.formats.reading import Reading
from deixis.scene import Scene


class Perceived(list[Scene]):
    """Scenes that models have made or added to, standing in for a `Reading`."""

    def __init__(self, scenes: Iterable[Scene], invalid: Sequence[str] = ()) -> None:
        super().__init__(scenes)
        self.invalid = invalid

    def fraction(self) -> None:
        return None

    def inputs(self) -> Iterator[str | None]:
        return (scene.image_path for scene in self)

    def fingerprint(self) -> str:
        return hashlib.sha256(b"".join(map(encode_scene, self))).hexdigest()


@dataclass
class Job:
    reading: Reading | Perceived
    selection: Selection
    options: Options
    workers: int
    scheduler: str | None
    amend: Callable[[list[Description]], list[Description]] | None = None
    started: float = field(default_factory=time.monotonic)

    def show(self, as_json: bool) -> None:
        table = None if as_json or not self.selection.first else Table(self.selection.first)
        tally: Counter[str] = Counter()
        for lines, counts in self._parcels(table, 0, bar=not sys.stdout.isatty()):
            if table:
                print(lines.decode() if tally else f"{table.header}\n{lines.decode()}", end="")
            else:
                sys.stdout.buffer.write(lines)
            tally += counts
        sys.stdout.flush()
        self._sum_up(tally)

    def save(self, path: Path, input_digest: str, options_digest: str, resume: bool) -> None:
        if not self.scheduler:  # a cluster may have a device, or PyTorch, that this machine lacks
            _refuse_bad_models(self.options)
        try:
            with resumable(path, input_digest, options_digest, resume) as output:
                if done := _objects(output.tally):
                    tell(f"going on after {done:,} objects")
                for lines, counts in self._parcels(None, done, bar=True):
                    output.write(lines, counts)
        except KeyboardInterrupt:
            tell("stopped: the same command with --resume goes on from here")
            raise
        self._sum_up(output.tally)

    def _parcels(self, table: Table | None, done: int, bar: bool) -> Iterator[tuple[bytes, Counter[str]]]:
        tasks = self.selection.after(done)
        finish: Callable[[list[Description]], Lines] = table or as_json_lines
        if self.selection.keep is not None:
            finish = partial(about_one, self.selection.keep, finish)
        parcels = batch.run(tasks, self.options, self.workers, finish, self.scheduler)
        if self.amend:  # here, so that what it holds isn't sent with each parcel
            parcels = map(
                finish, map(self.amend, batch.run(tasks, self.options, self.workers, list, self.scheduler))
            )
        with estimated_progress(done, bar) as update:
            for lines, counts in parcels:
                yield lines, counts
                done += _objects(counts)
                share = 1 if self.selection.is_complete else self.reading.fraction()
                update(done, self.selection.count / share if share else None)

    def _sum_up(self, tally: Counter[str]) -> None:
        statuses = tally.copy()
        total = _objects(tally) - statuses.pop(UNASKED, 0)
        variants, sets, false = (statuses.pop(kind, 0) for kind in (VARIANT, SET, "no_target"))
        summary = f"{total:,} object{'s' * (total != 1)}"
        summary += f" in {time.monotonic() - self.started:,.1f} s" * sys.stderr.isatty()
        summary += ": " * bool(total) + ", ".join(
            f"{count:,} {status}" for status, count in statuses.most_common()
        )
        summary += f"; further variants: {variants:,}" * bool(variants)
        summary += f"; sets: {sets:,}" * self.options.sets
        summary += f"; negatives: {false:,}" * bool(self.options.negatives)
        if self.options.negatives and false < statuses["unique"] / 4:
            summary += (
                " (a bare noun or a rank gives none: --variants or --without rank,size,nearest gives more)"
            )
        tell(
            summary
            + f"; invalid scenes passed over: {len(self.reading.invalid):,}" * bool(self.reading.invalid)
        )


def files_written(output: Path) -> list[Path]:
    """The output, and the two files beside it that a run can be resumed from."""
    return [output, *(Path(f"{os.path.realpath(output)}.{suffix}") for suffix in ("partial", "resume"))]


def _refuse_bad_models(options: Options) -> None:
    """Before the output is opened, which would cost a half-done run its records."""
    if options.calibration:
        from deixis.perception.mistakes.calibration import load_calibration

        load_calibration(options.calibration)
    if options.network:
        from deixis.api.neural import network_of

        network_of(options)


def _objects(tally: Counter[str]) -> int:
    return tally.total() - tally[VARIANT] - tally[SET] - tally["no_target"]
