"""What a model saw a person wear or hold: "the person in a red top"."""

from collections.abc import Iterator

from deixis.language.families.attribute import TOP, Attribute, is_phrase, scored_words
from deixis.language.labelled import Labelled, words_for
from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.inflecting import indefinite_article
from deixis.language.view import Form, Labels, Offer, View, derived
from deixis.logic import members


class Clothing(Labelled, frozen=True):
    """An attribute that is a phrase, and so follows its noun."""

    family, kin, yields = "clothing", "attribute", True
    costs = {"clothing": 2.0}

    def denote(self, view: View, /, *_: int) -> tuple[int, int]:
        return view.truth(Attribute(self.word))

    @classmethod
    def offers(cls, view: View, noun: str) -> list[Offer]:
        return _offers(view)

    @classmethod
    def least_cost(cls, view: View) -> float | None:
        return view.costs["clothing"] if view.labels.attributes and _offers(view) else None

    def contrasts(self, view: View) -> list["Clothing"]:
        words = sorted(scored_words(view)) if TOP.fullmatch(self.word) else []
        return [Clothing(word) for word in words if TOP.fullmatch(word)]

    def topic(self, lexicon: Lexicon) -> str | None:
        return "top" if TOP.fullmatch(self.word) else None

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        for label, word in words_for(labels.lexicon.attributes, filter(is_phrase, labels.attributes), None):
            wordings = [word]
            if top := TOP.fullmatch(word):
                worn = [word[3:], word[3:].removesuffix("top") + "shirt", top[1]]
                wordings = [f"{verb} {what}" for verb in ("in", "wearing") for what in worn]
            for symbol in ("location", "place") if top else ("place",):
                yield from cls(word).said(symbol, label, *wordings)
                yield cls(word).quoted(symbol, label, word)


def of_class(word: str) -> Attribute | Clothing:
    """An attribute as a class has it. A top follows the noun: "the left person in a red top"."""
    return Clothing(word) if TOP.fullmatch(word) else Attribute(word)


def top_in(color: str) -> str:
    """True of a shirt, a jacket or a dress, which a model tells apart less well than their colors."""
    return f"in {indefinite_article(color)} {color} top"


@derived
def _offers(view: View) -> list[Offer]:
    holders: dict[str, int] = {}
    for index in members(view.presence.visible):
        for word in view.presence.attributes[index]:
            if is_phrase(word) and word in scored_words(view):
                holders[word] = holders.get(word, 0) | 1 << index
    cost = view.costs["clothing"]
    return [Offer(Clothing(word), cost, objects, of_target=True) for word, objects in holders.items()]


FAMILY = Clothing
