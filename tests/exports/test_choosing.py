"""Splits, exclusions, refusals and the command."""

import shutil

import pytest

from deixis import InputError
from deixis.exports import export


def test_splits_are_by_image_seeded_and_stable(record, lines, tmp_path):
    given = [record(str(scene), target) for target in "ab" for scene in range(400)]

    def deal(records, split="train=0.8,val=0.2", seed=0):
        done = export(records, tmp_path / "set.jsonl", to="odvg", split=split, seed=seed)
        return {path.name: {row["scene"] for row in lines(path)} for path in done.files}

    first = deal(given)
    train, val = first["set.train.jsonl"], first["set.val.jsonl"]
    assert len(train) + len(val) == len(train | val) == 400
    assert 60 < len(val) < 100
    assert deal(given[::-1], {"val": 20, "train": 80}) == first != deal(given, seed=1)
    assert deal(given[:100])["set.val.jsonl"] == {scene for scene in val if int(scene) < 100}


def test_an_empty_split_replaces_an_older_one(record, tmp_path):
    (tmp_path / "val.jsonl").write_text("old")
    done = export([record()], tmp_path, to="odvg", split="train=99.999%, val=0.001%")
    assert (tmp_path / "val.jsonl").read_text() == ""
    assert done.notes == ["no image fell to val: there are too few for its share"]


@pytest.mark.parametrize(
    "listed",
    [
        "139",
        "\ufeff# benchmark\r\n\r\n 000000000139.JPG \r\n",
        "val2014\\COCO_val2014_000000000139.jpg",
        '[139, "other"]',
        'id;file\n5;"000000000139.jpg"\n',
        "image_id,\n139.0,\n",
        "5.jpg\n139\n",
    ],
)
def test_exclusion_lists(listed, record, lines, tmp_path):
    (tmp_path / "list.txt").write_text(listed, encoding="utf-8")
    given = [record("139", image="000000000139.jpg"), record("5", image="1390.jpg")]
    done = export(given, tmp_path / "out.jsonl", to="odvg", exclude=tmp_path / "list.txt")
    assert [row["scene"] for row in lines(tmp_path / "out.jsonl")] == ["5"]
    assert done.left_out == {"of excluded images": 1}
    assert done.notes[0].startswith("1 of the ")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"\n", "lists no image"),
        (b"1\n2, 3", "line 2: has several values"),
        (b"2 3", "line 1: has several values"),
        (b'{"images": [1]}', "or a JSON list"),
        ("1".encode("utf-16"), "isn't UTF-8"),
    ],
)
def test_unclear_exclusion_lists(content, complaint, record, tmp_path):
    (tmp_path / "list.txt").write_bytes(content)
    with pytest.raises(InputError, match=complaint):
        export([record()], tmp_path / "out.jsonl", to="odvg", exclude=tmp_path / "list.txt")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"to": "yolo"}, "--to takes odvg, mdetr"),
        ({"to": "chat"}, "needs --model"),
        ({"to": "chat", "model": "llava"}, "no box preset fits 'llava'"),
        ({"to": "chat", "model": "qwen3-vl", "max_pixels": 9000}, "are for qwen2.5-vl"),
        ({"to": "chat", "model": "qwen2.5-vl", "max_pixels": 0}, "784 or more"),
        ({"model": "qwen3-vl"}, "are for --to chat"),
        ({"to": "csv", "landmarks": True}, "is for --to odvg"),
        ({"split": "0.8,0.2"}, "names and shares"),
        ({"split": "train=0.8,val=0.1"}, "add up to 0.9"),
        ({"split": "../train=1"}, "can't name a file"),
        ({"split": "train=1,val=nan"}, "above 0"),
        ({"split": "val=0.5,Val=0.5"}, "twice"),
        ({"scenes": []}, "has no scene 1"),
        ({"exclude": [1]}, "1 of excluded images"),
    ],
)
def test_bad_options_write_nothing(options, complaint, record, tmp_path):
    with pytest.raises(InputError, match=complaint):
        export([record()], tmp_path / "out" / "set.jsonl", **{"to": "odvg"} | options)
    assert not list(tmp_path.iterdir())


def test_records_of_two_runs_are_refused(record, kitchen, tmp_path):
    with pytest.raises(InputError, match="two records have the id 1:7"):
        export([record(), record()], tmp_path / "out.csv", to="csv")
    with pytest.raises(InputError, match="in --scenes it is counter"):
        export([record()], tmp_path / "out.csv", to="csv", scenes=kitchen)


def test_spans_of_an_edited_text_are_refused(record, tmp_path):
    with pytest.raises(InputError, match="spans don't fit its text"):
        export([record(text="the teacup", spans=[(0, 7)])], tmp_path / "out.json", to="mdetr")


def test_a_late_failure_keeps_every_older_file(record, lines, tmp_path):
    given = [record(str(scene)) for scene in range(20)]
    files = export(given, tmp_path, to="odvg", split="train=50,val=50").files
    before, last = [path.read_bytes() for path in files], lines(files[-1])[-1]["scene"]
    edited = [record(each.scene, text="it", spans=[(0, 7 if each.scene == last else 2)]) for each in given]
    with pytest.raises(InputError, match="spans don't fit its text"):
        export(edited, tmp_path, to="odvg", split="train=50,val=50")
    assert [path.read_bytes() for path in sorted(tmp_path.iterdir())] == before


def test_the_command(command, kitchen, lines, tmp_path):
    shutil.copytree(kitchen, folder := tmp_path / "kitchen")
    records, train = tmp_path / "records.jsonl", tmp_path / "train.jsonl"
    assert command("describe", folder, "--output", records)[0] == 0
    status, message = command("export", records, "--to", "odvg", "--output", train)
    assert (status, message.partition("\n")[0]) == (0, f"31 sentences in {train}")
    assert lines(train)[0]["filename"] == "counter.png"
    for input in (records, folder / "annotations.json", folder / "images" / "sill.png"):
        before = input.read_bytes()
        status, message = command("export", records, "--to", "mdetr", "--scenes", folder, "--output", input)
        assert (status, input.read_bytes()) == (2, before)
        assert "is also an input" in message
