"""A room as a doll's house, seen from above one corner with its near walls taken away. Rays meet boxes."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from deixis import SceneObject

_LEGGED = ("table", "desk", "stool")
_SEATS = ("chair", "couch", "sofa")
_LIGHT = np.array([0.35, 0.5, 0.8])
_PAINT = {"white": "#f4f4f0", "black": "#45454b", "brown": "#96693c", "beige": "#dcc9a3", "gray": "#9a9ca2"}
_PAINT |= {"red": "#c9483f", "blue": "#4678c0", "green": "#55995a", "yellow": "#e6c83e"}
_BUILT = {"wall": "#e4e0d6", "floor": "#cfc8ba", "window": "#bfe0f2"}
_Part = tuple[np.ndarray, np.ndarray, np.ndarray]  # a centre, half lengths, and its own axes as rows


def perspective(
    objects: list[SceneObject], marks: Mapping[str, str], azimuth: float, size: tuple[int, int]
) -> Image.Image:
    """z is up. `marks` are the tags of the objects to outline."""
    corners = np.array([np.add(each.position, way * _reach(each)) for each in objects for way in (-1, 1)])
    low, high = corners.min(0), corners.max(0)
    back = np.array([math.cos(azimuth), math.sin(azimuth), 0.8]) / math.hypot(1, 0.8)
    right = np.array([-math.sin(azimuth), math.cos(azimuth), 0])
    camera = np.array([right, np.cross(right, back), -back])  # right, down and ahead
    eye = (low + high) / 2 + back * 1.5 * np.linalg.norm(high - low)
    shown = [each for each in objects if each.name != "ceiling"]
    parts = [
        (number, part) for number, each in enumerate(shown) for part in _parts(each, eye, (low + high) / 2)
    ]
    seen = [_projected(part, eye, camera) for _, part in parts]
    first, last = np.min(seen, (0, 1)), np.max(seen, (0, 1))
    scale = 0.96 * min(size / (last - first))
    start = (first + last) / 2 - np.array(size) / 2 / scale
    grid = np.stack([*np.meshgrid(np.arange(size[0]), np.arange(size[1]))], -1) / scale + start
    rays = np.concatenate([grid, np.ones((*grid.shape[:2], 1))], -1) @ camera
    depth, owner, shade = (
        np.full(grid.shape[:2], np.inf),
        np.full(grid.shape[:2], -1),
        np.ones(grid.shape[:2]),
    )
    for (number, part), spots in zip(parts, seen, strict=True):
        (x1, y1), (x2, y2) = (((bound - start) * scale).astype(int) for bound in (spots.min(0), spots.max(0)))
        window = slice(y1, y2 + 2), slice(x1, x2 + 2)
        distance, light = _cast(part, eye, rays[window])
        nearer = distance < depth[window]
        depth[window][nearer], owner[window][nearer], shade[window][nearer] = (
            distance[nearer],
            number,
            light[nearer],
        )
    return _painted(shown, marks, owner, shade)


def _axes(turn: float) -> np.ndarray:
    return np.array([[math.cos(turn), math.sin(turn), 0], [-math.sin(turn), math.cos(turn), 0], [0, 0, 1]])


def _reach(member: SceneObject) -> np.ndarray:
    return np.array(member.size) / 2 @ abs(_axes(member.heading or 0))


def _parts(member: SceneObject, eye: np.ndarray, middle: np.ndarray) -> Iterator[_Part]:
    """Tables have legs and seats have backs, so that what is under or on them shows."""
    centre, half, axes = np.array(member.position), np.array(member.size) / 2, _axes(member.heading or 0)

    def slab(lower: float, upper: float, at: tuple = (0, 0), share: tuple = (1, 1)) -> _Part:
        offset = np.array([*at, lower + upper - 1]) * half
        return centre + offset @ axes, half * [*share, upper - lower], axes

    thin = axes[np.argmin(half[:2])]
    is_near = ((eye - centre) @ thin) * ((middle - centre) @ thin) < 0
    if member.name == "wall" and is_near:
        yield slab(0, 0.03)
    elif member.name in ("door", "door frame", "window") and is_near:  # only a frame, to see through
        across = np.arange(2) != np.argmin(half[:2])
        yield from (slab(0, 1, across * side * 0.96, np.where(across, 0.04, 0.5)) for side in (-1, 1))
        yield from (slab(0, 0.02), slab(0.98, 1))
    elif member.name == "stairs":
        yield slab(0, 0.03)
    elif member.name.endswith(_LEGGED):
        yield slab(0.92, 1)
        yield from (slab(0, 0.92, (x, y), (0.06, 0.06)) for x in (-0.9, 0.9) for y in (-0.9, 0.9))
    elif member.name.endswith(_SEATS):
        yield slab(0.1, 0.5)
        if member.facing:
            ahead = np.round(axes[:2] @ member.facing)
            yield slab(0.5, 1, -0.85 * ahead, 1 - 0.85 * abs(ahead))
    else:
        yield slab(0, 1)


def _projected(part: _Part, eye: np.ndarray, camera: np.ndarray) -> np.ndarray:
    centre, half, axes = part
    signs = np.array(list(np.ndindex(2, 2, 2))) * 2 - 1
    corners = (centre + (signs * half) @ axes - eye) @ camera.T
    return corners[:, :2] / corners[:, 2:]


def _cast(part: _Part, eye: np.ndarray, rays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each ray goes before it is inside all three pairs of faces, and the light on the last."""
    centre, half, axes = part
    origin, ways = axes @ (eye - centre), rays @ axes.T + 1e-12
    ends = np.stack([(-half - origin) / ways, (half - origin) / ways])
    entries, exits = ends.min(0), ends.max(0)
    distance = np.where(entries.max(-1) <= exits.min(-1), entries.max(-1), np.inf)
    return distance, (0.62 + 0.47 * abs(axes @ _LIGHT))[entries.argmax(-1)]


def paint_of(member: SceneObject) -> str:
    colour = next(iter(member.attributes + member.maybe_attributes), "gray")
    return (
        _BUILT.get(member.name) or _PAINT.get(colour) or (colour if colour in ImageColor.colormap else "gray")
    )


def _painted(
    shown: list[SceneObject], marks: Mapping[str, str], owner: np.ndarray, shade: np.ndarray
) -> Image.Image:
    paints = np.array([*(ImageColor.getrgb(paint_of(each)) for each in shown), (255, 255, 255)])
    pixels = paints[owner] * shade[..., None]
    for axis in (0, 1):
        pixels[owner != np.roll(owner, 1, axis)] = 60
    tags = []
    for number, member in enumerate(shown):
        if member.id in marks and (mask := owner == number).any():
            for axis, step in np.ndindex(2, 5):
                pixels[np.roll(mask, step - 2, axis) & ~mask] = 230, 0, 160
            rows, columns = np.nonzero(mask)
            tags.append((columns[0], rows[0] - 12, marks[member.id]))
    image = Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(17)
    for x, y, tag in tags:
        pen.text((x, y), tag, "#e600a0", font, "mm", stroke_width=3, stroke_fill="white")
    return image
