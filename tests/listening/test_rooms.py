"""People's words in rooms."""

import json
import math
import random
import subprocess
import sys
from pathlib import Path

import pytest

import deixis
from deixis import Scene, SceneObject


def box(id, name, position, size, **fields):
    return SceneObject(name, id=id, position=position, size=size, **fields)


def office(**fields):
    """Six metres square. The desk stands at the north wall, and the sofa at the west one."""
    walls = [((3, 6), (6, 0.1)), ((3, 0), (6, 0.1)), ((0, 3), (0.1, 6)), ((6, 3), (0.1, 6))]
    objects = [box(f"wall {n}", "wall", (*at, 1.3), (*size, 2.6)) for n, (at, size) in enumerate(walls)]
    objects += [
        box("desk", "desk", (3, 5.5, 0.37), (1.6, 0.8, 0.74), facing=(0, -1, 0)),
        box("sofa", "couch", (0.5, 3, 0.4), (0.9, 2.2, 0.8)),
        box("door", "door", (4, 0.05, 1), (0.9, 0.1, 2)),
        box("west chair", "chair", (1.7, 5.4, 0.45), (0.5, 0.5, 0.9)),
        box("east chair", "chair", (4.3, 5.4, 0.45), (0.5, 0.5, 0.9)),
        box("corner chair", "chair", (5.6, 0.4, 0.45), (0.5, 0.5, 0.9)),
        box("office chair", "office chair", (3, 4.7, 0.5), (0.6, 0.6, 1)),
        box("north pillow", "pillow", (0.4, 3.7, 0.6), (0.2, 0.4, 0.4)),
        box("south pillow", "pillow", (0.4, 2.3, 0.6), (0.2, 0.4, 0.4)),
        box("desk lamp", "lamp", (3.5, 5.6, 0.94), (0.2, 0.2, 0.4)),
        box("floor lamp", "lamp", (0.4, 1.2, 0.8), (0.3, 0.3, 1.6)),
        box("hidden bin", "trash can", (2.6, 5.5, 0.15), (0.3, 0.3, 0.3)),
        box("other bin", "trash can", (3.1, 0.3, 0.15), (0.3, 0.3, 0.3)),
        box("clutter", "object", (5, 3, 0.2), (0.4, 0.4, 0.4)),
    ]
    return Scene(objects, **fields)


ROOM = office()


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("bring me the lamp that is on the desk", "desk lamp"),
        ("the bin under the desk", "hidden bin"),
        ("choose the garbage can that is near the door", "other bin"),
        ("the taller lamp", "floor lamp"),
        ("the chair in the corner", "corner chair"),
        ("the chair farthest from the sofa", "corner chair"),
        ("the office chair", "office chair"),
        ("the chair closest to the desk lamp", "east chair"),
        ("Facing the desk, the chair on the left", "west chair"),
        ("looking at the front of the desk, select the chair that is to the right of it", "east chair"),
        ("When you face the couch it's the cushion on the right.", "north pillow"),
        ("Sitting on the couch, the pillow on your right", "south pillow"),
        ("the left pillow on the sofa", "south pillow"),
        ("Facing the two pillows, pick the left one", "south pillow"),
        ("There are two lamps. You want the one that is not on the desk.", "floor lamp"),
        ("Find the door. Choose the chair next to it.", "corner chair"),
        ("Of the three chairs, the blue one nearest the couch", "west chair"),
        ("the table with a lamp on top", "desk"),
        ("the lamp between the sofa and the door", "floor lamp"),
    ],
)
def test_requests(text, best):
    assert deixis.ground(ROOM, text).best == best


def test_a_colour_is_unchecked_and_the_rest_counts():
    found = deixis.ground(ROOM, "the green lamp on the desk")
    assert (found.status, found.best, found.unchecked) == ("likely", "desk lamp", ["green"])


@pytest.mark.parametrize(
    ("position", "facing", "left", "nearest"),
    [((3, 3, 1.5), (-1, 0, 0), "south pillow", None), ((0.4, 5, 1.5), (0.3, -1, 0), None, "north pillow")],
)
def test_the_viewer(position, facing, left, nearest):
    text = "get me the soft pillow " + ("on my left" if left else "closest to me")
    assert deixis.ground(ROOM, text, viewer={"position": position, "facing": facing}).best == (
        left or nearest
    )


def test_a_landmarks_own_front_comes_first():
    cups = [box(side, "cup", (0, y, 0.1), (0.1, 0.1, 0.2)) for side, y in (("near", 2), ("far", 4))]
    viewer = {"position": (0, 0, 1), "facing": (0, 1, 0)}
    for facing, best in (((0, 1, 0), "far"), (None, "near")):
        crate = box("crate", "crate", (0, 3, 0.3), (0.6, 0.6, 0.6), facing=facing)
        assert (
            deixis.ground(Scene([*cups, crate], viewer=viewer), "the mug in front of the crate").best == best
        )


def test_named_rooms():
    lamps = [
        box(room, "lamp", (x, 0, 1), (0.3, 0.3, 1), room=room) for x, room in ((0, "kitchen"), (5, "hall"))
    ]
    assert deixis.ground(Scene(lamps), "switch on the tall kitchen light").best == "kitchen"
    assert deixis.ground(Scene(lamps), "grab the lamp in the hall").status == "unique"


def test_turning_the_room_changes_no_chance():
    cos, sin = math.cos(1.1), math.sin(1.1)

    def turned(vector):
        return vector and (cos * vector[0] - sin * vector[1], sin * vector[0] + cos * vector[1], vector[2])

    objects = [
        one.replace(position=turned(one.position), facing=turned(one.facing), heading=1.1)
        for one in ROOM.objects
    ]
    for text in (
        "the soft left pillow",
        "facing the desk, the old chair on the right",
        "corner seat",
        "middle one",
    ):
        before, after = (deixis.ground(scene, text).probabilities for scene in (ROOM, Scene(objects)))
        assert after == pytest.approx(before, abs=1e-4)


def test_any_words_give_chances():
    words = """
        the chair chairs lamp desk wall room one it its left right top middle tall corner end second two of
        from on in under with not and that is , . next near farthest between behind facing standing sitting
        me if front across alone
    """.split()
    chance = random.Random(0)
    scenes = [
        ROOM,
        office(viewer={"position": (3, 3, 1)}),
        Scene([*ROOM.objects[4:9], SceneObject("lamp", id="lost")]),
    ]
    for _ in range(600):
        text = " ".join(chance.choices(words, k=chance.randint(1, 12)))
        chances = deixis.ground(chance.choice(scenes), text).probabilities.values()
        assert all(0 <= one <= 1 for one in chances), text


def test_sentences_by_sr3ds_definitions(tmp_path):
    script = Path(__file__).parents[2] / "benchmarks/rooms/generate.py"
    subprocess.run([sys.executable, script, tmp_path, "--rooms", "5"], check=True, capture_output=True)
    scenes = {scene.id: scene for scene in deixis.load(tmp_path / "scenes.jsonl")}
    rows = sorted(
        map(json.loads, (tmp_path / "sr3d.jsonl").read_text().splitlines()), key=lambda row: row["scene"]
    )
    right = [deixis.ground(scenes[row["scene"]], row["text"]).best == row["target"] for row in rows]
    assert len(right) > 100
    assert sum(right) / len(right) >= 0.97
