import json
import math
import pickle

import pytest

import deixis
from deixis import InputError, Scene, SceneObject

NAN = float("nan")
AT = {"position": (0, 0, 0)}


def office():
    desk = SceneObject(
        "desk", position=(1, 2, 0.4), size=(2, 1, 0.8), heading=math.pi / 2, facing=(0, -3, 0), room="study"
    )
    return Scene([desk], up=(0, 0, 2), viewer={"position": (0, 0, 1), "facing": (3, 4, 0)})


def test_directions_are_scaled_to_a_length_of_one():
    scene = office()
    assert (scene.up, scene.viewer.facing, scene.objects[0].facing) == ((0, 0, 1), (0.6, 0.8, 0), (0, -1, 0))


def test_a_room_is_stored_whole_and_only_it_needs_version_2(tmp_path):
    named = Scene([SceneObject("cup", room="kitchen")])
    scenes = [office(), Scene([], viewer=AT), named, Scene([SceneObject("cup", **AT)])]
    scenes = [scene.replace(id=place) for place, scene in enumerate(scenes)]
    deixis.save(scenes, path := tmp_path / "scenes.jsonl")
    assert list(deixis.load(path)) == scenes == pickle.loads(pickle.dumps(scenes))
    assert [json.loads(line)["deixis"] for line in path.read_text().splitlines()] == [2, 2, 2, 1]


def test_positions_and_directions_alone_make_no_room():
    table = Scene([SceneObject("cup", **AT)], directions={"right": (1, 0, 0), "front": (0, 0, -1)})
    assert not table.is_room
    assert table.upward == (0, -1, 0)
    assert table.replace(viewer=AT).is_room


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"size": (1, 1, 1)}, "size needs a position"),
        ({"facing": (1, 0, 0)}, "facing needs a position"),
        (AT | {"heading": 1}, "needs a size"),
        (AT | {"size": (1, -1, 1)}, "none negative"),
        (AT | {"size": (0, 0, 0)}, "at most one 0"),
        (AT | {"size": (1, 1)}, "size must be 3 finite numbers"),
        (AT | {"size": (1, NAN, 1)}, "size must be 3 finite numbers"),
        (AT | {"size": (1, 1, 1), "heading": NAN}, "heading must be one finite number"),
        (AT | {"size": (1, 1, 1), "heading": (0, 0, 0, 1)}, "in radians"),
        (AT | {"facing": (0, 0, 0)}, "facing has no length"),
        ({"room": " "}, "room must be text"),
    ],
)
def test_a_bad_object_is_refused(fields, message):
    with pytest.raises(InputError, match=message):
        SceneObject("desk", **fields)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"up": (0, 0, 0)}, "up has no length"),
        ({"up": "z"}, "up must be 3 finite numbers"),
        ({"viewer": (0, 0, 0)}, "viewer must be"),
        ({"viewer": {"facing": (1, 0, 0)}}, "viewer must be"),
        ({"viewer": AT | {"looking": (1, 0, 0)}}, "viewer must be"),
        ({"viewer": {"position": (0, NAN, 0)}}, "viewer.position must be 3 finite numbers"),
        ({"viewer": AT | {"facing": (0, 0, 0)}}, "viewer.facing has no length"),
        ({"viewer": AT | {"facing": (0, 0, -1)}}, "no left or right"),
    ],
)
def test_a_bad_frame_is_refused(fields, message):
    with pytest.raises(InputError, match=message):
        Scene([], **fields)
