"""A dialogue: from a request, by questions and answers, to one object."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Unpack

import numpy as np

from deixis.api.believing import belief_about
from deixis.api.grounding import LIKELY
from deixis.api.options import HIGHEST_CONFIDENCE, MeaningKeywords, Options, as_scene
from deixis.api.speaker import objects_named
from deixis.dialogue.asking import Asked, Question, alive, questions
from deixis.dialogue.replies import Reply, reply_to
from deixis.dialogue.traits import name_for
from deixis.dialogue.wording import capitalized, worded
from deixis.dialogue.words import is_of_another_kind, is_weighed, may_name, opens_with_a_name, refine, request
from deixis.english.sentence import write
from deixis.errors import ExpressionError, InputError
from deixis.language.families.attribute import Attribute
from deixis.language.families.noun import Noun
from deixis.listening.hearing import LONGEST_TEXT
from deixis.logic import bitset, members
from deixis.scene import Scene, SceneObject

Status = Literal["unique", "likely", "ambiguous", "no_match"]

_MOST_QUESTIONS, _MOST_PASSES = 20, 3  # for one request, and in a row
_LEAST_BITS = 0.6  # for a question to be worth asking, times the doubt that may be left
_NOTHING_FITS = 0.65  # the chance of none of these at which a request gets no question
_TURNED_DOWN, _THERE_IS_ANOTHER = 0.002, 0.1


class DialogueKeywords(MeaningKeywords, total=False):
    without: str | Iterable[str]
    seed: int


@dataclass(frozen=True)
class Turn:
    """`text` is what to say: the `question`, or how it ended. The next four are as in a `Grounding`.

    `answers` has each answer that the question offers, with the objects that it is proved true of.
    The scene doesn't settle the answer for any other. `programs` are what the question's options mean.
    """

    text: str
    best: str | None
    probabilities: dict[str, float]
    status: Status
    unchecked: list[str]
    question: str | None
    answers: dict[str, list[str]]
    programs: list[str]

    @property
    def done(self) -> bool:
        return self.question is None

    def __str__(self) -> str:
        return self.text


class Dialogue:
    """It asks until one object has the chance `confidence`, and with `choices=False` only for yes or no."""

    def __init__(
        self,
        scene: Scene,
        *,
        confidence: float = 0.9,
        choices: bool = True,
        calibration: str | os.PathLike[str] | None = None,
        **options: Unpack[DialogueKeywords],
    ) -> None:
        checked = Options.of(options, DialogueKeywords)
        if not (isinstance(confidence, float) and 0.5 < confidence <= HIGHEST_CONFIDENCE):
            raise InputError(
                f"--confidence must be above 0.5 and {HIGHEST_CONFIDENCE} at most, not {confidence!r}"
            )
        if checked.language != "natural":
            raise InputError("a dialogue is in the natural language only")
        self._scene, self._confidence, self._choices = as_scene(scene), confidence, choices
        self._belief = belief_about(scene, checked, calibration)
        self._last: Turn | None = None
        self._asked: list[Asked] = []
        self._corrected_at = 0  # patience begins anew there
        self._pending: Question = ()
        self._offered: list[str] = []
        self._requested = ""

    def say(self, text: str) -> Turn:
        """A request, an answer or a correction, in any words."""
        if not isinstance(text, str):
            raise TypeError(f"expected a text, not a {type(text).__name__}")
        if len(text) > LONGEST_TEXT:
            raise InputError(f"the text has {len(text):,} characters, but the limit is {LONGEST_TEXT:,}")
        reply, last = reply_to(self._offered, text), self._last
        if reply.act and (reply.rest or not self._pending) and opens_with_a_name(self._belief, text):
            reply = Reply(rest=text.lower())  # "no parking sign"
        if reply.act == "restart":
            self._last = self._request(reply.rest)
        elif last is None or (last.best is None and (reply.rest or not reply.act)):
            self._last = self._request(text if reply.rest else "")
        elif last.best is None:
            return last
        elif self._is_new(reply):
            self._last = self._request(reply.rest)
        elif self._pending or reply.rest or reply.act in ("no", "other"):
            self._last = self._follow(reply, last.best)
        assert self._last
        return self._last

    def chance(self, target: str | int | SceneObject, word: str | None = None) -> float | None:
        """Given all that was said: that an object is real or, if it is, that it has an attribute or a name.

        None if neither the labels nor the scores speak of that.
        """
        belief, lexicon = self._belief, self._belief.view.lexicon
        own = belief.who == belief.places.get(self._scene.objects[self._scene.index(target)].id, -1)
        weights = own * belief.there * belief.worlds()
        if word is None:
            return round(float(weights.sum()), 12)
        attribute, noun = lexicon.attributes.word(word), lexicon.nouns.word(word)
        labels = belief.view.presence.labels
        words = {lexicon.attributes.word(one) for label in labels for one in label.attributes}
        is_noun = noun in lexicon.nouns.known and attribute not in words | lexicon.attributes.known
        is_noun |= any(noun == lexicon.nouns.word(label.name) for label in labels if label.name)
        certain, possible = map(
            belief.flags, belief.view.truth(Noun(noun) if is_noun else Attribute(attribute))
        )
        true, false = weights[certain].sum(), weights[~possible].sum()
        return float(true / (true + false)) if true + false > weights.sum() / 2 else None

    def _is_new(self, reply: Reply) -> bool:
        """Once it is done, a noun or a strange word begins anew. In an answer, only another noun does."""
        if not reply.rest or reply.is_denial or (self._pending and reply.rest == self._requested):
            return False
        if self._pending or reply.act:
            return is_of_another_kind(self._belief, reply.rest)
        return may_name(self._belief, reply.rest)

    def _request(self, text: str) -> Turn:
        belief, self._asked, self._requested = self._belief, [], reply_to((), text).rest
        self._corrected_at = 0
        if not text:
            belief.forget()
            return self._next([])
        hearing = request(belief, text)
        if belief.view.draws is None and hearing.proved is not None:
            return self._end("unique", [])
        if belief.chances()[-1] >= _NOTHING_FITS:
            return self._end("no_match", hearing.unchecked)
        # Words that are proved true of several objects get a question, however the listener leans.
        return self._next(hearing.unchecked, must_ask=len(hearing.fitting) > 1)

    def _follow(self, reply: Reply, best: str) -> Turn:
        belief, options, unchecked = self._belief, self._pending, list[str]()
        if reply.act == "any":
            return self._end("ambiguous", [], will_do=True)
        said = [reply.choice] if reply.choice is not None else []
        said += [len(options)] if reply.act in ("no", "other") else []
        said += range(len(options)) if reply.act == "yes" else []
        if said and options:
            belief.answer(options, said)
        elif reply.act in ("no", "other"):
            belief.observe(np.where(belief.who == belief.places[best], _TURNED_DOWN, 1), 1)
        if reply.act == "other":
            belief.observe(1, _THERE_IS_ANOTHER)
        has_told = bool(said)
        for description in reply.descriptions:
            hearing, is_telling = refine(belief, description, reply.is_denial)
            unchecked, has_told = unchecked + hearing.unchecked, has_told or is_telling
        if options:
            self._asked.append(Asked(options, has_told))
        else:
            self._corrected_at = len(self._asked)
        return self._next(unchecked)

    def _next(self, unchecked: list[str], must_ask: bool = False) -> Turn:
        belief, chances = self._belief, self._belief.chances()
        if chances.max() >= self._confidence and not must_ask:
            return self._end("no_match" if chances.argmax() == len(belief.ids) else "likely", unchecked)
        passes = [not one.was_answered for one in self._asked[self._corrected_at :]]
        if len(passes) >= _MOST_QUESTIONS or sum(passes[-_MOST_PASSES:]) == _MOST_PASSES:
            return self._end("ambiguous", unchecked, gives_up=True)
        running, doubt = bitset(alive(belief)), 1 - max(self._confidence, chances.max())
        for options in questions(belief, self._asked, _LEAST_BITS * doubt, self._choices):
            try:
                question, words = worded(belief.reading, options, running)
            except ExpressionError:  # English has no clear way to ask it
                continue
            self._pending, self._offered = options, words
            return self._turn(question, "ambiguous", unchecked)
        if chances.argmax() == len(belief.ids):
            return self._end("no_match", unchecked)
        is_likely = running.bit_count() == 1 and chances.max() >= LIKELY
        return self._end("likely" if is_likely else "ambiguous", unchecked)

    def _end(
        self, status: Status, unchecked: list[str], will_do: bool = False, gives_up: bool = False
    ) -> Turn:
        self._pending, self._offered = (), []
        view, running = self._belief.reading, alive(self._belief)
        if status == "no_match" or not running:
            return self._turn("I see nothing like that.", "no_match", unchecked)
        trait = name_for(view, running[0])
        name = write(trait.program, view).text if trait else objects_named(view.ids(running[:1]))
        if status != "ambiguous":
            text = f"{capitalized(name)}."
        elif will_do:
            text = f"Then I'll take {name}."
        elif gives_up or len(running) == 1:
            text = f"I'm not sure. My best guess is {name}."
        else:
            text = f"I can't tell {objects_named(view.ids(running))} apart."
        return self._turn(text, status, unchecked)

    def _turn(self, text: str, status: Status, unchecked: list[str]) -> Turn:
        view, options = self._belief.reading, self._pending
        pairs = zip(self._belief.ids, self._belief.chances().tolist(), strict=False)
        chances = dict(sorted(pairs, key=lambda pair: -pair[1]))
        question = text if options else None
        if remarked := [words for words in unchecked if not is_weighed(self._belief, words)]:
            text = f"I can't check {' or '.join(map(repr, remarked))}. {text}"
        answers = {}
        for words, trait in zip(self._offered, options, strict=True):
            others = bitset([at for one in options if one is not trait for at in members(one.possible)])
            answers[words if len(options) > 1 else "yes"] = view.ids(members(trait.certain & ~others))
        if options:
            some = bitset([at for one in options for at in members(one.possible)])
            answers["neither" if len(options) > 1 else "no"] = view.ids(
                members(view.presence.present & ~some)
            )
        programs = [str(view.spelt(trait.program)) for trait in options]
        best = None if status == "no_match" else next(iter(chances))
        return Turn(text, best, chances, status, unchecked, question, answers, programs)
