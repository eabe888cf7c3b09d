"""A blind check of the sentences that looking.py drew.

`ask` writes WORK/judge: unmarked pictures, and the sentences of all pools shuffled together. For each
number, a judge gives the box of the object meant, or null if it can't be told, in WORK/judge/answers*.json.
Then `score`.
"""

import json
import random
from pathlib import Path

import numpy as np
from PIL import Image
from scoring import arguments, interval

from deixis.perception.boxes import overlaps

NEAR = 0.3  # IoU: a judge's boxes are rough


def questions(drawn):
    """A sentence that two pools share is asked once."""
    distinct = sorted({(one["picture"], one["text"]) for one in drawn})
    random.Random(0).shuffle(distinct)
    return {question: str(number) for number, question in enumerate(distinct, start=1)}


def ask(drawn, folder):
    folder.mkdir(exist_ok=True)
    names, rows = {}, []
    for (picture, text), number in questions(drawn).items():
        name = names.setdefault(picture, f"photo-{len(names) + 1}.png")
        with Image.open(picture) as image:
            image.convert("RGB").save(folder / name, compress_level=1)
            rows.append({"number": number, "picture": name, "size": image.size, "sentence": text})
    (folder / "questions.json").write_text(json.dumps(rows))


def verdict(asked, answer):
    """Right if the judge's box is on the target, and fits no labelled namesake better."""
    if answer is None:
        return "can't be told"
    own, *others = overlaps(np.array([answer], float), np.array([asked["box"], *asked["rivals"]]))[0]
    centre = np.add(answer[:2], answer[2:]) / 2
    is_on_it = own >= NEAR or (all(asked["box"][:2] <= centre) and all(centre <= asked["box"][2:]))
    return "right" if is_on_it and own > max(others, default=0) else "another object"


def score(drawn, folder):
    answers, numbers = {}, questions(drawn)
    for path in Path(folder).glob("answers*.json"):
        answers |= json.loads(path.read_text())
    for pool in dict.fromkeys(one["pool"] for one in drawn):
        own = [one for one in drawn if one["pool"] == pool]
        verdicts = [verdict(one, answers[numbers[one["picture"], one["text"]]]) for one in own]
        counts = {kind: verdicts.count(kind) for kind in ("right", "another object", "can't be told")}
        low, high = interval(counts["right"], len(own))
        print(f"{pool}: {counts} = {counts['right'] / len(own):.0%} right ({low:.0%} to {high:.0%})")


if __name__ == "__main__":
    options = arguments(__doc__, ["ask", "score"])
    drawn = json.loads((options.work / "drawn.json").read_text())
    (ask if options.part == "ask" else score)(drawn, options.work / "judge")
