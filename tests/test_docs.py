"""The examples in the README and the manual: files are written, commands and Python are run."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from deixis.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [
    "README.md",
    *[f"docs/guides/{name}.md" for name in ("describing", "training-set", "data-sets", "large-runs")],
    "docs/reference/language.md",
    "docs/reference/rooms.md",
    *[f"docs/guides/{name}.md" for name in ("listening", "dialogue", "robots")],
    "docs/guides/audit.md",
]


def run(command, capfd):
    program, *arguments = shlex.split(command)
    with pytest.raises(SystemExit) as ended:
        main(arguments)
    assert (program, ended.value.code) == ("deixis", 0)
    return capfd.readouterr().out


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, tmp_path, monkeypatch, capfd):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r'```(\w+)(?: title="(.+?)")?\n(.*?)```', (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    for kind, title, content in blocks:
        if title:
            Path(title).write_text(content)
        elif kind == "sh":
            for command in content.splitlines():
                run(command, capfd)
        elif kind == "console":
            for command, expected in re.findall(r"\$ (.*)\n((?:[^$].*\n)*)", content):
                assert run(command, capfd) == expected
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(content, {}, page, page, 0)
            assert doctest.DocTestRunner().run(test).failed == 0


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*/*.md"))], ids=lambda page: page.stem
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
