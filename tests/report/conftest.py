import os
import shutil
import subprocess
import sys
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
def browser():
    """Headless Chromium, or the Firefox that DEIXIS_TEST_FIREFOX names."""
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        if program := os.environ.get("DEIXIS_TEST_FIREFOX"):
            running = driver.firefox.launch(channel="moz-firefox", executable_path=shutil.which(program))
        else:
            names = ("chromium", "chromium-browser", "google-chrome")
            program = next(filter(None, map(shutil.which, names)), driver.chromium.executable_path)
            if not Path(program).exists():
                pytest.skip("install Chromium to test the page")
            running = driver.chromium.launch(executable_path=program)
        yield running
        running.close()


@pytest.fixture
def visit(browser):
    """Opens a page. It must raise no error or dialog, and ask for nothing but itself."""
    contexts, faults = [], []

    def open_page(path, size=LAPTOP):
        contexts.append(browser.new_context(viewport=size, has_touch=size is PHONE))
        page, own = contexts[-1].new_page(), (path.as_uri(), "data:", "blob:", "about:")
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def show(visit, tmp_path):
    def open_report(records, scenes, size=LAPTOP, **options):
        report(records, tmp_path / "report.html", scenes=scenes, **options)
        return visit(tmp_path / "report.html", size)

    return open_report
