"""From a person's words to the object that they mean."""

import copy
import os
from dataclasses import dataclass
from typing import Any, Literal, Unpack

from deixis.api.believing import belief_about
from deixis.api.options import MeaningKeywords, Options, as_scene
from deixis.api.weighing import Crops, heard_with, weighed
from deixis.dialogue.belief import Belief
from deixis.language.view import View
from deixis.listening import Hearing
from deixis.scene import Scene

LIKELY = 0.75
"""The least chance of an object that is `likely`."""
_LEAST_FOR_BEST = 0.15  # the chance that some object is meant
_WARM: list[tuple[Scene, Any, Belief]] = []
_MOST_WARM = 4


@dataclass(frozen=True)
class Grounding:
    """`probabilities` are by id, the likeliest first. What they lack of 1 is the chance of none of these.

    It is `unique` only if the interpreter proves that `reading`, a program, fits `best` and nothing else,
    and no words are `unchecked`.
    """

    best: str | None
    probabilities: dict[str, float]
    status: Literal["unique", "likely", "ambiguous", "no_match"]
    reading: str | None
    unchecked: list[str]


def ground(
    scene: Scene,
    text: str,
    *,
    calibration: str | os.PathLike[str] | None = None,
    crops: Crops | None = None,
    **options: Unpack[MeaningKeywords],
) -> Grounding:
    """The object that some English most likely means. No wording raises an error; a text too long does.

    On detections the words are weighed in the worlds that the scores and a `calibration` allow.
    `crops`, such as a `deixis.perception.CropScorer`, weighs the unchecked words against the picture.
    """
    belief = _warm_belief(as_scene(scene), Options.of(options, MeaningKeywords), calibration)
    if belief.view.draws is None:
        return grounded(belief.view, text, crops)
    belief, heard = copy.copy(belief), belief.hear(text)
    belief.start(heard.fits, heard.of_nobody)
    hearing = heard.hearing._replace(chances=belief.chances()[:-1])
    return summary(belief.view, weighed(crops, belief.view, hearing))


def grounded(view: View, text: str, crops: Crops | None = None) -> Grounding:
    return summary(view, heard_with(crops, view, text))


def summary(view: View, heard: Hearing) -> Grounding:
    pairs = zip(view.scene.objects, heard.chances.tolist(), strict=False)
    chances = {member.id: chance for member, chance in sorted(pairs, key=lambda pair: -pair[1])}
    reading = None if heard.program is None else str(view.spelt(heard.program))
    if sum(chances.values()) < _LEAST_FOR_BEST:
        return Grounding(None, chances, "no_match", reading, heard.unchecked)
    best = next(iter(chances))
    if heard.proved is not None:
        return Grounding(best, chances, "unique", reading, [])
    is_likely = chances[best] >= LIKELY and len(heard.fitting) < 2
    return Grounding(best, chances, "likely" if is_likely else "ambiguous", reading, heard.unchecked)


def _warm_belief(scene: Scene, options: Options, calibration: str | os.PathLike[str] | None) -> Belief:
    """The latest few are kept. A scene can't change, so it is known by its identity."""
    for known, its_options, belief in _WARM:
        if known is scene and its_options == (options, calibration):
            return belief
    belief = belief_about(scene, options, calibration)
    _WARM[:] = [(scene, (options, calibration), belief), *_WARM[: _MOST_WARM - 1]]
    return belief
