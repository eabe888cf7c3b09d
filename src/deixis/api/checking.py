"""Check saved sentences and programs against scenes that may have changed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Unpack

import msgspec

from deixis.api.looks import with_look
from deixis.api.options import MeaningKeywords, Options
from deixis.api.records import program_fields
from deixis.api.resolving import Matches, labels_of, matches
from deixis.api.speaker import objects_named
from deixis.description import Description
from deixis.english.phrasebook import Others
from deixis.english.programs import read
from deixis.errors import ExpressionError, InputError
from deixis.formats.coded import calls_by_code, coded
from deixis.formats.shelves import by_id
from deixis.language.presence import MARGINS
from deixis.language.view import View
from deixis.scene import Scene

Outcome = Literal["ok", "ambiguous", "wrong", "not_understood"]


@dataclass(frozen=True)
class Verdict:
    """`others` are the objects, besides the target, that the record's expression may fit."""

    id: str
    expression: str
    outcome: Outcome
    reason: str | None = None
    others: tuple[str, ...] = ()


def check(
    records: Iterable[Description], scenes: Iterable[Scene], **options: Unpack[MeaningKeywords]
) -> Iterator[Verdict]:
    """A verdict on each record's text or, where it has none, on its program.

    A record is read under its own settings, unless `options` replace them.
    """
    checker = Checker(by_id(Options.of(options, MeaningKeywords).watching_names(scenes)), **options)
    yield from filter(None, map(checker.verdict, records))


class Checker:
    """Reads records against scenes, one at a time. It keeps the view of the last scene only."""

    def __init__(self, scenes: Mapping[str, Scene], **options: Unpack[MeaningKeywords]) -> None:
        self._scenes, self._given = scenes, dict(options)
        self._setups: dict[bytes, tuple[Options, Others]] = {}
        self._last: tuple[tuple[bytes, str], View] | None = None

    def verdict(self, record: Description) -> Verdict | None:
        """None if it has neither text nor program."""
        if not (expression := record.text or record.program):
            return None
        if record.scene not in self._scenes:
            return Verdict(record.id, expression, "wrong", f"the input has no scene {record.scene}")
        view, others = self._reading(record)
        try:
            verdict = _verdict(record, expression, matches(expression, view, others), view)
        except ExpressionError as error:
            return Verdict(record.id, expression, "not_understood", str(error))
        is_set = verdict.outcome == "ok" and record.targets
        if is_set and "several" not in self.meaning(record, expression)["families"]:
            reason = f"it speaks of one object, and the set has {len(record.targets)}"
            return Verdict(record.id, expression, "wrong", reason)
        return verdict

    def matches(self, record: Description, expression: str) -> Matches:
        """Of any expression, in the record's scene and under its settings."""
        return matches(expression, *self._reading(record))

    def meaning(self, record: Description, expression: str) -> dict[str, Any]:
        """The fields that say, in a record, what the expression means."""
        view, others = self._reading(record)
        return program_fields(read(expression, view, others), view)

    def _reading(self, record: Description) -> tuple[View, Others]:
        scene = self._scenes[record.scene]
        is_coded = calls_by_code(scene, record.name, record.text, record.program)
        setting = msgspec.json.encode([record.language, record.settings, is_coded])
        if setting not in self._setups:
            checked, every = _options(record, self._given), self._scenes.values()
            self._setups[setting] = checked, labels_of(map(coded, every) if is_coded else every, checked)
        options, others = self._setups[setting]
        if record.look and record.look.seen and not scene.looked:
            seen = with_look(coded(scene) if is_coded else scene, record.look, options.lexicon)
            return options.view(seen), others
        if self._last is None or self._last[0] != (setting, record.scene):
            self._last = (setting, record.scene), options.view(coded(scene) if is_coded else scene)
        return self._last[1], others


def _options(record: Description, given: dict[str, Any]) -> Options:
    stored = {key: value for key, value in record.settings.items() if key in MeaningKeywords.__annotations__}
    # A record is data: it may hold a configuration, but not name a file to read.
    if not isinstance(stored.get("config", {}), dict) or not isinstance(stored.get("incomplete", []), list):
        raise InputError(f"record {record.id}: its settings aren't as `deixis describe` writes them")
    if isinstance(margins := stored.get("config", {}).get("margins"), dict):
        # A record without this margin was made when its default held whatever `min_area` was.
        margins = {"never_small": MARGINS["never_small"].default} | margins
        stored["config"] = stored["config"] | {"margins": margins}
    try:
        return Options.of(stored | {"language": record.language} | given, MeaningKeywords)
    except InputError as error:
        raise InputError(f"record {record.id}: {error}") from None


def _verdict(record: Description, expression: str, found: Matches, view: View) -> Verdict:
    negative, targets = record.status == "no_target", record.targets or [record.target]
    others = tuple(other for other in found.possible if negative or other not in targets)
    fitted = objects_named(others) if others else "an object that isn't labelled"
    outcome: Outcome = "wrong"
    if negative and (others or found.unlabelled):
        reason = f"it should fit nothing, but {'fits' if found.certain else 'may fit'} {fitted}"
    elif negative:
        return Verdict(record.id, expression, "ok")
    elif gone := [id for id in targets if id not in view.places]:
        reason = f"scene {record.scene} has no {objects_named(gone)}"
    elif record.targets and not found.possible:
        reason = f"it no longer fits {len(targets)} objects"
    elif unfit := [id for id in targets if id not in found.possible]:
        reason = f"it doesn't fit {objects_named(unfit)}" + f", and may fit {fitted}" * bool(others)
    elif others or found.unlabelled:
        outcome, reason = "ambiguous", f"it may also fit {fitted}"
    elif unsure := [id for id in targets if id not in found.certain]:
        reason = f"it isn't certain of {objects_named(unsure)}"
    else:
        return Verdict(record.id, expression, "ok")
    return Verdict(record.id, expression, outcome, reason, others)
