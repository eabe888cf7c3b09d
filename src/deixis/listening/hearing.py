"""From a person's words to chances. The networks only propose: the interpreter says what is proved."""

from typing import NamedTuple

import numpy as np

from deixis.english.grammar import LIKE_A_PROGRAM
from deixis.english.programs import read
from deixis.english.reading import own_readings
from deixis.errors import ExpressionError, InputError
from deixis.language.families.noun import Noun
from deixis.language.families.several import Several
from deixis.language.view import Predicate, View
from deixis.listening.asides import with_asides
from deixis.listening.chances import Chances
from deixis.listening.idioms import paraphrased
from deixis.listening.meaning import Meaning
from deixis.listening.naming import names_in
from deixis.listening.parsing import readings
from deixis.listening.scoring import UNKNOWN, present
from deixis.listening.words import Word, vocabulary
from deixis.logic import Program, certain_matches, possible_matches
from deixis.logic.interpreter import TooHardError
from deixis.logic.worlds import Floats
from deixis.text import as_seen

LONGEST_TEXT = 2_000
_MOST_STEPS = 200_000
_IF_PROVED, _TO_NAMESAKES = 0.96, 0.45
"""How often people meant what their words were proved to fit, and how often another of its name if not."""
_IF_REFUTED, _LOOSE_FIT = 0.12, 0.25
"""What is left of the chances when nothing can fit the words, unless something does loosely."""
_AFTER = ("idle", "stop", "and")
_BEFORE = (*_AFTER, "command", "viewer", "is", "it")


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


_Read = tuple[Program[Predicate], Matches]


def hear(view: View, text: str, prior: Floats | None = None) -> Hearing:
    """`prior` weighs the objects beforehand, so "the left one" counts among those that still have weight."""
    if not isinstance(text, str):
        raise TypeError(f"expected a text, not a {type(text).__name__}")
    if len(text) > LONGEST_TEXT:
        raise InputError(f"the text has {len(text):,} characters, but the limit is {LONGEST_TEXT:,}")
    text = as_seen(text)
    words = with_asides(vocabulary(view.labels).words(text))
    if not present(view).any() or not words:
        return Hearing(np.zeros(view.worlds.size), None, [text.strip()] * bool(words))
    strict = _strictly(view, text, words)
    if strict and (only := _proved(view, *strict)) is not None and prior is None:
        return Hearing(_sure_of(view, only), strict[0], [], only, (only,))
    if strict and LIKE_A_PROGRAM.match(text):
        return _of_program(view, *strict)
    return _loosely(view, text, words, prior, strict)


def _loosely(view: View, text: str, words: list[Word], prior: Floats | None, strict: _Read | None) -> Hearing:
    """Where `resolve` reads the text too, and proves nothing, nor does this."""
    said = words
    words = words if view.labels.rooms is None else paraphrased(words, view.labels.attributes)
    loose = readings(words, names_in(view).is_here)
    chances = Chances(view, words, loose, prior)
    if not chances.is_understood:
        return Hearing(
            np.zeros(view.worlds.size), None, Meaning(view, loose[0], None).unchecked(text, words, None)
        )
    meanings = [Meaning(view, reading, chances.name_of(reading.subject)) for reading in loose]
    proofs = [matches(view, meaning.program) for meaning in meanings]
    # A reading that can't be true isn't the one meant.
    viable = [at for at, proof in enumerate(proofs) if proof.possible]
    meaning, proof = meanings[chosen := [*viable, 0][0]], proofs[chosen]
    is_exact = all(one.is_exact for one in meanings) and all(proofs[at] == proof for at in viable)
    is_exact &= [word[:2] for word in words] == [word[:2] for word in said]
    only = _proved(view, meaning.program, proof) if is_exact and not strict and prior is None else None
    if only is not None and not meaning.unchecked(text, words, only):
        return Hearing(_sure_of(view, only), meaning.program, [], only, (only,))

    each = chances.of_objects(proof.flags(view.worlds.size))
    best = int(each.argmax()) if each.sum() > 0.5 else None
    if best is not None and view.noun_of(best) != chances.name_of(loose[chosen].subject):
        meaning = Meaning(view, loose[chosen], view.noun_of(best))
    program, unchecked = meaning.program, meaning.unchecked(text, words, best)
    if strict and strict[1].possible:
        (program, proof), is_exact = strict, True
    elif is_exact and not (viable or unchecked or meaning.compares_within) and chances.best_fit < _LOOSE_FIT:
        each *= _IF_REFUTED
    return Hearing(each, program, unchecked, None, tuple(proof.certain) if is_exact and not unchecked else ())


def _proved(view: View, program: Program[Predicate], found: Matches) -> int | None:
    """Among chairs, "the chair nearest to the door" is seldom the office chair that is nearer still."""
    if found.only is None or program.variable_count == 1:
        return found.only
    names = names_in(view)
    said = [one.word for one, about in program.clauses if isinstance(one, Noun) and about == (0,)]
    return found.only if all(names.spread(names.favour(word, 2))[found.only] == 1 for word in said) else None


def _of_program(view: View, program: Program[Predicate], found: Matches) -> Hearing:
    weights = (1, UNKNOWN) @ found.flags(view.worlds.size) * present(view)
    return Hearing(_IF_PROVED * weights / max(weights.sum(), 1e-9), program, [], None, tuple(found.certain))


def matches(view: View, program: Program[Predicate]) -> Matches:
    facts, presence = view.facts(program), view.presence
    try:
        certain, possible = (
            find(program, facts, _MOST_STEPS) for find in (certain_matches, possible_matches)
        )
    except TooHardError:
        certain, possible = [], list(range(view.worlds.size))
    if (
        len(certain)
        == len(possible)
        < max([0, *[one.count for one, _ in program.clauses if isinstance(one, Several)]])
    ):
        return Matches([], [])  # "the two cups", where there is one
    return Matches(
        [at for at in certain if presence.solid >> at & 1],
        [at for at in possible if presence.present >> at & 1],
    )


def _strictly(view: View, text: str, words: list[Word]) -> _Read | None:
    """As `resolve` reads it with the scene's own words, or reads what is left without commands and typos."""
    first = next((at for at, word in enumerate(words) if word.role not in _BEFORE), 0)
    last = next((at for at in range(len(words), 0, -1) if words[at - 1].role not in _AFTER), 0)
    is_plain = not any(word.is_guess or word.role == "aside" for word in words)
    tidied = " ".join([word.text for word in words[first:last]]) * is_plain
    for attempt in dict.fromkeys((text, tidied)):
        try:
            if LIKE_A_PROGRAM.match(attempt):
                found = [read(attempt, view, lambda: None)]
            else:
                found = list(map(Program.of, own_readings(attempt, view.labels)))
        except (ExpressionError, RecursionError):
            continue
        if len(found) == 1:
            return found[0], matches(view, found[0])
    return None


def _sure_of(view: View, index: int) -> Floats:
    others = present(view) * (np.array(view.presence.names) == view.noun_of(index))
    others[index] = 0
    chances = others * (1 - _IF_PROVED) * _TO_NAMESAKES / max(others.sum(), 1e-9)
    chances[index] = _IF_PROVED
    return np.asarray(chances)
