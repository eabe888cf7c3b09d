"""How many swapped targets an audit finds in RefCOCO, and how often it blames a sentence that is untouched.

    python benchmarks/people/audit.py DATA [--tuning] [--memory]

A tenth of the sentences get another target of the same name: any namesake, or one that people described too.
The second is harder, since a random namesake is often a speck that nobody would speak of.
`--tuning` takes the images that thresholds may be set on, in place of those held out.
`--memory` audits 25,000 and 100,000 shuffled sentences instead, and gives the peak memory of each.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from sentences import is_held_out

import deixis

SETS = ("refcoco", "refcoco+", "refcocog")
SWAPPED = 0.1
MEASURED = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(f"{usage.ru_maxrss / 1024:.0f} MB at most, {usage.ru_utime + usage.ru_stime:.0f} CPU seconds")
sys.exit(status != 0)
"""


def rows_of(data, name):
    return list(map(json.loads, (data / f"refcoco/{name}_val.jsonl").read_text("utf-8").splitlines()))


def with_swaps(rows, scenes, only_described):
    """The rows, each with its number as an id, and the ids of those that were changed."""
    chance, described = random.Random(0), {row["target"] for row in rows}

    def namesakes(row):
        scene = scenes[row["scene"]]
        name = scene.objects[scene.index(row["target"])].name
        ids = [one.id for one in scene.objects if one.name == name and one.id != row["target"]]
        return [id for id in ids if id in described or not only_described]

    rows = [row | {"id": str(number)} for number, row in enumerate(rows)]
    swapped = chance.sample([row for row in rows if namesakes(row)], round(SWAPPED * len(rows)))
    for row in swapped:
        row["target"] = chance.choice(namesakes(row))
    return rows, {row["id"] for row in swapped}


def relative_size(row, scenes):
    """A baseline that reads no words: suspect the targets that are smallest beside their namesakes."""
    scene = scenes[row["scene"]]
    target = scene.objects[scene.index(row["target"])]
    boxes = {one.id: one.box for one in scene.objects if one.name == target.name}
    areas = {id: (x2 - x1) * (y2 - y1) for id, (x1, y1, x2, y2) in boxes.items()}
    return areas[target.id] / max(areas.values())


def score(rows, swapped, scenes):
    start = time.process_time()
    found = list(deixis.audit(rows, [scenes[id] for id in {row["scene"] for row in rows}]))
    print(f"    {(time.process_time() - start) / len(rows) * 1000:.1f} CPU ms a sentence")
    top = round(SWAPPED * len(rows))
    by_size = sorted(rows, key=lambda row: relative_size(row, scenes))
    in_top = sum(one.id in swapped for one in found[:top]) / len(swapped)
    smallest = sum(row["id"] in swapped for row in by_size[:top]) / len(swapped)
    print(f"    of {len(swapped)} swaps, the top tenth holds {in_top:.1%} (by size alone {smallest:.1%})")
    for label, are_swapped in (("swapped", True), ("untouched", False)):
        part = [one for one in found if (one.id in swapped) == are_swapped]
        counts = Counter(one.outcome + " proved" * one.proved for one in part)
        shares = ", ".join(f"{name} {count / len(part):.1%}" for name, count in sorted(counts.items()))
        print(f"    {label}: {shares}")


def memory(data):
    """One sentence in twenty is a person's. The rest are our own, which are heard much faster."""
    theirs = [row for row in rows_of(data, "refcoco") if not is_held_out(row["scene"])]
    chance = random.Random(0)
    records = deixis.describe_many(deixis.load(data / "refcoco/instances.json"), jobs=1)
    ours = [
        json.dumps({"scene": one.scene, "target": one.target, "text": one.text})
        for one in records
        if one.text
    ]
    with tempfile.TemporaryDirectory() as folder:
        for count in (25_000, 100_000):
            lines = chance.choices(ours, k=count - count // 20) + list(
                map(json.dumps, chance.sample(theirs, count // 20))
            )
            (path := Path(folder, "sentences.jsonl")).write_text("\n".join(chance.sample(lines, count)))
            arguments = [path, "--scenes", data / "refcoco/instances.json", "-o", Path(folder, "audit.jsonl")]
            command = [sys.executable, "-m", "deixis", "audit", *arguments, "--show", "0"]
            # From a small parent, since a child's peak starts at that of the process that it was forked from.
            subprocess.run([sys.executable, "-c", MEASURED, *command], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--memory", action="store_true")
    options = parser.parse_args()
    if options.memory:
        return memory(options.data)
    scenes = {scene.id: scene for scene in deixis.load(options.data / "refcoco/instances.json")}
    for name in SETS:
        rows = [row for row in rows_of(options.data, name) if is_held_out(row["scene"]) != options.tuning]
        for only_described in (False, True):
            print(f"{name}, {len(rows):,} sentences, {'a described' if only_described else 'any'} namesake")
            score(*with_swaps(rows, scenes, only_described), scenes)


if __name__ == "__main__":
    main()
