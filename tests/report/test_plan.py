"""A room from above: its geometry, and its drawing."""

import math
from itertools import combinations

import numpy as np
import pytest

import deixis
from deixis import Scene, SceneObject
from deixis.report import draw
from deixis.report.layout import lay_out
from deixis.report.lettering import Lettering
from deixis.report.plan.canvas import Look, picture_of_plan
from deixis.report.plan.pins import PIN
from deixis.report.plan.surveying import plan_of


def box(name, x, y, z=0.5, size=(1, 1, 1), **more):
    return SceneObject(name, id=more.pop("id", name), position=(x, y, z), size=size, **more)


def in_units(plan, points):
    """With both axes in shares of the canvas's longer side."""
    return np.array(points) * (plan.aspect, 1) / max(1, plan.aspect)


def footprints(plan):
    return {each.id: each for each in plan.footprints}


@pytest.mark.parametrize(
    ("up", "facing", "left", "ahead"),
    [((0, 0, 1), (1, 0, 0), (3, 2, 0), (9, 0, 0)), ((0, -1, 0), (0, 0, 1), (-2, 0, 3), (0, 0, 9))],
)
def test_the_viewer_looks_up_the_page(up, facing, left, ahead):
    coming = box("car", *ahead, facing=[-part for part in facing])
    plan = plan_of(
        Scene([box("bin", *left), coming], up=up, viewer={"position": (0, 0, 0), "facing": facing})
    )
    (x, y), bin, car = plan.viewer[0], *map(footprints(plan).get, ("bin", "car"))
    assert bin.pin[0] < x == pytest.approx(car.pin[0], abs=0.002)
    assert car.pin[1] < car.front[1][1] < bin.pin[1] < y == min(y for _, y in plan.viewer)
    assert bin.front == []


def test_a_turned_room_is_set_straight_and_to_scale():
    plan = plan_of(
        Scene([box("table", 5, 5, size=(2, 4, 1), heading=0.4), box("cup", 5, 5, size=(0.1,) * 3)])
    )
    table = in_units(plan, footprints(plan)["table"].corners)
    metre = math.dist(*in_units(plan, plan.ruler)) / float(plan.captions[-1][0].removesuffix(" m"))
    assert np.ptp(table, axis=0) / metre == pytest.approx([4, 2], rel=0.01)


def test_storeys_are_side_by_side():
    floors = [box("floor", 0, 0, z, (6, 6, 0.1), id=f"at {z}") for z in (0, 3)]
    things = [box("sofa", 1, 1, room="lounge"), box("bed", 1, 1, 3.5), box("lamp", 1, 1, 2.4, (0.3,) * 3)]
    plan = plan_of(Scene(floors + things))
    sofa, bed, lamp = map(footprints(plan).get, ("sofa", "bed", "lamp"))
    assert max(sofa.pin[0], lamp.pin[0]) < 0.5 < bed.pin[0]
    assert (sofa.style, bed.style, lamp.style) == ("solid", "solid", "overhead")
    assert [text for text, _ in plan.captions[:2]] == ["lowest floor: lounge", "3.0 m up"]


@pytest.mark.parametrize(
    "objects",
    [
        [SceneObject("cup", position=(0, 0, 0))],
        [box("book", 0, 0, z, id=z) for z in range(40)],
        [box("poster", 0, 0, size=(1, 0, 1)), SceneObject("cup", box=(0, 0, 5, 5))],
        [box("speck", 0, 0, size=(1e-9,) * 3), box("star", 1e11, -1e11)],
    ],
    ids=["a point", "a stack", "flat or unplaced", "far apart"],
)
def test_every_placed_object_has_a_pin_of_its_own(objects):
    scene = Scene(objects, up=(0, 0, 1))
    plan = lay_out(scene, 900).plan
    assert set(footprints(plan)) == {each.id for each in scene.objects if each.position}
    pins = in_units(plan, [each.pin for each in plan.footprints])
    assert all(math.dist(*pair) > 2 * PIN for pair in combinations(pins, 2))
    assert draw(scene).width > 700


def test_each_object_has_a_label_that_no_other_covers(room):
    looks = {each.id: Look(each.name) for each in room.objects}
    image, labels = picture_of_plan(plan_of(room), looks, 900, Lettering(None))
    assert set(labels) == set(looks)
    covered = np.zeros(image.size, int)
    for x1, y1, x2, y2 in labels.values():
        covered[math.ceil(x1) : int(x2), math.ceil(y1) : int(y2)] += 1
    assert covered.max() == 1


def test_the_target_is_drawn_over_what_covers_it():
    scene = Scene([box("rug", 0, 0, 0, (2, 2, 0.02)), box("table", 0, 0, size=(2, 2, 1))])
    x, y = np.mean(footprints(plan_of(scene))["rug"].corners[:2], axis=0)
    for name in ("rug", "table"):
        assert draw(scene, deixis.describe(scene, name)).getpixel((x * 900, y * 900)) == (0, 201, 141)


def test_a_picture_comes_before_a_plan(kitchen):
    photo = str(kitchen / "images" / "sill.png")
    scene = Scene([box("cup", 0, 0, box=(1, 1, 9, 9))], image_path=photo)
    assert lay_out(scene, 900).plan is None
    assert lay_out(scene.replace(image_path=None), 900).plan
