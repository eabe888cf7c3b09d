"""A reviewer's decisions: the file that a report saves, and what they make of a stream of records."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec.structs import replace

from deixis.description import Description
from deixis.errors import InputError
from deixis.scene import Scene
from deixis.text import as_seen, open_text

if TYPE_CHECKING:
    from deixis.api.checking import Checker

REVIEW_FORMAT = 1
LONGEST_EDIT = 1000
_LEFT_OUT = {"reject": "rejected in the review", "drop": "passed over for another variant"}


class Decision(msgspec.Struct, frozen=True):
    """On the record with this id and `fingerprint`. An edit has a `text`."""

    record: str
    fingerprint: str
    verdict: Literal["accept", "reject", "edit", "drop"]
    text: str = ""


class _Versioned(msgspec.Struct):
    deixis_review: int


class _File(msgspec.Struct):
    decisions: list[Decision]


def fingerprint(record: Description) -> str:
    """Of what a reviewer judges: these words, for this box of this picture. Settings may change."""
    places = [
        place and [f"{value:.1f}" for value in place] for place in (record.box, record.point, *record.boxes)
    ]
    judged = [record.id, record.image, record.name, record.targets, places, record.text]
    return hashlib.sha256(ascii(judged).encode()).hexdigest()[:16]


def load_decisions(path: str | os.PathLike[str]) -> list[Decision]:
    with open_text(path) as file:
        content = file.read()
    try:
        if (
            version := msgspec.json.decode(content, type=_Versioned, strict=False).deixis_review
        ) != REVIEW_FORMAT:
            raise InputError(
                f"{path}: its format is {version}, and this release reads format {REVIEW_FORMAT}"
            )
        decisions = msgspec.json.decode(content, type=_File).decisions
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: isn't a review, as a report's Save button writes it: {error}") from None
    decisions = [replace(each, text=" ".join(as_seen(each.text).split())) for each in decisions]
    for each in decisions:
        if each.verdict == "edit" and not 0 < len(each.text) <= LONGEST_EDIT:
            raise InputError(f"{path}, record {each.record}: an edit needs a text of 1 to 1,000 characters")
    return decisions


class Review:
    """Where files differ on a record, the later holds. `left_out` counts records by cause."""

    def __init__(self, paths: Iterable[str | os.PathLike[str]], *, reviewed_only: bool = False) -> None:
        self.left_out: Counter[str] = Counter()
        self._reviewed_only = reviewed_only
        self._decisions: dict[str, list[tuple[Decision, str]]] = {}
        self._marks: Counter[str] = Counter()
        self._doubts: list[str] = []
        for path in paths:
            for decision in load_decisions(path):
                self._decisions.setdefault(decision.record, []).append((decision, os.fspath(path)))

    def applied(
        self, records: Iterable[Description], scenes: Mapping[str, Scene] | None
    ) -> Iterator[Description]:
        """Each record that is kept has its `review`. An edit is proved on `scenes`, if it can be.

        A decision on a record that never comes is known only at the end: write nothing for good before then.
        """
        from deixis.api.checking import Checker  # NumPy is slow to load

        checker, unmet = None if scenes is None else Checker(scenes), dict(self._decisions)
        for record in records:
            decision = _decision_on(record, unmet.pop(record.id, []))
            if decision is None and self._reviewed_only and record.text:
                self.left_out["not reviewed"] += 1
            elif decision is None:
                yield replace(record, review="none")
            elif decision.verdict in _LEFT_OUT:
                self.left_out[_LEFT_OUT[decision.verdict]] += 1
            else:
                kept = replace(record, review="accepted")
                if decision.verdict == "edit":
                    kept = self._proved(_reworded(record, decision.text), checker)
                self._marks[str(kept.review)] += 1
                yield kept
        for id, ((_, path), *_) in unmet.items():
            more = f", nor {len(unmet) - 1:,} more that are decided on" * (len(unmet) > 1)
            raise _of_other_records(path, f"there is no record {id}{more}")

    def notes(self) -> list[str]:
        """For a person."""
        words = {"accepted": "accepted", "edited": "edited and proved"}
        words["reviewer"] = "edited and not proved, so marked as the reviewer's"
        counts = [f"{self._marks[mark]:,} {said}" for mark, said in words.items() if self._marks[mark]]
        notes = [f"the review has {'; '.join(counts)}"] * bool(counts)
        notes += dict.fromkeys(self._doubts)  # all, since nothing in the export marks them out
        outcomes = ({(one.verdict, one.text) for one, _ in given} for given in self._decisions.values())
        if differing := sum(len(each) > 1 for each in outcomes):
            notes.append(f"the reviews differ on {differing:,} of the records: the last one given holds")
        return notes

    def _proved(self, edit: Description, checker: "Checker | None") -> Description:
        """Or as it is, if it can't be."""
        from deixis.english.grammar import LIKE_A_PROGRAM

        if checker is None:
            self._doubts.append("edits are proved only with --scenes")
        elif (verdict := checker.verdict(edit)) and not LIKE_A_PROGRAM.match(verdict.expression):
            if verdict.outcome == "ok":
                status = "unique" if edit.status == "unproved" else edit.status
                meaning = checker.meaning(edit, verdict.expression)
                return replace(edit, status=status, review="edited", **meaning)
            if verdict.outcome != "not_understood":
                self._doubts.append(f"look again at the edit of {edit.id}, {edit.text!r}: {verdict.reason}")
        return edit


def _reworded(record: Description, text: str) -> Description:
    """Nothing that was found for the old words holds of the new."""
    unknown = ("reason", "program", "clauses", "cost", "witness", "confidence", "question")
    cleared: dict[str, Any] = dict.fromkeys(unknown) | {"optimal": False, "relation_count": 0}
    cleared |= {field: [] for field in ("rivals", "spans", "landmarks", "families")}
    if record.look:  # what a model saw proves nothing
        cleared["look"] = replace(record.look, seen=[])
    status = "no_target" if record.status == "no_target" else "unproved"
    return replace(record, text=text, status=status, review="reviewer", **cleared)


def _decision_on(record: Description, given: list[tuple[Decision, str]]) -> Decision | None:
    for decision, path in given:
        if decision.fingerprint != fingerprint(record):
            raise _of_other_records(path, f"record {record.id} had another sentence, box or picture")
    return given[-1][0] if given else None


def _of_other_records(path: str, fault: str) -> InputError:
    return InputError(
        f"{path}: is a review of other records: {fault}. Give the records that were reviewed, or open "
        "the review in a report of these, which keeps the decisions that still apply, and save it again"
    )
