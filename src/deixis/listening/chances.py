"""The chance that each object is the one meant: first its name, then what is said of it."""

from functools import cached_property

import numpy as np

from deixis.language.view import View, derived
from deixis.listening import features, networks
from deixis.listening.naming import names_in
from deixis.listening.phrases import Phrase, Reading
from deixis.listening.picture import Picture
from deixis.listening.scoring import Scorer, present
from deixis.listening.words import Word
from deixis.logic.worlds import Floats

_TELLING = ("noun", "attribute", "unknown", "place", "ordinal", "count")
_LEAST_NONE = 0.012
_LEAST_FOR_NETWORK, _MOST_NAMES, _MOST_MEMBERS = 0.03, 3, 40


class Chances:
    """`prior` weighs each object before anything is said."""

    def __init__(self, view: View, words: list[Word], readings: list[Reading], prior: Floats | None) -> None:
        self.view, self.words, self.readings, self.names = view, words, readings, names_in(view)
        self.subject, self.scorer = readings[0].subject, _scorer(view)
        self.prior = present(view) if prior is None else present(view) * prior / max(prior.max(), 1e-300)
        self.gists = features.gists(self.subject, words)
        self._named: dict[Word | None, Floats] = {}

    def of_names(self, phrase: Phrase) -> Floats:
        """With that of no name last."""
        if phrase.head not in self._named:
            seen = (
                features.name_features(self.view, phrase),
                features.head_features(self.view, phrase, self.words),
            )
            self._named[phrase.head] = networks.name_chances(*seen, self.gists, self.names.vectors)
        return self._named[phrase.head]

    def name_of(self, phrase: Phrase) -> str | None:
        chances = self.of_names(phrase)
        return self.names.names[int(chances[:-1].argmax())] if chances[-1] < 0.5 else None

    @property
    def is_understood(self) -> bool:
        """Whether any word says something of what is meant."""
        said = [word for word in self.words if word.role in _TELLING]
        strange = [word for word in said if word.role == "unknown" and not self.names.is_here(word)]
        strange = [word for word in strange if f"own {word.text}" not in networks.weights()["tokens"]]
        return len(strange) < len(said) or any(word.role == "one" for word in self.words)

    @cached_property
    def by_labels(self) -> Floats:
        return self.scorer.by_labels(self.subject)

    def of_objects(self, proofs: Floats) -> Floats:
        """`proofs` has the objects that the interpreter finds certain, and possible, in two rows."""
        evidence, named = self.prior * self.by_labels, self.of_names(self.subject)
        mass = named[:-1] * (self.names.of * evidence).max(1)
        if not mass.any():
            return np.zeros_like(evidence)
        share = mass.sum() / (mass.sum() + max(named[-1], _LEAST_NONE))
        chances = sum([one.chance * self._plainly(one, evidence) for one in self.readings], 0 * evidence)
        if isinstance(self.scorer.space, Picture):
            chances = self._as_people(chances, evidence, proofs)
        return np.asarray(share * chances / chances.sum())

    def _plainly(self, reading: Reading, evidence: Floats) -> Floats:
        weights = self.names.spread(self.of_names(reading.subject)[:-1]) * evidence
        fits = self.scorer.by_places(reading.subject, weights / weights.max())
        return np.asarray(weights * fits[0] * fits[1])

    def _as_people(self, chances: Floats, evidence: Floats, proofs: Floats) -> Floats:
        """Each likely name keeps its best object's weight, and the network shares it out."""
        best = (chances * (self.names.of == 1)).max(1)
        for row in np.argsort(-best)[:_MOST_NAMES].tolist():
            weights = evidence * (self.names.of[row] == 1)
            members = np.flatnonzero(weights > 1e-3 * weights.max())
            if best[row] >= _LEAST_FOR_NETWORK * best.max() and 1 < len(members) <= _MOST_MEMBERS:
                seen = self.seen(weights / weights.max(), members, proofs)
                said = features.tokens(self.subject, self.words)
                scores = networks.object_scores(seen, self.names.vectors[row], said, self.gists)
                shares = np.exp(scores - scores.max()) * weights[members]
                chances[members] = best[row] * shares / shares.sum()
        return chances

    def seen(self, weights: Floats, members: np.ndarray, proofs: Floats) -> Floats:
        """What the network is shown of one name's objects."""
        fits = sum(
            [one.chance * np.array(self.scorer.by_places(one.subject, weights)) for one in self.readings]
        )
        fits = np.asarray(fits)[:, members]
        rows = np.vstack([np.log(fits / fits.max(1, keepdims=True)) / 2, fits, proofs[:, members]]).T
        return np.hstack([rows, features.object_features(self.scorer, self.subject, members, weights)])


@derived
def _scorer(view: View) -> Scorer:
    return Scorer(view, Picture(view))
