"""A saved review, applied by `export`."""

import csv
import json

import pytest
from msgspec.structs import replace
from pyarrow import parquet

import deixis
from deixis import InputError, Scene, SceneObject
from deixis.decisions import fingerprint
from deixis.description import Look, Seen
from deixis.exports import TARGETS, export


def thing(id, name, left, *attributes):
    return SceneObject(name, attributes, id=id, box=(left, 200, left + 80, 280))


DESK = Scene(
    [thing("a", "cup", 100, "red"), thing("b", "cup", 600, "blue"), thing("c", "lamp", 350)],
    id="desk",
    image="desk.png",
    width=900,
    height=480,
)


@pytest.fixture(scope="module")
def said():
    found = deixis.describe_all(DESK, variants=3, negatives=1, sets=True)
    return {record.id.removeprefix("desk:"): record for record in found}


@pytest.fixture
def saved(said, tmp_path):
    """Writes a review. Each decision is a verdict, or an edit's text."""

    def save(decisions, name="review.json", records=said):
        entries = [
            {"record": records[id].id, "fingerprint": fingerprint(records[id])}
            | ({"verdict": it} if it in ("accept", "reject", "drop") else {"verdict": "edit", "text": it})
            for id, it in decisions.items()
        ]
        (tmp_path / name).write_text(json.dumps({"deixis_review": 1, "decisions": entries}))
        return tmp_path / name

    return save


@pytest.fixture
def exported(said, tmp_path):
    def run(review, records=None, **options):
        options = {"scenes": [DESK], "to": "csv", "review": review} | options
        done = export(records or said.values(), tmp_path / "out.csv", **options)
        with done.files[0].open(encoding="utf-8", newline="") as file:
            return {row["id"].removeprefix("desk:"): row for row in csv.DictReader(file)}, done

    return run


def test_verdicts(said, saved, exported):
    review = saved({"a": "reject", "a:v2": "accept", "b": "drop"})
    rows, done = exported(review)
    assert {id: row["review"] for id, row in rows.items()} == {
        id: "accepted" if id == "a:v2" else "none" for id in said if id not in ("a", "b")
    }
    assert done.left_out == {"rejected in the review": 1, "passed over for another variant": 1}
    rows, done = exported(review, reviewed_only=True)
    assert (list(rows), done.left_out["not reviewed"]) == (["a:v2"], len(said) - 3)
    assert "review" not in exported(())[0]["a"]
    with pytest.raises(InputError, match="give --review too"):
        exported((), reviewed_only=True)


@pytest.mark.parametrize(
    ("id", "text", "mark", "status", "doubt"),
    [
        ("a", "the cup to the left of the lamp", "edited", "unique", None),
        ("a", "grandma's cup", "reviewer", "unproved", None),
        ("a", "noun:cup(z0) & attribute:red(z0)", "reviewer", "unproved", None),
        ("a", "the cup", "reviewer", "unproved", "it may also fit object b"),
        ("a", "the blue cup", "reviewer", "unproved", "it doesn't fit object a"),
        ("a:s1", "the two cups", "edited", "unique", None),
        ("a:s1", "the cup", "reviewer", "unproved", "it speaks of one object"),
        ("a:n1", "the green cup", "edited", "no_target", None),
        ("a:n1", "the lamp", "reviewer", "no_target", "it should fit nothing"),
    ],
)
def test_an_edit_is_proved_or_is_the_reviewers(id, text, mark, status, doubt, saved, exported):
    rows, done = exported(saved({id: text}))
    assert [rows[id][column] for column in ("text", "review", "status")] == [text, mark, status]
    assert [doubt in note for note in done.notes if "look again" in note] == [True] * bool(doubt)
    if mark == "edited":
        assert deixis.resolve(DESK, rows[id]["program"]) == deixis.resolve(DESK, text)
    else:
        assert (rows[id]["program"], rows[id]["families"]) == ("", "")


def test_what_a_model_saw_proves_no_edit(saved, exported):
    plain = DESK.replace(objects=[thing("a", "cup", 100), thing("b", "cup", 600)])
    seen = [Seen(each.id, each.box, "red", 0.9, each.id == "a") for each in plain.objects]
    record = replace(deixis.describe(plain, "a"), look=Look(["a model"], seen=seen))
    rows, _ = exported(saved({"a": "the red cup"}, records={"a": record}), [record], scenes=[plain])
    assert rows["a"]["review"] == "reviewer"


def test_without_the_labels_no_edit_is_proved(saved, exported):
    rows, done = exported(saved({"a": "the red cup"}), scenes=None)
    assert rows["a"]["review"] == "reviewer"
    assert "edits are proved only with --scenes" in done.notes


def test_an_object_without_a_sentence_gets_the_reviewers(saved, exported):
    twins = DESK.replace(objects=[thing("a", "cup", 100), thing("b", "cup", 101), thing("c", "lamp", 350)])
    records = {record.target: record for record in deixis.describe_all(twins)}
    assert records["b"].text is None
    review = saved({"b": " the chip\u200bped\n cup"}, records=records)
    assert exported(review, records.values(), scenes=[twins])[0]["b"]["text"] == "the chipped cup"
    moved = twins.replace(objects=[twins.objects[0], thing("b", "cup", 700), twins.objects[2]])
    assert "b" not in exported(review, records.values(), scenes=[moved])[0]


@pytest.mark.parametrize("to", TARGETS)
def test_every_layout_has_the_edit_and_its_mark(to, saved, tmp_path):
    scene = DESK.replace(objects=[thing("1", "cup", 100), thing("2", "lamp", 350)])
    said = {record.target: record for record in deixis.describe_all(scene)}
    review = saved({"1": "grandma's cup", "2": "reject"}, records=said)
    model = "qwen3-vl" if to == "chat" else None
    files = export(said.values(), tmp_path / "out", to=to, scenes=[scene], review=review, model=model).files
    if to == "parquet":
        content = str(parquet.read_table(files[0]).to_pylist())
    else:
        content = "".join(file.read_text(errors="replace") for file in files if file.suffix != ".p")
    assert ("grandma's cup" in content, "reviewer" in content, "desk:2" in content) == (True, True, False)


def test_the_later_review_holds(saved, exported):
    reviews = (
        saved({"a": "reject", "b": "reject", "c": "accept"}),
        saved({"a": "accept", "c": "accept"}, "2.json"),
    )
    rows, done = exported(reviews)
    assert (rows["a"]["review"], "b" in rows) == ("accepted", False)
    assert "the reviews differ on 1 of the records: the last one given holds" in done.notes


@pytest.mark.parametrize(
    "change", [{"text": "the first cup"}, {"box": (600, 200, 680, 280)}, {"image": "b.png"}, {"id": "desk:z"}]
)
def test_decisions_for_other_records_are_refused(change, said, saved, exported, tmp_path):
    with pytest.raises(InputError, match=r"review\.json: is a review of other records: .*record desk:a"):
        exported(saved({"a": "accept"}), [replace(said["a"], **change), said["b"]])
    assert not (tmp_path / "out.csv").exists()


def test_a_record_is_the_same_once_stored_or_under_other_settings(said, tmp_path):
    (tmp_path / "a.jsonl").write_text(
        "\n".join(replace(each, settings={}).to_json() for each in said.values())
    )
    prints = [fingerprint(each) for each in deixis.load_records(tmp_path / "a.jsonl")]
    assert prints == [fingerprint(each) for each in said.values()]
    assert len(set(prints)) == len(said)


def test_format_1_keeps_its_fingerprints():
    """Saved reviews hold them."""
    usual = {"scene": "1", "target": "7", "language": "natural", "status": "unique", "name": "cup"}
    record = deixis.Description(id="1:7", image="é.png", box=(1, 2.25, 30, 40), text="the cup", **usual)
    assert fingerprint(record) == "ccba82e03e6005c3"


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "isn't a review"),
        ('{"images": []}', "isn't a review.*deixis_review"),
        ('{"deixis_review": 2}', "its format is 2, and this release reads format 1"),
        ('{"record": "a", "fingerprint": "0", "verdict": "fine"}', "'fine'.*verdict"),
        ('{"record": "a", "fingerprint": "0", "verdict": "edit", "text": " "}', "record a: an edit needs"),
    ],
)
def test_a_broken_file(content, complaint, exported, tmp_path):
    whole = f'{{"deixis_review": 1, "decisions": [{content}]}}' if "record" in content else content
    (tmp_path / "review.json").write_text(whole)
    with pytest.raises(InputError, match=complaint):
        exported(tmp_path / "review.json")


def test_a_review_is_neither_written_over_nor_taken_for_labels(said, saved, tmp_path):
    review = saved({"a": "accept"})
    with pytest.raises(InputError, match="is also an input"):
        export(said.values(), review, to="mdetr", review=review)
    deixis.save(DESK, tmp_path / "desk.json")
    assert [scene.id for scene in deixis.load(tmp_path)] == ["desk"]


def test_every_edit_that_the_labels_speak_against_is_named(said, saved, exported):
    ids = [id for id, record in said.items() if record.name == "cup"]
    notes = exported(saved(dict.fromkeys(ids, "the cup")))[1].notes
    assert sum("look again" in note for note in notes) == len(ids) > 5
