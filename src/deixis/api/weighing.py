"""Words that the labels can't check, weighed against the picture. They move chances, and prove nothing."""

from collections.abc import Callable, Sequence

import numpy as np

from deixis.language.view import View
from deixis.listening import Hearing, hear
from deixis.logic.worlds import Floats
from deixis.scene import Scene

Crops = Callable[[Scene, Sequence[str], Sequence[str]], Sequence[float]]
"""From a scene, some phrases and some objects' ids, to the phrases' log-likelihood ratio for each."""

_LEAST_CHANCE, _MOST_CANDIDATES = 0.02, 20


def heard_with(crops: Crops | None, view: View, text: str) -> Hearing:
    """The weights come first, so that "the left woman" is the left one of those who look like women."""
    heard = hear(view, text)
    weights = _weights(crops, view, heard)
    return heard if weights is None else heard._replace(chances=hear(view, text, weights).chances)


def weighed(crops: Crops | None, view: View, heard: Hearing) -> Hearing:
    """For chances that were worked out otherwise. That of none of the objects stays."""
    if (weights := _weights(crops, view, heard)) is None:
        return heard
    chances = heard.chances * weights
    return heard._replace(chances=chances * heard.chances.sum() / chances.sum())


def _weights(crops: Crops | None, view: View, heard: Hearing) -> Floats | None:
    """The candidates are the likely objects' namesakes. Any other object gets the least of their weights."""
    if crops is None or not heard.unchecked:
        return None
    objects, chances = view.scene.objects, heard.chances
    order = [at for at in np.argsort(-chances, kind="stable").tolist() if at < len(objects)]
    names = {objects[at].name for at in order if chances[at] >= _LEAST_CHANCE}
    candidates = [at for at in order if objects[at].name in names][:_MOST_CANDIDATES]
    if len(candidates) < 2:
        return None
    ratios = np.array(crops(view.scene, heard.unchecked, [objects[at].id for at in candidates]), float)
    logs = np.full(len(chances), ratios.min())
    logs[candidates] = ratios
    return np.asarray(np.exp(logs - ratios.max()))
