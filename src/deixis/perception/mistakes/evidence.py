"""What a scene's detections say, as arrays. Fitting and sampling both read it from here."""

from collections.abc import Sequence

import numpy as np

from deixis.perception.boxes import Floats, areas, overlaps, shares_inside
from deixis.scene import Scene, SceneObject

NAME = "name"
"""Stands beside the kinds of attribute, such as "color"."""
UNNAMED = "unnamed thing"
"""The name of an object that is none of those that the detector gave."""

_POINT_SIDE = 0.08  # of the image, for a detection without a box
_SUREST = 0.999


class Evidence:
    """The scored objects, strongest first. `features` has a row for each, and these columns:

    1; the log odds of its score; the log of its side as a share of the image's, plus 2; the log of
    1 + the scores of the others of its name; and its greatest IoU with another detection.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.detections = sorted(
            filter(is_detection, scene.objects),
            key=lambda member: (-(member.score or 0), member.box or member.point or (), member.id),
        )
        self.names = [best_name(member) for member in self.detections]
        self.boxes = boxes_of(self.detections)
        self.points = points_of(self.detections)
        self.frame = _frame(scene, np.vstack([self.boxes[:, 2:], self.points]))
        sides = self.boxes[:, 2:] - self.boxes[:, :2]
        self.sides = np.where(np.isnan(sides), _POINT_SIDE * self.frame, sides.clip(min=self.frame / 1000))

        others = 1 - np.eye(len(self.detections))
        names = np.array(self.names, object)
        alike = (names[:, None] == names) * others
        self.overlaps = overlaps(self.boxes, self.boxes) * others
        self.inside = shares_inside(self.boxes, self.boxes) * alike
        scores = np.array([member.score for member in self.detections], float).clip(1 - _SUREST, _SUREST)
        shares = np.nan_to_num(areas(self.boxes) / self.frame.prod(), nan=np.exp(-4.0)).clip(1e-5, 1)
        self.log_odds = np.log(scores / (1 - scores))
        self.features = np.column_stack(
            [
                np.ones(len(scores)),
                self.log_odds,
                np.log(shares) / 2 + 2,
                np.log1p(alike @ scores),
                self.overlaps.max(axis=1, initial=0),
            ]
        )

    def choices(self, index: int) -> dict[str, tuple[dict[str, float], list[str]]]:
        """For its name and each kind of attribute: a detection's scores, and the values that may be true."""
        member = self.detections[index]
        choices = {
            kind: (dict(scores), list(dict(scores))) for kind, scores in member.attribute_scores if scores
        }
        if names := dict(member.name_scores) or ({member.name: 1.0} if member.name else {}):
            choices[NAME] = names, list(dict.fromkeys([*names, *filter(None, self.names), UNNAMED]))
        return choices


def is_detection(member: SceneObject) -> bool:
    return member.score is not None and not member.crowd


def best_name(member: SceneObject) -> str | None:
    return max(member.name_scores, key=lambda pair: pair[1])[0] if member.name_scores else member.name


def boxes_of(objects: Sequence[SceneObject]) -> Floats:
    return np.array([member.box or (np.nan,) * 4 for member in objects], float).reshape(-1, 4)


def points_of(objects: Sequence[SceneObject]) -> Floats:
    return np.array([member.point or (np.nan,) * 2 for member in objects], float).reshape(-1, 2)


def _frame(scene: Scene, corners: Floats) -> Floats:
    """The image's size in the boxes' units. Where it isn't given, as far as they reach."""
    if scene.normalized:
        return np.ones(2)
    if scene.width and scene.height:
        return np.array([scene.width, scene.height], float)
    return np.asarray(np.nan_to_num(corners).max(axis=0, initial=1))
