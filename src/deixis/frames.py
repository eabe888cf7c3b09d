"""How a scene in 3D is looked at: along fixed axes, or by a viewer who stands in it."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from deixis.errors import InputError
from deixis.fields import Vector, as_direction, as_numbers, as_vector

_OPPOSITES = {"right": "left", "front": "behind", "above": "below"}


@dataclass(frozen=True, slots=True)
class Directions:
    """Unit vectors in the scene's 3D frame, as the viewer sees it. `front` points at the viewer."""

    right: Vector
    front: Vector
    above: Vector

    @classmethod
    def from_mapping(cls, given: Mapping[str, Iterable[float]]) -> "Directions":
        """From `right` or `left`, `front` or `behind`, and optionally `above` or `below`."""
        if unknown := set(given) - set(_OPPOSITES) - set(_OPPOSITES.values()):
            raise InputError(
                f"directions has {min(unknown)!r}: use right, left, front, behind, above or below"
            )
        axes: dict[str, Vector] = {}
        for axis, opposite in _OPPOSITES.items():
            for word, sign in ((opposite, -1), (axis, 1)):
                if word in given:
                    x, y, z = as_numbers(f"directions.{word}", given[word], 3)
                    axes[axis] = as_direction(f"directions.{word}", (sign * x, sign * y, sign * z))
        if "right" not in axes or "front" not in axes:
            raise InputError("directions needs right (or left) and front (or behind)")
        upward = cross(axes["front"], axes["right"])
        if not any(upward):
            raise InputError("directions.right and directions.front are parallel")
        return cls(
            axes["right"], axes["front"], axes.get("above") or as_direction("directions.above", upward)
        )


@dataclass(frozen=True, slots=True)
class Viewer:
    """Someone in the scene's 3D frame. `facing` is the way that they look, if it is known."""

    position: Vector
    facing: Vector | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "position", as_vector("viewer.position", self.position))
        if self.facing is not None:
            object.__setattr__(self, "facing", as_direction("viewer.facing", self.facing))

    @classmethod
    def parse(cls, text: str) -> "Viewer":
        """From `X,Y,Z`, or `X,Y,Z:X,Y,Z` with the way that they face, or the JSON of a scene's viewer."""
        try:
            if text.lstrip().startswith("{"):
                return cls.of(json.loads(text))
            parts = [part.strip(" ()[]").replace(",", " ").split() for part in text.split(":")]
            position, *facing = [as_vector("each part", map(float, part)) for part in parts]
            return cls(position, *facing)
        except (ValueError, TypeError, RecursionError) as error:
            cause = f": {error}" if str(error).startswith("viewer") else ""
            raise InputError(
                f"--viewer takes a position and the way that they face, as 1,2,1.5:0,1,0, not {text!r}{cause}"
            ) from None

    @classmethod
    def of(cls, given: "Viewer | Mapping[str, Any]") -> "Viewer":
        if isinstance(given, Viewer):
            return given
        if not isinstance(given, Mapping) or "position" not in given or set(given) - {"position", "facing"}:
            raise InputError(f'viewer must be {{"position": [x, y, z], "facing": [x, y, z]}}, not {given!r}')
        return cls(**given)

    def check_level(self, up: Vector) -> None:
        if self.facing and math.hypot(*cross(self.facing, up)) < 1e-6:
            raise InputError(
                f"viewer.facing is along up, {list(up)}, so the viewer has no left or right: "
                "give the way that the viewer's body is turned, or correct up"
            )


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
