"""Counts over a whole run, for the page's charts."""

import re
from collections import Counter
from typing import Any

from deixis.auditing.records import AuditedRecord
from deixis.description import Description
from deixis.report.roles import status_word

_MOST_BARS = 7
_LONGEST = 14  # words; longer sentences share a bar
_MOST_RIVALS = 5


class Summary:
    def __init__(self) -> None:
        self.scenes: set[str] = set()
        self._seen: set[tuple[str, str]] = set()
        self._statuses: Counter[str] = Counter()
        self._targets: Counter[int] = Counter()
        self._described: Counter[int] = Counter()
        self._lengths: Counter[int] = Counter()
        self._reasons: Counter[str] = Counter()
        self._audited: Counter[str] = Counter()
        self._negatives = 0
        self._sets = 0

    def add(self, record: Description) -> None:
        self.scenes.add(record.scene)
        if isinstance(record, AuditedRecord):
            self._audited[record.audit.outcome.replace("_", " ")] += 1
        if record.status == "no_target":
            self._negatives += 1
            return
        if record.text:
            self._lengths[min(len(record.text.split()), _LONGEST)] += 1
        self._sets += bool(record.targets)
        if record.targets or (record.scene, record.target) in self._seen:
            return
        self._seen.add((record.scene, record.target))
        self._statuses[status_word(record)] += 1
        if record.status != "skipped":
            rivals = min(record.same_name_rivals, _MOST_RIVALS)
            self._targets[rivals] += 1
            self._described[rivals] += bool(record.text)
        if not record.text:
            self._reasons[_kind_of_reason(record)] += 1

    def charts(self) -> dict[str, Any]:
        reasons = self._reasons.most_common(_MOST_BARS)
        if rest := self._reasons.total() - sum(count for _, count in reasons):
            reasons.append(("other reasons", rest))
        lengths = range(min(self._lengths, default=1), max(self._lengths, default=0) + 1)
        return {
            "objects": len(self._seen),
            "described": self._described.total(),
            "sentences": self._lengths.total(),
            "negatives": self._negatives,
            "sets": self._sets,
            "skipped": self._statuses["skipped"],
            "audited": self._audited.most_common(),
            "statuses": self._statuses.most_common(),
            "by_rivals": [
                (_capped(rivals, _MOST_RIVALS), self._described[rivals], count)
                for rivals, count in sorted(self._targets.items())
            ],
            "lengths": [(_capped(words, _LONGEST), self._lengths[words]) for words in lengths],
            "reasons": reasons,
        }


def _capped(number: int, most: int) -> str:
    return f"{number}{'+' * (number == most)}"


def _kind_of_reason(record: Description) -> str:
    """Without the ids, names and counts that make each reason one of a kind."""
    reason = (record.reason or status_word(record)).partition("; nor from")[0]
    for pattern, general in (
        (r"^can't be told from objects? .*?: ", ""),
        (r"^can't be told from objects? .*", "can't be told from another object"),
        (r"^(can't be told from what isn't labelled).*", r"\1"),
        (r"^its name, .*, may mean the same", "a like name"),
        (r"^its name, .*, is in doubt", "a doubtful name"),
        (r"^the same as object .*", "the same as another object"),
        (r"^(too \w+):.*", r"\1"),
        (r"^(no sentence is sure enough).*", r"\1"),
        (r"\d+(\.\d+%?|%)", "…"),
    ):
        reason = re.sub(pattern, general, reason)
    return reason
