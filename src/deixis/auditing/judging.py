"""What holds of one sentence in its scene. The listener gives chances, and only the interpreter proves."""

from collections.abc import Container, Sequence
from typing import Any, NamedTuple

from deixis.api.describing import describe_tasks
from deixis.api.grounding import LIKELY, Grounding, summary
from deixis.api.options import Options
from deixis.api.resolving import Matches, matches
from deixis.api.speaker import objects_named
from deixis.api.weighing import Crops, heard_with
from deixis.auditing.audited import Audited, Outcome
from deixis.english.phrasebook import Others
from deixis.errors import ExpressionError, InputError
from deixis.formats.sentences.sentence import Sentence
from deixis.language.lexicon.nouns import OBJECT
from deixis.listening import Hearing, hear, hearing
from deixis.scene import Scene, some_of

FAULT_RATE = 0.1
"""The share of wrong targets that is expected before a sentence is read."""
_WRONG = 0.5  # the suspicion from which a sentence is called wrong
_RIVAL = 0.25  # a rival has this share of the target's chance, or more
_OF_NOTHING = 0.01  # words that fit nothing are mostly ones that the listener doesn't know
_LEAST_CHANCE = 1e-3
_MOST_OTHERS = 20


class _Finding(NamedTuple):
    outcome: Outcome
    suspicion: float
    reason: str | None = None
    others: Sequence[str] = ()
    proved: bool = False

    def fields(self) -> dict[str, Any]:
        rounded = {"suspicion": round(self.suspicion, 4), "others": list(self.others[:_MOST_OTHERS])}
        return self._asdict() | rounded


def unmatched(sentence: Sentence, scene: Scene | None, reason: str) -> Audited:
    return Audited(**_about(sentence, scene, sentence.targets), outcome="unmatched", reason=reason)


def _about(sentence: Sentence, scene: Scene | None, targets: list[str]) -> dict[str, Any]:
    return {
        "number": sentence.number,
        "place": sentence.place,
        "id": sentence.id,
        "scene": scene.id if scene else sentence.scene,
        "image": scene.image if scene else sentence.image,
        "targets": targets,
        "no_target": sentence.negative,
        "text": sentence.text,
    }


class Judge:
    """Of the sentences of one scene. `others` gives the words of the other scenes."""

    def __init__(self, scene: Scene, options: Options, others: Others, crops: Crops | None = None) -> None:
        self._scene, self._options, self._others, self._crops = scene, options, others, crops
        self._view = options.view(scene)
        self._names = {member.id: member.name or OBJECT for member in scene.objects}
        self._shares: dict[str, dict[str, float]] = {}
        self._suggestions: dict[str, str | None] = {}

    def __call__(self, sentence: Sentence, targets: list[str]) -> Audited:
        about = _about(sentence, self._scene, targets)
        if len(targets) != 1:
            return Audited(**about, **_of_none_or_several(targets, self._exactly(sentence.text)).fields())
        (target,) = targets
        try:
            heard = heard_with(self._crops, self._view, sentence.text)
        except InputError as error:
            finding = _Finding("not_checkable", FAULT_RATE, str(error))
        else:
            said = summary(self._view, heard)
            finding = self._of_one(target, heard, said)
            chance = round(said.probabilities.get(target, 0), 4)
            about |= {"chance": chance, "reading": said.reading, "unchecked": said.unchecked}
        is_settled = finding.outcome == "fine" and finding.proved
        return Audited(
            **about, **finding.fields(), suggestion=None if is_settled else self._suggestion(target)
        )

    def _of_one(self, target: str, heard: Hearing, said: Grounding) -> _Finding:
        if said.status == "unique" and said.best == target:
            return _Finding("fine", 0, proved=True)
        chances = said.probabilities
        chance, suspicion = chances.get(target, 0), self._suspicion(target, chances)
        if said.status == "unique" and said.best:
            reason = f"it fits only {self._named(said.best)}"
            return _Finding("wrong", max(suspicion, _WRONG), reason, [said.best], True)
        if target in (fitting := self._view.ids(heard.fitting)) and len(fitting) > 1:
            rivals = [id for id in fitting if id != target]
            return _Finding("ambiguous", max(suspicion, 1 - chance), _fits_too(rivals), rivals, True)
        return self._unproved(target, said, self._possible(heard), suspicion if said.reading else FAULT_RATE)

    def _unproved(self, target: str, said: Grounding, possible: Container[str], suspicion: float) -> _Finding:
        """A chance may rest on size alone, so beside unchecked words, the rest must rule an object out."""
        chances, best, is_checked = said.probabilities, said.best, not said.unchecked
        chance, others = chances.get(target, 0), [id for id in chances if id != target]
        alike = [id for id in others if self._names[id] == self._names[target]]
        lacking = f"the labels can't confirm {some_of(list(map(repr, said.unchecked)), 4)}"
        if suspicion >= _WRONG and best and best != target and (best in alike or best in possible):
            points = f"points to {self._named(best)} ({chances[best]:.0%}, against {chance:.0%})"
            if is_checked or target not in possible:
                return _Finding("wrong", suspicion, f"it {points}", [best])
            return _Finding("not_checkable", suspicion, f"{lacking}; a guess {points}", [best])
        if is_checked and best is None and target not in possible:
            return _Finding("wrong", max(suspicion, _WRONG), "it fits no object")
        if chance >= LIKELY and (is_checked or (alike and alike[0] not in possible)):
            return _Finding("fine", suspicion, None if is_checked else lacking)
        if not is_checked:
            return _Finding("not_checkable", suspicion, lacking)
        if best and (rivals := [id for id in others if chances[id] >= _RIVAL * max(chance, _RIVAL)]):
            reason = f"it may as well mean {objects_named(rivals)}"
            return _Finding("ambiguous", max(suspicion, 1 - chance), reason, rivals)
        return _Finding("not_checkable", suspicion, "no labelled object clearly fits")

    def _suspicion(self, target: str, chances: dict[str, float]) -> float:
        """By Bayes' rule, from how much the words raise the other objects' chances over the target's."""
        share = min(max(self._share(target), _LEAST_CHANCE), 1 - FAULT_RATE)
        own, every = chances.get(target, 0), sum(chances.values())
        rest = every - own + _OF_NOTHING * max(1 - every, 0)
        if_wrong = FAULT_RATE * (rest + _LEAST_CHANCE) / (1 - share)
        if_right = (1 - FAULT_RATE) * (own + _LEAST_CHANCE) / share
        return if_wrong / (if_wrong + if_right)

    def _share(self, target: str) -> float:
        """Its chance among its namesakes before anything more is said.

        The listener expects people to speak of large and central objects. The root discounts half of that:
        a speck is a suspect target, but no sentence should be blamed for its target's size alone.
        """
        if (name := self._names[target]) not in self._shares:
            chances = summary(self._view, hear(self._view, name)).probabilities
            roots = {id: (chances[id] + 1e-9) ** 0.5 for id, other in self._names.items() if other == name}
            total = sum(roots.values())
            self._shares[name] = {id: root / total for id, root in roots.items()}
        return self._shares[name][target]

    def _possible(self, heard: Hearing) -> Container[str]:
        if heard.program is None:
            return self._names
        return set(self._view.ids(hearing.matches(self._view, heard.program).possible))

    def _exactly(self, text: str) -> Matches | None:
        try:
            return matches(text, self._view, self._others)
        except ExpressionError:
            return None

    def _named(self, id: str) -> str:
        return f"{self._names[id]} {id}"

    def _suggestion(self, target: str) -> str | None:
        if target not in self._suggestions:
            (record,) = describe_tasks([(self._scene, [self._scene.index(target)])], self._options)
            self._suggestions[target] = record.text
        return self._suggestions[target]


def _of_none_or_several(targets: list[str], fit: Matches | None) -> _Finding:
    """The listener looks for one object, so only a sentence in Deixis's own English can be checked."""
    if fit is None:
        meant = "several objects" if targets else "no object"
        return _Finding(
            "not_checkable", FAULT_RATE, f"it is meant for {meant}, and isn't in Deixis's English"
        )
    others = [id for id in fit.certain if id not in targets]
    if unfit := [id for id in targets if id not in fit.possible]:
        return _Finding("wrong", 1, f"it doesn't fit {objects_named(unfit)}", others, True)
    if others and targets:
        return _Finding("ambiguous", 1, _fits_too(others), others, True)
    if others:
        return _Finding("wrong", 1, f"it should fit nothing, but fits {objects_named(others)}", others, True)
    if set(fit.certain) == set(fit.possible) == set(targets) and not fit.unlabelled:
        return _Finding("fine", 0, proved=True)
    return _Finding("not_checkable", FAULT_RATE, "the labels leave open which objects it fits")


def _fits_too(rivals: list[str]) -> str:
    return f"it also fits {objects_named(rivals)}"
