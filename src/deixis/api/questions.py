"""The one fact that would let an object be described, as a question; and the worlds, given the answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from deixis.dialogue.replies import reply_to
from deixis.errors import InputError
from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.inflecting import indefinite_article
from deixis.language.lexicon.wordlist import key
from deixis.logic.worlds import Worlds
from deixis.perception.mistakes.evidence import NAME, UNNAMED
from deixis.perception.mistakes.facts import REPEATS, THERE, Fact, missed
from deixis.perception.mistakes.worlds import Beliefs
from deixis.scene import Scene, SceneObject

_RAREST_ANSWER, _PLAUSIBLE = 0.04, 0.25
_SPARE_TRIES, _MOST_TRIES = 1.5, 3_000_000  # the latter of detections, over all worlds

Answers = Sequence[tuple[str, str]]
"""Questions, in the order that they were asked, each with its answer."""
Draw = Callable[[Scene, Mapping[Fact, bool], int | None], Beliefs]
"""The worlds of a scene, given some facts and the tries that those take."""


class Questions:
    """`scene` holds the detections that may well be real. What has had `answers` isn't asked again."""

    def __init__(self, beliefs: Beliefs, answers: Answers = ()) -> None:
        self.scene, self._told = beliefs.likeliest(_PLAUSIBLE), {_plain(text): said for text, said in answers}
        self._names = {member.id: self._called(member) for member in self.scene.objects}
        self._facts = dict(self._with_facts(beliefs))
        self._texts, yes = list(self._facts), list(map(beliefs.holds, self._facts.values()))
        told = {
            flags.tobytes()
            for text, flags in zip(self._texts, yes, strict=True)
            if _plain(text) in self._told
        }
        is_open = np.array([flags.tobytes() not in told for flags in yes])  # nor in other words
        self._answers = np.array([yes, np.logical_not(yes)], np.float32) * is_open[:, None]

    def settling(self, worlds: Worlds, sentences: Sequence[int], level: float) -> str | None:
        """The question most likely to have an answer that brings a sentence to the level.

        Failing that, one that may halve the way there. Each sentence is the set of worlds where it is right.
        """
        right_in = np.array([worlds.unpack(right)[0] for right in sentences], np.float32)
        halfway, shares = (level + right_in.mean(1).max()) / 2, self._answers.mean(2)
        right = np.einsum("aqw,sw->aqs", self._answers, right_in).max(2) / right_in.shape[1]
        right *= (shares >= _RAREST_ANSWER) & (shares <= 1 - _RAREST_ANSWER / 2)
        settles, helps = ((right * (right >= bar * shares)).sum(0).tolist() for bar in (level, halfway))
        best = max(range(len(settles)), key=lambda place: (settles[place], helps[place]))
        return self._texts[best] if settles[best] or helps[best] else None

    def about_color(self, target: str, rival: str, colorless: str) -> str | None:
        """Whether they differ and, if they do, how."""
        ways = [self._differing(target, rival), self._differing(rival, target)]
        if not (told := [self._told[text] for text in map(_plain, ways) if text in self._told]):
            return ways[0]
        question = self._color(colorless)
        return question if reply_to((), told[0]).act == "yes" and _plain(question) not in self._told else None

    def meaning(self, question: str) -> Fact | SceneObject | None:
        """The fact that it asks of, or the object whose color; or None if it only leads to that."""
        wanted, members = _plain(question), self.scene.objects
        meanings: dict[str, Fact | SceneObject | None] = {}
        if wanted.endswith("differ in color"):
            meanings |= {self._differing(one.id, other.id): None for one in members for other in members}
        meanings |= {self._color(member.id): member for member in members}
        meanings |= self._facts
        for text, meant in meanings.items():
            if _plain(text) == wanted:
                return meant
        raise InputError(
            f"scene {self.scene.id}: {question!r} isn't one of its questions: "
            "give each as a record has it, in the order that they were asked"
        )

    def _differing(self, one: str, other: str) -> str:
        return f"do {self._name(one)} and {self._name(other)} differ in color?"

    def _color(self, id: str) -> str:
        return f"what color is {self._name(id)}?"

    def _with_facts(self, beliefs: Beliefs) -> Iterator[tuple[str, Fact]]:
        """Of two that tell the same, the first is asked."""
        called = [self._name(member.id) for member in beliefs.evidence.detections]
        for duplicate, originals in enumerate(beliefs.repeats):
            for real in set(originals.tolist()) - {-1}:
                text = f"are {called[real]} and {called[duplicate]} the same object?"
                yield text, Fact(duplicate, REPEATS, real)
        for index, (name, thing) in enumerate(zip(called, beliefs.found, strict=True)):
            yield f"is {name} really there?", Fact(index, THERE)
            for kind, value, _ in beliefs.values([thing]):
                if value != UNNAMED:
                    said = f"really {_indefinite(value)}" if kind == NAME else value
                    yield f"is {name} {said}?", Fact(index, kind, value)
        for kind, value, _ in beliefs.values(beliefs.missed):
            if kind == NAME and value != UNNAMED:
                yield f"did the detector miss {_indefinite(value)}?", missed(value)

    def _name(self, id: str) -> str:
        return self._names.get(id) or f"object {id}"

    def _called(self, member: SceneObject) -> str | None:
        """By its name, if it is alone or one of a pair."""
        others = [one for one in self.scene.objects if one.name == member.name and one is not member]
        if member.name and not others:
            return f"the {member.name}"
        if member.name and len(others) == 1 and member.point and (other := others[0].point):
            across, down = member.point[0] - other[0], member.point[1] - other[1]
            if across and abs(across) >= abs(down) / 2:
                return f"the {'left' if across < 0 else 'right'} {member.name}"
            if down:
                return f"the {'upper' if down < 0 else 'lower'} {member.name}"
        return None


def answered(scene: Scene, answers: Answers, lexicon: Lexicon, draw: Draw) -> Beliefs:
    """Each question is read as it was asked: of the worlds that the answers before it had left."""
    known: dict[Fact, bool] = {}
    beliefs, share, tries = draw(scene, known, None), 1.0, None
    wanted, most = beliefs.count, max(_MOST_TRIES // len(scene.objects), beliefs.count)
    for question, answer in answers:
        meant, reply = Questions(beliefs).meaning(question), reply_to((), answer)
        if reply.act == "pass":
            continue
        where = f"scene {scene.id}: the answer to {question!r}"
        if isinstance(meant, SceneObject):
            color = reply.rest.removeprefix("it's ").removeprefix("it is ")
            if not color or reply.is_denial or lexicon.attributes.group(color) != "color":
                raise InputError(f"{where} must be a color, not {answer!r}")
            colored = (given := scene.objects[scene.index(meant)]).replace(
                attributes=(*given.attributes, color)
            )
            scene = scene.replace(objects=[colored if one is given else one for one in scene.objects])
        elif reply.act not in ("yes", "no") or reply.rest:
            raise InputError(f'{where} must be yes, no or "I don\'t know", not {answer!r}')
        elif meant:
            known = known | {meant: reply.act == "yes"}
            if not (share := share * np.mean(beliefs.holds(meant) == known[meant]).item()):
                raise InputError(f"{where} can't be {answer!r}, by the scores and the answers before it")
            tries = min(round(_SPARE_TRIES * wanted / share), most)
        beliefs = draw(scene, known, tries)
    return beliefs


def _plain(question: str) -> str:
    return key(question).rstrip("? ")


def _indefinite(noun: str) -> str:
    return f"{indefinite_article(noun)} {noun}"
