"""A data set's own splits, and pictures that a random split must not part."""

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


def test_other_pictures_fall_where_they_did_in_the_first_release(record, lines, tmp_path):
    found = dealt([record(str(id)) for id in range(12)], tmp_path, lines, split="train=50,val=50")[0]
    assert found["val"] == ["3", "8", "9", "11"]
