"""Words in chunks: a few that link, and then those that name or describe one thing."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from deixis.language.lexicon.wordlist import PREPOSITIONS
from deixis.listening.phrases import Phrase, Place
from deixis.listening.words import Word

LEADING = frozenset("link relation viewpoint not and that is there if command stop verb".split())
_OPENING = ("article", "owner", "it", "its", "viewer")
_ACROSS = ("left", "right")
_CROSSING = ("top", "bottom", "front", "back", "near", "far", "middle")
_PARTICIPLES = frozenset(
    "sits stands holds wears looks lies rests hangs held worn sat ridden hidden seen made".split()
)
_APART = ("beside", "near", "behind", "front", "above", "under", "opposite", "of")
_PIECES = frozenset("part half piece portion section area slice bit butt body top end".split())

IsHere = Callable[[Word], bool]
"""Whether the scene may have something that a word names."""


class Chunk(NamedTuple):
    lead: list[Word]
    body: list[Word]

    def has(self, *roles: str) -> bool:
        return any(word.role in roles for word in self.body)

    def led_by(self, *roles: str) -> bool:
        return any(word.role in roles for word in self.lead)

    @property
    def is_thing(self) -> bool:
        return self.has("noun", "one", "unknown")

    @property
    def links(self) -> list[Word]:
        return [word for word in self.lead if word.role in ("link", "relation", "viewpoint", "verb")]


def chunks(words: list[Word]) -> Iterator[Chunk]:
    chunk = Chunk([], [])
    for at, (word, after) in enumerate(zip(words, [*words[1:], None], strict=False)):
        said = [one for one in chunk.body if one.role not in ("article", "owner")]
        if word.role in ("idle", "aside"):
            continue
        if word.text == "top" and said and said[-1].role == "attribute" and chunk.links:
            word = word._replace(role="noun")  # "in a white top"
        if word.role == "unknown" and _is_verb(word, after, chunk):
            word = word._replace(role="verb")
        is_listing = word.role == "and" and said and not chunk.is_thing
        if is_listing and after and after.role == said[-1].role == "attribute":
            continue  # "black and white"
        is_named = chunk.has("noun", "one", "it", "viewer", "frame")
        # Terse speech leaves out "with": "woman blue shirt".
        follows = is_named and word.role == "attribute" and after and after.role in ("noun", "unknown")
        is_new = word.role in _OPENING and bool(said) and said[-1].role != "count"
        is_new |= is_named and _opens_side(words[at : at + 5])
        if chunk.body and (word.role in LEADING or follows or is_new):
            yield _with_noun(chunk)
            chunk = Chunk([], [])
        (chunk.lead if word.role in LEADING else chunk.body).append(word)
    if chunk.lead or chunk.body:
        yield _with_noun(chunk)


def _with_noun(chunk: Chunk) -> Chunk:
    """ "Next to the leftmost" is "next to the leftmost one", and no place of the subject's."""
    last = chunk.body[-1] if chunk.body else None
    if not last or chunk.is_thing or not chunk.has("article") or not chunk.links:
        return chunk
    is_ranked = last.role == "ordinal" or (last.role == "place" and last.text.endswith(("most", "est")))
    if is_ranked and chunk.links[-1].meaning in _APART and chunk.links[-1].text != "at":
        return Chunk(chunk.lead, [*chunk.body, Word("one", "one", "one", last.end, last.end)])
    return chunk


def _opens_side(words: list[Word]) -> bool:
    """Whether they go on as "left of the bed" does."""
    rest = [word for word in words if word.role not in ("place", "idle")]
    return words[0].role == "place" and bool(rest) and rest[0].text == "of"


def _is_verb(word: Word, after: Word | None, chunk: Chunk) -> bool:
    """Before a noun, as in "the sleeping dog", it is an adjective."""
    if word.text in PREPOSITIONS:
        return bool(after) and bool(chunk.body)
    if not (word.text in _PARTICIPLES or (len(word.text) > 4 and word.text.endswith(("ing", "ed")))):
        return False
    follows_noun = chunk.has("noun", "one", "it") or (not chunk.body and chunk.led_by("is", "that", "and"))
    return follows_noun or (bool(after and after.role in ("article", "link")) and not chunk.has("article"))


def phrase_of(body: list[Word], is_here: IsHere, is_negated: bool = False) -> Phrase:
    """The last noun is the head, as in "baby elephant", unless only an earlier one is here."""
    phrase, number = Phrase(), None
    names = [word for word in body if word.role == "noun"]
    if not names and not any(word.role == "one" for word in body):
        unknown = [word for word in body if word.role == "unknown"]
        names = [word for word in unknown if word.text not in _PIECES] or unknown
    phrase.head = [None, *names, *filter(is_here, names)][-1]
    for word in body:
        last = phrase.places[-1] if phrase.places else None
        if word.role in ("attribute", "room"):
            phrase.attributes.append((word, is_negated))
        elif word.role == "ordinal":
            phrase.places.append(number := Place([], [word], int(word.meaning), is_negated))
        elif word.role == "place" and number and not number.sides:
            number.sides.append(word.meaning)
            number.words.append(word)
        elif word.role == "place" and last and _cross(last, word.meaning):
            last.sides += [word.meaning] * (word.meaning != "corner")
            last.words.append(word)
        elif word.role == "place":
            phrase.places.append(Place([word.meaning], [word], 1, is_negated))
        elif word.role == "row" and last:
            last.is_row = True
            last.words.append(word)
        elif word.role == "count" and not phrase.count:
            phrase.count = word
        elif word is not phrase.head and word.role in ("noun", "unknown", "row", "count"):
            phrase.extras.append(word)
    return phrase


def _cross(place: Place, side: str) -> bool:
    """Whether two words make one place, as "top left" and "left corner" do."""
    if place.is_row or place.number != 1 or not place.sides:
        return False
    if side in ("corner", "end"):
        return place.sides[0] in _ACROSS + _CROSSING[:-1] and side == "corner"
    one, other = sorted((place.sides[0], side), key=_ACROSS.__contains__)
    return len(place.sides) == 1 and one in _CROSSING and other in _ACROSS
