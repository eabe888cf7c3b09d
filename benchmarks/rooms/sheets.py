"""Drawings for a writer who sees nothing else of a room, with numbered targets that have rivals.

    python benchmarks/rooms/sheets.py FOLDER [--loft PATH] [--seed 1]

Each of two writers gets a folder of sheets, with a list of their targets. `key.jsonl` says which object each
number is, and whether it is for tuning or for the final score, and `scenes.jsonl` has the rooms.
"""

import argparse
import math
from collections import Counter
from pathlib import Path
from random import Random

from catalogue import SCENERY
from generate import as_scene, rooms, write_lines
from perspective import paint_of, perspective
from PIL import Image

import deixis
from deixis import Scene, SceneObject
from deixis.report.lettering import Lettering
from deixis.report.plan.canvas import Look, picture_of_plan
from deixis.report.plan.surveying import plan_of

_WRITERS, _PARTS = ("a", "b"), ("tuning", "final")
_ROOMS, _IN_A_ROOM, _IN_THE_LOFT = 40, 6, 60
_UNSPOKEN = SCENERY | {"ceiling"}
_UPSTAIRS = 2.7  # metres: the loft's gallery is drawn apart from what it would cover


def with_rivals(scene: Scene, random: Random) -> list[SceneObject]:
    """In a random order, but with one of each name before a second of any."""
    counts, met = Counter(member.name for member in scene.objects), Counter()
    ranked = []
    for member in random.sample(scene.objects, len(scene.objects)):
        if counts[member.name] > 1 and member.name not in _UNSPOKEN:
            met[member.name] += 1
            ranked.append((met[member.name], member))
    return [member for _, member in sorted(ranked, key=lambda pair: pair[0])]


def sheet(
    scene: Scene, targets: list[SceneObject], views: list[tuple[list[SceneObject], float]]
) -> Image.Image:
    """The plan, over two views from the side."""
    marks = {member.id: str(number) for number, member in enumerate(targets, start=1)}
    looks = {member.id: Look(member.name, paint_of(member)) for member in scene.objects}
    for id, number in marks.items():
        looks[id] = Look(f"#{number} {looks[id].label}", looks[id].fill, "#e600a0", 2, "white")
    plan = plan_of(scene)
    above = picture_of_plan(plan._replace(captions=plan.captions[:-1]), looks, 860, Lettering(None)).image
    if len(scene.objects) < 100:  # beside it, where the plan is small
        size, places = (660, above.height // 2), [(above.width, 0), (above.width, above.height // 2)]
    else:
        size, places = (above.width // 2, 560), [(0, above.height), (above.width // 2, above.height)]
    page = Image.new("RGB", (places[1][0] + size[0], places[1][1] + size[1]), "white")
    page.paste(above)
    for place, (objects, azimuth) in zip(places, views, strict=True):
        page.paste(perspective(objects, marks, azimuth, size), place)
    return page


def _from_opposite_corners(scene: Scene) -> list[tuple[list[SceneObject], float]]:
    turn = next(member.heading for member in scene.objects if member.name == "floor")
    return [(list(scene.objects), turn + 0.6 + half) for half in (0, math.pi)]


def _by_storey(loft: Scene) -> list[tuple[list[SceneObject], float]]:
    def is_upstairs(member: SceneObject) -> bool:
        return member.position[2] > _UPSTAIRS and member.position[0] < 2.2

    def lowered(member: SceneObject) -> SceneObject:
        (x, y, _), (length, width, _) = member.position, member.size
        return member.replace(position=(x, y, 1.1), size=(length, width, 2.2))

    below = [lowered(each) if each.name == "wall" else each for each in loft.objects if not is_upstairs(each)]
    return [(below, 1.9), (list(filter(is_upstairs, loft.objects)), 0.3)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--loft", type=Path, help="VLA-3D's sample scene")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    folder, random, made = options.folder, Random(options.seed), rooms(_ROOMS, options.seed)
    for writer in _WRITERS:
        (folder / writer).mkdir(parents=True, exist_ok=True)
    # The drawings always show colours, though only half of the scenes list them.
    write_lines(folder / "scenes.jsonl", (as_scene(id, solids, colours=True) for id, solids in made.items()))
    jobs = []
    for number, scene in enumerate(list(deixis.load(folder / "scenes.jsonl"))):
        quarter = number // 5 % 4  # so that each has every kind of room
        targets = with_rivals(scene, random)[:_IN_A_ROOM]
        parts = [_PARTS[quarter // 2]] * len(targets)
        jobs.append((_WRITERS[quarter % 2], scene, targets, parts, _from_opposite_corners(scene)))
    write_lines(folder / "scenes.jsonl", (as_scene(id, solids) for id, solids in made.items()))
    for loft in deixis.load(options.loft) if options.loft else ():
        targets, parts = random.sample(with_rivals(loft, random)[:_IN_THE_LOFT], _IN_THE_LOFT), _PARTS * 5
        for start in range(0, _IN_THE_LOFT, 10):
            jobs.append(
                (_WRITERS[start // 10 % 2], loft, targets[start : start + 10], parts, _by_storey(loft))
            )
        deixis.save([*deixis.load(folder / "scenes.jsonl"), loft], folder / "scenes.jsonl")
    key, lists = [], {writer: [] for writer in _WRITERS}
    for writer, scene, targets, parts, views in jobs:
        name = f"{len(lists[writer]) + 1:02}"
        sheet(scene, targets, views).save(folder / writer / f"{name}.png")
        numbered = list(enumerate(zip(targets, parts, strict=True), start=1))
        lists[writer].append(f"{name}.png: " + ", ".join(f"#{at} {each.name}" for at, (each, _) in numbered))
        key += [
            {"writer": writer, "mark": f"{name}.{at}", "scene": scene.id, "target": each.id, "part": part}
            for at, (each, part) in numbered
        ]
    for writer, lines in lists.items():
        (folder / writer / "targets.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    write_lines(folder / "key.jsonl", key)
    print(Counter((each["writer"], each["part"]) for each in key))


if __name__ == "__main__":
    main()
