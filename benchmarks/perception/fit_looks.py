"""Fit the chances that `look` gives, on the tuning photos, and write them into the source tree.

looks.csv is model-labelled. For each object it has whether it can be made out (1, 0.5 or 0), the colors that
it or a person's top would be called, and those that it partly has.
"""

import csv
import json
from pathlib import Path

import numpy as np
from labelled import photo_scenes
from scoring import arguments

from deixis.language.lexicon import lexicon_with
from deixis.perception.looking import Looker
from deixis.perception.mistakes.regression import logistic
from deixis.perception.photos import clarity, fitted, looks, pixels
from deixis.perception.photos.cache import Cache
from deixis.perception.photos.framing import Framed, photo_of
from deixis.perception.photos.rivals import Sighting, compared
from deixis.perception.photos.sight import COLORS, FIXED_CLASSES, OPEN_VOCABULARY, Sight

PARTLY, FOLDS = 0.4, 8


def cases(scenes, sight):
    """Each question, a picture's number, rows of features, and their answers."""
    with Path(__file__).with_name("looks.csv").open() as file:
        labels = {(row["image"], row["object"]): row for row in csv.DictReader(file)}
    lexicon = lexicon_with({})
    for number, scene in enumerate(scenes):
        framed = Framed(scene, photo_of(scene), lexicon)
        keys = {at: (Path(scene.image_path).name, scene.objects[at].id) for at in framed.single}
        rows = {at: labels[key] for at, key in keys.items() if key in labels}
        for detector in FIXED_CLASSES, OPEN_VOCABULARY:
            sought, found, _ = Looker(sight, detector, lexicon, [scene], []).detections(framed)
            seen, _ = compared(framed, found)
            for at, row in rows.items():
                features = clarity.features(framed, at, seen.get(at, Sighting()))
                yield sought[framed.names[at]], number, [features], [float(row["clear"])]
        rows = {at: row for at, row in rows.items() if row["colors"] or row["partly"]}
        for (at, row), crop in zip(
            rows.items(), sight.crops(framed.photo, framed.boxes[list(rows)]), strict=True
        ):
            answers = [
                (one in row["colors"].split()) + PARTLY * (one in row["partly"].split())
                for one in pixels.COLORS
            ]
            kind = looks.CLOTHING if framed.is_person(at) else looks.COLOR
            yield kind, number, looks.color_features(sight, framed, at, crop, kind), answers
            # A user's own words have no labels, so colors stand in for them, each asked as they would be.
            if framed.names[at] in ("person", "car", "bus"):
                words = [looks.top_in(one) if framed.is_person(at) else one for one in pixels.COLORS]
                features = [[1, looks.evidence(sight, crop, framed.names[at], word)] for word in words]
                yield looks.OWN, number, features, answers


def fit(features, answers):
    return logistic(features, answers, np.zeros(features.shape[1]))


def reliability(numbers, features, answers):
    """With each picture's chances from weights that were fitted without it."""
    chances = np.zeros(len(answers))
    for fold in range(FOLDS):
        own = numbers % FOLDS == fold
        chances[own] = 1 / (1 + np.exp(-features[own] @ fit(features[~own], answers[~own])))
    for low, high in (0, 0.2), (0.2, 0.5), (0.5, 0.7), (0.7, 1):
        if (some := (low <= chances) & (chances < high)).any():
            print(f"  {some.sum():>5} at {chances[some].mean():.2f} are {answers[some].mean():.2f} true")


if __name__ == "__main__":
    options = arguments(__doc__)
    tables, weights = {}, {}
    sight = Sight(COLORS, "cpu", Cache(options.work))
    for question, number, features, answers in cases(photo_scenes(options.data, "tuning"), sight):
        tables.setdefault(question, []).extend(zip([number] * len(answers), features, answers, strict=True))
    for question, table in sorted(tables.items()):
        numbers, features, answers = map(np.array, zip(*table, strict=True))
        weights[question] = fit(features, answers).round(3).tolist()
        print(question, weights[question])
        reliability(numbers, features, answers)
    lines = [f"  {json.dumps(question)}: {json.dumps(row)}" for question, row in weights.items()]
    fitted.FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
