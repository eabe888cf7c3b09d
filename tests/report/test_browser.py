"""Reading the page, in a browser."""

import pytest
from msgspec.structs import replace
from report.browsing import listed, lit

import deixis
from deixis import Scene, SceneObject


def test_pointing_lights_target_landmarks_and_rivals(show, records, scenes):
    page = show(records, scenes)
    chosen = next(
        each for each in records if each.name == "cup" and each.landmarks and each.landmarks[0].name != "cup"
    )
    cups = {member.id for member in scenes[int(chosen.scene) - 1].objects if member.name == "cup"}
    landmarks = {mark.id for mark in chosen.landmarks}
    page.hover(f'li[data-id="{chosen.id}"]')
    assert lit(page) == [[chosen.target], sorted(landmarks), sorted(cups - landmarks - {chosen.target})]
    assert chosen.program in page.inner_text("article:has(li.lit) .detail")

    page.hover('.mark[data-id="6"]')
    assert page.inner_text("li.lit") == "the clock"
    picture, mark = (page.locator(each).first.bounding_box() for each in ("img", ".mark.target"))
    scale = 800 / picture["width"]
    drawn = [mark["x"] - picture["x"], mark["y"] - picture["y"], mark["width"], mark["height"]]
    x1, y1, x2, y2 = scenes[0].objects[5].box
    assert [scale * value for value in drawn] == pytest.approx([x1, y1, x2 - x1, y2 - y1], abs=1)
    assert page.locator("img").first.evaluate("picture => picture.naturalWidth") == 800
    page.hover("h1")
    assert lit(page) == [[], [], []]


def test_a_set_lights_all_its_members(show, scenes):
    records = deixis.describe_all(scenes[0], sets=True)
    page = show(records, scenes)
    assert "12 of 12 objects described (100%), in 1 scene · 18 sentences (6 for sets)" in page.inner_text(
        "#totals"
    )
    page.hover('li:has-text("the two blue cups")')
    assert lit(page) == [["4", "7"], [], ["5"]]
    page.hover('.mark[data-id="2"]')  # whose sets are listed before it
    assert lit(page)[0] == ["2"]
    page.select_option("#status", "set")
    assert listed(page) == [record.id for record in records if record.targets]
    page.hover('.mark[data-id="3"]')
    assert lit(page)[0] == ["1", "2", "3"]


def test_an_unproved_sentence_shows_its_confidence(show, records, scenes):
    page = show([replace(records[0], status="likely", confidence=0.999)], scenes)
    assert page.inner_text("li small") == "likely 99%"


def test_filters_and_search(show, records, scenes):
    page = show(records, scenes)
    assert listed(page) == [record.id for record in records]
    for control, value, passes in (
        ("#status", "negative", lambda record: record.status == "no_target"),
        ("#name", "cat", lambda record: record.name == "cat"),
        ("#family", "attribute", lambda record: "attribute" in record.families),
        ("#rivals", "2", lambda record: record.same_name_rivals >= 2),
        ("#relations", "1", lambda record: record.relation_count >= 1),
    ):
        page.select_option(control, value)
        assert listed(page) == [record.id for record in records if passes(record)] != []
        page.keyboard.press("Escape")
    page.fill("#search", "Glass  RIGHTMOST")
    assert (
        listed(page)
        == [each.id for each in records if "glass" in each.text and "rightmost" in each.text]
        != []
    )
    page.fill("#search", "zebra")
    assert page.inner_text("#nothing") == "Nothing matches."


def test_a_large_run_is_sampled_paged_and_used_by_keyboard(show):
    scene = Scene([SceneObject("cup", box=(0, 0, 50, 50)), SceneObject("cup", box=(1, 0, 51, 50))])
    twin = deixis.describe(scene, 0)
    many = [scene.replace(id=number) for number in range(3000)]
    page = show([replace(twin, id=f"{each.id}:0", scene=each.id) for each in many], many, max_scenes=25)
    assert "0 of 3,000 objects" in page.inner_text("#totals")
    assert page.inner_text("#reasons .bar b") == "3,000"
    assert "25 of the 3,000 scenes" in page.inner_text("#sampled")
    first_page = listed(page)
    assert (len(first_page), page.inner_text("#place")) == (10, "page 1 of 3")

    def focus_after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return page.evaluate("document.activeElement.dataset.id ?? document.activeElement.id")

    assert focus_after("j", "ArrowDown", "j", "k") == first_page[1]
    assert lit(page) == [["0"], [], ["1"]]
    assert focus_after(*"j" * 9) == listed(page)[0] not in first_page
    assert focus_after("k") == first_page[-1]
    focus_after("n", "n", "n")
    assert len(listed(page)) == 5
    assert focus_after("p", "/", "j") == "search"
    assert page.input_value("#search") == "j"


@pytest.mark.parametrize(
    "label",
    [
        "<img src=x onerror=alert(1)>",
        "</script><script>alert(1)</script>",
        "<!--<script>",
        "'\"&amp; {{1}} 椅子",
    ],
)
def test_labels_stay_text(label, show):
    scene = Scene([SceneObject(label, [label], id=label, box=(0, 0, 50, 50))], id=label, image=label)
    said = deixis.describe(scene, label)
    failed = replace(said, id="2", status="impossible", text=None, reason=label, question=label)
    page = show([failed, said], [scene], title=label)
    page.locator("li").last.hover()
    assert page.locator("li").last.inner_text() == said.text
    for place in ("h1", "h2", "li", ".label", ".detail", "#reasons", "#name"):
        assert label in page.locator(place).first.text_content()
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


@pytest.mark.filterwarnings("ignore::deixis.InputWarning")
def test_public_photos(data, show):
    scenes = list(deixis.load(data / "coco" / "annotations" / "instances_val2017.json"))[:10]
    page = show([record for scene in scenes for record in deixis.describe_all(scene)], scenes)
    widths = page.locator("img").evaluate_all("all => all.map(picture => picture.naturalWidth)")
    assert widths == [scene.width for scene in scenes if scene.objects]
    assert page.locator(".mark").count() == sum(len(scene.objects) for scene in scenes)
