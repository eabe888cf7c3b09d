"""Which of a scene's names a phrase means. It goes by how the words relate, so it serves for any names."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.nouns import OBJECT
from deixis.language.lexicon.rewording import state_of
from deixis.language.lexicon.wordlist import Fit, pieces
from deixis.language.view import View, derived
from deixis.listening.cues import other_names
from deixis.listening.phrases import Phrase
from deixis.listening.vectors import Vector, vector
from deixis.listening.words import Word
from deixis.logic.worlds import Flags, Floats

TIES = ("is", "may be", "other name", "shares a word", "sounds alike", "is alike", "is not")
"""How a word may stand to a name."""
_LANDMARK_WEIGHTS = np.array([1, 0.6, 0.5, 0.3, 0, 0, 0])
_ALIKE, _NARROWER = 0.5, 0.08
_BESIDE_OWN = 0.4  # what a looser name loses where the scene has the very one


class Names:
    """The different names in a view. `of` has a row for each, with the chance that each object has it."""

    def __init__(self, view: View) -> None:
        self.lexicon, presence, nouns = view.lexicon, view.presence, view.lexicon.nouns
        chances: dict[str, dict[int, float]] = {}
        for index, member in enumerate(presence.objects):
            doubts = dict.fromkeys(member.maybe_names, 0.3) | dict(member.name_scores)
            for name, chance in doubts.items():
                chances.setdefault(nouns.word(name), {})[index] = min(max(chance, 0), 1)
            chances.setdefault(nouns.word(member.name or OBJECT), {})[index] = 1
        self.names, self._in_room = list(chances), view.labels.rooms is not None
        self.parts = [[] if _is_known(self.lexicon, name) else pieces(name) for name in self.names]
        """The words of those that are the user's own."""
        self.of = np.zeros((len(chances), view.worlds.size))
        for row, own in zip(self.of, chances.values(), strict=True):
            row[list(own)] = list(own.values())
        self.vectors = np.array([vector(" ".join(pieces(name))) for name in self.names])
        self.ties = lru_cache(maxsize=1 << 10)(self._ties)
        self.landmark = lru_cache(maxsize=1 << 10)(self._landmark)

    def _ties(self, word: str) -> Floats:
        """A row for each name, and a column for each of `TIES`."""
        return np.array([_ties(self.lexicon, word, name) for name in self.names]).reshape(-1, len(TIES))

    def _landmark(self, word: str) -> Floats | None:
        """How well each object answers to a word. The best match counts as a whole one. None if none does."""
        ties = self.ties(word)
        grades = np.maximum(
            (ties * _LANDMARK_WEIGHTS).max(1, initial=0), 0.25 * (ties[:, 5] > 0.6) * (1 - ties[:, 6])
        )
        if not grades.any():
            return None
        return self.spread((grades / grades.max()) ** 2 * self.favour(word, 1))

    def favour(self, word: str, least: int) -> Floats:
        """In a room that has enough called just "chair", that word seldom means an "office chair".

        Nor does a user's own label, such as "small-vehicle", mean whatever else may be one.
        """
        nouns = self.lexicon.nouns
        is_own = np.array([nouns.canonical(name) == nouns.canonical(word) for name in self.names])
        if self._in_room and (is_own @ self.of).sum() >= least:
            return np.where(is_own, 1, _NARROWER)
        if is_own.any() and not _is_known(self.lexicon, word):
            return np.where(self.ties(word)[:, 0], 1, _NARROWER)
        return np.ones(len(is_own))

    def by_parts(self, phrase: Phrase) -> Floats:
        """Among the user's own names with the head in them, "diet cola" favours "cola diet 330ml".

        And "cola" alone favours "cola 330ml", which leaves less unsaid.
        """
        weights, said = np.ones(len(self.names)), {word.text for word in phrase.extras}
        head = phrase.head.text if phrase.head else ""
        if rows := [row for row, parts in enumerate(self.parts) if head in parts]:
            scores = np.array([len(said & {*self.parts[row]}) - len(self.parts[row]) / 3 for row in rows])
            weights[rows] = _NARROWER ** (scores.max() - scores)
        return weights

    def spread(self, weights: Floats) -> Floats:
        """From a weight for each name to one for each object."""
        return np.asarray((weights[:, None] * self.of).max(0, initial=0))

    def is_here(self, word: Word) -> bool:
        return self.landmark(word.meaning) is not None

    def features(self, phrase: Phrase) -> Floats:
        """For each name: its ties to the head, to the words around that, and to the landmarks' words."""
        near = phrase.extras + [word for word, _ in phrase.attributes]
        far = [
            word for one in phrase.within() if one is not phrase for word in (one.head, *one.extras) if word
        ]
        head = self._most([phrase.head] if phrase.head else [])
        is_named = head[:, :3].max(initial=0)
        head[:, 1:3] *= 1 - _BESIDE_OWN * head[:, 0].max(initial=0) * (1 - head[:, 3:4] / 2)
        rest = np.hstack([self._most(near), self._most(far)])
        return np.hstack([head, rest * is_named, rest * (1 - is_named), head[:, 3:] * is_named])

    def tied(self, phrase: Phrase) -> Flags:
        """The names that its own nouns may mean. None, if its head means none."""
        if not phrase.head or not self.ties(phrase.head.meaning)[:, :3].any():
            return np.zeros(len(self.names), np.bool_)
        return np.asarray(self._most([phrase.head, *phrase.extras])[:, :3].any(1))

    def _most(self, words: Sequence[Word]) -> Floats:
        found = np.zeros((len(self.names), len(TIES)))
        for word in words:
            found = np.maximum(found, self.ties(word.meaning))
        return found


@derived
def names_in(view: View) -> Names:
    return Names(view)


@lru_cache(maxsize=1 << 16)
def _ties(lexicon: Lexicon, word: str, name: str) -> tuple[float, ...]:
    nouns = lexicon.nouns
    fit = max([nouns.fit(one, word) for one in (name, nouns.member(name) or name, *nouns.wordings(name))])
    spelt = {nouns.canonical(one) for one in (name, nouns.member(name) or name)}
    is_other = any(nouns.canonical(other) in spelt for other in other_names().get(word, ()))
    shares = not set(pieces(word)).isdisjoint(pieces(name))
    cosine = float(vector(word) @ vector(" ".join(pieces(name))))
    knows_word, knows_name = _is_known(lexicon, word), _is_known(lexicon, name)
    is_known = knows_word and knows_name and name != OBJECT
    if fit is Fit.YES:
        return 1, 0, 0, 0, 0, 0, 0
    if not knows_name and _is_lacking(word, name):
        return 0, 0, 0, 0, 0, 0, 1
    # People shorten "pepsi 500ml", but a "dog bed" is no dog.
    is_other |= not (knows_word or knows_name) and _bare(word) <= _bare(name)
    if fit or is_other:
        return 0, bool(fit) and name != OBJECT, is_other and not fit, shares, 0, 0, 0
    return 0, 0, 0, shares, max(cosine, 0), max(cosine - _ALIKE, 0) / (1 - _ALIKE), is_known


def _is_known(lexicon: Lexicon, word: str) -> bool:
    return word in lexicon.nouns.known or word in other_names()


def _bare(name: str) -> set[str]:
    return {part.replace("'", "").removesuffix("s") for part in pieces(name) or [name]}


def _is_lacking(word: str, name: str) -> bool:
    """As a vest is in "no-safety vest", or a mask in "face without mask"."""
    state = state_of(" ".join(pieces(name)))
    if not state or state[1] in ("with", "wearing") or state_of(" ".join(pieces(word))):
        return False
    return bool(({word, *other_names().get(word, ())} | _bare(word)) & {state[2], *_bare(state[2])})


def gist(words: Sequence[Word]) -> Vector:
    """One vector for some words."""
    total = sum([vector(word.text) for word in words], vector(""))
    return np.asarray(total / max(len(words), 1) ** 0.5)
