"""People's sentences of RefCOCO, RefCOCO+ and RefCOCOg, in parts by image."""

import json
import zlib
from functools import cache
from typing import NamedTuple

import deixis

SETS = ("refcoco", "refcoco+", "refcocog")


class Sentence(NamedTuple):
    set: str
    scene: deixis.Scene
    target: str
    text: str


def part_of(scene_id):
    """A quarter is scored only at the end, as in benchmarks/people. A fifth of the rest is for tuning."""
    number = zlib.crc32(scene_id.encode())
    return "held-out" if number % 4 == 0 else "tuning" if number // 4 % 5 == 0 else "training"


@cache
def _scenes(data):
    return {scene.id: scene for scene in deixis.load(data / "refcoco/instances.json")}


def sentences(data, part):
    """The part "fitting" is all that isn't held out."""
    parts = ("training", "tuning") if part == "fitting" else (part,)
    for name in SETS:
        for row in map(json.loads, (data / f"refcoco/{name}_val.jsonl").read_text("utf-8").splitlines()):
            if part_of(row["scene"]) in parts:
                yield Sentence(name, _scenes(data)[row["scene"]], row["target"], row["text"])
