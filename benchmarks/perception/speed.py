"""The CPU time of a photo, beside `describe photo.jpg` in another release, whose `src` is in DEIXIS_PEER."""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from labelled import photo_scenes
from scoring import arguments

import deixis

EVERY = 6  # of the held-out photos


def seconds(*command, source=None):
    """Of a whole process on one thread."""
    environment = os.environ | {"OMP_NUM_THREADS": "1"} | ({"PYTHONPATH": source} if source else {})
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "deixis", "describe", *map(str, command), "--jobs", "1"]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def measured(scenes, folder):
    (photos := folder / "photos").mkdir()
    copies = [scene.replace(image_path=shutil.copy(scene.image_path, photos)) for scene in scenes]
    deixis.save(copies, folder / "labels.json")
    looking = folder / "labels.json", "--look", "--cache", folder / "cache"
    return {
        "the peer, describe PHOTOS": seconds(photos, source=os.environ["DEIXIS_PEER"]),
        "describe LABELS --look": seconds(*looking),
        "the same again": seconds(*looking),
        "describe PHOTOS": seconds(photos),
    }


if __name__ == "__main__":
    options = arguments(__doc__)
    scenes, times = photo_scenes(options.data, "held-out")[::EVERY], []
    for some in scenes[:1], scenes[:1], scenes:  # the first run compiles kernels and fetches models
        with tempfile.TemporaryDirectory(dir=options.work) as folder:
            times.append(measured(some, Path(folder)))
    for name, first in times[1].items():
        further = (times[2][name] - first) / (len(scenes) - 1)
        print(f"{name:<26} {first:5.1f} s for one photo, {further:.2f} s for each of {len(scenes) - 1} more")
