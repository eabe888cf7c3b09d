"""A belief over which object is meant, or none of them, in each way that the scene may be."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from deixis.dialogue.traits import Trait
from deixis.language.view import View
from deixis.listening import Hearing, hear
from deixis.logic.worlds import Flags, Floats, Indices

SLIP = 0.08
"""The chance that an answer is wrong. Each wrong one is then as likely as another."""
MISSAID = 0.02
"""The chance that a person's own words are false of what they mean."""
STRAY = 0.15
"""The chance that an option is true of something meant that isn't in the scene."""
_NEVER = 1e-9  # so that whatever is said, something is left


class Heard(NamedTuple):
    """How well some words fit each slot in each world, and something that isn't there."""

    hearing: Hearing
    fits: Floats
    of_nobody: float


class Belief:
    """`meant` has a chance for each slot of `view` in each world, and `nobody` one for each world.

    `who` is the place in `ids` of what fills a slot, or the place after the last for "none of these".
    `reading` is one scene, whose words are used. Labels are one world, which is both views.
    """

    def __init__(self, view: View, who: Indices | None = None) -> None:
        self.view = self.reading = view
        self.ids = [member.id for member in view.scene.objects]
        self.places = view.places
        self.there = self.flags(view.presence.present)
        self.who = np.full(self.there.shape, len(self.ids))
        known = np.arange(len(self.ids))[:, None] if who is None else who
        self.who[: len(known)] = np.where(known < 0, len(self.ids), known)
        self.meant, self.nobody = np.zeros(self.there.shape), np.ones(self.there.shape[1])
        self.forget()

    def flags(self, objects: int) -> Flags:
        worlds = self.view.worlds
        return worlds.unpack(objects).reshape(worlds.size, worlds.count or 1)

    def fitting(self, trait: Trait) -> tuple[int, int]:
        """What it is certain and possible of, in `view`."""
        return trait.certain, trait.possible

    def hear(self, text: str, among: Collection[str] | None = None) -> Heard:
        """Places are counted `among` the objects with some ids."""
        hearing, chances = self._hear_in(self.view, text, among)
        return Heard(hearing, chances[self.who], max(1 - chances.sum(), 0))

    def _hear_in(self, view: View, text: str, among: Collection[str] | None) -> tuple[Hearing, Floats]:
        """With a chance for each of `ids`, and a 0."""
        ids, chances = [member.id for member in view.scene.objects], np.zeros(len(self.ids) + 1)
        prior = None if among is None else np.zeros(view.worlds.size)
        if prior is not None:
            prior[[view.places[id] for id in among or () if id in view.places]] = 1
        hearing = hear(view, text, prior if prior is not None and prior.any() else None)
        chances[[self.places[id] for id in ids]] = hearing.chances[: len(ids)]
        return hearing, chances

    def chances(self) -> Floats:
        """For each of `ids`, and last for none of them."""
        chances = np.bincount(self.who.ravel(), self.meant.ravel(), len(self.ids) + 1).astype(np.float64)
        chances[-1] += self.nobody.sum()
        return chances

    def worlds(self) -> Floats:
        return np.asarray(self.meant.sum(0) + self.nobody)

    def forget(self) -> None:
        """Any one object may be meant."""
        single = self.flags(self.view.presence.present & ~self.view.presence.groups)
        self.start(single / single.sum(0).clip(1), np.asarray(~single.any(0)))

    def start(self, likelihood: Floats, of_nobody: Floats | Flags | float) -> None:
        """A new request. What was learnt of the worlds stays."""
        self.meant, self.nobody = self.there * self.worlds(), self.worlds()
        self.observe(likelihood, of_nobody)

    def observe(self, likelihood: Floats | float, of_nobody: Floats | Flags | float) -> None:
        meant, nobody = self.meant * (likelihood + _NEVER), self.nobody * (of_nobody + _NEVER)
        total = meant.sum() + nobody.sum()
        self.meant, self.nobody = meant / total, nobody / total

    def answer(self, options: Sequence[Trait], said: Collection[int]) -> None:
        """One of those `said` is the answer: an option's place, or the place after the last for "no".

        Where the scene doesn't settle the answer, each that may be true is as likely as another.
        """
        count = len(options)
        certain, possible = np.array([[*map(self.flags, self.fitting(one))] for one in options]).swapaxes(
            0, 1
        )
        is_settled = certain.any(0)
        allowed = np.concatenate([np.where(is_settled, certain, possible), ~is_settled[None]])

        def heard(truthful: Floats) -> Floats:
            return np.asarray((truthful * (1 - SLIP) + (1 - truthful) * SLIP / count)[list(said)].sum(0))

        self.observe(heard(allowed / allowed.sum(0)), heard(np.array([STRAY] * count + [1 - STRAY * count])))
