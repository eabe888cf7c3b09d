"""The 110 labelled photos of the COCO, VOC and YOLO sets, in a part for tuning and a part for scoring."""

import hashlib
from pathlib import Path

import deixis

SETS = {
    "coco": "coco/annotations/instances_val2017.json",
    "voc": "voc/pascal_voc",
    "yolo": "yolo/config.yaml",
}


def is_tuning(scene):
    """Two in five, by the picture's name. No threshold, prompt or weight was chosen on the rest."""
    return hashlib.sha256(Path(scene.image_path).name.encode()).digest()[0] % 5 < 2


def photo_sets(data, part="all"):
    """The scenes of each set, of the part "tuning", "held-out" or "all"."""
    return {
        name: [
            scene
            for scene in deixis.load(data / path)
            if scene.image_path and part in ("all", "tuning" if is_tuning(scene) else "held-out")
        ]
        for name, path in SETS.items()
    }


def photo_scenes(data, part="all"):
    return [scene for scenes in photo_sets(data, part).values() for scene in scenes]
