"""The speaker in rooms: its coverage and speed, and its relations beside three that others worked out.

    python benchmarks/rooms/speaking.py DATA [--differences]

DATA is the folder of public test data. `--differences` lists each relation that we call false.
"""

import argparse
import json
import statistics
import tempfile
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations
from pathlib import Path

from generate import as_scene, rooms, write_lines
from references import references

import deixis
from deixis import Scene
from deixis.api.options import Options
from deixis.language.families import nearest, outermost, position, rank
from deixis.language.families.noun import Noun
from deixis.language.rooms.distance import Distance
from deixis.language.rooms.extremes import Seen
from deixis.language.rooms.heights import Height
from deixis.language.rooms.neighbours import Beside, Between
from deixis.language.rooms.sides import Side
from deixis.language.rooms.support import Support
from deixis.language.view import Kind, Predicate, View

_BY_THE_SOFAS = "7,-0.5,1.5:-1,0.3,0"
_GENERATED, _SEED = 100, 2028
_GRADES = ("certain", "possible", "false")
_LINKS = {
    "on": Support("on"),
    "hanging_on": Support("on"),
    "in": Support("in"),
    "supporting": Support("supporting"),
    "above": Height("above"),
    "below": Height("under"),
    "near": Beside(),
    "between": Between(),
    **{side: Side(side, "own") for side in ("left", "right", "front")},
    "back": Side("behind", "own"),
}
_PLACES = {
    f"{ordinal}{word}": (end, place)
    for word, end in (("closest", "near"), ("farthest", "far"))
    for place, ordinal in enumerate(("", "second_", "third_"), 1)
}
_Claim = tuple[View, str, tuple[str, ...]]  # a relation's name, and the ids of its subject and landmarks


def table(heading: str, rows: Iterable[Iterable[object]]) -> None:
    columns = heading.split(", ")
    for cells in (columns, ["---"] * len(columns), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    print()


def coverage(name: str, scenes: list[Scene], **options: str) -> list[object]:
    seconds = []
    for _ in range(5 if len(scenes) == 1 else 1):
        start = time.process_time()
        records = [record for scene in scenes for record in deixis.describe_all(scene, **options)]
        seconds.append((time.process_time() - start) / len(scenes))
    hard = [record for record in records if record.same_name_rivals and record.status != "skipped"]
    texts = [record.text for record in hard if record.text]
    counted = sum(any(word in text for word in ("second", "third", "fourth")) for text in texts)
    words = statistics.mean(len(text.split()) for text in texts)
    share = f"{len(texts)} ({len(texts) / len(hard):.1%})"
    return [name, len(hard), share, counted, f"{words:.1f}", f"{statistics.median(seconds):.3f}"]


def grade(view: View, relation: str, ids: tuple[str, ...], within_rooms: bool) -> str:
    subject, *landmarks = (view.places[id] for id in ids)
    said: Predicate | None = _LINKS.get(relation)
    if said is None:
        room = view.scene.objects[subject].room if within_rooms else None
        said = Distance(*_PLACES[relation], among=Kind(view.noun_of(subject), (), room or ""))
    truth = view.truth(said, *landmarks)
    return _GRADES[2 - sum(side >> subject & 1 for side in truth)]


def graded(claims: Iterable[_Claim], within_rooms: bool, differences: bool) -> Iterator[list[object]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for view, relation, ids in claims:
        found, noun = grade(view, relation, ids, within_rooms), view.noun_of(view.places[ids[0]])
        if relation in _PLACES and within_rooms:
            relation = "first to third closest, or farthest"
        elif relation in _PLACES and view.truth(Noun(noun)).possible != view.named[noun]:
            relation = "closest or farthest, where we see a rival of another name"
        counts[relation][found] += 1
        if differences and found == "false":
            print(relation, view.scene.id, [f"{view.noun_of(view.places[id])} {id}" for id in ids])
    for relation, count in counts.items():
        yield [relation, count.total(), *[count[name] for name in _GRADES]]


def listed_by_vla(view: View, graph: Path) -> Iterator[_Claim]:
    """Each list is under its landmark's id, but for "between", which is under its subject's."""
    for region in json.loads(graph.read_text(encoding="utf-8"))["regions"].values():
        for relation, lists in region["relationships"].items():
            for id, others in lists.items():
                for other in others:
                    yield view, relation, (id, *other) if relation == "between" else (other, id)


def unlisted_by_vla(view: View, claims: list[_Claim], differences: bool) -> Iterator[list[object]]:
    """Of the pairs in one room that we would speak of, how many its graph has under any like name."""
    members = view.scene.objects
    for link, names in (
        (_LINKS["on"], ("on", "hanging_on")),
        *[(_LINKS[n], (n,)) for n in ("in", "above", "near")],
    ):
        theirs = {ids for _, relation, ids in claims if relation in names}
        pairs = [(members[a], members[b]) for a, b in zip(*link.sayable(view).nonzero(), strict=True)]
        ours = [
            (a, b)
            for a, b in pairs
            if a.room and a.room == b.room and view.places[a.id] not in view.skipped and a != b
        ]
        missing = [f"{a.name} {a.id}, {b.name} {b.id}" for a, b in ours if (a.id, b.id) not in theirs]
        if differences:
            print(link, missing)
        yield [link, len(ours), len(ours) - len(missing)]


def in_both(streets: list[Scene], differences: bool) -> Iterator[list[object]]:
    """Each street twice: with only its 2D boxes, and with only its 3D boxes."""
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    for street in streets:
        known = [member for member in street.objects if member.size and member.name != "object"]
        flat = [member.replace(position=None, size=None, heading=None, facing=None) for member in known]
        picture = Options.of({}).view(street.replace(objects=flat, up=None, viewer=None))
        room = Options.of({}).view(street.replace(objects=[member.replace(box=None) for member in known]))
        for name, in_2d, in_3d in _answers(picture, room):
            if in_2d and in_3d:
                counts[name][in_2d == in_3d] += 1
                if differences and in_2d != in_3d:
                    print(name, street.id, in_2d, in_3d)
    return ([name, count.total(), count[True]] for name, count in counts.items())


def _answers(picture: View, room: View) -> Iterator[tuple[str, object, object]]:
    def certain(view: View, said: Predicate, *ids: str) -> list[str]:
        objects = view.truth(said, *[view.places[id] for id in ids]).certain
        return view.ids([index for index in view.places.values() if objects >> index & 1])

    sides = ("left", "right")
    for kind in [Kind(noun) for noun, own in picture.named.items() if own.bit_count() > 1]:
        pairs = [
            (
                "a place from the left or right",
                rank.Rank(side, place, among=kind),
                Seen(side, place, among=kind),
            )
            for side in sides
            for place in range(1, min(picture.named[kind.noun].bit_count(), rank.MOST_PLACES + 1))
        ]
        pairs += [
            (f"{name} the camera", outermost.Outermost(side, among=kind), Seen(end, 1, among=kind))
            for name, side, end in (("nearest to", "front", "near"), ("farthest from", "back", "far"))
        ]
        for name, in_2d, in_3d in pairs:
            yield name, certain(picture, in_2d), certain(room, in_3d)
        for id in picture.places:
            in_2d, in_3d = nearest.Nearest(among=kind), Distance("near", 1, among=kind)
            if picture.noun_of(picture.places[id]) != kind.noun:
                yield "nearest to another object", certain(picture, in_2d, id), certain(room, in_3d, id)
    for a, b in permutations(picture.places, 2):
        in_2d = [side for side in sides if a in certain(picture, position.Position(side), b)]
        in_3d = [side for side in sides if a in certain(room, Side(side, "viewer"), b)]
        yield "left or right of another object", in_2d, in_3d


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--differences", action="store_true")
    given = parser.parse_args()
    warnings.simplefilter("ignore", deixis.InputWarning)
    (loft,), streets = deixis.load(given.data / "rooms/loft"), list(deixis.load(given.data / "kitti"))
    made = rooms(_GENERATED, _SEED)
    with tempfile.TemporaryDirectory() as folder:
        write_lines(path := Path(folder, "scenes.jsonl"), [as_scene(*each) for each in made.items()])
        generated = list(deixis.load(path))
    rows = [
        coverage("the loft", [loft]),
        coverage("the loft, with a viewer", [loft], viewer=_BY_THE_SOFAS),
        coverage("generated rooms", generated),
        coverage("KITTI", streets),
    ]
    table("scenes, objects with a rival, unique, with an ordinal, mean words, CPU s a scene", rows)

    heading, view = f"count, {', '.join(_GRADES)}", Options.of({}).view(loft)
    claims = list(listed_by_vla(view, given.data / "rooms/loft/loft_scene_graph.json"))
    table(f"VLA-3D's, {heading}", list(graded(claims, True, given.differences)))
    table("ours, count, in VLA-3D's graph", list(unlisted_by_vla(view, claims, given.differences)))

    claims = [
        (view, relation, tuple(str(solids.index(each)) for each in (target, *landmarks)))
        for view, solids in zip(map(Options.of({}).view, generated), made.values(), strict=True)
        for relation, target, landmarks in references(solids)
    ]
    table(f"Sr3D's, {heading}", list(graded(claims, False, given.differences)))
    table("KITTI, both certain, the same", list(in_both(streets, given.differences)))


if __name__ == "__main__":
    main()
