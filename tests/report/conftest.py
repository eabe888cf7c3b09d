import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from report.browsing import LAPTOP, PHONE

import deixis
from deixis.report import report

KITCHEN = Path(__file__).parents[2] / "examples" / "kitchen"


@pytest.fixture(scope="session")
def kitchen():
    return KITCHEN


@pytest.fixture(scope="session")
def scenes():
    return list(deixis.load(KITCHEN))


@pytest.fixture(scope="session")
def records(scenes):
    return [record for scene in scenes for record in deixis.describe_all(scene, variants=3, negatives=1)]


@pytest.fixture(scope="session", params=["generated", "loft"])
def room(request, tmp_path_factory):
    """A crowded office and, where the public data is at hand, a flat of two storeys."""
    if request.param == "loft":
        return next(deixis.load(request.getfixturevalue("data") / "rooms" / "loft"))
    folder, generator = tmp_path_factory.mktemp("rooms"), KITCHEN.parents[1] / "benchmarks/rooms/generate.py"
    subprocess.run([sys.executable, generator, folder, "--rooms", "2"], check=True)
    return list(deixis.load(folder / "scenes.jsonl"))[1]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """Headless Chromium, or the Firefox that DEIXIS_TEST_FIREFOX names."""
    downloads = tmp_path_factory.mktemp("downloads")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        if program := os.environ.get("DEIXIS_TEST_FIREFOX"):
            running = driver.firefox.launch(
                channel="moz-firefox",
                executable_path=shutil.which(program),
                downloads_path=downloads,
                # Playwright waits in vain for a page that comes back from the cache.
                firefox_user_prefs={"browser.sessionhistory.max_total_viewers": 0},
            )
        else:
            names = ("chromium", "chromium-browser", "google-chrome")
            program = next(filter(None, map(shutil.which, names)), driver.chromium.executable_path)
            if not Path(program).exists():
                pytest.skip("install Chromium to test the page")
            running = driver.chromium.launch(executable_path=program, downloads_path=downloads)
        running.downloads = downloads
        yield running
        running.close()


@pytest.fixture(scope="module")
def tab(browser):
    """Tabs are slow to start, so there is one with a touch screen and one without. Each lists its faults."""

    @cache
    def open_tab(has_touch):
        page = browser.new_page(has_touch=has_touch)
        page.set_default_timeout(20_000)
        page.faults, own = [], ("data:", "blob:", "about:")
        page.on("pageerror", lambda error: page.faults.append(error))
        page.on("console", lambda message: page.faults.append(message.text))
        page.on("dialog", lambda dialog: (page.faults.append(dialog.message), dialog.dismiss()))
        page.on(
            "request", lambda asked: asked.url.startswith((*own, page.own)) or page.faults.append(asked.url)
        )
        return page

    return open_tab


@pytest.fixture
def visit(tab):
    """Opens a page afresh. It must raise no error or dialog, and ask for nothing but itself."""
    used = set()

    def open_page(path, size=LAPTOP):
        used.add(page := tab(size is PHONE))
        if page.url.startswith("file:"):
            page.evaluate("() => { localStorage.clear(); sessionStorage.clear() }")
        page.bring_to_front()  # Firefox tells only the front one of a change of focus
        page.set_viewport_size(size)
        page.mouse.move(0, 0)
        page.own = path.as_uri()
        page.goto(page.own)
        return page

    yield open_page
    assert [page.faults.pop() for page in used for _ in list(page.faults)] == []


@pytest.fixture
def show(visit, tmp_path):
    def open_report(records, scenes, size=LAPTOP, **options):
        report(records, tmp_path / "report.html", scenes=scenes, **options)
        return visit(tmp_path / "report.html", size)

    return open_report
