"""Fit a `Calibration` to detections and the true labels of the same images."""

import itertools
import warnings
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from deixis.errors import InputError, InputWarning
from deixis.logic.worlds import Indices
from deixis.perception.boxes import Floats, areas, overlaps
from deixis.perception.mistakes import regression
from deixis.perception.mistakes.calibration import Calibration, Existence, Misses, Noise, Reading, Weights
from deixis.perception.mistakes.evidence import NAME, UNNAMED, Evidence, boxes_of
from deixis.perception.mistakes.matching import matched, paired
from deixis.scene import Scene, SceneObject

_FEWEST_MATCHES = 20
_SUSPECT_STRAY = 0.5
_ROUNDS = 20
_POOR_BOX = 0.2  # IoU
_FEATURES = len(Weights.__struct_fields__)
# The mean and variance of the log of the root mean square of 2, and of 4, standard normal numbers.
_LOG_RMS = {2: (-0.289, 0.411), 4: (-0.135, 0.161)}


class _Image:
    def __init__(self, scene: Scene, truth: Scene) -> None:
        self.evidence = Evidence(scene)
        places = matched(self.evidence, truth)
        self.real = np.array([place is not None for place in places], bool)
        self.found = {index: truth.objects[place] for index, place in enumerate(places) if place is not None}
        self.missed = [member for place, member in enumerate(truth.objects) if place not in places]


def calibrate(detections: Iterable[Scene], truths: Iterable[Scene]) -> Calibration:
    """Learn a detector's mistakes. Scenes are paired by their image's name, or else by id."""
    images = [_Image(scene, truth) for scene, truth in paired(detections, truths)]
    count, matches = sum(len(image.real) for image in images), sum(len(image.found) for image in images)
    if not count:
        raise InputError("the detections have no scores: give them first, and the true labels second")
    if matches < _FEWEST_MATCHES:
        raise InputError(
            f"only {matches} of the {count} detections match a label, and {_FEWEST_MATCHES} are needed"
        )
    images = [image for image in images if len(image.real)]
    readings = _readings(images)
    if NAME in readings and readings[NAME].stray > _SUSPECT_STRAY:
        warnings.warn(
            "the detections' names seldom agree with the labels': are the classes spelt alike in both?",
            InputWarning,
            stacklevel=2,
        )
    return Calibration(
        images=len(images),
        detections=count,
        real=_existence(images),
        name=readings.pop(NAME, Reading()),
        attributes=readings,
        box=_noise([pair for image in images for pair in _edge_errors(image)]),
        position=_noise(errors)
        if (errors := [e for image in images for e in _floor_errors(image)])
        else None,
        missed=_misses(images),
    )


def _existence(images: Sequence[_Image]) -> Existence:
    rows = []
    for image in images:
        evidence = image.evidence
        stronger_and_real = np.tri(len(image.real), k=-1) * image.real
        context = [
            (shares * stronger_and_real).max(axis=1) for shares in (evidence.overlaps, evidence.inside)
        ]
        rows.append(np.column_stack([evidence.features, *context]))
    # Until the labels say otherwise, a score means what it says, and two boxes in one place are one object.
    prior = np.array([0.0, 1.0, 0.0, 0.0, 0.0, -4.0, 0.0])
    outcomes = np.concatenate([image.real for image in images]).astype(float)
    *weights, repeat, part = _rounded(regression.logistic(np.vstack(rows), outcomes, prior))
    return Existence(Weights(*weights), repeat, part)


def _readings(images: Sequence[_Image]) -> dict[str, Reading]:
    cases: dict[str, list[tuple[dict[str, float], list[str], int]]] = {}
    for image in images:
        for index, truth in image.found.items():
            for kind, (scores, values) in image.evidence.choices(index).items():
                words = {
                    word.casefold()
                    for word in (filter(None, [truth.name]) if kind == NAME else truth.attributes)
                }
                true = [place for place, value in enumerate(values) if value.casefold() in words]
                if true or (kind == NAME and words):  # labels may say nothing of an attribute
                    cases.setdefault(kind, []).append(
                        (scores, values, true[0] if true else values.index(UNNAMED))
                    )
    return {kind: _reading(some) for kind, some in cases.items()}


def _reading(cases: list[tuple[dict[str, float], list[str], int]]) -> Reading:
    """The most probable on a grid. The prior is worth one stray reading, and favours a sharpness of 1."""
    guesses = np.array([1 / len(values) for _, values, _ in cases])
    strays = np.geomspace(1e-4, 0.95, 40)[:, None]
    best = []
    for sharpness in np.geomspace(0.25, 4, 17):
        sure = np.array(
            [Reading(sharpness, 0).chances(scores, values)[true] for scores, values, true in cases]
        )
        fits = np.log((1 - strays) * sure + strays * guesses).sum(axis=1) + np.log(strays[:, 0])
        best.append((fits.max() - np.log(sharpness) ** 2, sharpness, strays[fits.argmax(), 0]))
    return Reading(*_rounded(max(best)[1:]))


def _edge_errors(image: _Image) -> Iterator[tuple[Floats, Floats]]:
    evidence = image.evidence
    for index, truth in image.found.items():
        if truth.box and evidence.detections[index].box:
            errors = (truth.box - evidence.boxes[index]) / np.tile(evidence.sides[index], 2)
        else:  # a centre is the mean of two edges, and so errs less than either
            errors = np.sqrt(2) * (truth.point - evidence.points[index]) / evidence.sides[index]
        yield evidence.features[index], errors


def _floor_errors(image: _Image) -> Iterator[tuple[Floats, Floats]]:
    """Without the shift that a whole scene shares, which changes no relation."""
    directions = image.evidence.scene.directions
    offsets = {
        index: np.subtract(truth.position, seen)
        for index, truth in image.found.items()
        if truth.position and (seen := image.evidence.detections[index].position)
    }
    if directions and len(offsets) > 1:
        errors = np.array(list(offsets.values())) @ np.array([directions.right, directions.front]).T
        errors = (errors - errors.mean(axis=0)) * np.sqrt(len(errors) / (len(errors) - 1))
        yield from zip(image.evidence.features[list(offsets)], errors, strict=True)


def _noise(cases: list[tuple[Floats, Floats]]) -> Noise:
    features = np.array([row for row, _ in cases])
    bias, variance = np.array([_LOG_RMS[len(errors)] for _, errors in cases]).T
    log_scales = np.log([np.sqrt(np.mean(errors**2)) + 1e-4 for _, errors in cases]) - bias
    weights = regression.linear(features, log_scales, np.eye(_FEATURES)[0] * log_scales.mean())
    excess = np.mean((log_scales - features @ weights) ** 2 - variance)
    return Noise(Weights(*_rounded(weights)), *_rounded([np.sqrt(max(excess, 0.01))]))


def _misses(images: Sequence[_Image]) -> Misses:
    strangers, blamed, first = 0, [], 0
    # Made-up misses, here and in `_missed_sizes`, keep the spreads wide where there are few real ones.
    log_distances, sizes = [-2.5, -0.5], []
    for image in images:
        evidence = image.evidence
        for truth in image.missed:
            if not (sources := _sources(image, truth)):
                strangers += 1
                continue
            blamed.append(first + np.array(sources))
            if truth.point:
                offsets = (truth.point - evidence.points[sources]) / evidence.frame
                log_distances.append(np.log(np.nan_to_num(np.hypot(*offsets.T), nan=0.5).min() + 0.005))
            for source in sources if truth.box else ():
                ratio = areas(boxes_of([truth]))[0] / evidence.sides[source].prod()
                sizes.append((evidence.features[source], np.log(max(ratio, 1e-4)) / 2, 1 / len(sources)))
        first += len(image.real)
    columns = ([one.evidence.features, one.real, one.real * one.evidence.log_odds] for one in images)
    rows = np.vstack(list(map(np.column_stack, columns)))
    *weights, if_real, by_score = _rounded(_miss_rates(rows, blamed))
    floor_scales = [scale for image in images for scale in _floor_scales(image.evidence)]
    rate, floor_scale = _rounded(
        [min((strangers + 0.5) / len(images), 100), np.median(floor_scales or [0.0])]
    )
    mean, deviation = _rounded([np.mean(log_distances), np.std(log_distances)])
    return Misses(
        Weights(*weights), if_real, rate, (mean, deviation), _missed_sizes(sizes), floor_scale, by_score
    )


def _miss_rates(rows: Floats, blamed: Sequence[Indices]) -> Floats:
    """By expectation-maximization: a miss is shared among the rows that it is put down to, by their rates.

    Even shares would charge a lone, sure detection with what goes missing among weak ones.
    """
    prior: Floats = np.eye(rows.shape[1])[0] * -3
    weights = prior
    for _ in range(_ROUNDS):
        rates, counts = np.exp(rows @ weights), np.zeros(len(rows))
        for sources in blamed:
            counts[sources] += rates[sources] / rates[sources].sum()
        weights = regression.poisson(rows, counts, prior)
    return weights


def _sources(image: _Image, truth: SceneObject) -> list[int]:
    """The detections that a missed object is put down to: a poor box of it, or else all of its name."""
    evidence, name = image.evidence, (truth.name or "").casefold()
    alike = [index for index, other in enumerate(evidence.names) if (other or "").casefold() == name]
    fits = overlaps(evidence.boxes, boxes_of([truth]))[:, 0]
    return [index for index in alike if fits[index] >= _POOR_BOX and not image.real[index]] or alike


def _missed_sizes(cases: list[tuple[Floats, float, float]]) -> Noise:
    """From each source's features, the log of the missed object's size beside its own, and its share."""
    plain = np.eye(_FEATURES)[0]
    features, log_ratios, shares = map(
        np.array, zip(*cases, (plain, -1.0, 1.0), (plain, 0.5, 1.0), strict=True)
    )
    roots = np.sqrt(shares)
    weights = regression.linear(features * roots[:, None], log_ratios * roots, np.zeros(_FEATURES))
    spread = np.sqrt(np.average((log_ratios - features @ weights) ** 2, weights=shares))
    return Noise(Weights(*_rounded(weights)), *_rounded([spread]))


def _floor_scales(evidence: Evidence) -> Iterator[float]:
    for one, other in itertools.pairwise(evidence.detections):
        if one.position and other.position and one.point and other.point and one.point != other.point:
            in_image = np.linalg.norm(np.subtract(one.point, other.point) / evidence.frame)
            yield float(np.linalg.norm(np.subtract(one.position, other.position)) / in_image)


def _rounded(numbers: Iterable[float | np.floating]) -> list[float]:
    return [round(float(number), 4) for number in numbers]
