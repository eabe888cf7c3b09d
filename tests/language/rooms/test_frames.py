"""Properties of random rooms: no sentence rests on the coordinates, and each is read back."""

import math
import random
import re
from collections import Counter

import numpy as np
import pytest

import deixis
from deixis import Scene, SceneObject

FURNITURE = {
    "desk": (1.5, 0.8, 0.75),
    "chair": (0.5, 0.5, 1),
    "plant": (0.5, 0.5, 1.2),
    "basket": (0.5, 0.4, 0.4),
}
LONE = ["piano", "ladder", "heater"]


def random_room(seed):
    """On a coarse grid and mostly square to the walls, so that many measures fall exactly on a margin."""
    chance = random.Random(seed)
    objects = [
        SceneObject("floor", position=(3, 3, -0.05), size=(6, 6, 0.1)),
        SceneObject("wall", position=(3, -0.05, 1.5), size=(6, 0.1, 3)),
        SceneObject("wall", position=(-0.05, 3, 1.5), size=(0.1, 6, 3)),
    ]
    for name in [*chance.choices(list(FURNITURE), k=9), *LONE]:
        size = np.multiply(FURNITURE.get(name, (0.5, 1, 1.5)), chance.choice([1, 1, 1.2, 2]))
        x, y = (chance.randrange(1, 22) / 4 for _ in range(2))
        turn = chance.choice([0, math.pi / 2, math.pi, chance.uniform(-3, 3)])
        facing = (-math.sin(turn), math.cos(turn), 0) if name in ("desk", "chair", "piano") else None
        room = chance.choice(["hall", "hall", "study"]) if seed % 3 == 0 else None
        fields = {"size": size, "heading": turn, "facing": facing, "room": room}
        objects.append(SceneObject(name, position=(x, y, size[2] / 2), **fields))
        if chance.random() < 0.4:
            height = chance.choice([size[2] + 0.05, size[2] + 0.2, 0.05, 2.5])
            colors = chance.sample(["red", "blue"], 1)
            objects.append(
                SceneObject("cup", colors, position=(x + 0.1, y, height), size=(0.1,) * 3, room=room)
            )
    viewer = {"position": (chance.randrange(7), 6, 1.5), "facing": (chance.choice([0, 0.5]), -1, 0)}
    return Scene(objects, viewer=viewer if seed % 2 else None, up=(0, 0, 1))


def moved(scene, matrix, shift=(0, 0, 0), turn=lambda heading: heading, order=(0, 1, 2)):
    def place(one):
        return {"position": matrix @ one.position + shift, "facing": one.facing and matrix @ one.facing}

    objects = [
        one.replace(**place(one), heading=turn(one.heading or 0), size=[one.size[axis] for axis in order])
        for one in scene.objects
    ]
    return scene.replace(objects=objects, viewer=scene.viewer and place(scene.viewer), up=matrix @ scene.up)


def sentences(scene):
    return {one.id: one.text or one.status for one in deixis.describe_all(scene)}


def swapped(text):
    return re.sub("left|right", lambda found: "left" if found[0] == "right" else "right", text)


@pytest.mark.parametrize("seed", range(8))
def test_turning_and_moving_change_nothing_and_a_mirror_swaps_sides(seed):
    scene, angle = random_room(seed), 1 + seed
    cos, sin, before = math.cos(angle), math.sin(angle), sentences(scene)
    about_z = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    assert sentences(moved(scene, about_z, (120.7, -33.1, 5.3), lambda heading: heading + angle)) == before
    as_a_camera = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
    assert sentences(moved(scene, as_a_camera, order=(0, 2, 1))) == before
    mirrored = sentences(moved(scene, np.diag([-1, 1, 1]), turn=lambda heading: -heading))
    assert mirrored == {id: swapped(text) for id, text in before.items()}
    assert sentences(scene.replace(objects=scene.objects[::-1])) == before


def test_every_sentence_is_read_back_and_every_family_is_used():
    families = Counter()
    for seed in range(6):
        scene, how = (
            random_room(seed),
            {0: {"wording": "paper"}, 5: {"register": "terse"}}.get(seed, {"sets": True}),
        )
        records = deixis.describe_all(scene, variants=3, negatives=1, **how)
        assert {one.outcome for one in deixis.check(records, [scene])} == {"ok"}
        for record in [one for one in records if one.text and not one.targets][::5]:
            assert deixis.resolve(scene, record.program) == deixis.resolve(scene, record.text)
        assert scene.viewer or not any(re.search(r"\byou|most\b", one.text or "") for one in records)
        assert len({(one.target, one.text) for one in records if one.text}) == sum(
            bool(one.text) for one in records
        )
        families.update(family for record in records for family in record.families or ())
    assert families.keys() >= set(
        "support position nearest beside size rank viewer room wall between".split()
    )
