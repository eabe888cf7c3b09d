"""Whether a viewer could make a labelled object out, and if not, why."""

import numpy as np

from deixis.perception.boxes import Floats, areas
from deixis.perception.photos import pixels
from deixis.perception.photos.fitted import chances, log_odds
from deixis.perception.photos.framing import Framed
from deixis.perception.photos.rivals import Sighting

_CLEAR, _CLEAR_IF_LARGE, _LARGE = 0.7, 0.5, 0.02  # what fills more of the picture is a greater loss
_HIDDEN, _BLURRED, _EDGE = 0.3, 4.0, 0.005  # a share of the box; levels of 255; a share of the picture


def doubt(framed: Framed, index: int, sighting: Sighting, question: str) -> str | None:
    """The fitted chance decides. The cause is the first that the box and its pixels suggest."""
    least = _CLEAR_IF_LARGE if _share(framed, index) >= _LARGE else _CLEAR
    if chances(question, features(framed, index, sighting)) >= least:
        return None
    if _covered(framed, index) >= _HIDDEN:
        return "hidden"
    if _is_cut_off(framed, index):
        return "cut off"
    return "blurred" if pixels.sharpness(framed.crop(index)) < _BLURRED else "faint"


def features(framed: Framed, index: int, sighting: Sighting) -> Floats:
    return np.array(
        [
            1,
            log_odds(sighting.score, 0.01),
            sighting.overlap,
            np.log(_share(framed, index)) / 2 + 2,
            _covered(framed, index),
            _is_cut_off(framed, index),
            np.log(pixels.sharpness(framed.crop(index)) + 1) - 2,
        ]
    )


def _share(framed: Framed, index: int) -> float:
    return float(areas(framed.boxes[[index]])[0] / np.prod(framed.photo.image.size))


def _covered(framed: Framed, index: int) -> float:
    return framed.covered(index, pixels.focus(framed.boxes[index], False))


def _is_cut_off(framed: Framed, index: int) -> bool:
    box = framed.boxes[index] / (framed.photo.image.size * 2)
    return bool(min(*box[:2], *(1 - box[2:])) < _EDGE)
