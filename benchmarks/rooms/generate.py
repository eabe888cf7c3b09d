"""Furnished rooms, and sentences about them by Sr3D's definitions and in its shares.

    python benchmarks/rooms/generate.py FOLDER [--rooms 40] [--seed 0]

It writes `scenes.jsonl` in Deixis's format, and `sr3d.jsonl` with lines of {scene, target, text, relation}.
"""

import argparse
import json
import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from random import Random

from interiors import KINDS, furnished, scanned
from references import references
from solids import Solid
from wording import sentence

SHARES = {
    ("closest",): 41,
    ("farthest",): 41,
    ("between",): 10,
    ("front", "back", "left", "right"): 4,
    ("above", "below"): 3,
    ("on", "supporting"): 2,
}


def rooms(count: int, seed: int) -> dict[str, list[Solid]]:
    """The kinds take turns. A room depends only on the seed and its own number."""
    made = {}
    for number in range(count):
        kind, random = list(KINDS)[number % len(KINDS)], Random(f"{seed} {number}")
        made[f"{kind.replace(' ', '-')}-{seed}-{number}"] = scanned(furnished(kind, random), random)
    return made


def as_scene(id: str, solids: list[Solid], *, colours: bool | None = None) -> dict:
    """Unless told, it labels the colours in half of the rooms: a scan's boxes mostly come without."""
    random = Random(id)
    if random.random() < 0.5 if colours is None else colours:
        painted = [{"attributes": [solid.colour]} if solid.colour else {} for solid in solids]
    else:
        painted = [{} for _ in solids]
    objects = [_as_object(place, solid) | painted[place] for place, solid in enumerate(solids)]
    return {"id": id, "up": [0, 0, 1], "objects": objects}


def _as_object(id: int, solid: Solid) -> dict:
    # A fitted box knows nothing of fronts, so its first axis may point any of four ways.
    quarters = id % 4
    sides = (solid.width, solid.depth) if quarters % 2 else (solid.depth, solid.width)
    member = {
        "id": str(id),
        "name": solid.name,
        "position": _rounded(solid.x, solid.y, solid.bottom + solid.height / 2),
        "size": _rounded(*sides, solid.height),
        "heading": round(math.remainder(solid.turn + quarters * math.pi / 2, math.tau), 4),
    }
    if solid.has_front:
        member["facing"] = _rounded(math.cos(solid.turn), math.sin(solid.turn), 0)
    return member


def _rounded(*values: float) -> list[float]:
    return [round(value, 4) for value in values]


def sentences(made: dict[str, list[Solid]], seed: int) -> list[dict]:
    """As many as the scarcest relation allows, with no reference used twice."""
    random = Random(seed)
    found = [(id, reference) for id, solids in made.items() for reference in references(solids)]
    pools = {group: [each for each in found if each[1].relation in group] for group in SHARES}
    unit = min(len(pools[group]) / share for group, share in SHARES.items())
    chosen = {
        each for group, share in SHARES.items() for each in random.sample(pools[group], int(unit * share))
    }
    return [
        {
            "scene": id,
            "target": str(made[id].index(reference.target)),
            "text": sentence(reference, made[id], random),
            "relation": reference.relation,
        }
        for id, reference in found
        if (id, reference) in chosen
    ]


def write_lines(path: Path, records: Iterable[dict]) -> None:
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rooms", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    made = rooms(options.rooms, options.seed)
    said = sentences(made, options.seed)
    options.folder.mkdir(parents=True, exist_ok=True)
    write_lines(options.folder / "scenes.jsonl", (as_scene(id, solids) for id, solids in made.items()))
    write_lines(options.folder / "sr3d.jsonl", said)
    relations = ", ".join(
        f"{name} {n}" for name, n in Counter(each["relation"] for each in said).most_common()
    )
    print(f"{len(made)} rooms, {sum(map(len, made.values()))} objects, {len(said)} sentences: {relations}")


if __name__ == "__main__":
    main()
