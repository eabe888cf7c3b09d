"""Detections beside labels: which label each is of, and which are of something that has none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deixis.language.lexicon.wordlist import Fit
from deixis.perception.boxes import areas, overlaps, shares_inside
from deixis.perception.mistakes.evidence import boxes_of
from deixis.perception.photos.framing import SURE, Framed
from deixis.scene import SceneObject

_PLAUSIBLE = 0.25  # a small detection's score
_LARGE = 0.015  # of the picture. A false rival costs a word, and a large one that is missed spoils a sentence
_SAME_BOX, _OF_IT, _LOOSELY_OF_IT = 0.7, 0.5, 0.3  # IoU
_INSIDE = 0.7  # the share of a part's box


class Sighting(NamedTuple):
    """The detection of a labelled object: its score, and the IoU of the two boxes."""

    score: float = 0.0
    overlap: float = 0.0


def compared(framed: Framed, found: Sequence[SceneObject]) -> tuple[dict[int, Sighting], list[SceneObject]]:
    """Each labelled object's sighting, and the detections that no label accounts for, in their order."""
    fit, labelled, boxes = framed.lexicon.nouns.fit, framed.boxes, boxes_of(found)
    scores = np.array([one.score for one in found], float)
    alike = np.array([[fit(one.name, name) > Fit.NO for name in framed.names] for one in found], bool)
    alike = alike.reshape(len(found), len(labelled))
    overlap = overlaps(boxes, labelled)
    single = np.isin(np.arange(len(labelled)), framed.single)

    # A label takes one detection, of its own name if it can. Another name's is still of that object.
    fits = single & (overlap >= np.where(alike, _LOOSELY_OF_IT, _OF_IT))
    taken: dict[int, int] = {}
    merit = alike * 2 + overlap + scores[:, None] / 2
    for row, column in sorted(np.argwhere(fits).tolist(), key=lambda pair: -merit[*pair]):
        if column not in taken and row not in taken.values():
            taken[column] = row

    # A weak box in or around a namesake's is a part, a repeat or a group. A sure one is another object.
    nested = np.maximum(shares_inside(boxes, labelled), shares_inside(labelled, boxes).T) >= _INSIDE
    doubtful = (overlap >= _OF_IT) | (alike & (nested | (overlap >= _LOOSELY_OF_IT)))
    is_settled = (scores >= SURE)[:, None] & np.isin(np.arange(len(labelled)), list(taken))
    in_crowd = ~single & alike & (shares_inside(boxes, labelled) >= _INSIDE)
    explained = ((single & ((overlap >= _SAME_BOX) | (doubtful & ~is_settled))) | in_crowd).any(axis=1)
    explained |= _has_point_inside(framed, boxes, alike)

    is_large = areas(boxes) >= _LARGE * np.prod(framed.photo.image.size)
    new: list[int] = []
    for row in np.flatnonzero(~explained & ((scores >= _PLAUSIBLE) | is_large)).tolist():
        earlier = [other for other in new if found[other].name == found[row].name]
        is_repeat = scores[row] < SURE and (shares_inside(boxes[[row]], boxes[earlier]) >= _INSIDE).any()
        if row not in taken.values() and not is_repeat:
            new.append(row)
    seen = {at: Sighting(scores[row], overlap[row, at]) for at, row in taken.items() if alike[row, at]}
    return seen, [found[row] for row in new]


def _has_point_inside(framed: Framed, boxes: np.ndarray, alike: np.ndarray) -> np.ndarray:
    """A label without a box may be of any detection around its point, or of any at all if it has none."""
    explained = np.zeros(len(boxes), bool)
    for index, member in enumerate(framed.scene.objects):
        if member.box is None:
            point = np.multiply(member.point or np.nan, framed.scale[:2])
            explained |= alike[:, index] & ~((point < boxes[:, :2]) | (point > boxes[:, 2:])).any(axis=1)
    return explained
