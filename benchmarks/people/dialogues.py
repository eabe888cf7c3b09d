"""How soon a dialogue with a simulated person ends on each of RefCOCO's targets.

    python benchmarks/people/dialogues.py DATA [--held-out]

The person opens with nothing, with the target's name, or with what a real person said of it. The candidates
are all of the image's objects for the first, and those of the target's name for the others. Answers come from
`resolve`, and are tossed for where the boxes don't settle them. The end is never corrected.
"""

import argparse
import math
import random
import time
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import fmean

from sentences import load

import deixis


def truthful(turn, target, resolve, chance):
    *options, otherwise = turn.answers
    found = dict(zip(options, map(resolve, turn.programs), strict=True))
    certain = [said for said in options if target in found[said].certain]
    return chance.choice(
        certain or [said for said in options if target in found[said].possible] + [otherwise]
    )


def converse(dialogue, opening, target, resolve, error_rate, chance):
    """The last turn, and the number of questions."""
    turn, count = dialogue.say(opening), 0
    while not turn.done:
        answer = truthful(turn, target, resolve, chance)
        if chance.random() < error_rate:
            answer = chance.choice([other for other in turn.answers if other != answer])
        turn, count = dialogue.say(answer), count + 1
    return turn, count


def measure(scenes, opening, choices, error_rate):
    chance, rows, started = random.Random(0), [], time.process_time()
    for scene, said, resolve in scenes:
        dialogue = deixis.Dialogue(scene, choices=choices)
        for target, texts in said.items():
            name = scene.objects[scene.index(target)].name
            text = {"nothing": "", "name": f"the {name}", "sentence": texts[0]}[opening]
            candidates = sum(opening == "nothing" or one.name == name for one in scene.objects)
            turn, count = converse(dialogue, f"start over. {text}", target, resolve, error_rate, chance)
            rows.append((turn.best == target, count, math.log2(candidates) + 1, turn.status == "ambiguous"))
    right, questions, allowed, undecided = map(fmean, zip(*rows, strict=True))
    each = (time.process_time() - started) / len(rows) / (1 + questions)
    print(
        f"| {opening} | {'any' if choices else 'yes or no'} | {error_rate:.0%} | {right:.1%} "
        f"| {questions:.2f} | {allowed:.2f} | {undecided:.1%} | {each * 1000:.1f} |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--held-out", action="store_true", help="score the quarter that nothing was tuned on")
    parser.add_argument("--images", type=int, help="only the first so many")
    options = parser.parse_args()
    scenes = load(options.data, options.held_out)[: options.images]
    scenes = [(scene, said, cache(partial(deixis.resolve, scene))) for scene, said in scenes]
    print(f"{sum(len(said) for _, said, _ in scenes):,} targets in {len(scenes):,} images")
    print("| opening | questions | wrong | right | asked | log2(candidates) + 1 | undecided | ms a turn |")
    for row in product(("name", "nothing", "sentence"), (True, False), (0, 0.1)):
        measure(scenes, *row)


if __name__ == "__main__":
    main()
