"""The objects that a sentence is meant for, from its ids or its boxes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import product

from deixis.errors import InputError
from deixis.formats.sentences.sentence import Sentence
from deixis.formats.shapes import around_centre
from deixis.scene import Box, Scene, some_of

LEAST_OVERLAP = 0.5
_SAME_BOX = 0.9
_FORMS: dict[str, Callable[[float, float, float, float], Box]] = {
    "xyxy": lambda left, top, right, bottom: (left, top, right, bottom),
    "xywh": lambda x, y, width, height: (x, y, x + width, y + height),
    "cxcywh": around_centre,
    "yxyx": lambda top, left, bottom, right: (left, top, right, bottom),
}
_UNITS = {"pixels": None, "fractions": 1, "thousandths": 1000, "hundredths": 100}

Convention = tuple[str, str]
"""A form and a unit."""


def conventions(sample: Iterable[tuple[Sentence, Scene]]) -> dict[tuple[str, ...], Convention]:
    """Files seldom say how their boxes are meant: take the way in which they lie best on the labels."""
    fits: defaultdict[tuple[str, ...], Counter[Convention]] = defaultdict(Counter)
    for sentence, scene in sample:
        for convention in product(sentence.forms or _FORMS, _UNITS):
            overlaps = _overlaps(sentence.boxes[0], convention, sentence, scene)
            # Cubed, so that a few boxes that coincide count for more than many that merely touch.
            fits[sentence.forms][convention] += round(1000 * max(overlaps.values(), default=0) ** 3)
    return {forms: totals.most_common(1)[0][0] for forms, totals in fits.items()}


def targets_of(sentence: Sentence, scene: Scene, convention: Convention | None) -> list[str]:
    """An id holds unless its box clearly is another object's, as when two files number them differently."""
    known = {member.id for member in scene.objects}
    given = sentence.targets
    if len(given) == 1 and given[0] not in known:
        given = [part.strip() for part in given[0].split(",")]
    given = [id if id in known else id.lstrip("0") or "0" for id in given]
    convention = convention or ((sentence.forms or ("xyxy",))[0], "pixels")
    ids = given if len(given) == len(sentence.boxes) else [None] * len(sentence.boxes)
    by_box = [
        _boxed(_overlaps(box, convention, sentence, scene), id)
        for box, id in zip(sentence.boxes, ids, strict=True)
    ]
    is_known = bool(given) and known.issuperset(given)
    if by_box and all(by_box) and (len(by_box) == len(given) or not is_known):
        return list(dict.fromkeys(filter(None, by_box)))
    if is_known:
        return given
    if by_box:
        box = list(sentence.boxes[by_box.index(None)])
        raise InputError(
            f"no object of scene {scene.id} has the box {box}, read as {' in '.join(convention)}: "
            f"none overlaps it by {LEAST_OVERLAP}"
        )
    missing, ids_there = next(id for id in given if id not in known), [member.id for member in scene.objects]
    raise InputError(f"scene {scene.id} has no object {missing} (its ids: {some_of(ids_there, 4)})")


def _boxed(overlaps: dict[str, float], id: str | None) -> str | None:
    best = max(overlaps, key=overlaps.__getitem__, default=None)
    if best is None or overlaps[best] < LEAST_OVERLAP:
        return None
    enough = overlaps[best] - 0.01 if overlaps[best] >= _SAME_BOX else LEAST_OVERLAP
    return id if overlaps.get(id or "", 0) >= enough else best


def _overlaps(numbers: Box, convention: Convention, sentence: Sentence, scene: Scene) -> dict[str, float]:
    """With each object, over their union. Both are cut to the picture, as exports cut theirs."""
    form, unit = convention
    size = (scene.width, scene.height) if scene.width and scene.height else sentence.size
    frame = (1, 1) if scene.normalized else size
    given = (whole, whole) if (whole := _UNITS[unit]) else sentence.size or size
    if frame and given:
        scales = (frame[0] / given[0], frame[1] / given[1]) * 2
    elif whole or scene.normalized:
        return {}
    else:
        scales = (1, 1, 1, 1)
    box = _cut([side * scale for side, scale in zip(_FORMS[form](*numbers), scales, strict=True)], frame)
    return {member.id: _overlap(box, _cut(member.box, frame)) for member in scene.objects if member.box}


def _cut(box: Iterable[float], frame: tuple[float, float] | None) -> list[float]:
    return [min(max(side, 0), end) for side, end in zip(box, frame * 2, strict=True)] if frame else list(box)


def _overlap(one: list[float], other: list[float]) -> float:
    width = min(one[2], other[2]) - max(one[0], other[0])
    height = min(one[3], other[3]) - max(one[1], other[1])
    if width <= 0 or height <= 0:
        return 0.0
    areas = sum((box[2] - box[0]) * (box[3] - box[1]) for box in (one, other))
    return width * height / (areas - width * height)
