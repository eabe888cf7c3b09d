"""Words and answers as observations in the model of a detector's mistakes.

The belief is over a world and a target together. A person means something that is really there, and speaks
of it as it really is, so what they say weighs the worlds too.
"""

from collections.abc import Callable, Collection
from functools import cache, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from deixis.dialogue.belief import MISSAID, Belief, Heard
from deixis.dialogue.traits import Trait
from deixis.language.families.noun import Noun
from deixis.language.labelled import Labelled
from deixis.language.layout import Draws
from deixis.language.view import CERTAIN, POSSIBLE, Predicate, View
from deixis.logic import Program
from deixis.logic.worlds import Flags, Floats
from deixis.scene import Scene
from deixis.search.matching import fitting

UNMET = 0.02
"""How well words fit something that isn't there, where 1 is for the one object that they are true of."""
_PLAUSIBLE, _RELEVANT, _MOST_HEARINGS = 0.25, 0.005, 32

_Cast = tuple[tuple[int, int], ...]
"""The objects of one scene, each with its label's place."""


class DetectionBelief(Belief):
    """`view` is of the `draws`. `reading` is the likeliest scene, given all that was said."""

    def __init__(self, view: View, draws: Draws, scored: View, view_of: Callable[[Scene], View]) -> None:
        """`scored` is of the detections as they were given."""
        self._draws, self._scored = draws, scored
        self._view_of = lru_cache(4 * _MOST_HEARINGS)(lambda cast: view_of(_cast_as(draws, cast)))
        self._fitting = cache(partial(fitting, view))
        self._labels = np.full((len(draws.scene.objects) + 1, draws.who.shape[1]), -1)
        np.put_along_axis(self._labels, draws.who, draws.label, 0)
        super().__init__(view, draws.who)

    def fitting(self, trait: Trait) -> tuple[int, int]:
        return self._fitting(trait.program, CERTAIN), self._fitting(trait.program, POSSIBLE)

    def observe(self, likelihood: Floats | float, of_nobody: Floats | Flags | float) -> None:
        super().observe(likelihood, of_nobody)
        self.reading = self._likeliest(self.worlds())

    def hear(self, text: str, among: Collection[str] | None = None) -> Heard:
        """Worlds that agree on all that the words speak of are heard once, with the detections' own boxes.

        One hearing of the scores serves all but the heaviest of those. It serves them too if it has a proof
        that they would overturn, so that a sentence of ours always finds its object.
        """
        hearing, broad = self._hear_in(self._scored, text, among)
        program, weights = hearing.program or Program(), self.worlds()
        as_scored = broad[self.who] * self.there
        as_scored *= broad.sum() / as_scored.sum(0).clip(broad.sum() / 10 + 1e-30)
        fits = as_scored.copy()
        kinds = np.unique(self._spoken_of(program, broad), axis=1, return_inverse=True)[1].ravel()
        for kind in np.argsort(-np.bincount(kinds, weights), kind="stable")[:_MOST_HEARINGS].tolist():
            alike = kinds == kind
            chances = self._hear_in(self._likeliest(weights * alike), text, among)[1]
            fits[:, alike] = chances[self.who[:, alike]]
        fits = self._by_labels(program, fits)
        if hearing.proved is not None:
            proved = self.places[self._scored.scene.objects[hearing.proved].id]
            fits = fits if self._best(fits) == proved else self._by_labels(program, as_scored)
            hearing = hearing._replace(proved=proved if self._best(fits) == proved else None)
        return Heard(hearing, fits, UNMET)

    def _best(self, fits: Floats) -> int:
        return int(np.bincount(self.who.ravel(), (fits * self.worlds()).ravel())[: len(self.ids)].argmax())

    def _by_labels(self, program: Program[Predicate], fits: Floats) -> Floats:
        own = [said for said, about in program.clauses if isinstance(said, Labelled) and about == (0,)]
        named, described = (
            np.all(
                [self.there, *[self._possible(said) for said in own if isinstance(said, Noun) == is_noun]], 0
            )
            for is_noun in (True, False)
        )
        # Nothing says where a missed object is, so one that the words fit is as likely as a detection.
        missed = named & described & (self.who == len(self.ids)) & bool(program.clauses)
        share = missed / (named & described).sum(0).clip(1)
        return np.asarray(fits * np.where(described, 1, MISSAID) * (1 - share.sum(0)) + share)

    def _possible(self, said: Predicate) -> Flags:
        return self.flags(self.view.truth(said).possible)

    def _spoken_of(self, program: Program[Predicate], chances: Floats) -> NDArray[np.uint8]:
        """For each world, which of the objects that matter are there, and have each of the words."""
        words = [said for said, about in program.clauses if isinstance(said, Labelled) and len(about) == 1]
        rows = np.zeros((1 + len(words), *self._labels.shape), np.bool_)
        for row, flags in zip(rows, [self.there, *map(self._possible, words)], strict=True):
            np.put_along_axis(row, self.who, flags, 0)
        named = rows[1:][[isinstance(said, Noun) for said in words]].any(0)
        matters = (named | (chances > _RELEVANT)[:, None] & rows[0]) & (
            np.arange(len(chances)) < len(self.ids)
        )[:, None]
        return np.packbits((rows & matters).reshape(-1, rows.shape[-1]), 0)

    def _likeliest(self, weights: Floats) -> View:
        cast = []
        for index, labels in enumerate(self._labels[:-1]):
            chances = np.bincount(labels + 1, weights, 2)[1:]
            if chances.sum() >= _PLAUSIBLE * weights.sum():
                cast.append((index, int(chances.argmax())))
        return self._view_of(tuple(cast))


def _cast_as(draws: Draws, cast: _Cast) -> Scene:
    scene = draws.scene
    objects = [
        scene.objects[index].replace(**draws.labels[label]._asdict(), name_scores=(), attribute_scores=())
        for index, label in cast
    ]
    ids = {member.id for member in objects}
    relations, maybe = (
        [triple for triple in triples if triple[0] in ids and triple[2] in ids]
        for triples in (scene.relations, scene.maybe_relations)
    )
    return scene.replace(objects=objects, relations=relations, maybe_relations=maybe)
