"""How well each object fits a phrase, from 0 to 1."""

import numpy as np

from deixis.language.families.attribute import Attribute
from deixis.language.families.negation import Negation
from deixis.language.families.noun import Noun
from deixis.language.layout import slices
from deixis.language.lexicon.wordlist import Fit
from deixis.language.view import CERTAIN, Kind, Predicate, View, derived
from deixis.language.view import Link as Pairing
from deixis.listening.cues import looks
from deixis.listening.naming import names_in
from deixis.listening.phrases import Link, Phrase, Place
from deixis.listening.predicates import is_label, of_labels, of_link, of_place
from deixis.listening.space import Measure, Space, step
from deixis.logic.worlds import Floats, Indices

UNKNOWN, REFUTED = 0.15, 0.001
"""How well a word fits where the labels are silent, and where they deny it. Where they confirm it, 1."""
_LEAST_FIT = 0.02  # of a place or a link: people err, and so do readings
_FAINT = 0.15  # of the largest one's area
_MOST_LANDMARKS, _MOST_ENDS = 48, 6
_FARNESS = ("far", "farthest")
_COUNTED_FROM = {"left": 0.6, "near": 0.2, "top": 0.1, "right": 0.1}
_ANY = Kind("")
SIZE_LINKS = {"bigger than": "big", "smaller than": "small", "taller than": "tall", "shorter than": "short"}


class Scorer:
    def __init__(self, view: View, space: Space) -> None:
        self.view, self.space, self.names = view, space, names_in(view)

    def viewed(self, viewpoints: list[Link], candidates: Floats) -> "Scorer":
        found = {link.name: self.landmark(link.landmarks[0]) for link in viewpoints}
        ends = {name: weights for name, weights in found.items() if weights is not None}
        return Scorer(self.view, self.space.viewed(ends, _relative(candidates))) if ends else self

    def by_labels(self, phrase: Phrase) -> Floats:
        """From its attributes, its room, and what it is not."""
        fits = np.ones(self.view.worlds.size)
        for _, predicate in of_labels(self.view, phrase):
            fits = fits * _labelled(self.view, predicate)
        for word in phrase.denied:
            fits = fits * np.where(graded(self.view, Noun(word.meaning)) == 1, REFUTED, 1)
        return fits

    def by_places(self, phrase: Phrase, weights: Floats) -> tuple[Floats, Floats]:
        """From its links, and from its places. Each narrows down those that the next one compares."""
        by_links, by_places = np.ones((2, len(weights)))
        salience = self.space.salience
        weights = weights * np.minimum(salience / (_FAINT * (salience * weights).max() + 1e-12), 1) ** 2
        # "The left cup on the table" is the left one of those on the table.
        for link in sorted(phrase.links, key=lambda link: link.name in (*self.space.nearness, *_FARNESS)):
            if (fits := self._link(link, _relative(weights * by_links))) is not None:
                by_links = by_links * _settled(fits, link.is_negated)
        weights = weights * (0.1 + 0.9 * _relative(by_links * (weights > 0.01)) ** 2)
        for place in sorted(phrase.places, key=lambda place: (not place.is_row, place.number != 1)):
            if (fits := self._place(place, _relative(weights * by_places))) is not None:
                by_places = by_places * _settled(fits, place.is_negated)
        return by_links, by_places

    def landmark(self, phrase: Phrase, alike: Floats | None = None) -> Floats | None:
        """Weights, the best of them 1. Without a noun, as in "by the red one", it is like its subject."""
        weights = self.names.landmark(phrase.head.meaning) if phrase.head else alike
        if weights is None or not (weights := weights * present(self.view) * self.by_labels(phrase)).any():
            return None
        if phrase.links or phrase.places:
            weights = weights * np.prod(self.by_places(phrase, _relative(weights)), 0)
        return _relative(weights)

    def _place(self, place: Place, weights: Floats) -> Floats | None:
        if is_label(self.view, place):
            return None
        if place.is_row and (row := of_place(self.view, place, _ANY)):
            fits = graded(self.view, row)
            if place.number > 1 or (fits * weights).max() > 0.5:
                return fits
        if place.of_viewer and (around := self.space.around(place.sides == ["front"])) is not None:
            return around
        if not place.sides:  # "the second cup" is counted as one reads, or from the nearest
            ways = {side: self._place(Place([side], [], place.number), weights) for side in _COUNTED_FROM}
            return sum(
                [_COUNTED_FROM[side] * way for side, way in ways.items() if way is not None], 0 * weights
            )
        fits = ranked(self.space.toward(place.sides, weights), weights, place.number)
        return np.sqrt(fits) if place.is_row else fits

    def _link(self, link: Link, weights: Floats) -> Floats | None:
        ends = [found for one in link.landmarks if (found := self.landmark(one, weights)) is not None]
        size = SIZE_LINKS.get(link.name)
        if not ends:  # "taller than the rest"
            return ranked(self.space.toward([size], weights), weights, 1) if size else None
        head = link.landmarks[0].head
        is_amid = link.name == "middle" and (len(link.landmarks) > 1 or (head and head.is_plural))
        if (link.name == "between" or is_amid) and len(ends) == len(link.landmarks):
            return self._between(ends[0], ends[-1])
        count = link.landmarks[0].count
        if count and count.meaning != "0" and (link.is_inverse or link.name == "with"):
            return self._having(link, int(count.meaning), ends[0], weights)
        if link.name in (*self.space.nearness, *_FARNESS, "between") or is_amid:
            return self._near(link, ends[0], weights)
        landmarks = likeliest(ends[0], _MOST_LANDMARKS)
        if size:
            values, softness = self.space.toward([size], weights)
            fits = step((values[:, None] - values[landmarks]) / softness[landmarks] - 2)
        else:
            fits = self.space.linked(link.name, landmarks, link.is_inverse)
        if self.view.labels.relations and isinstance(said := of_link(self.view, link, _ANY), Pairing):
            rows = self.view.rows(said, not link.is_inverse, CERTAIN)
            listed = np.array([self.view.worlds.unpack(rows[index]) for index in landmarks]).T
            fits = np.where(listed, 1, np.nan_to_num(fits, nan=0.5) * (0.3 if listed.any() else 1))
        fits = fits * ends[0][landmarks]
        fits[landmarks, np.arange(len(landmarks))] = 0
        return np.asarray(fits.max(1))

    def _having(self, link: Link, count: int, end: Floats, weights: Floats) -> Floats:
        """ "With two monitors": each goes to the candidate that it fits best, and the closest count wins."""
        landmarks, is_candidate = likeliest(end, _MOST_LANDMARKS), weights >= 0.3 * weights.max()
        fits = np.nan_to_num(self.space.linked(link.name, landmarks, link.is_inverse))
        fits[landmarks, np.arange(len(landmarks))] = 0
        best = np.maximum(fits[is_candidate].max(0), 0.8 * fits[is_candidate].max(initial=0.3))
        shares = np.minimum(fits / best, 1) ** 4 * end[landmarks]
        misses = abs(shares.sum(1) - count)
        excess = np.maximum(misses - misses[is_candidate].min(), 0)
        return np.asarray(shares.max(1) ** 0.25 / (1 + 6 * excess**2))

    def _near(self, link: Link, end: Floats, weights: Floats) -> Floats:
        """Even "near" is a preference for the nearest, though several may be near."""
        landmarks, sign = likeliest(end, _MOST_LANDMARKS), 1 if link.name in _FARNESS else -1
        distances = self.space.distances(landmarks) - 2 * np.log(end[landmarks])
        distances[landmarks, np.arange(len(landmarks))] = 1e3 if len(landmarks) > 1 else -sign * 1e3
        least, is_strict = distances.min(1), link.name.endswith("est")
        fits = ranked((sign * least, np.full_like(least, 0.03 if is_strict else 0.06)), weights, link.number)
        if is_strict or sign > 0:
            return fits
        close = 1 / (1 + (least / 0.3) ** 4)
        return np.asarray(np.maximum(fits * (0.5 + 0.5 * close), (0.9 if link.is_negated else 0.4) * close))

    def _between(self, one: Floats, other: Floats) -> Floats:
        best = np.zeros_like(one)
        for first in likeliest(one, _MOST_ENDS).tolist():
            for second in likeliest(other, _MOST_ENDS).tolist():
                if first != second and (one is not other or first < second):
                    fits = self.space.between(first, second) * one[first] * other[second]
                    fits[[first, second]] = 0
                    best = np.maximum(best, fits)
        return best


def ranked(measure: Measure, weights: Floats, number: int) -> Floats:
    """Whether each object has `number` - 1 others ahead of it."""
    (values, softness), members = measure, np.flatnonzero(weights > 0.01)
    values, fits = values * np.sign(number), np.full(len(weights), 0.0)
    for part in slices(len(members), len(members)):
        own = members[part, None]
        ahead = step((values[members] - values[own]) / np.minimum(softness[members], softness[own]))
        counts = (np.nan_to_num(ahead, nan=0.3) * weights[members] * (members != own)).sum(1)
        fits[own[:, 0]] = 1 / (1 + 2.2 * abs(counts - (abs(number) - 1))) ** 3
    return fits


def likeliest(weights: Floats, most: int) -> Indices:
    found = np.flatnonzero(weights > 0.02)
    return found if len(found) <= most else found[np.argsort(-weights[found], kind="stable")[:most]]


@derived
def graded(view: View, predicate: Predicate) -> Floats:
    certain, possible = map(view.worlds.unpack, view.truth(predicate))
    return np.where(certain, 1, np.where(possible, UNKNOWN, REFUTED))


@derived
def present(view: View) -> Floats:
    """Less for what a viewer may overlook, and 0 for what isn't an object of its own."""
    presence, unpack = view.presence, view.worlds.unpack
    return np.where(unpack(presence.visible), 1, 0.3) * unpack(presence.present & ~presence.unlabelled)


@derived
def _labelled(view: View, predicate: Predicate) -> Floats:
    """A word that no object is known to have counts only against those that can't have it."""
    if isinstance(predicate, Negation):
        fits = _scored(view, predicate.word)
        return np.where(fits == UNKNOWN, 0.8, np.maximum(1 - fits, REFUTED))
    fits = _scored(view, predicate.word) if isinstance(predicate, Attribute) else graded(view, predicate)
    return np.where(fits == UNKNOWN, 1, fits) if np.isin(fits, (UNKNOWN, REFUTED)).all() else fits


def _scored(view: View, word: str) -> Floats:
    """A model's score for an attribute says more than its three values do. So may a name: "white-pawn"."""
    fits, attributes, names = graded(view, Attribute(word)).copy(), view.lexicon.attributes, names_in(view)
    canonical = attributes.canonical
    if word in looks() and fits.max() < 1:
        return np.where(graded(view, Attribute(looks()[word])) == 1, 1, UNKNOWN)
    for parts, own in zip(names.parts, names.of == 1, strict=True):
        if (fit := attributes.fit(parts[:-1], word, False)) is not Fit.MAYBE:
            fits[own & (fits == UNKNOWN)] = 1 if fit else REFUTED
    for index, member in enumerate(view.presence.objects):
        for value, score in (pair for _, scores in member.attribute_scores for pair in scores):
            is_ruled_out = view.scene.looked and value in member.not_attributes  # as firmly as by a label
            if canonical(value) == canonical(word) and not is_ruled_out:
                fits[index] = min(max(score, 10 * REFUTED), 1)
    return fits


def _relative(weights: Floats) -> Floats:
    return np.asarray(weights / max(weights.max(), 1e-300))


def _settled(fits: Floats, is_negated: bool) -> Floats:
    fits = np.nan_to_num(fits, nan=UNKNOWN)
    return _LEAST_FIT + (1 - _LEAST_FIT) * ((1 - fits) ** 2 if is_negated else fits)
