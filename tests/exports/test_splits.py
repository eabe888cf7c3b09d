"""A data set's own splits, and pictures that a random split must not part."""

import json
from collections import defaultdict

import pytest

import deixis
from deixis import InputError, Scene
from deixis.exports import export


def dealt(records, folder, lines, **options):
    done = export(records, folder / "out", to="odvg", **options)
    return {path.stem: [row["scene"] for row in lines(path)] for path in done.files}, done


def scene(id, **fields):
    return Scene.from_boxes(
        [[0, 0, 50, 50]], ["cup"], id=id, width=99, height=99, image=f"{id}.jpg", **fields
    )


def test_keep(lines, tmp_path):
    splits = ["../night shift", "test", "val", "train", None, "Train"]
    scenes = [scene(id, split=split) for id, split in enumerate(splits)]
    records = [deixis.describe(each, 0) for each in scenes]
    found, done = dealt(records, tmp_path, lines, split="keep")
    assert list(found.items()) == [
        ("train", ["3", "5"]),
        ("val", ["2"]),
        ("test", ["1"]),
        ("_night_shift", ["0"]),
    ]
    assert done.left_out == {"of images that the labels put in no split": 1}

    moved = [each.replace(split="val") for each in scenes]
    assert dealt(records, tmp_path, lines, split="keep", scenes=moved)[0] == {"val": list("012345")}


def test_keep_without_splits_says_so(record, tmp_path):
    with pytest.raises(InputError, match=r"1 of images that the labels put in no split\. Give the labels"):
        export([record()], tmp_path / "out", to="odvg", split="keep")


def test_keep_tells_of_a_leak(record, lines, tmp_path):
    given = [
        record("1", split="train", video="a"),
        record("2", split="val", video="a"),
        record("3", split="val"),
    ]
    [note] = dealt(given, tmp_path, lines, split="keep")[1].notes
    assert note.endswith("in several splits, which flatters a model: 1 (a)")


@pytest.mark.parametrize(
    "fields",
    [
        lambda source, copy: {"image": f"{'ab'[copy % 2]}/images/IMG_{source}_jpg.rf.{copy:032x}.jpg"},
        lambda source, copy: {"image": f"clip{source}_MP4-{copy:04}_jpg.rf.{copy:032x}.jpg"},
        lambda source, copy: {"image": f"cam {source}_frame_{copy:04}.jpg"},
        lambda source, copy: {"image": f"{source}-Frame{copy}_png.rf.{copy:032x}.jpg"},
        lambda source, copy: {"image": f"frames/yard{source}.mp4_{copy}.png"},
        lambda source, copy: {"image": f"images/clip{source}/frame_{copy:06}.PNG"},
        lambda source, copy: {"video": f"MOT17-{source}"},
    ],
)
def test_kin_stay_together(fields, record, lines, tmp_path):
    given = [record(f"{source}-{copy}", **fields(source, copy)) for copy in range(5) for source in range(60)]
    splits_of = defaultdict(set)
    found = dealt(given, tmp_path, lines, split="train=50,val=50")[0]
    for split, ids in found.items():
        for id in ids:
            splits_of[id.partition("-")[0]].add(split)
    assert [len(splits) for splits in splits_of.values()] == [1] * 60
    assert 90 < len(found["val"]) < 210


def test_one_video_says_why_a_split_is_empty(record, lines, tmp_path):
    given = [record(str(id), image=f"yard_frame_{id}.jpg") for id in range(40)]
    assert dealt(given, tmp_path, lines, split="train=50,val=50")[1].notes[0] == (
        "40 frames of a video or copies of a picture stay together, and count as 1 in the draw (yard)"
    )


@pytest.mark.parametrize("name", ["mainframe_{}.jpg", "IMG_{}.jpg", "a_frame_{}_of_9.jpg"])
def test_a_name_without_a_clip_is_dealt_singly(name, record, lines, tmp_path):
    given = [record(str(id), image=name.format(id)) for id in range(40)]
    found, done = dealt(given, tmp_path, lines, split="train=50,val=50")
    assert min(map(len, found.values())) > 10
    assert done.notes == []


@pytest.mark.parametrize(
    "name",
    ["frame_{}.jpg", "images/frame{}.jpg", "obj_train_data/frame_{}.PNG", "frame_{0}_jpg.rf.{0:032}.jpg"],
)
def test_frames_of_no_named_video_are_dealt_singly_with_a_note(name, record, lines, tmp_path):
    given = [record(str(id), image=name.format(id)) for id in range(40)]
    found, done = dealt(given, tmp_path, lines, split="train=50,val=50")
    assert min(map(len, found.values())) > 10
    assert [note[:23] for note in done.notes] == ["40 frames name no video"]


@pytest.mark.parametrize(
    ("output", "options", "left"),
    [
        ("set", {"to": "odvg"}, "set/test.jsonl"),
        ("set.csv", {"to": "csv"}, "set.test.csv"),
        ("set", {"trainer": "mdetr"}, "set/finetune_refcoco_test.json"),
    ],
)
def test_a_split_left_by_an_earlier_export_is_named(output, options, left, record, tmp_path):
    given = [record(str(id)) for id in range(12)]
    for split, count in (("train=40,val=30,test=30", 0), ("train=50,val=50", 1)):
        notes = export(given, tmp_path / output, split=split, **options).notes
        assert [note.split(" isn't")[0] for note in notes if "of this export" in note] == [
            str(tmp_path / left)
        ] * count


def test_cocos_video_ids(tmp_path):
    ids = [7, "yard", -1, None]
    images = [{"id": place, "file_name": f"{place}.jpg", "video_id": id} for place, id in enumerate(ids)]
    annotations = [{"id": 1, "image_id": 0, "category_id": 1, "bbox": [0, 0, 50, 50]}]
    labels = {"images": images, "annotations": annotations, "categories": [{"id": 1, "name": "cup"}]}
    (tmp_path / "a.json").write_text(json.dumps(labels))
    with pytest.warns(deixis.InputWarning, match="without objects"):
        assert [each.video for each in deixis.load(tmp_path / "a.json")] == ["7", "yard", None, None]


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"trainer": "ms-swift"}, "train.jsonl"),
        ({"trainer": "llama-factory", "model": "qwen3-vl"}, ": train"),
    ],
)
def test_the_trainer_is_given_the_training_split(options, advice, record, tmp_path):
    done = export([record(str(id)) for id in range(12)], tmp_path, split="val=50,train=50", **options)
    assert done.notes[-1].endswith(advice)


def test_other_pictures_fall_where_they_did_in_the_first_release(record, lines, tmp_path):
    found = dealt([record(str(id)) for id in range(12)], tmp_path, lines, split="train=50,val=50")[0]
    assert found["val"] == ["3", "8", "9", "11"]
