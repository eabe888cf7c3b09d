"""The upright box around one that a quaternion has turned."""

import math

from deixis.errors import InputError
from deixis.frames import cross
from deixis.scene import Vector

Quaternion = tuple[float, float, float, float]
"""x, y, z and w, as ROS orders them. It takes the box's own axes to the frame's."""


def upright_box(size: Vector, orientation: Quaternion, up: Vector) -> tuple[Vector, float, Vector]:
    """A scene's `size` and `heading` for the box, and the way that the box's own x axis points.

    It is the same box if any one of its axes is along `up`, and otherwise a little larger.
    """
    if not all(map(math.isfinite, size)) or min(size) < 0:
        raise InputError(f"bbox.size must be 3 full lengths, none negative, not {list(size)}")
    axes = _axes(orientation)
    # Before any heading, a scene's box lies along the frame's axes, of which the steepest stands for up.
    vertical = max(range(3), key=lambda axis: abs(up[axis]))
    first, second = (axis for axis in range(3) if axis != vertical)
    start = _level((float(first == 0), float(first == 1), 0.0), up)
    steepest = max(axes, key=lambda axis: abs(_dot(axis, up)))
    along = _level(next(axis for axis in axes if axis is not steepest), up)
    ways = {first: along, second: cross(up, along), vertical: up}
    x, y, z = (
        round(sum(length * abs(_dot(axis, ways[way])) for length, axis in zip(size, axes, strict=True)), 9)
        for way in range(3)
    )
    return (x, y, z), round(math.atan2(_dot(along, cross(up, start)), _dot(along, start)), 9), axes[0]


def _axes(orientation: Quaternion) -> tuple[Vector, Vector, Vector]:
    """All zeros is an orientation that nobody set, and turns nothing."""
    if not math.isfinite(norm := math.hypot(*orientation)):
        raise InputError(f"an orientation must be 4 finite numbers, not {list(orientation)}")
    x, y, z, w = (part / norm for part in orientation) if norm else (0.0, 0.0, 0.0, 1.0)
    return (
        (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
        (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
        (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
    )


def _level(way: Vector, up: Vector) -> Vector:
    x, y, z = cross(cross(up, way), up)
    length = math.hypot(x, y, z)
    return x / length, y / length, z / length


def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
