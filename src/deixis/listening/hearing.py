"""From a person's words to chances. The networks only propose: the interpreter says what is proved."""

from typing import NamedTuple

import numpy as np

from deixis.english.grammar import LIKE_A_PROGRAM, tokenize
from deixis.english.phrasebook import own_book, with_rare
from deixis.english.programs import read
from deixis.errors import ExpressionError, InputError
from deixis.language.view import Predicate, View
from deixis.listening.chances import Chances
from deixis.listening.meaning import Meaning
from deixis.listening.naming import names_in
from deixis.listening.parsing import readings
from deixis.listening.scoring import present
from deixis.listening.words import Word, vocabulary
from deixis.logic import Program, certain_matches, possible_matches
from deixis.logic.interpreter import TooHardError
from deixis.logic.worlds import Floats
from deixis.text import as_seen

LONGEST_TEXT = 2_000
_MOST_STEPS = 200_000
_IF_PROVED, _TO_NAMESAKES = 0.98, 0.7
"""How often people meant what their words were proved to fit, and how often another of its name if not."""
_IF_REFUTED = 0.4
_AROUND = ("command", "idle", "viewer", "stop", "and", "is", "it")


class Hearing(NamedTuple):
    """`chances` has one for each of the view's objects, and the rest of 1 is for none of them.

    `fitting` are the objects that all of the text is proved to be true of.
    """

    chances: Floats
    program: Program[Predicate] | None
    unchecked: list[str]
    proved: int | None = None
    fitting: tuple[int, ...] = ()


class Matches(NamedTuple):
    certain: list[int]
    possible: list[int]

    @property
    def only(self) -> int | None:
        return self.certain[0] if len(self.certain) == len(self.possible) == 1 else None

    def flags(self, size: int) -> Floats:
        flags = np.zeros((2, size))
        flags[0, self.certain], flags[1, self.possible] = 1, 1
        return flags


def hear(view: View, text: str, prior: Floats | None = None) -> Hearing:
    """`prior` weighs the objects beforehand, so "the left one" counts among those that still have weight."""
    if not isinstance(text, str):
        raise TypeError(f"expected a text, not a {type(text).__name__}")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"the text has {len(text):,} characters, but the limit is {LONGEST_TEXT:,}")
    text = as_seen(text)
    words = vocabulary(view.labels).words(text)
    if not present(view).any() or not words:
        return Hearing(np.zeros(view.worlds.size), None, [text.strip()] * bool(words))
    strict = _strictly(view, text, words)
    if strict and (only := (found := matches(view, strict)).only) is not None and prior is None:
        return Hearing(_sure_of(view, only), strict, [], only, (only,))

    loose = readings(words, names_in(view).is_here)
    chances = Chances(view, words, loose, prior)
    meanings = [Meaning(view, reading, chances.name_of(reading.subject)) for reading in loose]
    proofs = [matches(view, meaning.program) for meaning in meanings]
    # A reading that can't be true isn't the one meant.
    viable = [pair for pair in zip(meanings, proofs, strict=True) if pair[1].possible]
    meaning, proof = (viable or [(meanings[0], proofs[0])])[0]
    is_exact = all(one.is_exact for one in meanings) and all(other == proof for _, other in viable)
    only = proof.only if is_exact and not strict and prior is None else None
    if only is not None and not meaning.unchecked(text, words, only):
        return Hearing(_sure_of(view, only), meaning.program, [], only, (only,))
    program = meaning.program
    if strict and found.possible:
        program, proof, is_exact = strict, found, True
    each = chances.of_objects(proof.flags(view.worlds.size))
    unchecked = meaning.unchecked(text, words, int(each.argmax()) if each.sum() > 0.5 else None)
    if not chances.is_understood:
        return Hearing(0 * each, None, unchecked)
    fitting = tuple(proof.certain) if is_exact and not unchecked else ()
    return Hearing(each, program, unchecked, None, fitting)


def matches(view: View, program: Program[Predicate]) -> Matches:
    facts, presence = view.facts(program), view.presence
    try:
        certain, possible = (
            find(program, facts, _MOST_STEPS) for find in (certain_matches, possible_matches)
        )
    except TooHardError:
        certain, possible = [], list(range(view.worlds.size))
    return Matches(
        [at for at in certain if presence.solid >> at & 1],
        [at for at in possible if presence.present >> at & 1],
    )


def _strictly(view: View, text: str, words: list[Word]) -> Program[Predicate] | None:
    """As `resolve` reads it, or reads what is left without commands and typos."""
    first = next((at for at, word in enumerate(words) if word.role not in _AROUND), 0)
    last = next((at for at in range(len(words), 0, -1) if words[at - 1].role not in _AROUND[:4]), 0)
    tidied = " ".join([word.text for word in words[first:last]]) * (not any(word.is_guess for word in words))
    book = own_book(view.labels)
    for attempt in dict.fromkeys((text, tidied)):
        try:
            unknown = [token for token in tokenize(attempt) if not book.knows(token)]
            if LIKE_A_PROGRAM.match(attempt) or all(
                map(with_rare(book, view.labels).knows, unknown) if unknown else ()
            ):
                return read(attempt, view, lambda: None)
        except ExpressionError:
            continue
    return None


def _sure_of(view: View, index: int) -> Floats:
    others = present(view) * (np.array(view.presence.names) == view.noun_of(index))
    others[index] = 0
    chances = others * (1 - _IF_PROVED) * _TO_NAMESAKES / max(others.sum(), 1e-9)
    chances[index] = _IF_PROVED
    return np.asarray(chances)
