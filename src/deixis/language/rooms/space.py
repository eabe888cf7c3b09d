"""A room's geometry as arrays, in a frame whose z is up. What is unknown is NaN.

An array has an entry for each object, or for each pair at [a, b]. An object with no size is a point.
"""

from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from deixis.language.layout import slices
from deixis.language.view import View, derived
from deixis.logic.worlds import Flags, Floats, Indices
from deixis.scene import Scene, Vector

_UNKNOWN = (np.nan,) * 3
_THINNEST = 5e-4  # half of it, so that a poster or a point has an area to take a share of
_CORNERS = np.array([(1.0, 1), (-1, 1), (-1, -1), (1, -1)])  # anticlockwise
_SAMPLES = np.array(list(product((np.arange(8) - 3.5) / 4, repeat=2)))  # spread evenly over a footprint
_ROUNDING = 9
"""Decimals kept, so that a room that is turned or moved falls on the same side of every margin."""


class Space:
    """`size` may be more than the scene's objects: the rest are somewhere unknown.

    - `centres`, `halves`: x, y and z. The halves are along a box's own `axes`, two level unit vectors.
    - `corners`: the four of its footprint. `fronts`: the level unit vector that its front looks along.
    - `eye`, `gaze`: the viewer's position, and the level unit vector that they look along.
    - `sights`: the level unit vector from the viewer to each object. `long_ways`: the longer of its axes.
    """

    def __init__(self, scene: Scene, size: int = 0) -> None:
        objects, spare = scene.objects, max(size - len(scene.objects), 0)
        self._basis, order = _level_basis(scene.upward)

        def column(field: str, default: Vector) -> Floats:
            given = [getattr(one, field) or default for one in objects] + [default] * spare
            return np.array(given, np.float64).reshape(-1, 3)

        self.centres = self.level(column("position", _UNKNOWN))
        sizes = column("size", (0, 0, 0))[:, order]
        self.has_box: Flags = np.asarray(sizes.any(1))
        self.halves = np.maximum(sizes / 2, _THINNEST)
        headings = np.array([one.heading or 0.0 for one in objects] + [0.0] * spare)
        along = np.stack([np.cos(headings), np.sin(headings)], -1)
        self.axes = np.stack([along, _leftward(along)], 1)
        self.long_ways = np.where(sizes[:, :1] >= sizes[:, 1:2], self.axes[:, 0], self.axes[:, 1])
        self.corners = self._spread(_CORNERS)
        self.bottoms, self.tops = (_rounded(self.centres[:, 2] + way * sizes[:, 2] / 2) for way in (-1, 1))
        self.heights = np.where(self.has_box, sizes[:, 2], np.nan)
        self.lengths = np.where(self.has_box, sizes[:, :2].max(1), np.nan)  # a footprint's longer side
        self.depths = np.where(self.has_box, sizes[:, :2].min(1), np.nan)  # and its shorter
        self.areas = np.where(self.has_box, 4 * self.halves[:, :2].prod(1), np.nan)
        self.volumes = np.where(self.has_box, 8 * self.halves.prod(1), np.nan)
        self.fronts = _levelled(self.level(column("facing", _UNKNOWN)))
        viewer = scene.viewer
        self.eye = self.level(viewer.position if viewer else _UNKNOWN)
        self.gaze = _levelled(self.level((viewer and viewer.facing) or _UNKNOWN))
        self.sights = _levelled(self.centres - self.eye)
        if scene.directions and not viewer:  # they are those of one who looks on from far off
            self.sights[:] = -_levelled(self.level(scene.directions.front))

    def level(self, vectors: ArrayLike) -> Floats:
        """From the scene's own frame to this one."""
        return np.asarray(vectors, np.float64) @ self._basis.T

    @cached_property
    def distances(self) -> Floats:
        """Between centres."""
        return _rounded(np.sqrt(sum((axis[:, None] - axis) ** 2 for axis in self.centres.T)))

    @cached_property
    def floor_gaps(self) -> Floats:
        """The shortest way between two footprints."""
        size = len(self.centres)
        reaches, apart = np.empty((size, size)), np.empty((size, size), np.bool_)
        for part in slices(size, size):
            # a's corners in b's frame, at [corner, a, b]
            x, y = self._within(self.corners[part].swapaxes(0, 1)[:, :, None], slice(None))
            long, wide = self.halves[:, 0], self.halves[:, 1]
            reaches[part] = np.hypot(np.maximum(abs(x) - long, 0), np.maximum(abs(y) - wide, 0)).min(0)
            apart[part] = (x.min(0) > long) | (x.max(0) < -long) | (y.min(0) > wide) | (y.max(0) < -wide)
        # Two footprints may cross with no corner of either in the other.
        return _rounded(np.minimum(reaches, reaches.T) * (apart | apart.T))

    @cached_property
    def rises(self) -> Floats:
        """How far a's bottom is above b's top. It is negative where it is lower."""
        return _rounded(self.bottoms[:, None] - self.tops)

    @cached_property
    def vertical_gaps(self) -> Floats:
        """The height between two boxes, whichever is higher. It is negative where they are side by side."""
        return _rounded(np.maximum.outer(self.bottoms, self.bottoms) - np.minimum.outer(self.tops, self.tops))

    @cached_property
    def gaps(self) -> Floats:
        """The shortest way between two boxes."""
        return _rounded(np.hypot(self.floor_gaps, np.maximum(self.vertical_gaps, 0)))

    @cached_property
    def over(self) -> Floats:
        """The share of a's footprint that lies on b's."""
        shares = self.floor_gaps * 0
        a, b = np.nonzero(self.floor_gaps == 0)
        for part in slices(len(a), 8):
            x, y = self._within(self.corners[a[part]].swapaxes(0, 1), b[part])
            area = _clipped_area(np.stack([x, y]), self.halves[b[part], :2].T)
            shares[a[part], b[part]] = area / (4 * self.halves[a[part], :2].prod(1))
        return _rounded(shares.clip(0, 1))

    @cached_property
    def inside(self) -> Floats:
        """The share of a's volume that lies in b's."""
        low, high = (self.centres[:, 2] + way * self.halves[:, 2] for way in (-1, 1))
        shared = np.minimum.outer(high, high) - np.maximum.outer(low, low)
        return _rounded(self.over * (shared / (high - low)[:, None]).clip(0, 1))

    @cached_property
    def own_offsets(self) -> Floats:
        """At [:, a, b]: how far a's centre is out from b's front, and to the right for one who faces that."""
        return self.offsets(-self.fronts)

    @cached_property
    def seen_offsets(self) -> Floats:
        """The same, for the viewer, who looks at b: towards the viewer, and to their right."""
        return self.offsets(self.sights)

    def offsets(self, looks: Floats) -> Floats:
        """The same, for one who looks at each b along a level unit vector, or at all along one."""
        x, y = (axis[:, None] - axis for axis in self.centres.T[:2])
        return _rounded(-np.stack([x * way[..., 0] + y * way[..., 1] for way in (looks, _leftward(looks))]))

    def reaches(self, looks: Floats) -> Floats:
        """How far each footprint reaches from its centre along a level unit vector, and across it."""
        ways = np.stack([looks, _leftward(looks)]).reshape(2, -1, 1, 2)
        return _rounded((abs((self.axes * ways).sum(-1)) * self.halves[:, :2]).sum(-1))

    def bearings(self, eye: Floats | None = None, gaze: Floats | None = None) -> Floats:
        """Of the centres, in radians from -pi to pi: 0 is straight ahead, and right is positive.

        By default from the viewer. Another `eye` and `gaze` are in this frame.
        """
        x, y = (self.centres - (self.eye if eye is None else eye)).T[:2]
        ahead_x, ahead_y = (self.gaze if gaze is None else gaze)[:2]
        return _rounded(np.arctan2(_rounded(x * ahead_y - y * ahead_x), _rounded(x * ahead_x + y * ahead_y)))

    def floor_gaps_from(self, point: Floats) -> Floats:
        """The shortest way from under a point to each footprint."""
        beyond = np.maximum(abs(np.stack(self._within(point[:2], slice(None)))) - self.halves.T[:2], 0)
        return _rounded(np.hypot(*beyond))

    def gaps_from(self, point: Floats) -> Floats:
        """The shortest way from a point to each box."""
        upward = np.maximum(np.maximum(self.bottoms - point[2], point[2] - self.tops), 0)
        return _rounded(np.hypot(self.floor_gaps_from(point), upward))

    def between(self, one: int, other: int, objects: Indices | slice = slice(None)) -> Floats:
        """The share of each footprint that lies in the hull of two others', to the nearest 64th."""
        ends = np.concatenate([self.corners[one], self.corners[other]])
        inward = _leftward(ends - ends[:, None]).reshape(-1, 2)
        limits = (inward * ends.repeat(len(ends), 0)).sum(1) - 1e-9
        # The hull's edges join two corners, and have every other on their left.
        edges = (ends @ inward.T >= limits).all(0) & inward.any(1)
        within = (self._samples[objects] @ inward[edges].T >= limits[edges]).all(-1).mean(-1)
        return np.asarray(within + 0 * (self.centres[objects, 0] + ends.sum()))

    def along(self, one: int, other: int) -> tuple[Floats, Floats]:
        """From above: each centre's share of the way from one to another, and how far aside it is."""
        way, offsets = (
            (self.centres[other] - self.centres[one])[:2],
            (self.centres - self.centres[one])[:, :2],
        )
        length = max(float(np.hypot(*way)), _THINNEST)
        return _rounded(offsets @ way / length**2), _rounded(abs(offsets @ _leftward(way)) / length)

    def crosses(self, starts: Floats, ends: Floats, slabs: Indices) -> Flags:
        """Whether each way from a start to an end passes through one of some slabs, such as walls."""
        starts, ends = np.broadcast_arrays(starts, ends)
        frames = np.tile(np.eye(3), (len(slabs), 1, 1))
        frames[:, :2, :2] = self.axes[slabs]
        centres, halves, crossed = self.centres[slabs], self.halves[slabs], np.zeros(len(ends), np.bool_)
        normals = frames[np.arange(len(slabs)), halves.argmin(1)]
        for part in slices(len(ends), len(slabs)):
            near, far = (_rounded(at[part] @ normals.T - (centres * normals).sum(1)) for at in (starts, ends))
            way, slab = np.nonzero((near * far < 0) & (np.minimum(abs(near), abs(far)) > halves.min(1)))
            share, start = (near[way, slab] / (near - far)[way, slab])[:, None], starts[part][way]
            hits = start + share * (ends[part][way] - start) - centres[slab]
            is_within = _rounded(abs((frames[slab] * hits[:, None]).sum(2))) <= halves[slab]
            crossed[part][way[is_within.all(1)]] = True
        return crossed

    @cached_property
    def _samples(self) -> Floats:
        return self._spread(_SAMPLES)

    def _spread(self, points: Floats) -> Floats:
        """Points of a square from -1 to 1, on each footprint."""
        return np.asarray(self.centres[:, None, :2] + (points * self.halves[:, None, :2]) @ self.axes)

    def _within(self, points: Floats, boxes: Indices | slice) -> tuple[Floats, Floats]:
        """Level points in the own axes of boxes, with which their last axis but one broadcasts."""
        x, y = (points[..., axis] - self.centres[boxes, axis] for axis in range(2))
        cos, sin = self.axes[boxes, 0, 0], self.axes[boxes, 0, 1]
        return x * cos + y * sin, y * cos - x * sin


@derived
def space(view: View) -> Space:
    """Its objects are numbered as the view's are."""
    return Space(view.scene, view.worlds.size)


def _level_basis(up: Vector) -> tuple[Floats, list[int]]:
    """Rows x, y and z, and the scene's axes that a box's lengths along them are given for.

    Where `up` is none of the scene's axes, they are tipped the shortest way that makes the nearest one so.
    """
    z = np.array(up) / np.linalg.norm(up)
    upright = int(abs(z).argmax())
    order = [(upright + 1) % 3, (upright + 2) % 3, upright]
    x, nearest = np.eye(3)[order[0]], np.eye(3)[upright] * np.sign(z[upright])
    x = x - (x @ z) / (1 + nearest @ z) * (nearest + z)
    return np.array([x, np.cross(z, x), z]), order


def _leftward(vectors: Floats) -> Floats:
    return np.stack([-vectors[..., 1], vectors[..., 0]], -1)


def _levelled(vectors: Floats) -> Floats:
    """The unit vectors under them. One that is all but upright has none."""
    lengths = np.hypot(vectors[..., 0], vectors[..., 1])[..., None]
    return np.asarray(vectors[..., :2] / np.where(lengths > 1e-7, lengths, np.nan))


def _rounded(values: Floats) -> Floats:
    return np.round(values, _ROUNDING) + 0.0  # and no -0, which has another bearing than 0


def _clipped_area(corners: Floats, halves: Floats) -> Floats:
    """Of polygons, at [axis, corner, polygon], within rectangles about the origin.

    An outline pressed into a rectangle encloses just what they share. It bends where it crosses a side.
    """
    steps, limits = np.roll(corners, -1, 1) - corners, halves[:, None]
    safe = np.where(steps == 0, 1, steps)
    bends = np.concatenate([(limits - corners) / safe, (-limits - corners) / safe, 0 * steps[:1]])
    shares = np.sort(bends.clip(0, 1), 0).swapaxes(0, 1)
    outline = (corners[:, :, None] + shares * steps[:, :, None]).reshape(2, -1, corners.shape[-1])
    x, y = outline.clip(-limits, limits)
    return np.asarray((x * np.roll(y, -1, 0) - y * np.roll(x, -1, 0)).sum(0) / 2)
