"""Sentences from elsewhere as candidates: those that single out their object join its records."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from deixis.api.grounding import LIKELY
from deixis.api.looks import look_of
from deixis.api.options import Options
from deixis.api.records import program_fields
from deixis.api.weighing import Crops
from deixis.auditing.audited import Audited
from deixis.auditing.pipeline import Audit, Sentences
from deixis.description import Description
from deixis.english.programs import read
from deixis.errors import ExpressionError
from deixis.language.families.attribute import Attribute
from deixis.language.families.clothing import Clothing
from deixis.language.view import View
from deixis.scene import Scene

_TELLING = 0.03  # a suspicion this low means that the words, and not the object's size, gave it its chance
_UNSAID: dict[str, Any] = dict.fromkeys(("reason", "program", "clauses", "cost", "confidence", "question"))
_UNSAID |= {"optimal": False, "relation_count": 0, "families": [], "landmarks": [], "rivals": []}


class Proposals:
    """`kept` has the fields of each object's new records, and `outcomes` counts the sentences' fates."""

    def __init__(
        self, sentences: Sentences, scenes: Sequence[Scene], options: Options, crops: Crops | None = None
    ) -> None:
        self.kept: dict[tuple[str, str], dict[str, dict[str, Any]]] = {}
        self.outcomes: Counter[str] = Counter()
        self.first_unmatched = ""
        by_id = {scene.id: scene for scene in scenes}
        results = Audit(sentences, scenes, options).results(crops=crops)
        in_order = sorted(results, key=lambda one: (one.scene or "", one.number))
        for id, own in groupby(in_order, attrgetter("scene")):
            view = options.view(by_id[id]) if id in by_id else None
            for audited in own:
                if view is None or audited.outcome == "unmatched":
                    self.outcomes["of no object"] += 1
                    self.first_unmatched = self.first_unmatched or f"{audited.place}: {audited.reason}"
                else:
                    self.outcomes[self._take(audited, view)] += 1

    def _take(self, audited: Audited, view: View) -> str:
        if len(audited.targets) != 1 or (target := view.places[audited.targets[0]]) in view.skipped:
            return "not of one target"
        if audited.outcome in ("wrong", "ambiguous"):
            return audited.outcome
        if any(_denies(view, target, text) for text in (audited.text, audited.reading) if text):
            return "wrong"
        is_telling = (
            audited.outcome == "fine" or not view.namesakes(target) or (audited.suspicion or 0) <= _TELLING
        )
        fields: dict[str, Any] = {
            "text": audited.text,
            "spans": [(0, len(audited.text))],
            "witness": audited.targets,
        }
        if audited.proved and audited.reading:
            program = read(audited.reading, view, lambda: None)
            fields |= {
                "status": "unique",
                "look": look_of(view, target, program),
                **program_fields(program, view),
            }
        elif is_telling and (audited.chance or 0) >= LIKELY:
            fields |= {"status": "likely", "look": look_of(view, target, None), "confidence": audited.chance}
        else:
            return "not sure enough"
        self.kept.setdefault((view.scene.id, audited.targets[0]), {})[audited.text] = fields
        return str(fields["status"])

    def joined(self, records: list[Description]) -> list[Description]:
        """Each object's come after its own, unless those have the same words."""
        joined: list[Description] = []
        for key, group in groupby(records, attrgetter("scene", "target")):
            joined += (own := list(group))
            texts = {record.text for record in own}
            fresh = [fields for text, fields in self.kept.get(key, {}).items() if text not in texts]
            for number, fields in enumerate(fresh if own[0].status != "skipped" else (), start=1):
                joined.append(replace(own[0], id=f"{own[0].id}:p{number}", **_UNSAID | fields))
        return joined

    def summary(self) -> str:
        counts = ", ".join(f"{count:,} {outcome}" for outcome, count in self.outcomes.most_common())
        return f"{self.outcomes.total():,} proposed: {counts}" + f" (first: {self.first_unmatched})" * bool(
            self.first_unmatched
        )


def _denies(view: View, target: int, text: str) -> bool:
    """The listener forgives a false color where no other object is likely. A data set shouldn't."""
    try:
        clauses = read(text, view, lambda: None).clauses
    except ExpressionError:
        return False
    looks = [one for one, about in clauses if about == (0,) and isinstance(one, Attribute | Clothing)]
    return not all(view.truth(look).possible >> target & 1 for look in looks)
