"""Finding one's way in a crowded page: filters, history, the pointer, the keys, labels and charts."""

import warnings

import pytest
from msgspec.structs import replace
from report.browsing import (
    LAPTOP,
    PHONE,
    any_meet,
    centre,
    chosen,
    ids,
    is_in_sight,
    listed,
    lit,
    meet,
    press,
    rectangles,
    settle,
    touch,
)

import deixis
from deixis import Scene, SceneObject
from deixis.report import report

NARROW, ON_ITS_SIDE = {"width": 680, "height": 720}, {"width": 667, "height": 375}
SIZES = pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
NAMES = [f"{kind} {number}" for kind in ("jar", "keyboard", "lid") for number in range(8)]


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    """Twelve scenes. Each has twin cups, a speck, and a truck wholly under two smaller cars."""
    boxes = {"cup1": (20, 20, 80, 80), "cup2": (14, 14, 86, 86), "speck": (600, 5, 603, 8)}
    boxes |= {"truck": (300, 100, 400, 160), "car1": (295, 98, 352, 162), "car2": (350, 98, 405, 162)}
    members = [SceneObject(id.rstrip("12"), id=id, box=box) for id, box in boxes.items()]
    for at, name in enumerate(NAMES):
        left, top = 20 + 75 * (at % 8), 220 + 80 * (at // 8)
        members.append(SceneObject(name, id=f"o{at}", box=(left, top, left + 60, top + 60)))
    first = Scene(members, id="0", width=640, height=480)
    scenes = [first.replace(id=str(number)) for number in range(12)]
    said = deixis.describe_all(first)
    for at, twin in enumerate(("cup2", "cup1")):
        reason = f"can't be told from object {twin}: same name, and too close to order"
        said[at] = replace(
            said[at], status="impossible", text=None, program=None, reason=reason, rivals=[twin]
        )
    records = [replace(one, id=f"{each.id}:{one.target}", scene=each.id) for each in scenes for one in said]
    path = tmp_path_factory.mktemp("yard") / "yard.html"
    report(records, path, scenes=scenes)
    return path, records


def mark(id):
    return f'article:first-child .mark[data-id="{id}"]'


@SIZES
def test_filters_are_counted_and_outlast_back_and_a_reload(size, yard, visit):
    path, records = yard
    page = visit(path, size)
    page.select_option("#status", "unsaid")
    unsaid = [each for each in records if not each.text]
    assert {each.status for each in unsaid} == {"impossible", "skipped"}
    assert page.inner_text("#count") == f"{len(unsaid)} objects in 12 scenes"
    page.select_option("#name", "cup")
    page.click("#next-end")
    assert is_in_sight(page, "article:first-child .canvas")
    wanted = ["10:cup1", "10:cup2", "11:cup1", "11:cup2"]
    assert listed(page) == wanted
    press(page, "j", "j")

    def go_back():
        page.goto("about:blank")
        page.evaluate("setTimeout(() => history.back())")
        page.wait_for_selector("li")

    for come_again in (page.reload, go_back):
        come_again()
        assert (listed(page), chosen(page)) == (wanted, "10:cup2")
        assert [page.input_value(id) for id in ("#status", "#name")] == ["unsaid", "cup"]
        assert is_in_sight(page, "li.chosen")


def test_the_list_returns_to_a_clicked_box_and_a_resting_pointer_leaves_the_keys_alone(yard, visit):
    page = visit(yard[0])
    press(page, "j")
    page.mouse.click(*centre(page, mark("o23")))
    page.mouse.move(*centre(page, mark("car1")))
    assert (lit(page)[0], is_in_sight(page, "li.lit")) == (["car1"], True)
    page.mouse.move(2, 300)
    assert (lit(page)[0], chosen(page), is_in_sight(page, "li.chosen")) == (["o23"], "0:o23", True)

    for x, y in (centre(page, mark("o3")), centre(page, 'li[data-id="0:o20"]')):
        page.mouse.move(x, y)
        press(page, *"j" * 3)  # into the next scene, which scrolls under the pointer
        page.mouse.move(x + 2, y + 1)
        settle(page)
        assert ids(page, "li.lit") == [chosen(page)] == ["1:speck"]
        press(page, *"k" * 3)


@pytest.mark.parametrize("size", [LAPTOP, NARROW, PHONE, ON_ITS_SIDE], ids=lambda size: size["width"])
def test_the_keys_keep_the_picture_and_the_sentence_in_sight(size, yard, visit):
    page = visit(yard[0], size)
    for key, wanted in [
        ("j", "0:cup1"),
        ("Tab", "1:cup1"),
        ("k", "0:o23"),
        ("j", "1:cup1"),
        ("Tab", "2:cup1"),
    ]:
        press(page, key)
        assert chosen(page) == wanted
        assert is_in_sight(page, "article:has(li.chosen) .canvas")
        assert is_in_sight(page, "li.chosen")
    assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_a_box_tells_of_a_record_that_a_filter_hides(yard, visit):
    page = visit(yard[0])
    page.select_option("#name", "car")
    press(page, "j")
    for id, words in (("o9", "keyboard 1"), ("speck", "too small"), ("truck", "the truck")):
        page.mouse.move(*centre(page, mark(id)))
        assert lit(page)[0] == [id]
        assert all(each in page.inner_text(".detail") for each in (words, "Hidden by the filters"))


@SIZES
def test_every_box_of_a_stack_can_be_chosen(size, show):
    stack = [SceneObject(name, id=name, box=(100, 100, 200, 200)) for name in ("bed", "quilt", "pillow")]
    scene = Scene(stack, width=640, height=480)
    page = show(deixis.describe_all(scene), [scene], size)
    page.select_option("#name", "bed")
    press(page, "j")
    found = []
    for _ in stack:
        touch(page, ".mark")
        found += lit(page)[0]
    assert sorted(found) == ["bed", "pillow", "quilt"]
    touch(page, '.stack [data-id="quilt"]')
    assert (lit(page)[0], chosen(page)) == (["quilt"], "0:quilt")


def test_a_filter_that_has_the_focus_leaves_the_keys_to_the_page(yard, visit):
    page = visit(yard[0])
    for key in "kj":
        page.focus("#name")
        press(page, key)
        assert (page.input_value("#name"), len(lit(page)[0])) == ("", 1)


@SIZES
def test_labels_cover_neither_each_other_nor_a_disc(size, show):
    colours = "red blue green yellow purple cyan gray brown".split()
    members = [
        SceneObject(
            "cylinder", ["small", colour, "rubber"], point=(130 + 55 * (at % 4), 120 + 45 * (at // 4))
        )
        for at, colour in enumerate(colours)
    ]
    scene = Scene(members, width=480, height=320)
    page = show(deixis.describe_all(scene), [scene], size)
    for keys in ("", "j", "jjjj"):
        press(page, *keys)
        settle(page)
        labels, (frame,) = rectangles(page, ".label"), rectangles(page, ".canvas")
        assert sorted(ids(page, ".label")) == sorted(ids(page, ".mark"))
        assert not any_meet(labels)
        assert not any(meet(label, disc) for label in labels for disc in rectangles(page, ".mark"))
        assert all(
            frame[at] - 1 <= one[at] < one[at + 2] <= frame[at + 2] + 1 for one in labels for at in (0, 1)
        )


@SIZES
def test_the_charts_say_it_all_and_rivals_show_their_ids(size, yard, visit):
    path, records = yard
    page = visit(path, size)
    page.evaluate("document.querySelector('details').open = true")
    said = [each for each in records if each.text]
    assert f"({len(said) / len(records):.0%})" in page.inner_text("#totals")
    assert "Without the 12 skipped" in page.inner_text("#difficulty")
    assert sum(map(int, page.locator("#lengths b").all_inner_texts())) == len(said)
    assert "same name, and too close to order" in page.inner_text("#reasons")
    assert page.locator(".bar > *").evaluate_all(
        "all => all.every(one => one.scrollWidth <= one.clientWidth + 1)"
    )
    press(page, "j")
    assert "object cup2" in page.inner_text("li.chosen")
    assert "cup2" in page.inner_text(".label.rival")


def test_on_public_photos(data, show):
    with warnings.catch_warnings(action="ignore", category=deixis.InputWarning):
        labels = deixis.load(data / "coco" / "annotations" / "instances_val2017.json")
        (scene,) = (each for each in labels if each.id == "296649")
    page = show(deixis.describe_all(scene), [scene])
    press(page, "j")
    for member in scene.objects:
        page.mouse.move(*centre(page, mark(member.id)))
        assert lit(page)[0] == [member.id]
        assert not any_meet(rectangles(page, ".label"))
