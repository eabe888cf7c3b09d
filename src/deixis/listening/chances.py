"""The chance that each object is the one meant: first its name, then what is said of it."""

import numpy as np

from deixis.language.view import View, derived
from deixis.listening import features, networks
from deixis.listening.naming import names_in
from deixis.listening.phrases import Phrase, Reading
from deixis.listening.picture import Picture
from deixis.listening.room import Room
from deixis.listening.scoring import SIZE_LINKS, Scorer, present
from deixis.listening.vectors import english
from deixis.listening.words import Word
from deixis.logic.worlds import Floats

_IF_CERTAIN = 1.0
_MOST_TO_STRANGERS = {False: 0.02, True: 0.12}  # in a picture, people may take a couch for a chair
_LEAST_NONE, _TRUST = 0.012, 0.6
_MEASURED = ("left", "right", "above", "under", "near", "nearest", "far", "farthest", "beside", "between")
_LEAST_FOR_NETWORK, _MOST_NAMES, _MOST_MEMBERS = 0.03, 3, 40


class Chances:
    """`prior` weighs each object before anything is said."""

    def __init__(self, view: View, words: list[Word], readings: list[Reading], prior: Floats | None) -> None:
        self.view, self.words, self.readings, self.names = view, words, readings, names_in(view)
        self.subject, self.scorer = readings[0].subject, _scorer(view)
        self.in_picture = isinstance(self.scorer.space, Picture)
        self.prior = _prior(view) if prior is None else _prior(view) * prior / max(prior.max(), 1e-300)
        self.gists = features.gists(self.subject, words)
        self.best_fit = 0.0
        """Of any object under any reading, once `of_objects` has been asked."""
        self._named: dict[Word | None, Floats] = {}

    def of_names(self, phrase: Phrase) -> Floats:
        """With that of no name last. What goes with what in photos says little of rooms."""
        if phrase.head not in self._named:
            seen = (
                features.name_features(self.view, phrase),
                features.head_features(self.view, phrase, self.words),
            )
            chances = networks.name_chances(*seen, self.gists * self.in_picture, self.names.vectors)
            if phrase.head and not phrase.extras:
                chances[:-1] *= self.names.favour(phrase.head.meaning, 2)
            chances[:-1] *= self.names.by_parts(phrase)
            if not (self.in_picture or self.names.tied(phrase).any()):  # "the left one" has namesakes
                chances[:-1] *= np.where(self.names.of.sum(1) > 1, 1.5, 0.2)
            self._cap_strangers(chances[:-1], phrase)
            self._named[phrase.head] = chances / chances.sum()
        return self._named[phrase.head]

    def _cap_strangers(self, chances: Floats, phrase: Phrase) -> None:
        """A photo has a few names besides the one that was said. A room's fifty mustn't add up."""
        is_tied, counts = self.names.tied(phrase), 1 if self.in_picture else self.names.of.sum(1)
        tied, rest = (chances * counts) @ is_tied, (chances * counts) @ ~is_tied
        if 0 < (most := _MOST_TO_STRANGERS[self.in_picture] * tied) < rest:
            chances[~is_tied] *= most / rest

    def name_of(self, phrase: Phrase) -> str | None:
        chances = self.of_names(phrase)
        return self.names.names[int(chances[:-1].argmax())] if chances[-1] < 0.5 else None

    @property
    def is_understood(self) -> bool:
        """Whether a word says something of what is meant, or at least is English."""
        subject = self.subject
        if subject.places or subject.attributes or any(word.role in ("noun", "one") for word in self.words):
            return True
        said = [word.text for word in self.words if word.role in ("unknown", "count", "attribute")]
        said = [text for text in said if len(text) > 2 or not text.isalpha() or not text.isascii()]
        return 2 * sum([text.isdigit() or bool(english(text)) for text in said]) > len(said)

    def of_objects(self, proofs: Floats) -> Floats:
        """`proofs` has the objects that the interpreter finds certain, and possible, in two rows."""
        by_labels, named = self.scorer.by_labels(self.subject), self.of_names(self.subject)
        fits, is_tied = (self.names.of * by_labels * (self.prior > 0)).max(1), self.names.tied(self.subject)
        if is_tied.any():  # where no cup is purple, "the purple cup" isn't some other thing
            fits = np.minimum(fits, most := fits[is_tied].max())
            by_labels = np.minimum(by_labels, most)
        mass = named[:-1] @ fits
        if not mass:
            return 0 * by_labels
        chances = sum([one.chance * self._plainly(one, by_labels) for one in self.readings], 0 * by_labels)
        if self.in_picture:
            chances = self._as_people(chances, self.prior * by_labels, proofs)
        else:
            chances *= 1 + _IF_CERTAIN * proofs[0]
        return np.asarray(mass / (mass + max(named[-1], _LEAST_NONE)) * chances / chances.sum())

    def _plainly(self, reading: Reading, by_labels: Floats) -> Floats:
        subject = reading.subject
        if subject.head != self.subject.head or subject.attributes != self.subject.attributes:
            by_labels = self.scorer.by_labels(subject)
        weights = self.names.spread(self.of_names(subject)[:-1]) * self.prior * by_labels
        scorer = self.scorer.viewed(reading.viewpoints, weights)
        if subject.places or not subject.links:  # a landmark of its own says where to look
            weights = weights * scorer.space.heeded
        by_links, by_places = scorer.by_places(subject, weights / max(weights.max(), 1e-300))
        self.best_fit = max(self.best_fit, (by_links * by_places)[weights >= weights.max() / 2].max())
        return np.asarray(weights * by_links * by_places)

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
                # Players seldom find one thing by another, so the network makes too little of that.
                shares *= np.exp(2 * self._trust * seen[:, :2]).prod(1)
                chances[members] = best[row] * shares / shares.sum()
        return chances

    @property
    def _trust(self) -> Floats:
        """How much more the plain fits count, of links and of places."""
        is_measured = all(
            link.name in (*_MEASURED, *SIZE_LINKS) or link.is_negated for link in self.subject.links
        )
        is_rare = any(
            place.is_negated or place.is_row or place.number not in (1, 2) for place in self.subject.places
        )
        # The network expects a large object, even where the words ask for a small one.
        by_links = any(link.name == "smaller than" for link in self.subject.links)
        by_places = any(place.sides == ["small"] and place.is_compared for place in self.subject.places)
        return np.array([_TRUST * (is_measured + by_links), _TRUST * (is_rare or by_places)])

    def seen(self, weights: Floats, members: np.ndarray, proofs: Floats) -> Floats:
        """What the network is shown of one name's objects."""
        fits = sum(
            [one.chance * np.array(self.scorer.by_places(one.subject, weights)) for one in self.readings]
        )
        fits = np.asarray(fits)[:, members]
        rows = np.vstack([np.log(fits / fits.max(1, keepdims=True)) / 2, fits, proofs[:, members]]).T
        return np.hstack(
            [rows, features.object_features(self.scorer, self.subject, self.gists, members, weights)]
        )


@derived
def _scorer(view: View) -> Scorer:
    scene, is_spatial = view.scene, view.layout.positions is not None
    is_flat = view.labels.rooms is None and not scene.directions and view.layout.has_box.any()
    return Scorer(view, Room(view) if is_spatial and not is_flat else Picture(view))


@derived
def _prior(view: View) -> Floats:
    return present(view) * _scorer(view).space.noticed()
