import json
import os
import re

import numpy as np
import pytest
from perception.looked import LEFT, MIDDLE, RIGHT, Models

import deixis
from deixis.perception import look
from deixis.perception.boxes import overlaps

downloads = pytest.mark.skipif(os.environ.get("DEIXIS_TEST_MODELS") != "1", reason="set DEIXIS_TEST_MODELS=1")


@pytest.fixture
def labels(models, tmp_path):
    """A red car and a blue one, and a dog with an unlabelled twin."""
    things = [("car", LEFT, "red"), ("car", RIGHT, "blue"), ("dog", MIDDLE, "brown")]
    deixis.save(models.scene(*things, found=[("dog", (440, 20, 600, 180), 0.9)]), tmp_path / "labels.json")
    return tmp_path / "labels.json"


def test_look_then_describe_is_describe_with_look(command, labels, tmp_path):
    status, listed, told = command("look", labels, "--output", tmp_path / "seen.jsonl")
    assert status == 0
    assert listed.splitlines()[1].split() == ["0.png", "dog", "0.90", "440", "20", "600", "180"]
    assert "looked at 1 of 1 pictures; unlabelled objects: 1" in told
    assert json.loads((tmp_path / "seen.jsonl").read_text())["deixis"] == 2
    assert (
        command("describe", tmp_path / "seen.jsonl", "--json")[1]
        == command("describe", labels, "--look", "--json")[1]
    )


@pytest.mark.parametrize("against", ["labels.json", "seen.json"])
def test_records_are_checked_exported_and_shown(command, labels, tmp_path, against):
    records, scenes = tmp_path / "records.jsonl", ["--scenes", tmp_path / against]
    command("look", labels, "--output", tmp_path / "seen.json")
    command("describe", labels, "--look", "--output", records)
    assert command("check", records, *scenes)[::2] == (0, "3 checked: 3 ok\n")
    assert command("report", records, *scenes, "--output", tmp_path / "page.html")[0] == 0
    page = (tmp_path / "page.html").read_text()
    assert "Seen by a model: red (" in page
    assert bool(re.search(r"unlabelled \w* ?dog", page)) == (against == "seen.json")
    assert command("export", records, *scenes, "--to", "refcoco", "--output", tmp_path / "set")[0] == 0
    [instances] = (tmp_path / "set").rglob("instances.json")
    assert len(json.loads(instances.read_text())["annotations"]) == 3  # what a model found is no label


def test_ground_and_audit_look(command, labels, tmp_path):
    assert command("ground", labels, "the rusty car")[1].startswith("ambiguous")
    assert command("ground", labels, "the rusty car", "--look")[1].startswith("likely: object 0")
    (said := tmp_path / "said.csv").write_text("scene,target,text\n0,0,the blue car\n0,2,the dog\n")

    def outcomes(*more):
        lines = command("audit", said, "--scenes", labels, "--json", *more)[1].splitlines()
        return {one["text"]: (one["outcome"], one["proved"]) for one in map(json.loads, lines)}

    plain, looked = outcomes(), outcomes("--look")
    assert (plain["the blue car"], looked["the blue car"]) == (("not_checkable", False), ("wrong", True))
    assert (plain["the dog"][1], looked["the dog"][1]) == (True, False)


def test_proposals_are_kept_if_they_single_out_their_object(command, labels, tmp_path):
    rows = [
        "0,car on the left",
        "0,the rusty car",
        "1,the rusty car",
        "0,a car",
        "1,the lovely car",
        "9,a cat",
    ]
    (said := tmp_path / "said.csv").write_text("scene,target,text\n" + "".join(f"0,{row}\n" for row in rows))

    def kept(*more):
        output = tmp_path / "records.jsonl"
        told = command("describe", labels, "--propose", said, "--output", output, *more)[2]
        assert "6 proposed" in told
        assert "1 of no object" in told
        return {one.id: one for one in deixis.load_records(output) if ":p" in one.id}

    assert [one.text for one in kept().values()] == ["car on the left"]
    proved, likely = kept("--look").values()
    assert (proved.id, proved.status, proved.confidence, proved.box) == ("0:0:p1", "unique", None, LEFT)
    assert (likely.id, likely.status, likely.text, likely.program) == (
        "0:0:p2",
        "likely",
        "the rusty car",
        None,
    )
    assert 0.75 <= likely.confidence < 1
    exported = tmp_path / "out.jsonl"
    command("export", tmp_path / "records.jsonl", "--scenes", labels, "--to", "odvg", "--output", exported)
    assert "the rusty car" in exported.read_text()


def test_a_proposal_may_name_what_has_no_label_but_not_deny_what_was_seen(command, models, tmp_path):
    things = [("person", LEFT, "blue"), ("person", (620, 300, 640, 330), None), ("dog", MIDDLE, "brown")]
    deixis.save(models.scene(*things), labels := tmp_path / "labels.json")
    rows = "0,0,the person in a red top\n0,0,the person in a red shirt\n0,2,the dog in a hat\n"
    (said := tmp_path / "said.csv").write_text("scene,target,text\n" + rows)
    records, exported = tmp_path / "records.jsonl", tmp_path / "out.jsonl"
    told = command("describe", labels, "--look", "--propose", said, "--output", records)[2]
    assert "3 proposed: 2 wrong, 1 likely" in told
    command("export", records, "--scenes", labels, "--to", "odvg", "--output", exported)
    assert "the dog in a hat" in exported.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["describe", "labels.json", "--attributes", "rusty"], "--attributes is for --look"),
        (["describe", "labels.json", "--look", "--language", "paper"], "can't be joined"),
        (["describe", "0.png", "--look"], "has no labels"),
        (["look", "labels.json", "--output", "seen.txt"], "must end in .json"),
        (["look", "labels.json", "--output", "labels.json"], "labels.json"),
        (["look", "labels.json", "--output", "seen.json", "--colors", "none", "--attributes", "a"], "needs"),
    ],
)
def test_mistakes_are_told_before_any_model_runs(command, labels, models, monkeypatch, arguments, message):
    monkeypatch.chdir(labels.parent)
    status, _, told = command(*arguments)
    assert (status, models.calls) == (2, [])
    assert message in told


def test_a_missing_model_writes_nothing(command, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    deixis.save(Models(tmp_path).scene(("car", LEFT, "red")), tmp_path / "labels.json")
    options = ["--detector", "nobody/nothing", "--cache", tmp_path, "--output", tmp_path / "seen.json"]
    status, _, told = command("look", tmp_path / "labels.json", *options)
    assert (status, (tmp_path / "seen.json").exists()) == (2, False)
    assert "'nobody/nothing' can't be fetched" in told


@downloads
@pytest.mark.filterwarnings("ignore::deixis.InputWarning")
def test_a_real_photo_through_the_real_models(data, tmp_path):
    """Of four cars on a road, one is blue. The leftmost loses its label."""
    [scene] = [
        one for one in deixis.load(data / "coco/annotations/instances_val2017.json") if one.id == "460347"
    ]
    deleted = min((one for one in scene.objects if one.name == "car"), key=lambda one: one.box)
    scene = scene.replace(objects=[one for one in scene.objects if one is not deleted])
    [looked] = look(scene, cache=tmp_path)
    [found] = [one for one in looked.objects if one.doubt == "unlabelled" and one.name == "car"]
    assert overlaps(np.array([found.box]), np.array([deleted.box])) > 0.5
    [blue] = deixis.resolve(looked, "the blue car").possible
    assert looked.objects[looked.index(blue)].point == pytest.approx((360, 27), abs=15)
    assert deixis.describe(looked, blue).text == "the blue car"
