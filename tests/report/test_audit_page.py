"""An audit in a browser, from the most suspect sentence to the export."""

import csv

import msgspec
import pytest
from report.browsing import press, saved

import deixis
from deixis import InputWarning
from deixis.exports import export
from deixis.report import report

SAID = [(7, "left cup"), (4, "the <b>chipped</b> cup"), (4, "the yellow cup"), (4, "the cup"), (99, "box")]


def test_a_wrong_sentence_comes_first_and_is_replaced_by_the_proved_one(scenes, visit, tmp_path):
    found = deixis.audit([{"scene": 1, "target": target, "text": text} for target, text in SAID], scenes)
    (audit := tmp_path / "audit.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(list(found)))
    with pytest.warns(InputWarning, match="matched to no object") as warned:
        report(audit, tmp_path / "page.html", scenes=scenes)
    assert len(warned) == 1
    page = visit(tmp_path / "page.html")
    assert page.locator("article li .words").all_inner_texts() == [SAID[at][1] for at in (2, 3, 1, 0)]
    assert page.locator("article li .status").all_inner_texts() == [
        "wrong",
        "ambiguous",
        "not checkable",
        "fine",
    ]
    assert page.locator("#audited .bar").count() == 4
    press(page, "j")
    assert "proved: it fits only cup 5" in page.locator(".facts").first.inner_text()
    press(page, "e")
    page.click("#choices button")
    saved(page, tmp_path / "review.json")
    with pytest.warns(InputWarning):
        export(audit, tmp_path / "out.csv", to="csv", scenes=scenes, review=tmp_path / "review.json")
    rows = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert [(row["text"], row["status"]) for row in rows] == [
        ("the middle cup", "unique"),
        ("the <b>chipped</b> cup", "unproved"),
        ("left cup", "unproved"),
    ]
