"""What the browser tests do to a page, and read from it."""

import json
from itertools import combinations

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 667}
_RECTANGLES = (
    "all => all.map(one => one.getBoundingClientRect()).map(r => [r.left, r.top, r.right, r.bottom])"
)


def ids(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(one => one.dataset.id)")


def lit(page):
    return [sorted(ids(page, f".mark.{role}")) for role in ("target", "landmark", "rival")]


def listed(page):
    return ids(page, "li")


def chosen(page):
    (id,) = ids(page, "li.chosen")
    return id


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def touch(page, selector):
    """A tap on a phone, else a click. Playwright has no taps for a stock Firefox."""
    can_tap = page.viewport_size == PHONE and page.context.browser.browser_type.name == "chromium"
    (page.touchscreen.tap if can_tap else page.mouse.click)(*centre(page, selector))


def settle(page):
    """Labels are placed once the layout is known."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def rectangles(page, selector):
    return page.locator(selector).evaluate_all(_RECTANGLES)


def centre(page, selector):
    x1, y1, x2, y2 = rectangles(page, selector)[0]
    return (x1 + x2) / 2, (y1 + y2) / 2


def meet(one, other):
    return all(min(one[at + 2], other[at + 2]) - max(one[at], other[at]) > 0.5 for at in (0, 1))


def any_meet(some):
    return any(meet(*pair) for pair in combinations(some, 2))


def is_in_sight(page, selector):
    """Whole, inside the window and any list, and under neither the bar nor the dock."""
    ((x1, y1, x2, y2),) = rectangles(page, selector)
    (bar,), (dock,) = rectangles(page, "#bar"), rectangles(page, "#dock")
    top, bottom = max(0, bar[3]), dock[1]
    for around in rectangles(page, f"ul:has({selector})") if selector.startswith("li") else ():
        top, bottom = max(top, around[1]), min(bottom, around[3])
    return top - 1 <= y1 < y2 <= bottom + 1 and 0 <= x1 < x2 <= page.viewport_size["width"]


def saved(page, path, save=lambda page: page.keyboard.press("s")):
    """The download is looked for on disk, since Playwright doesn't hear of a stock Firefox's."""
    save(page)
    for _ in range(400):
        page.wait_for_timeout(50)
        for file in page.context.browser.downloads.iterdir():
            if file.suffix in ("", ".json") and file.read_bytes().endswith(b"]}\n"):
                return json.loads(file.replace(path).read_text(encoding="utf-8"))
    raise AssertionError("nothing was downloaded")
