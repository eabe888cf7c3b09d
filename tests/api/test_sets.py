import random

import pytest
from msgspec.structs import replace
from scenes import fits, picture, random_picture, thing

import deixis
from deixis import InputError

TABLE = picture(
    thing("cup", 60, 100, attributes=["red"], id="a"),
    thing("cup", 130, 380, attributes=["blue"], id="b"),
    thing("cup", 500, 240, attributes=["red"], id="c"),
    thing("cup", 570, 380, attributes=["red"], id="d"),
    thing("knife", 320, id="e"),
)


def sets(scene, **options):
    records = deixis.describe_all(scene, sets=True, **options)
    return {record.text: record.targets for record in records if record.targets}


def test_each_set_has_its_cheapest_sentence():
    found = sets(TABLE)
    assert found["the four cups"] == ["a", "b", "c", "d"]
    assert found["all the red cups"] == ["a", "c", "d"]
    assert found["the two cups on the left"] == ["a", "b"]
    assert len(set(map(tuple, found.values()))) == len(found)
    assert sets(TABLE, register="terse")["two cups on left"] == ["a", "b"]


def test_the_record_has_its_own_format_and_no_single_box(tmp_path):
    records = deixis.describe_all(TABLE, sets=True)
    assert [record for record in records if not record.targets] == deixis.describe_all(TABLE)
    record = next(record for record in records if record.text == "the two cups on the left")
    assert (record.format, record.id[:5], record.status, record.box) == (2, "0:a:s", "unique", None)
    assert record.boxes == [member.box for member in TABLE.objects[:2]]
    (tmp_path / "sets.jsonl").write_text("".join(f"{record.to_json()}\n" for record in records))
    assert list(deixis.load_records(tmp_path / "sets.jsonl")) == records


def test_a_count_must_be_right():
    assert fits(TABLE, "both cups on the left") == ([0, 1], [0, 1])
    assert fits(TABLE, "the two red cups") == ([], [0, 2, 3])
    assert fits(TABLE, "the two knives") == fits(TABLE, "all the dogs") == ([], [])


def test_check_sees_a_member_come_or_go():
    record = next(one for one in deixis.describe_all(TABLE, sets=True) if one.text == "all the red cups")
    more = TABLE.replace(objects=[*TABLE.objects, thing("cup", 300, 50, id="f")])
    scenes = TABLE, more, TABLE.replace(objects=TABLE.objects[:3])
    assert [next(deixis.check([record], [scene])).outcome for scene in scenes] == ["ok", "ambiguous", "wrong"]


def test_check_passes_no_singular_for_a_set():
    record = next(one for one in deixis.describe_all(TABLE, sets=True) if one.text == "the four cups")
    [verdict] = deixis.check([replace(record, text="the cup")], [TABLE])
    assert (verdict.outcome, verdict.reason) == ("wrong", "it speaks of one object, and the set has 4")


@pytest.mark.parametrize("doubt", [{"crowd": True}, {"score": 0.1}, {"width": 4, "height": 4}])
def test_a_doubtful_member_spoils_a_set(doubt):
    scene = picture(thing("cup", 60), thing("cup", 130), thing("cup", 560, **doubt))
    assert sets(scene) == {"the two cups on the left": ["0", "1"]}
    assert sets(scene, incomplete="cup") == {}


def test_words_that_spell_other_labels_are_not_said():
    scene = picture(thing("cup", 60), thing("cup", 130), thing("cups", 560, attributes=["two"]))
    assert "the two cups on the left" not in sets(scene)


@pytest.mark.parametrize("options", [{"language": "paper"}, {"confidence": 0.9}, {"min_relations": 1}])
def test_what_cannot_be_joined(options):
    with pytest.raises(InputError, match="--sets"):
        sets(TABLE, **options)


@pytest.mark.parametrize("register", ["full", "terse"])
def test_each_sentence_fits_exactly_its_targets(register):
    chance, families = random.Random(0), set()
    for _ in range(60):
        names = ["cup", "knife", "skis", "person"][: chance.randint(1, 4)]
        scene = random_picture(chance, names, ["red", "tall"], [], 6, closed_world=chance.random() < 0.5)
        for record in deixis.describe_all(scene, sets=True, register=register, max_vars=1):
            for expression in (record.text, record.program) if record.targets else ():
                found = deixis.resolve(scene, expression)
                assert found.certain == found.possible == record.targets, expression
                families.update(record.families)
            if record.targets and record.families == ["attribute", "several"]:
                words = {word for word in ("red", "tall") if word in record.text.split()}
                alike = [one for one in scene.objects if one.name == record.name]
                assert record.targets == [one.id for one in alike if words <= set(one.attributes)]
    assert families >= {"attribute", "region", "negation"}
