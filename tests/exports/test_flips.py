"""What is called safe under flips is checked on the mirrored scene."""

import random

import pytest

import deixis
from deixis import Scene, SceneObject
from deixis.exports import export

WIDTH = 900


def scattered(seed):
    """Some are in rows, for the words of rows."""
    chance = random.Random(seed)
    objects = []
    for place in range(chance.randint(3, 9)):
        x, y = (100 * place, 200) if seed % 3 == 0 else (chance.randrange(800), chance.randrange(500))
        size = chance.choice([40, 60, 90])
        colors = chance.choice([[], ["red"], ["blue"]])
        objects.append(
            SceneObject(chance.choice(["cup", "cup", "dog"]), colors, box=(x, y, x + size, y + size))
        )
    return Scene(objects, id=seed, image=f"{seed}.png", width=WIDTH, height=600)


def mirrored(scene):
    flipped = [
        each.replace(box=(WIDTH - each.box[2], each.box[1], WIDTH - each.box[0], each.box[3]))
        for each in scene.objects
    ]
    return scene.replace(objects=flipped)


SCENES = [scattered(seed) for seed in range(30)]


def said(**options):
    found = (deixis.describe_all(scene, variants=4, negatives=2, sets=True, **options) for scene in SCENES)
    return [record for records in found for record in records if record.text]


def false_in_the_mirror(records):
    return {verdict.id for verdict in deixis.check(records, map(mirrored, SCENES)) if verdict.outcome != "ok"}


def test_the_safe_set_holds_in_the_mirror_and_little_else_does(lines, tmp_path):
    records = said()
    done = export(records, tmp_path / "safe.jsonl", to="swift", flip_safe=True)
    kept, false = {row["record"] for row in lines(tmp_path / "safe.jsonl")}, false_in_the_mirror(records)
    assert len(kept) > 100 < len(false)
    assert not kept & false
    assert list(done.left_out.values()) == [len(records) - len(kept)]
    positives = {record.id for record in records if record.status == "unique"}
    # Some hold by chance, as "the second cup from the left" does of three.
    assert len(positives & false) > 0.85 * len(positives - kept)


@pytest.mark.parametrize("style", ["people", "plain"])
def test_describing_without_sides_keeps_more_objects(style, tmp_path):
    records = said(without="left-right", style=style)
    assert not false_in_the_mirror(records)
    assert export(records, tmp_path / "safe.jsonl", to="swift", flip_safe=True).left_out == {}
    firsts = [record for record in said(style=style) if record.id.count(":") == 1]
    still_true = len(firsts) - len(false_in_the_mirror(firsts))
    assert sum(record.id.count(":") == 1 for record in records) > 1.2 * still_true


@pytest.mark.parametrize(
    ("text", "program", "is_safe"),
    [
        ("the upright piano", None, True),
        ("the bright leftovers", None, True),
        ("the Left_Shoe", None, False),
        ("the right-hand cup", None, False),
        ("the first cup", "noun:cup(z0) & rank:left:1:cup(z0)", False),
    ],
)
def test_own_words(text, program, is_safe, record, tmp_path):
    given = [record(), record("2", text=text, program=program)]
    assert export(given, tmp_path / "a.csv", to="csv", flip_safe=True).sentences == {"train": 1 + is_safe}


def test_who_is_warned(record, tmp_path):
    given = [record(), record("2", text="the leftmost cup")]

    def warnings(**options):
        done = export(given, tmp_path / "a.json", **options)
        return done.sentences["train"], [note[:19] for note in done.notes if "flipped" in note]

    assert warnings(to="odvg") == warnings(trainer="yolo-world") == (2, ["1 say left or right"])
    assert warnings(trainer="open-groundingdino") == warnings(to="odvg", flip_safe=True) == (1, [])
    assert warnings(trainer="ms-swift") == (2, [])
