"""An audit's output on its way to a review and an export."""

import csv
import json

import msgspec
import pytest
from scenes import picture, thing

from deixis import InputError, InputWarning
from deixis.auditing.audited import Audited
from deixis.auditing.records import records_in
from deixis.decisions import fingerprint
from deixis.exports import export
from deixis.formats.own_output import is_own_output

SCENE = picture(thing("cup", 100), thing("cup", 500), id="desk", image="desk.png")
LINES = [
    ("the right cup", ["0"], "wrong"),
    ("the cup", ["0"], "ambiguous"),
    ("the cup", ["1"], "ambiguous"),
    ("chipped mug", ["1"], "not_checkable"),
    ("both mugs", ["0", "1"], "not_checkable"),
    ("the dog", [], "fine"),
    ("the ghost", ["9"], "unmatched"),
]


@pytest.fixture
def audit(tmp_path):
    lines = [
        Audited(number=number, place="", scene="desk", targets=targets, text=text, outcome=outcome)
        for number, (text, targets, outcome) in enumerate(LINES, start=1)
    ]
    (path := tmp_path / "audit.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(lines))
    return path


def exported(audit, **options):
    with pytest.warns(InputWarning, match="matched to no object, left out: 1"):
        done = export(audit, audit.with_name("out.csv"), to="csv", scenes=[SCENE], **options)
    rows = csv.DictReader(done.files[0].read_text().splitlines())
    return [(row["text"], row["status"], row["x1"]) for row in rows], done.left_out


def test_an_export_leaves_out_what_the_audit_doubts(audit):
    rows, left_out = exported(audit)
    assert rows == [
        ("chipped mug", "unproved", "470.0"),
        ("both mugs", "unproved", ""),
        ("the dog", "no_target", ""),
    ]
    assert left_out == {"that the audit doubts, and no review accepts": 3}


def test_a_review_overrules_the_audit_and_its_edits_are_proved(audit):
    with pytest.warns(InputWarning):
        wrong, ambiguous, _, unchecked, *_ = records_in(audit, {"desk": SCENE})
    decided = [(wrong, "edit", "the left cup"), (ambiguous, "accept", ""), (unchecked, "reject", "")]
    decisions = [
        {"record": record.id, "fingerprint": fingerprint(record), "verdict": verdict, "text": text}
        for record, verdict, text in decided
    ]
    (review := audit.with_name("review.json")).write_text(
        json.dumps({"deixis_review": 1, "decisions": decisions})
    )
    rows, _ = exported(audit, review=review)
    assert rows[:2] == [("the left cup", "unique", "70.0"), ("the cup", "unproved", "70.0")]
    assert [text for text, *_ in rows[2:]] == ["both mugs", "the dog"]


def test_an_audit_needs_its_labels_and_a_known_format(audit):
    assert is_own_output(audit)
    with pytest.raises(InputError, match="give the labels as --scenes"):
        export(audit, audit.with_name("out.csv"), to="csv")
    audit.write_text(audit.read_text().replace('"deixis_audit":1', '"deixis_audit":2'))
    with pytest.raises(InputError, match=r"line 1: .* its format is 2"):
        list(records_in(audit, {}))
