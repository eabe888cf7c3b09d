import ast
import csv
import json

import pytest
from msgspec.structs import replace

import deixis
from deixis import InputError, Scene, SceneObject
from deixis.exports import export


@pytest.fixture(scope="module")
def scan():
    things = [("Office Chair", "red"), ("Office Chair", "blue"), ("desk", ()), ("Office Chair", "green")]
    objects = [
        SceneObject(*thing, position=(2 * at, 0, 0), size=(1, 1, 1)) for at, thing in enumerate(things)
    ]
    return Scene([*objects, SceneObject("lamp", id="a", position=(0, 5, 0), size=(1, 1, 1))], id="flat-2")


@pytest.fixture(scope="module")
def records(scan):
    records = deixis.describe_all(scan, negatives=1, sets=True)
    return [*records, replace(records[0], id="flat-2:0:again", text="the red chair", spans=[])]


def said(records):
    """Those of one object that has a number."""
    return [each for each in records if each.status == "unique" and each.target != "a" and not each.targets]


def test_scanrefer(records, tmp_path):
    done = export(records, tmp_path / "out.json", to="scanrefer")
    rows = json.loads((tmp_path / "out.json").read_text())
    assert [row["description"] for row in rows] == [each.text for each in said(records)]
    assert rows[0] == {
        "scene_id": "flat-2",
        "object_id": "0",
        "object_name": "office_chair",
        "ann_id": "0",
        "description": "the red office chair",
        "token": ["the", "red", "office", "chair"],
        "record": records[0].id,
    }
    # Its loader files each sentence under these three, and takes the last two for numbers.
    assert (
        len({(row["scene_id"], int(row["object_id"]), int(row["ann_id"])) for row in rows}) == len(rows) > 4
    )
    assert done.left_out["of objects whose id isn't a whole number"] >= 1
    assert len(rows) + sum(done.left_out.values()) == len(records)


def test_referit3d(scan, records, tmp_path):
    export(records, tmp_path / "out.csv", to="referit3d", scenes=[scan])
    with (tmp_path / "out.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["utterance"] for row in rows] == [each.text for each in said(records)]
    stimuli = {row["target_id"]: row["stimulus_id"] for row in rows}
    assert (stimuli["1"], stimuli["2"]) == ("flat_2-office_chair-3-1-0-3", "flat_2-desk-1-2")
    for row, record in zip(rows, said(records), strict=True):
        assert (row["scan_id"], row["mentions_target_class"]) == ("flat-2", "True")
        assert ast.literal_eval(row["tokens"]) == record.text.split()
        assert list(map(str, ast.literal_eval(row["distractor_ids"]))) == row["stimulus_id"].split("-")[4:]


def test_referit3d_needs_the_labels(records, tmp_path):
    with pytest.raises(InputError, match="give --scenes"):
        export(records, tmp_path / "out.csv", to="referit3d")
    assert not list(tmp_path.iterdir())


def test_a_viewer_is_lost(scan, tmp_path):
    seen = scan.replace(viewer={"position": (3, -4, 0), "facing": (0, 1, 0)})
    done = export(deixis.describe_all(seen), tmp_path / "out.json", to="scanrefer", scenes=[seen])
    assert "4 are of scenes with a viewer, whom this layout can't hold" in done.notes
