import json
import random
from pathlib import Path

import pytest
from scenes import picture, thing

import deixis
from deixis import InputError, InputWarning
from deixis.cli import main
from deixis.exports import export

KITCHEN = Path(__file__).parents[2] / "examples/kitchen"
STREET = picture(
    thing("person", 100, 300, 120, 300, id="near"),
    thing("person", 560, 120, 18, 40, id="far"),
    thing("cup", 250, id="left"),
    thing("cup", 450, id="right"),
    thing("dog", 350, 400, id="dog"),
)


def audited(text, target, scene=STREET, **options):
    (one,) = deixis.audit([{"text": text, "target": target}], scene, **options)
    return one


@pytest.mark.parametrize(
    ("text", "target", "outcome", "proved", "others"),
    [
        ("grab the left cup", "left", "fine", True, []),
        ("the chipped cup on the left", "left", "fine", False, []),
        ("the cup", "left", "ambiguous", True, ["right"]),
        ("the right cup", "left", "wrong", True, ["right"]),
        ("the dog", "left", "wrong", True, ["dog"]),
        ("the chipped cup on the right", "left", "wrong", False, ["right"]),
        ("the chipped cup", "left", "not_checkable", False, []),
        ("the dog with a bone", "dog", "not_checkable", False, []),
        ("左边的杯子", "left", "not_checkable", False, []),
        ("cup " * 1000, "left", "not_checkable", False, []),
        ("the two cups", ["left", "right"], "fine", True, []),
        ("the two cups", ["left", "dog"], "wrong", True, ["right"]),
        ("those chipped mugs", ["left", "right"], "not_checkable", False, []),
        ("the cup", -1, "wrong", True, ["left", "right"]),
        ("the cup", "nothing", "unmatched", False, []),
    ],
    ids=lambda value: str(value)[:30],
)
def test_outcomes(text, target, outcome, proved, others):
    one = audited(text, target)
    assert (one.outcome, one.proved, one.others) == (outcome, proved, others)


@pytest.mark.parametrize("target", ["near", "far"])
def test_clothes_on_bare_boxes_cannot_be_checked_whoever_is_larger(target):
    one = audited("the man in the blue shirt", target)
    assert one.outcome == "not_checkable"
    assert "blue shirt" in one.reason


def test_nothing_is_proved_fine_where_the_labels_may_lack_a_rival():
    assert audited("the dog", "dog").proved
    assert not audited("the dog", "dog", incomplete="dog").proved


def test_proofs_and_suggestions_agree_with_resolve():
    chance = random.Random(0)
    scenes = {scene.id: scene for scene in deixis.load(KITCHEN)}
    rows = [
        {
            "scene": scene.id,
            "target": chance.choice(scene.objects).id if swap else record.target,
            "text": text,
        }
        for scene in scenes.values()
        for record in deixis.describe_all(scene)
        for text, swap in [(record.text, False), (record.text, True), (f"the {record.name}", False)]
    ]
    chance.shuffle(rows)
    found = list(deixis.audit(rows, KITCHEN))
    assert sorted(one.number for one in found) == list(range(1, len(rows) + 1))
    assert found == sorted(found, key=lambda one: (-one.suspicion, one.number))
    for one in found:
        scene, row = scenes[one.scene], rows[one.number - 1]
        assert (one.scene, one.targets, one.text) == (row["scene"], [row["target"]], row["text"])
        fit = deixis.resolve(scene, one.text)
        assert (one.outcome == "fine" and one.proved) == (fit.certain == fit.possible == one.targets)
        if one.outcome == "ambiguous" and one.proved:
            assert sorted(fit.certain) == sorted(one.targets + one.others)
        if one.outcome == "wrong" and one.proved:
            assert fit.possible == one.others
        if one.outcome != "fine":
            assert deixis.resolve(scene, one.suggestion).possible == one.targets
    assert {one.outcome for one in found if one.proved} == {"fine", "ambiguous", "wrong"}


@pytest.fixture(scope="module")
def records():
    options = {"variants": 2, "negatives": 1, "sets": True}
    return [record for scene in deixis.load(KITCHEN) for record in deixis.describe_all(scene, **options)]


@pytest.mark.parametrize("layout", ["records", "odvg", "mdetr", "refcoco", "swift", "parquet", "csv"])
def test_our_own_exports_are_proved_fine(layout, records, tmp_path):
    path, count = tmp_path / "out", len(records)
    if layout == "records":
        path.write_text("\n".join(record.to_json() for record in records))
    else:
        done = export(records, path, to=layout, scenes=KITCHEN, landmarks=layout in ("odvg", "mdetr"))
        count = sum(done.sentences.values())
    assert [(one.outcome, one.proved) for one in deixis.audit(path, KITCHEN)] == [("fine", True)] * count


def test_boxes_say_how_they_were_read():
    rows = [{"text": "the left cup", "bbox": [220, 170, 60, 60]}]
    with pytest.warns(InputWarning, match="boxes read as xywh in pixels"):
        assert [one.targets for one in deixis.audit(rows, STREET)] == [["left"]]


def test_the_papers_language_is_refused():
    with pytest.raises(InputError, match="natural language"):
        audited("the cup", "left", language="paper")


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    Path("said.csv").write_text(
        "image,target,text\ncounter.png,7,left cup\nsill.png,28,left cup\nattic.png,1,box"
    )

    def command(line):
        with pytest.raises(SystemExit) as ended:
            main([str(KITCHEN) if word == "KITCHEN" else word for word in line.split()])
        return ended.value.code, *capfd.readouterr()

    return command


def test_the_command_lists_the_suspect_and_the_unmatched(command):
    status, out, _ = command("audit said.csv --scenes KITCHEN -o audit.jsonl")
    assert status == 1
    assert (
        '(line 3: scene 3, object 28)\n      wrong, proved: it fits only cup 27\n      instead: "the r' in out
    )
    assert "line 4: the labels have no picture attic.png" in out
    assert out.endswith("3 sentences: 1 wrong (1 proved), 1 fine (1 proved), 1 unmatched\n")
    lines = Path("audit.jsonl").read_text()
    assert [json.loads(line)["number"] for line in lines.splitlines()] == [2, 1, 3]
    assert command("audit said.csv --scenes KITCHEN --json")[1] == lines


def test_the_command_keeps_its_input_and_asks_for_labels(command):
    assert "is also an input" in command("audit said.csv --scenes KITCHEN -o said.csv")[2]
    assert "give --scenes" in command("audit said.csv")[2]


def test_refcocos_folder_is_its_own_labels(command, records):
    export(records[:1], "refs", to="refcoco", scenes=KITCHEN)
    assert command("audit refs")[:2] == (0, "1 sentence: 1 fine (1 proved)\n")


def test_a_count_without_a_side_does_not_stop_the_audit():
    assert not audited("top third from left banana", "left").proved
