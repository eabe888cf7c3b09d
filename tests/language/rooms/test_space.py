"""The geometry, beside points that are spread through each box."""

import math
from itertools import permutations, product

import numpy as np
import pytest

from deixis import Scene, SceneObject
from deixis.language.rooms.space import Space


def box(position, size=(1, 1, 1), heading=0.0, **fields):
    return SceneObject("box", position=position, size=size, heading=heading, **fields)


def turn(heading):
    cos, sin = math.cos(heading), math.sin(heading)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def points_in(member, steps):
    grid = np.array(list(product(steps, steps, steps)))
    return (grid * member.size) @ turn(member.heading).T + member.position


def beyond(points, member):
    return np.maximum(abs((points - member.position) @ turn(member.heading)) - np.divide(member.size, 2), 0)


@pytest.mark.parametrize("seed", range(3))
def test_gaps_and_shares_match_spread_points(seed):
    chance = np.random.default_rng(seed)
    objects = [
        box(chance.uniform(-1, 1, 3), chance.uniform(0.2, 2, 3), chance.uniform(-4, 4)) for _ in range(7)
    ]
    space = Space(Scene(objects))
    whole = [points_in(one, np.linspace(-0.5, 0.5, 25)) for one in objects]
    even = [points_in(one, (np.arange(25) - 12) / 25) for one in objects]
    for a, b in permutations(range(7), 2):
        outside, spread = beyond(whole[a], objects[b]), beyond(even[a], objects[b])
        assert space.gaps[a, b] == pytest.approx(np.linalg.norm(outside, axis=1).min(), abs=0.05)
        assert space.floor_gaps[a, b] == pytest.approx(np.hypot(*outside.T[:2]).min(), abs=0.05)
        assert space.over[a, b] == pytest.approx(1 - spread[:, :2].any(1).mean(), abs=0.03)
        assert space.inside[a, b] == pytest.approx(1 - spread.any(1).mean(), abs=0.03)
    assert 0 < (space.gaps == 0).mean() < 1


def test_two_planks_that_cross_touch():
    space = Space(Scene([box((0, 0, 0), (4, 0.2, 1)), box((0, 0, 0), (4, 0.2, 1), math.pi / 2)]))
    assert (space.gaps[0, 1], space.over[0, 1]) == (0, pytest.approx(0.05))


def test_a_camera_frame_has_its_height_along_y():
    car = box((3, 1, 10), (4, 1.5, 2), math.pi / 2)
    space = Space(Scene([car], up=(0, -1, 0), viewer={"position": (0, 0, 0), "facing": (0, 0, 1)}))
    assert (space.bottoms[0], space.tops[0], space.volumes[0]) == (-1.75, -0.25, 12)
    assert space.bearings()[0] == pytest.approx(math.atan2(3, 10))
    assert space.floor_gaps_from(space.eye)[0] == pytest.approx(math.hypot(2, 8))


def test_a_tilted_frame_keeps_boxes_level():
    up = np.array([0, -math.cos(0.4), -math.sin(0.4)])
    space = Space(Scene([box((0, 0, 2), (2, 0.2, 1)), box((0, 0, 2) + 0.3 * up, (0.1, 0.4, 0.1))], up=up))
    assert (space.rises[1, 0], space.over[1, 0]) == (pytest.approx(0), pytest.approx(1))


def test_a_landmarks_right_is_that_of_one_who_faces_its_front():
    desk, chair = box((0, 0, 0), (2, 1, 1), facing=(0, -1, 0)), box((3, -1, 0))
    space = Space(Scene([desk, chair], viewer={"position": (0, 5, 0)}))
    assert space.own_offsets[:, 1, 0].tolist() == [1, 3]
    assert space.seen_offsets[:, 1, 0].tolist() == [-1, -3]
    assert space.reaches(space.fronts)[:, 0].tolist() == [0.5, 1]
    assert np.isnan(space.own_offsets[:, 0, 1]).all()


def test_between_is_the_share_in_the_hull():
    others = [box((2, y, 0)) for y in (0, 0.5, 2)]
    space = Space(Scene([box((0, 0, 0)), box((4, 0, 0)), *others, box((6, 0, 0)), SceneObject("box")]))
    np.testing.assert_equal(space.between(0, 1)[2:], [1, 0.5, 0, 0, np.nan])
    np.testing.assert_equal(np.array(space.along(0, 1))[:, 4:6], [[0.5, 1.5], [2, 0]])


def test_a_wall_is_crossed_only_from_one_side_to_the_other():
    space = Space(Scene([box((0, 0, 1), (4, 0.2, 2))]))
    ends = np.array([(0, 1, 1), (0, -2, 1), (9, 1, 1), (0, 0.05, 1), (0, 1, 5.0)])
    assert space.crosses(np.array([0, -1, 1.0]), ends, np.array([0])).tolist() == [True] + [False] * 4


def test_what_has_no_position_is_unknown():
    space = Space(Scene([box((0, 0, 0)), SceneObject("box")]), 3)
    for table in (space.gaps, space.over, space.inside, space.rises, space.distances):
        assert np.isnan([table[0, 1:], table[1:, 0]]).all()
