"""What each trainer needs. benchmarks/trainers runs the real loaders, and gave the sizes here."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps
from pycocotools import mask as coco_mask

import deixis
from deixis import InputError
from deixis.exports import export

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # of pycocotools, about NumPy


def whole(record, width, height):
    return record(width=width, height=height, box=(0, 0, width, height))


@pytest.mark.parametrize(
    ("options", "size", "seen"),
    [
        ({"to": "chat"}, (1920, 1080), [1932, 1092]),
        ({"trainer": "qwen-vl-finetune"}, (1920, 1080), [896, 504]),
        ({"trainer": "qwen-vl-finetune"}, (100, 80), [140, 112]),
        ({"trainer": "llama-factory"}, (1920, 1080), [1036, 588]),
        ({"trainer": "LLaMA_Factory", "max_pixels": 262_144}, (1920, 1080), [672, 392]),
        ({"trainer": "llama-factory"}, (640, 480), [644, 476]),
        ({"trainer": "llama-factory"}, (20, 10), [84, 56]),
        ({"trainer": "llama-factory"}, (9000, 20), [5040, 28]),
    ],
)
def test_qwens_scale(options, size, seen, record, lines, tmp_path):
    done = export(
        [whole(record, *size)], tmp_path / "a.jsonl", model="Qwen/Qwen2.5-VL-7B-Instruct", **options
    )
    [answer] = json.loads(lines(tmp_path / "a.jsonl")[0]["conversations"][1]["value"])
    assert answer["bbox_2d"] == [0, 0, *seen]
    assert any("give --trainer" in note for note in done.notes) == ("to" in options)


def test_florence(record, lines, tmp_path):
    given = [record(box=(64.6, 120, 320, 480)), record("2", status="no_target", box=None)]
    done = export(given, tmp_path / "a.jsonl", to="chat", model="microsoft/Florence-2-large-ft")
    [row] = lines(tmp_path / "a.jsonl")
    assert [turn["value"] for turn in row["conversations"]] == [
        "<OPEN_VOCABULARY_DETECTION>the cup",
        "the cup<loc_100><loc_250><loc_500><loc_999>",
    ]
    assert done.left_out == {"negatives, which this layout can't hold": 1}


def test_llama_factorys_list_keeps_other_entries(records, kitchen, lines, tmp_path):
    (listed := tmp_path / "dataset_info.json").write_text('{"alpaca": {"file_name": "alpaca.json"}}')
    options = {"trainer": "llama-factory", "model": "qwen3-vl", "scenes": kitchen}
    done = export(records, tmp_path / "my,set.jsonl", split="train=50,val=50", **options)
    entries = json.loads(listed.read_text())
    assert list(entries) == ["alpaca", "my_set_train", "my_set_val"]
    assert done.notes[-1].endswith(f"dataset_dir: {tmp_path}, dataset: my_set_train")
    entry = entries["my_set_val"]
    rows = lines(tmp_path / entry["file_name"])
    assert len(rows) == done.sentences["val"] > 0
    for row in rows:
        assert Path(row[entry["columns"]["images"]]).is_file()
        assert "".join(turn["value"] for turn in row[entry["columns"]["messages"]]).count("<image>") == 1

    listed.write_text("{oops")
    with pytest.raises(InputError, match=r"dataset_info\.json"):
        export(records, tmp_path / "other.jsonl", **options)
    assert (listed.read_text(), (tmp_path / "other.jsonl").exists()) == ("{oops", False)


def test_ultralytics_gets_whole_sentences_and_each_object_once_an_entry(described, kitchen, labels, tmp_path):
    records = described(kitchen, variants=3, negatives=1, sets=True)[1]
    export(records, tmp_path / "a.json", trainer="ultralytics", scenes=kitchen)
    file = json.loads((tmp_path / "a.json").read_text())
    images, found = {image["id"]: image for image in file["images"]}, []
    for each in file["annotations"]:
        [(start, end)] = each["tokens_positive"]
        found.append((images[each["image_id"]]["caption"][start:end], each["bbox"]))
    meant = [
        (each.text, labels[id]["bbox"])
        for each in records
        if not each.positive
        for id in each.targets or [each.target]
    ]
    assert sorted(found) == sorted(meant)
    assert (
        len({(each["image_id"], each["target"]) for each in file["annotations"]})
        == len(found)
        > 4 * len(images)
    )


def test_mdetr_can_score_its_other_splits(described, kitchen, tmp_path):
    records = described(kitchen, negatives=1, sets=True)[1]
    done = export(records, tmp_path, trainer="mdetr", scenes=kitchen, split="train=50,val=50")
    assert [path.name for path in done.files] == ["finetune_refcoco_train.json", "finetune_refcoco_val.json"]
    train, val = (json.loads(path.read_text()) for path in done.files)
    assert {image["dataset_name"] for image in train["images"] + val["images"]} == {"refcoco"}
    assert [each["image_id"] for each in val["annotations"]] == [image["id"] for image in val["images"]]
    assert {each["image_id"] for each in train["annotations"]} < {image["id"] for image in train["images"]}


@pytest.fixture
def masked(tmp_path):
    """Labels with a mask of each form, a broken one and none; and the pixels of the first three."""
    shapes = np.zeros((3, 300, 400), np.uint8)
    shapes[0, 10:90, 10:90] = 1
    shapes[1, 100:290, 110:190] = np.random.default_rng(0).random((190, 80)) < 0.9
    shapes[2, :, 399] = 1
    packed = coco_mask.encode(np.asfortranarray(shapes[1]))
    forms = [
        [[10, 10, 90, 10, 90, 90, 10, 90]],
        packed | {"counts": packed["counts"].decode()},
        {"size": [300, 400], "counts": [399 * 300, 300]},
        {"size": [300, 400], "counts": [5, 5]},
        [],
    ]
    tables = {
        "images": [{"id": 1, "file_name": "a.png", "width": 400, "height": 300}],
        "categories": [{"id": id, "name": name} for id, name in enumerate("cup dog car bed tie".split())],
        "annotations": [
            {"id": id, "image_id": 1, "category_id": id, "bbox": [60 * id, 0, 50, 50], "segmentation": form}
            for id, form in enumerate(forms)
        ],
    }
    (path := tmp_path / "labels.json").write_text(json.dumps(tables))
    return path, shapes


@pytest.mark.filterwarnings("ignore::deixis.InputWarning")
@pytest.mark.parametrize(
    ("trainer", "decode"),
    [
        ("mdetr", lambda form: coco_mask.decode(coco_mask.frPyObjects(form, 300, 400))),
        (
            "g-refer",
            lambda form: coco_mask.decode(
                coco_mask.frPyObjects(form, 300, 400) if isinstance(form[0], list) else form
            ),
        ),
    ],
)
def test_masks_decode_as_their_loaders_decode_them(trainer, decode, masked, described, tmp_path):
    path, shapes = masked
    done = export(described(path)[1], tmp_path / "out", trainer=trainer, scenes=path)
    assert (done.sentences, done.left_out) == ({"train": 3}, {"without a mask": 2})
    annotations = json.loads(done.files[0].read_text())["annotations"][:3]
    assert np.array_equal([decode(each["segmentation"]).squeeze() for each in annotations], shapes)


def test_labels_without_masks(record, tmp_path):
    assert export([record()], tmp_path, trainer="mdetr").sentences == {"train": 1}
    with pytest.raises(InputError, match=r"1 without a mask\. Masks come from"):
        export([record()], tmp_path, trainer="g-refer")


@pytest.mark.filterwarnings("ignore::deixis.InputWarning")
@pytest.mark.parametrize(("trainer", "copies"), [("ms-swift", 2), ("ultralytics", 1)])
def test_turned_pictures_show_the_trainer_what_was_labelled(trainer, copies, lines, tmp_path):
    scenes, exif = [], Image.Exif()
    exif[0x0112] = 6
    for folder, is_upright in (("a", True), ("b", False)):
        labelled = Image.new("L", (60, 40))
        labelled.paste(255, (8, 8, 32, 24))
        (path := tmp_path / folder / "IMG_1.jpg").parent.mkdir()
        (labelled.transpose(Image.Transpose.ROTATE_90) if is_upright else labelled).save(path, exif=exif)
        fields = {"id": folder, "image": path.name, "image_path": path, "width": 60, "height": 40}
        scenes.append(deixis.Scene.from_boxes([[8, 8, 32, 24]], ["cup"], **fields))
    records = [deixis.describe(scene, 0) for scene in scenes]
    [file] = export(records, tmp_path / "out", trainer=trainer, scenes=scenes).files
    if trainer == "ms-swift":
        seen = [Image.open(row["images"][0]) for row in lines(file)]
    else:
        seen = [ImageOps.exif_transpose(Image.open(each["file_name"])) for each in lines(file)[0]["images"]]
    assert [picture.point(lambda value: value > 127).getbbox() for picture in seen] == [(8, 8, 32, 24)] * 2
    assert len(list((tmp_path / "out" / "upright").iterdir())) == copies


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({}, r"give --trainer \(ms-swift, .*\) or --to \(odvg"),
        ({"trainer": "axolotl"}, "--trainer takes ms-swift"),
        ({"trainer": "ms-swift", "to": "odvg"}, "so leave out --to odvg"),
        ({"trainer": "ms-swift", "model": "qwen3-vl"}, "so leave out --model"),
        ({"trainer": "llama-factory"}, "needs a --model"),
        ({"trainer": "llama-factory", "model": "florence-2"}, "needs a --model"),
        ({"trainer": "llama-factory", "model": "qwen3-vl"}, "a .jsonl or .json file"),
        ({"trainer": "open-groundingdino", "landmarks": True}, "without --trainer"),
    ],
)
def test_bad_options_write_nothing(options, complaint, record, tmp_path):
    with pytest.raises(InputError, match=complaint):
        export([record()], tmp_path / "set.txt", **options)
    assert not list(tmp_path.iterdir())
