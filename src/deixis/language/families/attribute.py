"""Attributes: "the red chair"."""

import re
from collections.abc import Iterator, Sequence

from deixis.language.labelled import Labelled, words_for
from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.wordlist import PREPOSITIONS, Fit, key
from deixis.language.view import Form, Labels, Offer, View, derived
from deixis.logic import members

VERBS = ("wearing", "holding", "carrying", "riding")
TOP = re.compile(r"in an? (\w+) top")


class Attribute(Labelled, frozen=True):
    family = "attribute"
    costs = {"color": 1.0, "attribute": 1.4}

    def denote(self, view: View, /, *_: int) -> tuple[int, int]:
        fit, presence = view.lexicon.attributes.fit, view.presence
        word = view.lexicon.attributes.canonical(self.word)
        # Labels may be complete, but what a model saw never is.
        is_closed = view.closed_world and not is_seen(view, word)
        # "Green trees" may hold a brown one.
        certain, possible = 0, presence.unlabelled if is_closed else presence.groups
        for label, objects in presence.labels.items():
            sure, unsure = label.attributes, label.maybe_attributes
            if view.scene.looked:
                sure, unsure = _bearing_on(view, word, sure), _bearing_on(view, word, unsure)
            grade = fit(sure, self.word, is_closed)
            certain |= objects if grade is Fit.YES else 0
            possible |= objects if grade or fit(unsure, self.word, True) else 0
        return certain, certain | possible & ~presence.denied.get(word, 0)

    @classmethod
    def offers(cls, view: View, noun: str) -> list[Offer]:
        return _offers(view)

    @classmethod
    def least_cost(cls, view: View) -> float | None:
        return min(view.costs["color"], view.costs["attribute"]) if view.labels.attributes else None

    def contrasts(self, view: View) -> list["Attribute"]:
        attributes = view.lexicon.attributes
        said = [other.word for other in view.offered(Attribute) if isinstance(other, Attribute)]
        alike = [word for word in said if attributes.group(word) == attributes.group(self.word)]
        words = [word for word in alike if not attributes.fit([self.word], word, True)]
        words += attributes.opposites(self.word)
        if is_seen(view, attributes.canonical(self.word)):
            words = [word for word in words if word in scored_words(view)]  # the model wasn't asked of others
        return list(map(Attribute, words))

    def topic(self, lexicon: Lexicon) -> str | None:
        return lexicon.attributes.group(self.word)

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        attributes = labels.lexicon.attributes
        own = (labels.own or labels).attributes if labels.verbatim else None
        for label, word in words_for(attributes, labels.attributes, own):
            attribute, spelling = cls(word), attributes.spelling(label)
            # "The in use cup" can't be read without the marks.
            if " " not in word or PREPOSITIONS.isdisjoint(word.split()):
                yield from attribute.said("adjective", label, spelling)
            yield from (attribute.quoted("adjective", label, text) for text in (word, label))
            yield from attribute.said("adjective", label, spelling, key(label))


@derived
def _offers(view: View) -> list[Offer]:
    holders: dict[str, int] = {}
    for index in members(view.presence.visible):
        for word in adjectives(view, index):
            holders[word] = holders.get(word, 0) | 1 << index
    return [
        Offer(Attribute(word), cost_of(view, word), objects, of_target=is_seen(view, word))
        for word, objects in holders.items()
    ]


def is_seen(view: View, word: str) -> bool:
    """Whether a model looked for it. Such a word finds no landmark, and nothing is counted by it."""
    return bool(view.scene.looked) and word in scored_words(view)


def _bearing_on(view: View, word: str, listed: Sequence[str]) -> tuple[str, ...]:
    """A color in a model's phrase isn't the object's own: a "white" man may be in a red top."""
    canonical = view.lexicon.attributes.canonical
    return tuple(
        other
        for other in listed
        if canonical(other) == word
        or (TOP.fullmatch(other) and TOP.fullmatch(word))
        or not any(is_phrase(one) and is_seen(view, one) for one in (word, canonical(other)))
    )


@derived
def scored_words(view: View) -> set[str]:
    """Those that a model gave a score, for any object."""
    kinds = (scores for member in view.scene.objects for _, scores in member.attribute_scores)
    return {view.lexicon.attributes.canonical(word) for scores in kinds for word, _ in scores}


@derived
def adjectives(view: View, index: int) -> list[str]:
    """An object's attributes that may be said, without synonyms."""
    attributes = view.lexicon.attributes
    listed = view.presence.attributes[index] if Attribute in view.settings.families else ()
    words = list({attributes.canonical(word): word for word in listed}.values())
    words = [word for word in words if not (is_phrase(word) and word in scored_words(view))]
    return [word for word in words if attributes.is_sayable(word)]


def sharp_adjectives(view: View, index: int) -> list[str]:
    """Those to count by. A viewer and a model draw the line of "brown" in different places."""
    return [word for word in adjectives(view, index) if not is_seen(view, word)]


def is_phrase(word: str) -> bool:
    """Such as "in a red top" or "holding a cup"."""
    first, _, rest = word.partition(" ")
    return bool(rest) and (first in PREPOSITIONS or first in VERBS)


def cost_of(view: View, word: str) -> float:
    return view.costs["color" if view.lexicon.attributes.group(word) == "color" else "attribute"]


FAMILY = Attribute
