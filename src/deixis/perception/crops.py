"""How well some words fit each object's own part of the picture."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from deixis.language.lexicon import lexicon_with
from deixis.perception.photos import fitted, looks
from deixis.perception.photos.cache import Cache, default_folder
from deixis.perception.photos.framing import Framed, photo_of
from deixis.perception.photos.sight import COLORS, Sight
from deixis.scene import Scene

_MOST = 4.0  # of a log-likelihood ratio: the model is sometimes sure and wrong


class CropScorer:
    """What `ground` and `audit` take as `crops`. Of a scene that wasn't looked at, it says nothing."""

    def __init__(
        self,
        model: str | os.PathLike[str] = COLORS,
        *,
        cache: str | os.PathLike[str] | None = None,
        device: str = "cpu",
    ) -> None:
        self._sight = Sight(os.fspath(model), device, Cache(Path(cache or default_folder())))
        self._last: Framed | None = None

    def __call__(self, scene: Scene, phrases: Sequence[str], ids: Sequence[str]) -> list[float]:
        """For each object, how much likelier the phrases are to be said of it than of the average one."""
        if not scene.looked:
            return [0.0] * len(ids)
        if self._last is None or self._last.scene is not scene:
            self._last = Framed(scene, photo_of(scene), lexicon_with({}))
        framed, words, places = self._last, " ".join(phrases), list(map(scene.index, ids))
        boxed = [at for at in places if at in framed.single]
        if not boxed:
            return [0.0] * len(ids)
        crops = self._sight.crops(framed.photo, framed.boxes[boxed])
        pairs = zip(boxed, crops, strict=True)
        evidence = np.array(
            [looks.evidence(self._sight, crop, framed.names[at], words) for at, crop in pairs]
        )
        ratios = ((evidence - evidence.mean()) * fitted.weights()[looks.OWN][1]).clip(-_MOST, _MOST)
        known = dict(zip(boxed, ratios.tolist(), strict=True))
        return [known.get(at, 0.0) for at in places]
