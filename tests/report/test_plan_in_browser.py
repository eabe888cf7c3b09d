"""A room in the report, in headless Chromium."""

from itertools import combinations

import pytest

import deixis

# What is in sight of each element, as its id, its text and its rectangle.
SEEN = """(all) => all.map((each) => {
    const { left, top, right, bottom } = each.getBoundingClientRect();
    return { id: each.dataset.id, text: each.scrollWidth > each.clientWidth ? "" : each.textContent,
             box: [left, top, right, bottom] };
})"""
LIT = """() => [
    document.querySelector("li.lit")?.dataset.id,
    document.querySelector(".label.target")?.textContent,
    document.querySelector(".raised > :last-child")?.dataset.id,
]"""
# The browser finds what is at each point. Moving its own mouse would paint a frame for every object.
POINT_AT_EACH = f"""(points) => points.map(([x, y]) => {{
    const move = {{ bubbles: true, pointerType: "mouse", clientX: x, clientY: y, screenX: x, screenY: y }};
    document.elementFromPoint(x, y).dispatchEvent(new PointerEvent("pointermove", move));
    return ({LIT})();
}})"""


@pytest.fixture(scope="module")
def described(room):
    return deixis.describe_all(room)


@pytest.fixture
def page(show, room, described):
    page = show(described, [room])
    page.locator(".frame").evaluate("frame => frame.scrollIntoView({ block: 'center' })")
    page.wait_for_selector(".label")
    return page


def centre(box):
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def target_in_frame(page):
    (pin,), (frame,) = (page.locator(each).evaluate_all(SEEN) for each in (".mark.target", ".frame"))
    return (
        all(frame["box"][at] < centre(pin["box"])[at] < frame["box"][at + 2] for at in (0, 1)) and pin["id"]
    )


def overlapping(labels):
    return [
        (one["id"], other["id"])
        for one, other in combinations(labels, 2)
        if all(
            one["box"][at] + 0.5 < other["box"][at + 2] and other["box"][at] + 0.5 < one["box"][at + 2]
            for at in (0, 1)
        )
    ]


def test_each_object_can_be_pointed_at(page, room):
    """Its sentence is lit, its name is shown, and its footprint is raised over all the others."""
    pins = {each["id"]: centre(each["box"]) for each in page.locator(".mark").evaluate_all(SEEN)}
    lit = page.evaluate(POINT_AT_EACH, [pins[each.id] for each in room.objects])
    assert lit == [[f"{room.id}:{each.id}", each.name, each.id] for each in room.objects]


def test_each_object_can_be_read(page, room):
    assert overlapping(page.locator(".label").evaluate_all(SEEN)) == []
    if page.is_visible(".zoom"):
        page.click(".zoom")
        page.wait_for_function(f"() => document.querySelectorAll('.label').length === {len(room.objects)}")
    labels = page.locator(".label").evaluate_all(SEEN)
    assert {each["id"]: each["text"] for each in labels} == {each.id: each.name for each in room.objects}
    assert overlapping(labels) == []

    # A label stands for its object, and a sentence brings its object into the frame.
    first, last = room.objects[0], room.objects[-1]
    page.hover(f'.label[data-id="{first.id}"]')
    assert page.evaluate(LIT)[2] == first.id
    page.click(f'li[data-id="{room.id}:{last.id}"]')
    assert target_in_frame(page) == last.id

    # So does a key, though the pointer rests on the plan.
    page.mouse.move(*centre(page.locator(".frame").evaluate_all(SEEN)[0]["box"]))
    for _ in range(8):
        page.keyboard.press("k")
        assert target_in_frame(page)
