"""The predicate for a part of a phrase. The grammar's own words find it, so it is the scene's own family."""

from functools import lru_cache

from deixis.english.grammar import Rule, tokenize
from deixis.english.phrasebook import Phrasebook, fixed_for
from deixis.language.families.attribute import Attribute
from deixis.language.families.negation import Negation
from deixis.language.families.relation import Relation
from deixis.language.lexicon.wordlist import ORDINALS
from deixis.language.rooms.places import InRoom
from deixis.language.view import Kind, Predicate, View, derived
from deixis.listening.phrases import Link, Phrase, Place
from deixis.listening.words import Word

_SIZES = {"big": "large", "small": "small", "tall": "tall", "short": "short", "long": "long"}
"""The places that a scene may have as attributes."""
_SUPERLATIVES = {"top": "highest", "bottom": "lowest", "big": "largest", "small": "smallest"}
_SUPERLATIVES |= {"tall": "tallest", "short": "shortest", "near": "nearest", "far": "farthest"}
_SUPERLATIVES |= {side: f"{side}most" for side in ("left", "right", "front", "back")}
_LINKS = {"left": "to the left of", "right": "to the right of", "front": "in front of", "beside": "next to"}
_LINKS |= {"near": "nearest to", "nearest": "nearest to", "far": "farthest from", "farthest": "farthest from"}
_LINKS |= {"between": "between and", "middle": "between and", "under": "under, below"}


def of_labels(view: View, phrase: Phrase) -> list[tuple[list[Word], Predicate]]:
    """Its attributes and its room, each with its words."""
    said = [([word], word.meaning, is_negated) for word, is_negated in phrase.attributes]
    said += [
        (one.words, _SIZES[one.sides[0]], one.is_negated) for one in phrase.places if is_label(view, one)
    ]
    return [
        (words, (InRoom if words[0].role == "room" else Negation if is_negated else Attribute)(word))
        for words, word, is_negated in said
        if not (is_negated and words[0].role == "room")
    ]


def is_label(view: View, place: Place) -> bool:
    """Whether "small" is something that the scene's objects are labelled with."""
    return bool(place.sides) and _SIZES.get(place.sides[0]) in _attributes(view) and not place.is_compared


def of_place(view: View, place: Place, kind: Kind) -> Predicate | None:
    if not 0 < place.number <= len(ORDINALS) or not (place.sides or place.is_row):
        return None
    if place.of_viewer and view.labels.rooms is not None:
        return _said(view, ("place",), [place.of_viewer], kind)
    side, ordinal = (place.sides or ["top"])[0], ORDINALS[place.number - 1]
    most = _SUPERLATIVES.get(side, "")
    if place.is_row:
        wordings = [f"in the {side} row" if place.number == 1 else f"in the {ordinal} row from the {side}"]
    elif place.number > 1:
        wordings = [f"{ordinal} from the {side}", f"{ordinal} {most}"] * (len(place.sides) == 1)
    elif len(place.sides) > 1:
        wordings = [" ".join(sorted(place.sides, key=("left", "right").__contains__))]
    else:
        wordings = [
            {"near": "front", "far": "back", "corner": "in the corner", "centre": "in the center"}.get(
                side, side
            ),
            most,
        ]
        wordings = (
            wordings[::-1] if place.words[-1].text.endswith("most") or side in ("near", "far") else wordings
        )
    return _said(
        view, ("place",) if place.is_row or side in ("corner", "centre") else ("head",), wordings, kind
    )


def of_link(view: View, link: Link, kind: Kind) -> Predicate | None:
    """One that no family measures is a relation that the scene may list."""
    wordings = _LINKS.get(link.name, link.name).split(", ")
    if link.number != 1:
        wordings = [f"{ORDINALS[link.number - 1]} {wordings[0]}"] if 0 < link.number <= len(ORDINALS) else []
    found = _said(view, ("preposition", "comparison", "span"), wordings, kind)
    if found and found.among and link.is_inverse:
        return None
    return found or (None if link.name in _LINKS or link.number != 1 else Relation(link.name))


def _said(view: View, symbols: tuple[str, ...], wordings: list[str], kind: Kind) -> Predicate | None:
    for words in filter(None, wordings):
        if (rule := _rule(fixed_for(view.labels), symbols, words)) and rule.predicate:
            return rule.predicate.within(kind) if rule.symbol in ("head", "comparison") else rule.predicate
    return None


@lru_cache(maxsize=1 << 10)
def _rule(book: Phrasebook, symbols: tuple[str, ...], words: str) -> Rule | None:
    tokens = list(tokenize(words))
    rules = (rule for symbol in symbols for rule in book.rules((symbol, tokens[0])))
    return next((rule for rule in rules if rule.tokens == tokens), None)


@derived
def _attributes(view: View) -> set[str]:
    return set(map(view.lexicon.attributes.canonical, view.labels.attributes))
