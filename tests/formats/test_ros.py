import io
import json
import math
import sys
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from scipy.spatial.transform import Rotation

from deixis import InputError, from_ros
from deixis.language.rooms.space import Space


def xyz(values, keys="xyz"):
    return dict(zip(keys, map(float, values), strict=True))


def result(name, score=0.9, place=(0, 0, 0)):
    pose = {"pose": {"position": xyz(place), "orientation": xyz((0, 0, 0, 1), "xyzw")}}
    return {"hypothesis": {"class_id": name, "score": score}, "pose": pose | {"covariance": [0.0] * 36}}


def detection(name="cup", place=(2, 1, 0.5), size=(0.4, 0.2, 1), turn=(0, 0, 0, 1), **more):
    box = {"center": {"position": xyz(place), "orientation": xyz(turn, "xyzw")}, "size": xyz(size)}
    return {"header": {"frame_id": ""}, "results": [result(name)], "bbox": box, "id": ""} | more


def message(*detections, frame="base_link"):
    header = {"stamp": {"sec": 17, "nanosec": 5}, "frame_id": frame}
    return {"header": header, "detections": list(detections)}


def as_objects(given):
    if isinstance(given, dict):
        return SimpleNamespace(**{key: as_objects(value) for key, value in given.items()})
    return [as_objects(each) for each in given] if isinstance(given, list) else given


def echoed(*messages):
    return "".join(yaml.safe_dump(each, sort_keys=False) + "---\n" for each in messages)


def test_a_message_as_objects_or_as_dicts():
    quarter = (0, 0, math.sqrt(0.5), math.sqrt(0.5))
    given = message(detection("cart", turn=quarter, id="7"), detection(id="c"))
    scene = from_ros(as_objects(given), fronts=["cart"], id="now")
    assert scene == from_ros(given, fronts=["cart"], id="now")
    cart, cup = scene.objects
    assert (cart.id, cart.name, cart.score, cart.position) == ("7", "cart", 0.9, (2, 1, 0.5))
    assert (cart.size, cart.heading) == ((0.4, 0.2, 1), pytest.approx(math.pi / 2))
    assert (cart.facing, cup.facing) == (pytest.approx((0, 1, 0)), None)


@pytest.mark.parametrize(
    ("frame", "up", "facing"),
    [
        ("base_link", (0, 0, 1), (1, 0, 0)),
        ("camera_color_optical_frame", (0, -1, 0), (0, 0, 1)),
        ("base_link_frd", (0, 0, -1), (1, 0, 0)),
        ("map", (0, 0, 1), None),
        ("camera_odom", (0, 0, 1), None),
        ("", (0, 0, 1), None),
    ],
)
def test_the_frame_says_what_is_up_and_who_looks(frame, up, facing):
    scene = from_ros(message(detection(), frame=frame))
    assert (scene.up, scene.viewer and scene.viewer.facing) == (up, facing)
    assert from_ros(message(detection(), frame=frame), viewer={"position": (1, 2, 0)}).viewer.facing is None


@pytest.mark.parametrize("up", [(0, 0, 1), (0, -1, 0), (0, 0, -1), (1, 0, 0), (0, -0.9, -0.436)])
def test_quaternions_turn_boxes_as_scipy_does(up):
    """A box with any one axis along `up` keeps its corners, and a tilted one is just held."""
    random, signs = np.random.default_rng(0), np.array(list(product((-0.5, 0.5), repeat=3)))
    unit = np.array(up) / np.linalg.norm(up)
    for own in [*np.eye(3), *-np.eye(3), None, None]:
        turn = Rotation.from_quat(random.normal(size=4))
        if own is not None:
            turn = (
                Rotation.from_rotvec(unit * random.uniform(-3, 3)) * Rotation.align_vectors([unit], [own])[0]
            )
        size = random.uniform(0.2, 2, 3)
        given = message(detection(size=size, turn=3 * turn.as_quat()), frame="map")
        space = Space(from_ros(given, up=up))
        corners = space.level(turn.apply(signs * size) + np.array([2, 1, 0.5])) - space.centres
        reaches = abs(np.c_[corners[:, :2] @ space.axes[0].T, corners[:, 2]])
        assert reaches.max(0) == pytest.approx(space.halves[0], abs=1e-6)
        assert own is None or reaches.min(0) == pytest.approx(space.halves[0], abs=1e-6)


@pytest.mark.parametrize("centre", [{"position": {"x": 50, "y": 40}}, {"x": 50, "y": 40}])
@pytest.mark.parametrize("said", [result("cup"), {"id": "cup", "score": 0.9}, {"id": 1, "score": 0.9}])
def test_older_and_newer_layouts_in_2d(centre, said):
    box = {"center": centre | {"theta": math.pi / 2}, "size_x": 20, "size_y": 10}
    scene = from_ros(message({"results": [said], "bbox": box, "tracking_id": "t3"}), ["bowl", "cup"])
    (cup,) = scene.objects
    assert (cup.id, cup.name, cup.score, cup.box, scene.is_room) == (
        "t3",
        "cup",
        0.9,
        (45, 30, 55, 50),
        False,
    )


def test_fields_that_nobody_set():
    unset = detection(
        place=(0, 0, 0), size=(0, 0, 0), turn=(0, 0, 0, 0), results=[result("cup", 0, (1, 2, 3))]
    )
    flat = {
        "results": [result("mug", place=(0, 0, 2))],
        "bbox": {"center": {"x": 5, "y": 5}, "size_x": 2, "size_y": 2},
    }
    cup, mug, thing = from_ros(message(unset, flat, detection(results=[]))).objects
    assert (cup.position, cup.size, cup.score) == ((1, 2, 3), None, None)
    assert (mug.position, mug.box, thing.name) == ((0, 0, 2), (4, 4, 6, 6), None)


def test_a_close_second_hypothesis_is_possible():
    results = [result("vase", 0.05), result("cup", 0.5), result("bowl", 0.4)]
    (cup,) = from_ros(message(detection(results=results))).objects
    assert (cup.name, cup.maybe_names, dict(cup.name_scores)["vase"]) == ("cup", ("bowl",), 0.05)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (None, "expected `object`"),
        ({"boxes": []}, "missing required field `detections`"),
        (message(detection("41")), "detection 0: its class is the number 41"),
        (message(detection(size=(1, -1, 1))), "none negative"),
        (message(detection(place=(1, math.nan, 1))), "position must be 3 finite numbers"),
        (message(detection(turn=(0, 0, math.nan, 1))), "orientation must be 4 finite numbers"),
        (message(detection(), "..."), "--full-length"),
        (message(detection(header={"frame_id": "a"}), detection(header={"frame_id": "b"})), "frames a and b"),
    ],
)
def test_broken_messages(given, cause):
    with pytest.raises(InputError, match=cause):
        from_ros(given)


MESSAGES = [message(detection("no"), detection("0", place=(1e-05, 0, 0))), message(), message(detection())]
NOTICE = "A message was lost!!!\n\ttotal count change:1\n\ttotal count: 1---\n"
FILES = {
    "echo.yaml": echoed(*MESSAGES),
    "echo.txt": f"WARNING: topic [/seen] does not appear to be published yet\n{NOTICE}{echoed(*MESSAGES)}",
    "list.yml": yaml.safe_dump(MESSAGES),
    "list.json": json.dumps(MESSAGES, indent=1),
    "lines.jsonl": "\n".join(map(json.dumps, MESSAGES)),
    "bridge.jsonl": "\n".join(json.dumps({"op": "publish", "msg": each}) for each in MESSAGES),
}


@pytest.mark.parametrize("name", FILES)
def test_files_and_pipes(name, write, read, monkeypatch):
    expected = [from_ros(each, ["box"], id=place) for place, each in enumerate(MESSAGES)]
    names = write("names", "box\n")
    assert read(write(name, FILES[name]), names=names)[0] == expected
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FILES[name].encode())))
    assert read("-", names=names)[0] == expected


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("detections: [\n", "isn't valid YAML"),
        ("detections: " + "[" * 500, "nested too deeply"),
        ("detections:\n- results: []\n", "the message at line 8, detection 0: missing required field `bbox`"),
        ("detections: !!python/object/apply:os.getcwd {}\n", "expected `array`"),
    ],
    ids=range(4),
)
def test_broken_files(write, refusal, rest, cause):
    assert cause in refusal(write("a.yaml", echoed(message()) + rest))
