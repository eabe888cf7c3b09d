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


def dormitory():
    """Eight metres by six, as a scan gives it: no fronts. The door is in the south wall."""
    walls = [((4, 6), (8, 0.1)), ((4, 0), (8, 0.1)), ((0, 3), (0.1, 6)), ((8, 3), (0.1, 6))]
    objects = [box(f"wall {n}", "wall", (*at, 1.3), (*size, 2.6)) for n, (at, size) in enumerate(walls)]
    things = """
        floor floor 4 3 0 8 6 0.02; door door 4 0.05 1 0.9 0.1 2; board whiteboard 7.95 3 1.5 0.04 1.5 1
        bed bed 1.05 3 0.3 2 1.4 0.6; table table 5 3 0.37 2 0.9 0.74; laptop laptop 5 3 0.85 0.3 0.3 0.2
        head-box box 0.3 2 0.2 0.4 0.4 0.4; foot-box box 2.3 3 0.2 0.4 0.4 0.4
        end-chair chair 6.3 3 0.45 0.5 0.5 0.9; side-chair chair 5 2.3 0.45 0.5 0.5 0.9
        one-desk desk 2 5.6 0.37 1.4 0.7 0.74; two-desk desk 4.5 5.6 0.37 1.4 0.7 0.74
        bare-desk desk 7.2 5.6 0.37 1.4 0.7 0.74; lamp lamp 2.5 5.7 0.94 0.2 0.2 0.4
        lone monitor 1.8 5.7 0.94 0.5 0.1 0.4; cup cup 2 5.4 0.79 0.1 0.1 0.1
        west monitor 4.2 5.7 0.94 0.5 0.1 0.4; east monitor 4.8 5.7 0.94 0.5 0.1 0.4
        south-picture picture 0.6 0.07 1.5 0.6 0.04 0.5; east-picture picture 7.93 1 1.5 0.04 0.6 0.5
        north-picture picture 6 5.93 1.5 0.6 0.04 0.5
        west-bin bin 3 0.4 0.2 0.3 0.3 0.4; corner-bin bin 7.6 0.4 0.2 0.3 0.3 0.4
    """
    for id, name, *numbers in map(str.split, things.strip().replace(";", "\n").splitlines()):
        objects.append(box(id, name, [*map(float, numbers[:3])], [*map(float, numbers[3:])]))
    return Scene(objects)


DORMITORY = dormitory()


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("As you enter the room, the bin on your left", "west-bin"),
        ("With your back to the door, the bin on the right", "corner-bin"),
        ("With the whiteboard behind you, the desk closest to you", "bare-desk"),
        ("Stand so that the whiteboard is on your right. The desk on the left", "one-desk"),
        ("Standing in the middle of the room facing the desks, the desk on the right", "bare-desk"),
        ("The bin on the left facing the door", "corner-bin"),
        ("Find the desk with 2 monitors. The correct monitor is the one on the left.", "west"),
        ("Facing the wall with the desks, the monitor in the middle", "west"),
        ("There is a lamp on this desk.", "one-desk"),
        ("There's a desk with a lamp. The monitor is on that desk.", "lone"),
        ("Find the bed. In front of it is the correct box.", "foot-box"),
        ("The monitor is on the desk. The desk has a cup on it.", "lone"),
        ("One bin is in the corner and one is by the door. Pick the one by the door.", "west-bin"),
        ("the bin that is closer to the whiteboard than to the door", "corner-bin"),
        ("the bin by the door, not the whiteboard", "west-bin"),
        ("the picture on the same wall as the door", "south-picture"),
        ("the picture on the wall opposite the door", "north-picture"),
        ("the desk on the other side of the room from the whiteboard", "one-desk"),
        ("the bin that is further from the corner", "west-bin"),
        ("the box at the foot of the bed", "foot-box"),
        ("the box at the head of the bed", "head-box"),
        ("the chair at the head of the table", "end-chair"),
        ("the chair with its back to the door", "side-chair"),
        ("the desk with nothing on it", "bare-desk"),
        ("the empty desk", "bare-desk"),
        ("the picture far from the others", "south-picture"),
        ("put the bin by the door at the foot of the bed", "west-bin"),
        ("the desk with no items on top", "bare-desk"),
        ("the desk with the most stuff on it", "one-desk"),
        ("the desk with two monitors", "two-desk"),
        ("the desk that has only one monitor on it", "one-desk"),
    ],
)
def test_idioms(text, best):
    found = deixis.ground(DORMITORY, text)
    assert (found.best, found.probabilities[best] > 0.55) == (best, True)


def test_a_paraphrase_proves_nothing():
    assert deixis.ground(DORMITORY, "the bin nearest to the door").status == "unique"
    assert deixis.ground(DORMITORY, "the bin nearer to the door than the bed is").status == "likely"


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


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("the cup in front of the robot", "ahead"),
        ("bring me the mug that is right in front of you", "ahead"),
        ("the cup straight ahead", "ahead"),
        ("the mug in front", "ahead"),
        ("mug behind the robot please", "behind"),
    ],
)
def test_in_front_of_the_viewer_is_a_direction(text, best):
    places = {"ahead": (1, 0, 0), "behind": (-1, 0, 0), "aside": (0.3, 1.5, 0)}
    cups = [box(id, "cup", place, (0.1, 0.1, 0.1)) for id, place in places.items()]
    found = deixis.ground(Scene(cups, viewer={"position": (0, 0, 0.5), "facing": (1, 0, 0)}), text)
    assert (found.best, found.status) == (best, "likely")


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
        me if front across alone this than same as your back to there enter nothing has head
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
