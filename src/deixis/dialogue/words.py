"""What a description tells: as a request, or later, when "the left one" is a candidate."""

import numpy as np

from deixis.dialogue.asking import alive
from deixis.dialogue.belief import MISSAID, SLIP, STRAY, Belief
from deixis.language.families.attribute import Attribute
from deixis.language.families.noun import Noun
from deixis.language.lexicon.wordlist import key
from deixis.listening.asides import with_asides
from deixis.listening.hearing import Hearing, matches
from deixis.listening.naming import names_in
from deixis.listening.parsing import readings
from deixis.listening.words import vocabulary
from deixis.logic import bitset, members
from deixis.logic.worlds import Flags

_AMONG_ALL = 0.5  # the chance that places are counted in the whole class, and not among the candidates
_TELLING = ("noun", "attribute", "place", "ordinal", "link", "relation")


def noun_in(belief: Belief, text: str) -> str | None:
    """Its own, as "next to the laptop" has none."""
    words = with_asides(vocabulary(belief.view.labels).words(text))
    head = readings(words, names_in(belief.view).is_here)[0].subject.head
    return head.meaning if head and head.role == "noun" else None


def may_name(belief: Belief, text: str) -> bool:
    words = vocabulary(belief.view.labels).words(text)
    return bool(noun_in(belief, text)) or any(word.role == "unknown" for word in words)


def opens_with_a_name(belief: Belief, text: str) -> bool:
    return any(f"{key(text)} ".startswith(f"{key(name)} ") for name in belief.view.labels.nouns)


def request(belief: Belief, text: str) -> Hearing:
    """Begin anew. What labels confirm counts as an answer too: "the cup" isn't met with "is it a cup?"."""
    view, (hearing, fits, of_nobody) = belief.view, belief.hear(text)
    belief.start(fits, of_nobody)
    if view.draws is None and hearing.proved is None and (noun := noun_in(belief, text)):
        certain, possible = view.truth(Noun(noun))
        if hearing.fitting and hearing.program:
            possible = bitset(matches(view, hearing.program).possible)
        if certain and belief.meant[belief.flags(possible)].sum() > belief.nobody.sum():
            belief.observe(np.where(belief.flags(possible), 1, SLIP), STRAY)
    return hearing


def is_weighed(belief: Belief, text: str) -> bool:
    """Whether words that nothing confirms still count: "mug" for a cup, or a color that has a score."""
    view = belief.view
    return all(
        word.role == "noun"
        or any(word.text in parts for parts in names_in(view).parts)
        or (
            word.role == "attribute"
            and view.draws is not None
            and view.truth(Attribute(word.meaning)).certain
        )
        for word in vocabulary(view.labels).words(text)
    )


def is_of_another_kind(belief: Belief, text: str) -> bool:
    if not noun_in(belief, text):
        return False
    heard = belief.hear(text)
    chances = heard.fits * belief.there * belief.worlds()
    return bool(chances[_slots(belief, _namesakes(belief))].sum() < (chances.sum() + heard.of_nobody) / 10)


def refine(belief: Belief, text: str, is_denial: bool) -> tuple[Hearing, bool]:
    """Weigh the belief by the words. Says whether they told anything."""
    running, namesakes = _ids(belief, alive(belief)), _namesakes(belief)
    # A listener leans to what is large or central. That has been counted once already.
    leaning = belief.hear("the one", namesakes).fits.clip(1e-6)
    fits = np.zeros_like(leaning)
    for among, trust in ((running, 1.0), (namesakes, _AMONG_ALL))[: 1 + (running != namesakes)]:
        heard = belief.hear(text, among)
        ratios = heard.fits / leaning * _slots(belief, among)
        fits = np.maximum(fits, trust * heard.fits.sum(0) * ratios / ratios.max(0).clip(1e-30))
    if not _tells(belief, text, heard.hearing, running):
        return heard.hearing, False
    fits = 1 - fits if is_denial else fits
    belief.observe(MISSAID + (1 - MISSAID) * fits, 1 - STRAY if is_denial else STRAY)
    return heard.hearing, True


def _tells(belief: Belief, text: str, hearing: Hearing, running: set[str]) -> bool:
    """Whether some word is checked, or is known to be false of a candidate, as "red" is of a blue cup."""
    unchecked = " ".join(hearing.unchecked).lower()
    words = vocabulary(belief.view.labels).words(text)
    if any(word.role in _TELLING and text[word.start : word.end] not in unchecked for word in words):
        return True
    clauses = hearing.program.clauses if hearing.program else ()
    said = [one for one, about in clauses if isinstance(one, Attribute) and about == (0,)]
    return any(
        (
            belief.flags(belief.view.presence.present & ~belief.view.truth(one).possible)
            & _slots(belief, running)
        ).any()
        for one in said
    )


def _ids(belief: Belief, objects: list[int]) -> set[str]:
    return set(belief.reading.ids(objects))


def _namesakes(belief: Belief) -> set[str]:
    """The candidates, and all of their names."""
    view, running = belief.reading, alive(belief)
    nouns = set(map(view.noun_of, running))
    return _ids(belief, [index for index in members(view.presence.present) if view.noun_of(index) in nouns])


def _slots(belief: Belief, ids: set[str]) -> Flags:
    return np.asarray(np.array([id in ids for id in belief.ids] + [False])[belief.who])
