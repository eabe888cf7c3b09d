"""Score `ground` in rooms: python benchmarks/listening/rooms.py SCENES SENTENCES

The sentences are lines of {scene, target, text}, as benchmarks/rooms/generate.py and collect.py write them.
"""

import json
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

import deixis


def main(scenes_file, sentences_file):
    scenes = {scene.id: scene for scene in deixis.load(scenes_file)}
    rows = sorted(
        map(json.loads, Path(sentences_file).read_text("utf-8").splitlines()), key=lambda row: row["scene"]
    )
    right, times, guesses = defaultdict(list), defaultdict(list), []
    for row in rows:
        scene = scenes[row["scene"]]
        if not times[scene.id]:
            deixis.ground(scene, "the tall one left of the thing on the table")
        start = time.process_time()
        found = deixis.ground(scene, row["text"])
        times[scene.id].append(1000 * (time.process_time() - start))
        groups = "all", found.status, row.get("relation"), "the loft" * (scene.id == "loft")
        for group in filter(None, groups):
            right[group].append(found.best == row["target"])
        names = Counter(one.name for one in scene.objects)
        guesses.append(1 / names[scene.objects[scene.index(row["target"])].name])
    for group, flags in right.items():
        print(f"{group}: {np.mean(flags):.1%} of {len(flags):,}")
    print(f"a guess within the class: {np.mean(guesses):.1%}")
    largest = max(times, key=lambda id: len(scenes[id].objects))
    print(f"ms in {largest}: median {np.median(times[largest]):.1f}, mean {np.mean(times[largest]):.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
