"""Score `ground` on people's sentences: python benchmarks/listening/score.py DATA [--plot FILE]"""

import argparse
import time
from collections import Counter
from pathlib import Path

import numpy as np
from corpus import SETS, sentences

import deixis
from deixis.api.grounding import grounded
from deixis.api.options import Options

SURE = 0.9


def renamed(sentence):
    """With a made-up word for the target's class, in the scene and the text. None if the text lacks it."""
    name = sentence.scene.objects[sentence.scene.index(sentence.target)].name
    if f" {name} " in f" {sentence.text} ":
        objects = [one.replace(name="quorble") if one.name == name else one for one in sentence.scene.objects]
        return sentence._replace(
            scene=sentence.scene.replace(objects=objects), text=sentence.text.replace(name, "quorble")
        )


def scored(chosen):
    rows, options, views = [], Options.of({}), {}
    for sentence in chosen:
        scene = sentence.scene
        view = views.get(scene) or views.setdefault(scene, options.view(scene))
        found, name = grounded(view, sentence.text), scene.objects[scene.index(sentence.target)].name
        row = {"set": sentence.set, "is_person": name == "person", "status": found.status}
        row |= {"is_right": found.best == sentence.target, "chance": found.probabilities.get(found.best, 0)}
        rows.append(row | {"guess": 1 / sum(one.name == name for one in scene.objects)})
    return {key: np.array([row[key] for row in rows]) for key in rows[0]}


def report(table):
    guess, is_right = table["guess"], table["is_right"]
    for name in SETS:
        own = table["set"] == name
        parts = {"all": own, "people": own & table["is_person"], "others": own & ~table["is_person"]}
        shares = [
            f"{part} {is_right[some].mean():.1%} (guess {guess[some].mean():.1%})"
            for part, some in parts.items()
        ]
        sure = own & (table["chance"] >= SURE)
        print(f"{name}, {own.sum():,} sentences: {', '.join(shares)}")
        print(f"  {SURE} or more: {sure.sum() / own.sum():.1%} of all, {is_right[sure].mean():.1%} right")
        for status, count in Counter(table["status"][own].tolist()).most_common():
            right = table["is_right"][own & (table["status"] == status)].mean()
            print(f"  {status}: {count / own.sum():.1%} of all, {right:.1%} right")


def plot(table, file):
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(4.6, 4.2), layout="constrained")
    axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    for name, label in zip(SETS, ("RefCOCO", "RefCOCO+", "RefCOCOg"), strict=True):
        own = (table["set"] == name) & (table["chance"] > 0)
        bins = np.minimum(table["chance"] * 10, 9).astype(int)
        parts = [some for number in range(10) if (some := own & (bins == number)).sum() >= 20]
        axes.plot(
            *zip(
                *[(table["chance"][some].mean(), table["is_right"][some].mean()) for some in parts],
                strict=True,
            ),
            "o-",
            label=label,
        )
    axes.set(xlabel="chance given to the best object", ylabel="share that is right", xlim=(0, 1), ylim=(0, 1))
    axes.legend(frameon=False)
    figure.savefig(file, dpi=110)


def milliseconds(chosen):
    """For a sentence that is new to a scene which has heard another."""
    times = []
    for sentence in chosen:
        deixis.ground(sentence.scene, "the red one next to the left thing")
        start = time.process_time()
        deixis.ground(sentence.scene, sentence.text)
        times.append(1000 * (time.process_time() - start))
    print(f"ms: median {np.median(times):.2f}, mean {np.mean(times):.2f}, 95% {np.quantile(times, 0.95):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", default="held-out", choices=["held-out", "tuning"])
    parser.add_argument("--plot", type=Path)
    given = parser.parse_args()
    chosen = list(sentences(given.data, given.part))
    report(table := scored(chosen))
    pairs = [(one, other) for one in chosen if (other := renamed(one))]
    before, after = (scored(some)["is_right"].mean() for some in zip(*pairs, strict=True))
    print(f"{len(pairs):,} say the class's name: {before:.1%} right, {after:.1%} with a made-up one")
    milliseconds(chosen[::3])
    if given.plot:
        plot(table, given.plot)


if __name__ == "__main__":
    main()
