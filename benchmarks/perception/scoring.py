"""Judge descriptions of detections by the true labels. The other scripts here share it."""

import argparse
import json
import math
import os
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

import deixis
from deixis.perception import calibrate
from deixis.perception.mistakes.evidence import Evidence
from deixis.perception.mistakes.matching import SAME_OBJECT, closeness

LEVELS = (0.5, 0.7, 0.8, 0.9, 0.95)
THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


class Said(NamedTuple):
    """`true` names the true object of the sentence's detection, if it has one."""

    right: bool
    alone: bool  # no other object can fit, though a margin may leave the target's own fit uncertain
    true: str | None
    confidence: float | None
    text: str
    scene: str


def arguments(description, parts=()):
    parser = argparse.ArgumentParser(description=description)
    if parts:
        parser.add_argument("part", choices=parts)
    parser.add_argument("--data", type=Path, default=os.environ.get("DEIXIS_TEST_DATA"))
    parser.add_argument("--work", type=Path, required=True, help="keeps detections and results between runs")
    options = parser.parse_args()
    if options.data is None:
        parser.error("give --data, or set DEIXIS_TEST_DATA")
    options.work.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore", deixis.InputWarning)
    return options


def cached(path, make):
    if not path.exists():
        deixis.save(make(), path)
    return list(deixis.load(path))


def judged(records, scene, truth, language="natural"):
    """A sentence is right if, read on the true scene, it certainly fits the target and no other."""
    evidence = Evidence(scene)
    true_ids = {
        member.id: truth.objects[row.argmax()].id
        for member, row in zip(evidence.detections, closeness(evidence, truth), strict=True)
        if row.max(initial=0) >= SAME_OBJECT
    }
    results = []
    for record in records:
        if record.text:
            true = true_ids.get(record.target)
            found = deixis.resolve(truth, record.text, context=[scene], language=language)
            alone = found.possible == [true]
            name = true and f"{truth.id}:{true}"
            results.append(
                Said(alone and found.certain == [true], alone, name, record.confidence, record.text, truth.id)
            )
    return results


def thresholded(scene, threshold):
    """The usual way: keep the detections above a score, and believe each one's best readings."""
    objects = []
    for member in scene.objects:
        if member.score >= threshold:
            name, *attributes = (
                max(scores, key=lambda pair: pair[1])[0]
                for scores in (
                    member.name_scores or [(member.name, 1)],
                    *dict(member.attribute_scores).values(),
                )
            )
            doubts = {"maybe_names": (), "maybe_attributes": ()}
            objects.append(member.replace(name=name, attributes=attributes, score=1.0, **doubts))
    return scene.replace(objects=objects, relations=(), maybe_relations=())


def by_threshold(pairs, threshold, **options):
    """In the plain style, whose stricter words a confidence has too."""
    options = {"style": "plain"} | options
    return [
        said
        for scene, truth in pairs
        for said in judged(deixis.describe_all(thresholded(scene, threshold), **options), scene, truth)
    ]


def by_confidence(pairs, levels=LEVELS, folds=5, calibration=None, **options):
    """Unless a calibration is given, each fifth of the images is scored with one fitted on the rest."""
    results = {level: [] for level in levels}
    with tempfile.TemporaryDirectory() as folder:
        for fold in range(folds):
            others = [pair for number, pair in enumerate(pairs) if number % folds != fold]
            (calibration or calibrate(*zip(*others, strict=True))).save(file := Path(folder, f"{fold}.json"))
            for scene, truth in pairs[fold::folds]:
                for level in levels if scene.objects else ():
                    records = deixis.describe_all(scene, confidence=level, calibration=file, **options)
                    results[level] += judged(records, scene, truth)
    return results


def summary(results):
    right = [said for said in results if said.right]
    confidences = [said.confidence for said in results if said.confidence is not None]
    return {
        "sentences": len(results),
        "right": len(right),
        "alone": sum(said.alone for said in results),
        "covered": len({said.true for said in right}),
        "promised": sum(confidences) / len(confidences) if confidences else None,
    }


def interval(right, count):
    """Wilson's, at 95%."""
    middle, reach = right + 1.92, 1.96 * math.sqrt(right * (count - right) / max(count, 1) + 0.96)
    return (middle - reach) / (count + 3.84), (middle + reach) / (count + 3.84)


def show(label, row, objects):
    count = max(row["sentences"], 1)
    low, high = interval(row["right"], row["sentences"])
    promised = f", promised {row['promised']:.1%}" if row["promised"] else ""
    print(
        f"{label:<34} {row['right']:>4} of {row['sentences']:>4} right = {row['right'] / count:6.1%} "
        f"({low:.1%} to {high:.1%}){promised}; {row['alone']} fit no other; "
        f"covers {row['covered']} of {objects} = {row['covered'] / objects:.1%}",
        flush=True,
    )


def compare(name, pairs, objects, work, **options):
    """Print thresholds beside confidence levels, and keep the figures for plot.py."""
    table = {"objects": objects, "thresholds": {}, "levels": {}}
    for threshold in THRESHOLDS:
        table["thresholds"][threshold] = row = summary(by_threshold(pairs, threshold, **options))
        show(f"{name}, threshold {threshold}", row, objects)
    results = by_confidence(pairs, **options)
    for level, some in results.items():
        table["levels"][level] = summary(some)
        show(f"{name}, confidence {level}", table["levels"][level], objects)
    table["sentences"] = [(said.confidence, said.right) for said in results[min(LEVELS)]]
    (work / f"{name}.results.json").write_text(json.dumps(table))
    return results
