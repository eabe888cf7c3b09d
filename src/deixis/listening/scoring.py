"""How well each object fits a phrase, from 0 to 1."""

import numpy as np

from deixis.language.families.attribute import Attribute
from deixis.language.families.relation import Relation
from deixis.language.families.row import Row
from deixis.language.layout import slices
from deixis.language.view import CERTAIN, Predicate, View, derived
from deixis.listening.naming import names_in
from deixis.listening.phrases import Link, Phrase, Place
from deixis.listening.space import Measure, Space, step
from deixis.logic.worlds import Floats, Indices

UNKNOWN, REFUTED = 0.15, 0.004
"""How well a word fits where the labels are silent, and where they deny it. Where they confirm it, 1."""
_LEAST_FIT = 0.02  # of a place or a link: people err, and so do readings
_FAINT = 0.15  # of the largest one's area
_MOST_LANDMARKS, _MOST_ENDS = 48, 8
_SUPERLATIVES = {"nearest": -1, "near": -1, "farthest": 1, "far": 1}
_COUNTED_FROM = {"left": 0.6, "near": 0.2, "top": 0.1, "right": 0.1}
SIZES = {"big": "large", "small": "small", "tall": "tall", "short": "short", "long": "long"}
"""The places that a scene may have as attributes."""


class Scorer:
    def __init__(self, view: View, space: Space) -> None:
        self.view, self.space, self.names = view, space, names_in(view)

    def by_labels(self, phrase: Phrase) -> Floats:
        """From its attributes. A word that no object is known to have counts against none but the refuted."""
        fits = np.ones(self.view.worlds.size)
        sizes = [
            (SIZES[place.sides[0]], place.is_negated) for place in phrase.places if is_label(self.view, place)
        ]
        for word, is_negated in [(word.meaning, no) for word, no in phrase.attributes] + sizes:
            fits = fits * _attribute(self.view, word, is_negated)
        return fits

    def by_places(self, phrase: Phrase, weights: Floats) -> tuple[Floats, Floats]:
        """From its links, and from its places. Each narrows down those that the next one compares."""
        by_links, by_places = np.ones((2, len(weights)))
        salience = self.space.salience
        weights = weights * np.minimum(salience / (_FAINT * (salience * weights).max() + 1e-12), 1) ** 2
        # "The left cup on the table" is the left one of those on the table.
        for link in sorted(phrase.links, key=lambda link: link.name in _SUPERLATIVES):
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
        if row := row_of(place):
            fits = graded(self.view, row)
            if place.number > 1 or (fits * weights).max() > 0.5:
                return fits
        if not place.sides:  # "the second cup" is counted as one reads, or from the nearest
            ways = {side: self._place(Place([side], [], place.number), weights) for side in _COUNTED_FROM}
            return sum(
                [_COUNTED_FROM[side] * way for side, way in ways.items() if way is not None], 0 * weights
            )
        if not (measure := self.space.toward(place.sides, weights)):
            return None
        fits = ranked(measure, weights, place.number)
        return np.sqrt(fits) if place.is_row else fits

    def _link(self, link: Link, weights: Floats) -> Floats | None:
        ends = [found for one in link.landmarks if (found := self.landmark(one, weights)) is not None]
        if not ends:
            return None
        if (
            link.name == "between"
            or (link.name == "middle" and (link.landmarks[0].head or link.words[0]).is_plural)
            or len(ends) > 1
        ):
            return (
                self._between(ends[0], ends[-1])
                if len(ends) == len(link.landmarks)
                else self._near(ends[0], weights)
            )
        landmarks = likeliest(ends[0], _MOST_LANDMARKS)
        if sign := _SUPERLATIVES.get(link.name):
            return self._near(ends[0], weights, sign, link.number, link.name in ("nearest", "farthest"))
        fits = self.space.linked(link.name, landmarks, link.is_inverse)
        fits = np.full((len(weights), len(landmarks)), np.nan) if fits is None else fits
        if self.view.labels.relations:
            rows = self.view.rows(Relation(link.name), not link.is_inverse, CERTAIN)
            listed = np.array([self.view.worlds.unpack(rows[index]) for index in landmarks]).T
            fits = np.where(listed, 1, np.nan_to_num(fits, nan=0.5) * (0.3 if listed.any() else 1))
        fits = fits * ends[0][landmarks]
        fits[landmarks, np.arange(len(landmarks))] = 0
        return np.asarray(fits.max(1))

    def _near(
        self, end: Floats, weights: Floats, sign: int = -1, number: int = 1, is_strict: bool = False
    ) -> Floats:
        """ "Near" is a preference for the nearest."""
        landmarks = likeliest(end, _MOST_LANDMARKS)
        distances = self.space.distances(landmarks) - np.log(end[landmarks])
        distances[landmarks, np.arange(len(landmarks))] = 1e3 if len(landmarks) > 1 else -sign * 1e3
        least = distances.min(1)
        return ranked((sign * least, np.full_like(least, 0.04 if is_strict else 0.08)), weights, number)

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


def is_label(view: View, place: Place) -> bool:
    """Whether "small" is something that the scene's objects are labelled with."""
    return (
        bool(place.sides)
        and SIZES.get(place.sides[0], "") in _attributes(view)
        and not place.words[-1].text.endswith(("er", "est"))
    )


def row_of(place: Place) -> Row | None:
    side = (place.sides or ["top"])[0]
    return (
        Row(side, place.number)
        if place.is_row and side in ("top", "bottom") and 0 < place.number <= 12
        else None
    )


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
def _attributes(view: View) -> set[str]:
    return set(map(view.lexicon.attributes.canonical, view.labels.attributes))


@derived
def _attribute(view: View, word: str, is_negated: bool) -> Floats:
    fits, attributes = graded(view, Attribute(word)).copy(), view.lexicon.attributes
    is_known = (fits == 1).any()
    for index, member in enumerate(view.presence.objects):
        for _, scores in member.attribute_scores:
            for value, score in scores:
                if attributes.canonical(value) == attributes.canonical(word):
                    fits[index], is_known = min(max(score, REFUTED), 1), True
    if is_negated:
        return np.where(fits == UNKNOWN, 0.8, np.maximum(1 - fits, REFUTED))
    return fits if is_known else np.where(fits == UNKNOWN, 1, fits)


def _relative(weights: Floats) -> Floats:
    return np.asarray(weights / max(weights.max(), 1e-300))


def _settled(fits: Floats, is_negated: bool) -> Floats:
    fits = np.nan_to_num(fits, nan=UNKNOWN)
    return _LEAST_FIT + (1 - _LEAST_FIT) * ((1 - fits) ** 2 if is_negated else fits)
