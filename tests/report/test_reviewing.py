"""A review in a browser, from the first key or tap to the export."""

import csv
import json

import pytest
from msgspec.structs import replace
from report.browsing import (
    LAPTOP,
    PHONE,
    chosen,
    is_in_sight,
    listed,
    meet,
    press,
    rectangles,
    saved,
    settle,
    touch,
)
from scipy.stats import binomtest

import deixis
from deixis import Scene, SceneObject
from deixis.cli import main
from deixis.exports import export
from deixis.report import report


class Keys:
    size = LAPTOP

    def __init__(self, page):
        self.page = page

    def do(self, action):
        press(self.page, action[0])

    def pick(self, number):
        press(self.page, str(number))

    def write(self, text):
        if not self.page.locator("#typed:focus").count():
            press(self.page, "ArrowUp")
        press(self.page, "Control+a")
        self.page.keyboard.type(text)
        press(self.page, "Enter")


class Finger(Keys):
    size = PHONE

    def do(self, action):
        touch(self.page, f"#{action}")

    def pick(self, number):
        touch(self.page, f"#choices button:nth-child({number})")

    def write(self, text):
        self.page.fill("#typed", text)
        assert self.page.is_disabled("#accept")
        touch(self.page, "#keep")


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("hand", [Keys, Finger])
def test_from_the_first_key_to_the_export(hand, scenes, kitchen, show, tmp_path):
    records = deixis.describe_all(scenes[0], variants=3)
    (tmp_path / "records.jsonl").write_text("\n".join(record.to_json() for record in records))
    page = show(tmp_path / "records.jsonl", kitchen, hand.size)
    user = hand(page)
    user.do("accept")  # only finds the first
    assert (chosen(page), page.inner_text("#progress")) == ("1:1", f"0 of {len(records)} done")
    user.do("accept")
    user.do("reject")
    assert is_in_sight(page, ".canvas")
    user.pick(2)
    user.do("reject")
    user.write("a rare reason")
    assert chosen(page) == "1:2"
    user.do("variant")
    user.pick(2)
    assert chosen(page) == "1:3"
    user.do("edit")
    user.write("the third bottle from the left")
    user.do("edit")
    user.write("grandma's vinegar")
    user.do("accept")
    page.reload()
    assert (chosen(page), page.inner_text("#progress")) == ("1:4", f"9 of {len(records)} done")
    user.do("undo")
    assert (chosen(page), page.inner_text("#progress")) == ("1:3:v3", f"8 of {len(records)} done")

    review = saved(page, tmp_path / "review.json", lambda _: user.do("save"))
    assert {each["record"]: each["reason"] for each in review["decisions"] if "reason" in each} == {
        "1:1:v2": "fits others too",
        "1:1:v3": "a rare reason",
        "1:2": "a variant is better",
    }
    files = {"--review": tmp_path / "review.json", "--scenes": kitchen, "-o": tmp_path / "out.csv"}
    with pytest.raises(SystemExit, match="0"):
        main(["export", str(tmp_path / "records.jsonl"), "--to", "csv", *map(str, sum(files.items(), ()))])
    rows, text = rows_of(tmp_path / "out.csv"), {each.id: each.text for each in records}
    assert text.keys() - rows.keys() == {"1:1:v2", "1:1:v3", "1:2", "1:2:v3"}
    assert {id: (row["review"], row["text"]) for id, row in rows.items() if row["review"] != "none"} == {
        "1:1": ("accepted", text["1:1"]),
        "1:2:v2": ("accepted", text["1:2:v2"]),
        "1:3": ("edited", "the third bottle from the left"),
        "1:3:v2": ("reviewer", "grandma's vinegar"),
    }


def test_undo_redo_clear_and_escape(show, records, scenes):
    page = show(records, scenes)

    def verdicts(*keys):
        press(page, *keys)
        return page.locator("li .verdict").all_inner_texts()

    assert verdicts("j", "r", "Escape", "e", "x", "Escape") == []
    assert verdicts("v", "3") == ["a variant is better", "passed over", "accepted"]
    assert verdicts("u") == []
    assert len(verdicts("y")) == 3
    assert verdicts("x") == ["passed over", "accepted"]
    assert verdicts("e", "Enter") == ["accepted", "passed over", "accepted"]  # the same words are no edit
    page.select_option("#decision", "accept")
    assert listed(page) == [records[0].id, records[2].id]


@pytest.mark.parametrize("words", ["</script><img src=x onerror=alert(1)>", "=1+1 '\"&amp; \\u0041 椅子 🪑"])
def test_a_reviewers_words_stay_text(words, show, tmp_path):
    members = [SceneObject(name, id=words + name, box=(0, 0, 50, 50)) for name in ("cup", "lid")]
    scene = Scene(members, id=words)
    records = deixis.describe_all(scene)
    page = show(records, [scene], title=words)
    for keys in ("je", "r"):
        press(page, *keys)
        page.fill("#typed", words)
        press(page, "Enter")
    page.reload()
    for place in ("li:first-child .words", "li .reject", "#causes"):
        assert words in page.text_content(place)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    edit, rejection = saved(page, tmp_path / "review.json")["decisions"]
    assert (edit["text"], rejection["reason"]) == (words, words)
    export(records, tmp_path / "out.csv", to="csv", scenes=[scene], review=tmp_path / "review.json")
    assert [row["text"].removeprefix("'") for row in rows_of(tmp_path / "out.csv").values()] == [words]


def test_an_edit_of_letters_that_do_not_show_is_not_taken(show, records, scenes):
    page = show(records, scenes)
    press(page, "j", "e")
    page.fill("#typed", "\u200b \u00ad")
    press(page, "Enter")
    assert page.is_visible("#question")
    assert page.locator("li .verdict").count() == 0


def test_a_saved_review_opens_elsewhere_as_far_as_it_applies(show, records, scenes, tmp_path):
    page, path = show(records, scenes), tmp_path / "review.json"
    press(page, *"jaaa")
    review = saved(page, path)

    def opened(page, content):
        page.evaluate("document.getElementById('said').replaceChildren()")
        path.write_text("\ufeff" + json.dumps(content), encoding="utf-8")
        page.set_input_files("#file", path)
        return page.inner_text("#said p").removeprefix("review.json: "), page.locator("li .verdict").count()

    page = show([replace(records[0], text="the leftmost green bottle"), *records[1:]], scenes)
    assert opened(page, {"images": []}) == ("it isn't a review, as the Save button writes it.", 0)
    assert opened(page, review | {"deixis_review": 2})[0].startswith("its format is 2")
    assert opened(page, review | {"decisions": review["decisions"][:1]}) == (
        "it is a review of other records.",
        0,
    )
    assert opened(page, review) == ("2 decisions taken, and 1 left: their records aren't here.", 2)

    page = show(records, scenes, only=["3"])  # of the same run, so nothing is lost by saving here
    assert opened(page, review) == ("3 decisions taken.", 0)
    press(page, *"ja")
    assert len(saved(page, path)["decisions"]) == 4


def test_a_browser_that_keeps_nothing_says_so(show, records, scenes, tmp_path):
    page = show(records, scenes)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    press(page, *"ja")
    assert page.is_visible("#unkept")
    assert len(saved(page, tmp_path / "review.json")["decisions"]) == 1


def test_the_sample_gives_a_rate_with_wilsons_interval(show, records, scenes, tmp_path):
    page = show(records, scenes, sample=14)
    page.check('[value="sample"]')
    by_id, judged = {each.id: each for each in records}, {}
    press(page, "j", "j", "r", "1")  # out of turn
    assert "1 judged out of turn" in page.inner_text("#causes")
    assert not page.is_visible("#rates")
    press(page, "u", "k")
    for number in range(14):
        judged[chosen(page)] = is_wrong = number % 4 == 0
        assert is_in_sight(page, "article:has(li.chosen) .canvas")
        press(page, *("r1" if is_wrong else "a"))
    assert is_in_sight(page, "#rate")

    estimate = saved(page, tmp_path / "review.json")["estimate"]
    families = {family for id in judged for family in by_id[id].families or ["noun alone"]}
    assert {each["family"] for each in estimate["families"]} == families
    for found in (estimate, *estimate["families"]):
        family = found.get("family")
        own = [
            wrong for id, wrong in judged.items() if family in (None, *(by_id[id].families or ["noun alone"]))
        ]
        low, high = binomtest(sum(own), len(own)).proportion_ci(method="wilson")
        assert (found["errors"], found["judged"]) == (sum(own), len(own))
        assert found["interval"] == pytest.approx([low, high], abs=1e-4)
        cells = page.locator(f'#rates tr:has(th:text-is("{family or "all"}")) td').all_inner_texts()
        assert cells[:3] == [
            f"{sum(own)} of {len(own)}",
            f"{sum(own) / len(own):.1%}",
            f"{low:.1%} to {high:.1%}",
        ]


def test_the_least_sure_come_first(records, scenes, visit, tmp_path):
    sure = [each for each in records if each.status == "unique" and not each.landmarks]
    linked = next(
        each for each in records if each.status == "unique" and each.landmarks and each.scene == "3"
    )
    likely = [
        replace(one, status="likely", confidence=level) for one, level in ((sure[0], 0.9), (sure[-1], 0.6))
    ]
    given = [likely[0], *sure[1:-1], linked, likely[1]]
    assert report(given, tmp_path / "a.html", scenes=scenes, least_sure=True, max_scenes=2) == 2
    assert listed(visit(tmp_path / "a.html"))[:3] == [likely[1].id, likely[0].id, linked.id]


def test_the_sample_starts_at_its_first_gap_wherever_the_page_was(show, records, scenes):
    page = show(records, scenes)
    page.evaluate("scrollTo(0, 1e6)")
    touch(page, "#orders label:last-child")
    assert is_in_sight(page, "#rate")
    sample = listed(page)
    page.evaluate("scrollTo(0, 1e6)")
    press(page, "a")
    assert chosen(page) == sample[0]
    press(page, "a", "n", "a")
    assert chosen(page) == sample[1]


def test_a_phones_keyboard_leaves_the_picture_in_hand(show, records, scenes):
    page = show(records, scenes, PHONE)
    touch(page, "#orders label:last-child")
    press(page, *"aaaaae")
    for height in (380, PHONE["height"]):
        page.set_viewport_size(PHONE | {"height": height})
        settle(page)
        assert is_in_sight(page, "article:has(.chosen) h2")

    press(page, "Escape")  # but a bar that hides as one scrolls away doesn't bring it back
    page.evaluate("scrollTo(0, 0)")
    settle(page)
    page.set_viewport_size(PHONE | {"height": 720})
    settle(page)
    assert page.evaluate("scrollY") == 0


def test_the_hint_fits_a_phone_on_its_side(show, records, scenes):
    page = show(records, scenes, {"width": 667, "height": 375})
    assert not meet(*rectangles(page, "#current span, #state"))
