"""Where a scene's objects are on a canvas: on its picture if it has one, else in a drawn layout."""

import base64
import io
import math
import warnings
from collections import Counter
from typing import NamedTuple

from PIL import Image, ImageColor

from deixis.errors import InputWarning
from deixis.formats.pictures import as_labelled, picture_of
from deixis.language.families.attribute import is_phrase
from deixis.report.plan.pins import PIN
from deixis.report.plan.surveying import Plan, has_plan, plan_of
from deixis.scene import UNLABELLED, Box, Scene, SceneObject

_ASPECT = 4 / 3
_DOT = 0.042  # the radius around a bare point, as a share of the width
# The web's colours of these names are harsh, and its brown is a red.
_SOFTER = {"red": "#d6493f", "green": "#4f9d55", "blue": "#3f78c2", "brown": "#8b5a2b", "cyan": "#3cc8d0"}
_SOFTER |= {"yellow": "#efcf3a", "purple": "#8742c9"}
_Point = tuple[float, float]


class Mark(NamedTuple):
    """`box` is in fractions of the canvas. A `dot` has only a place, and its box is a made-up square."""

    id: str
    label: str
    box: Box
    dot: bool
    crowd: bool
    color: str | None
    unlabelled: bool


class Layout(NamedTuple):
    """`aspect` is width over height. `basis` says what a layout without a picture was drawn from.

    A room has a `plan`, and its marks are the plan's pins.
    """

    aspect: float
    marks: list[Mark]
    picture: Image.Image | None
    basis: str
    plan: Plan | None = None


def lay_out(scene: Scene, longest_side: int) -> Layout:
    """The picture is no longer than `longest_side`."""
    picture, size = _open_picture(scene, longest_side)
    if not picture and has_plan(scene):
        return _from_above(scene)
    if any(member.point for member in scene.objects) or not scene.objects:
        left, top, width, height = _frame(scene, size)
        aspect = size[0] / size[1] if size else _ASPECT if scene.normalized else width / height
        marks = []
        for member in scene.objects:
            if member.box:
                x1, y1, x2, y2 = member.box
                box = (x1 - left) / width, (y1 - top) / height, (x2 - left) / width, (y2 - top) / height
                marks.append(_mark(member, box, dot=False))
            elif member.point:
                centre = (member.point[0] - left) / width, (member.point[1] - top) / height
                marks.append(_mark(member, _around(centre, _DOT, aspect), dot=True))
        return Layout(aspect, marks, picture, "" if picture else "no picture: drawn from the labels")
    places, basis = _places(scene)
    radius = min(_DOT, 0.35 / math.sqrt(len(places)))
    marks = [
        _mark(member, _around(place, radius, _ASPECT), dot=True)
        for member, place in zip(scene.objects, _spread(places), strict=True)
    ]
    return Layout(_ASPECT, marks, None, basis)


def _from_above(scene: Scene) -> Layout:
    plan, members = plan_of(scene), {member.id: member for member in scene.objects}
    radius = PIN / min(1, plan.aspect)
    marks = []
    for footprint in plan.footprints:
        member = members.pop(footprint.id)
        mark = _mark(member, _around(footprint.pin, radius, plan.aspect), dot=True)
        marks.append(mark._replace(label=member.name or "object"))  # a room is crowded, and pins show colours
    unplaced = f", without {len(members):,} that {'has' if len(members) == 1 else 'have'} no place in 3D"
    return Layout(plan.aspect, marks, None, f"seen from above{unplaced * bool(members)}", plan)


def data_address(picture: Image.Image) -> str:
    """For a page that needs no other file."""
    content = io.BytesIO()
    picture.save(content, "WEBP", quality=80, method=2)
    return f"data:image/webp;base64,{base64.b64encode(content.getvalue()).decode()}"


def _open_picture(scene: Scene, longest_side: int) -> tuple[Image.Image | None, _Point | None]:
    """The picture, and the size that the labels are measured in."""
    size = (scene.width, scene.height) if scene.width and scene.height else None
    if not (path := picture_of(scene)):
        return None, size
    try:
        with Image.open(path) as stored:
            picture = as_labelled(stored, size)
        size = size or picture.size
        picture = _in_colour(picture)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        warnings.warn(
            f"{scene.image_path}: can't be opened, so a layout is drawn", InputWarning, stacklevel=2
        )
        return None, size
    picture.thumbnail((longest_side, longest_side))
    return picture, size


def _in_colour(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):  # more than 8 bits, which would be cut off as white
        values = picture.convert("F")
        brightest = values.getextrema()[1]
        scale = 255 / brightest if isinstance(brightest, float) and brightest > 0 else 1
        picture = values.point(lambda value: value * scale)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("RGB")


def _frame(scene: Scene, size: _Point | None) -> Box:
    """Left, top, width and height: of the picture, or else of a little more than the labels cover."""
    if scene.normalized or size:
        return (0, 0, 1, 1) if scene.normalized or not size else (0, 0, *size)
    corners = [value for member in scene.objects for value in member.box or member.point or ()] or [
        0,
        0,
        4,
        3,
    ]
    xs, ys = corners[0::2], corners[1::2]
    margin = 0.15 * max(max(xs) - min(xs), max(ys) - min(ys)) or 1
    return min(xs) - margin, min(ys) - margin, max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin


def _places(scene: Scene) -> tuple[list[_Point], str]:
    """For objects without pixels, with the viewer at the bottom."""
    positions = [member.position for member in scene.objects if member.position]
    if scene.directions and len(positions) == len(scene.objects):
        right, front = scene.directions.right, scene.directions.front
        return [(_along(right, at), _along(front, at)) for at in positions], "no picture: seen from above"
    across, down = _ranks(scene, "left", "right"), _ranks(scene, "behind", "front")
    places: list[_Point] = [(across[member.id], down[member.id]) for member in scene.objects]
    if len(set(places)) == len(places) > 1:
        return places, "no positions: ordered by the relations, with the front at the bottom"
    columns = math.ceil(math.sqrt(len(places)))
    return [
        (place % columns, place // columns) for place in range(len(places))
    ], "no positions: in the file's order"


def _along(direction: tuple[float, ...], position: tuple[float, ...]) -> float:
    return sum(a * b for a, b in zip(direction, position, strict=True))


def _ranks(scene: Scene, before: str, after: str) -> Counter[str]:
    ranks: Counter[str] = Counter()
    for subject, relation, other in scene.relations:
        if relation in (before, after):
            first, second = (subject, other) if relation == before else (other, subject)
            ranks[first] -= 1
            ranks[second] += 1
    return ranks


def _spread(places: list[_Point]) -> list[_Point]:
    def stretched(values: tuple[float, ...]) -> list[float]:
        least, span = min(values), max(values) - min(values)
        return [0.14 + 0.72 * (value - least) / span if span else 0.5 for value in values]

    xs, ys = zip(*places, strict=True)
    return list(zip(stretched(xs), stretched(ys), strict=True))


def _around(centre: _Point, radius: float, aspect: float) -> Box:
    x, y = centre
    return x - radius, y - radius * aspect, x + radius, y + radius * aspect


def _mark(member: SceneObject, box: Box, dot: bool) -> Mark:
    x1, y1, x2, y2 = (round(min(max(value, 0), 1), 4) for value in box)
    color = next((word for word in map(str.lower, member.attributes) if word in ImageColor.colormap), None)
    is_found = member.doubt == UNLABELLED
    words = [*[UNLABELLED] * is_found, *member.attributes[:3], member.name or "object"]
    label, fill = " ".join(sorted(words, key=is_phrase)), color and _SOFTER.get(color, color)
    return Mark(member.id, label, (x1, y1, x2, y2), dot, member.crowd, fill, is_found)
