"""Sets in every layout, read as each one's consumer reads them, and beside labels that have changed."""

import csv
import json
import pickle

import datasets
import pytest
from msgspec.structs import replace
from pycocotools.coco import COCO
from scenes import picture, thing

import deixis
from deixis import InputError
from deixis.exports import TARGETS, export
from deixis.rechecking import Recheck

A, B, C = (thing("cup", x, id=id, category_id=1) for id, x in zip("abc", (60, 130, 560), strict=True))


@pytest.fixture(scope="module")
def mixed(described, kitchen):
    found = described(kitchen, sets=True, negatives=1)[1]
    assert {len(record.targets) for record in found} == {0, 2, 3}
    return found


@pytest.fixture
def pair(record):
    boxes = [(64, 120, 320, 480), (320, 0, 700, 240)]
    return record(id="1:7:s1", format=2, text="the cups", box=None, targets=["7", "8"], boxes=boxes)


def meant(record):
    return [] if record.status == "no_target" else record.targets or [record.target]


def corners(labels, record):
    return [[x, y, x + w, y + h] for x, y, w, h in (labels[id]["bbox"] for id in meant(record))]


def test_odvg_and_swift_repeat_the_box(mixed, labels, lines, tmp_path):
    export(mixed, tmp_path / "odvg.jsonl", to="odvg")
    for row, record in zip(lines(tmp_path / "odvg.jsonl"), filter(meant, mixed), strict=True):
        said = {"phrase": record.text, "tokens_positive": [[*record.spans[0]]]}
        assert row["grounding"]["regions"] == [{"bbox": box, **said} for box in corners(labels, record)]
        assert row["target"].split(",") == meant(record)
    export(mixed, tmp_path / "swift.jsonl", to="swift")
    for row, record in zip(lines(tmp_path / "swift.jsonl"), mixed, strict=True):
        assert row["objects"] == {"ref": [record.text], "bbox": corners(labels, record)}
        assert row["messages"][1]["content"].count("<bbox>") == len(meant(record))


@pytest.mark.parametrize(
    ("model", "answer"),
    [
        (
            "qwen2-vl",
            "<|object_ref_start|>the cups<|object_ref_end|>"
            "<|box_start|>(100,250),(500,999)<|box_end|><|box_start|>(500,0),(999,500)<|box_end|>",
        ),
        (
            "qwen3-vl",
            '[{"bbox_2d": [100, 250, 500, 1000], "label": "the cups"}, '
            '{"bbox_2d": [500, 0, 1000, 500], "label": "the cups"}]',
        ),
        (
            "paligemma",
            "<loc0256><loc0102><loc1023><loc0512> the cups ; <loc0000><loc0512><loc0512><loc1023> the cups",
        ),
        ("internvl", "<ref>the cups</ref><box>[[100, 250, 500, 1000], [500, 0, 1000, 500]]</box>"),
    ],
)
def test_chat(model, answer, pair, lines, tmp_path):
    export([pair], tmp_path / "chat.jsonl", to="chat", model=model)
    assert lines(tmp_path / "chat.jsonl")[0]["conversations"][1]["value"] == answer


def test_mdetr_has_an_annotation_for_each_member(mixed, labels, kitchen, tmp_path):
    export(mixed, tmp_path / "mdetr.json", to="mdetr", scenes=kitchen)
    coco = COCO(tmp_path / "mdetr.json")
    for id, record in zip(coco.imgs, mixed, strict=True):
        for found, member in zip(coco.imgToAnns[id], meant(record), strict=True):
            assert (found["original_id"], found["tokens_positive"]) == (int(member), [[*record.spans[0]]])
            assert all(found[key] == labels[member][key] for key in ("bbox", "segmentation", "category_id"))


def test_only_grefcoco_lists_them(mixed, labels, tmp_path):
    sets = [record for record in mixed if record.targets]
    done = export([mixed[0], *sets], tmp_path, to="refcoco")
    assert f"{len(sets)} sets are only in grefs(unc).json" in [note.partition(":")[0] for note in done.notes]
    assert [each["ann_id"] for each in pickle.loads((tmp_path / "refs(unc).p").read_bytes())] == [1]
    coco, general = COCO(tmp_path / "instances.json"), json.loads((tmp_path / "grefs(unc).json").read_text())
    for reference, record in zip(general[1:], sets, strict=True):
        assert (reference["sentences"][0]["raw"], reference["no_target"]) == (record.text, False)
        found = coco.loadAnns(reference["ann_id"])
        assert [each["bbox"] for each in found] == [labels[id]["bbox"] for id in record.targets]
        assert [each["category_id"] for each in found] == reference["category_id"]


def test_tables_get_columns_only_for_sets(mixed, labels, kitchen, tmp_path):
    for to in ("parquet", "csv"):
        export(mixed, tmp_path / f"all.{to}", to=to, scenes=kitchen)
    table = datasets.Dataset.from_parquet(str(tmp_path / "all.parquet"), cache_dir=str(tmp_path / "cache"))
    assert isinstance(table.features["image"], datasets.Image)
    sheet = csv.DictReader((tmp_path / "all.csv").read_text().splitlines())
    for row, cells, record in zip(table.remove_columns("image"), sheet, mixed, strict=True):
        assert row["targets"] == json.loads(cells["targets"]) == meant(record)
        assert row["boxes"] == json.loads(cells["boxes"]) == corners(labels, record)
        assert [*map(json.loads, row["segmentations"])] == [
            labels[id]["segmentation"] for id in meant(record)
        ]
        assert bool(row["box"]) == bool(row["segmentation"]) == bool(cells["x1"]) == (len(meant(record)) == 1)
    export(mixed[:1], tmp_path / "one.csv", to="csv")
    assert "targets" not in (tmp_path / "one.csv").read_text()


def test_splits_agree_on_columns_and_keep_a_set_with_its_picture(pair, record, tmp_path):
    given = [pair, *(record(str(scene)) for scene in range(1, 12))]
    done = export(given, tmp_path, to="csv", split="a=50,b=50", exclude=["2.jpg"])
    first, second = (list(csv.DictReader(path.read_text().splitlines())) for path in done.files)
    assert first[0].keys() == second[0].keys()
    assert sorted(sum(row["scene"] == "1" for row in rows) for rows in (first, second)) == [0, 2]
    assert export(given, tmp_path / "a.csv", to="csv", exclude=[1]).left_out == {"of excluded images": 2}


@pytest.mark.parametrize("to", sorted({*TARGETS} - {"parquet", "csv", "scanrefer", "referit3d"}))
@pytest.mark.parametrize(
    ("box", "cause"), [(None, "without a box"), ((640, 0, 700, 9), "sets with a member")]
)
def test_a_set_is_written_whole_or_not_at_all(to, box, cause, pair, tmp_path):
    broken = replace(pair, boxes=[pair.boxes[0], box])
    with pytest.raises(InputError, match=f"no record can be exported: 1 {cause}"):
        export([broken], tmp_path / "out", to=to, model="internvl" if to == "chat" else None)


def test_a_member_keeps_its_own_class(pair, record, tmp_path):
    own = record(target="8", name="Cup", box=pair.boxes[1])
    export([pair, own], tmp_path, to="refcoco")
    coco = COCO(tmp_path / "instances.json")
    assert [coco.cats[coco.anns[id]["category_id"]]["name"] for id in (7, 8)] == ["cup", "Cup"]


def rechecked(*now, then=(A, B, C), **edits):
    records = deixis.describe_all(picture(*then), sets=True)
    record = replace(next(each for each in records if each.text == "the two cups on the left"), **edits)
    recheck = Recheck({"0": picture(*now)})
    kept = list(recheck.current([record]))
    return [each.boxes for each in kept], [
        each.partition(",")[0] for each in recheck.left_out + recheck.notes
    ]


def test_boxes_are_brought_up_to_date():
    assert rechecked(A, B, C) == ([[A.box, B.box]], [])
    moved = thing("cup", 150, id="b")
    assert rechecked(A, moved, C) == ([[A.box, moved.box]], ["have a box or a name that has changed"])
    spelt = A, B.replace(name="Cup"), C
    assert rechecked(*spelt, then=spelt) == ([[A.box, B.box]], [])


@pytest.mark.parametrize(
    ("now", "text", "cause"),
    [
        ((A, C), None, "object is gone"),
        ((A, thing("cup", 480, id="b"), C), None, "sentence is now wrong"),
        ((A, B, C, thing("cup", 90, 60, id="d")), None, "sentence is now ambiguous"),
        ((A, thing("cup", 150, id="b"), C), "grandma's best china", "object has changed"),
        ((A, B.replace(name="dog"), C), "grandma's best china", "object has changed"),
    ],
)
def test_a_set_that_no_longer_holds(now, text, cause):
    assert rechecked(*now, **{"text": text, "spans": []} if text else {}) == ([], [f"whose {cause}"])
