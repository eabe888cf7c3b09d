"""Which scenes a page holds, and its random sample."""

import json
import os
import re
import threading
from collections import Counter

import pytest
from msgspec.structs import replace
from scipy.stats import chisquare

import deixis
from deixis import InputError, Scene, SceneObject
from deixis.cli import main
from deixis.report import report
from deixis.report.choice import Choice

ONE = Scene([SceneObject("cup", box=(0, 0, 50, 50))])
MANY = [ONE.replace(id=f"s{number}", image=f"photos/{number}.jpg") for number in range(25)]


@pytest.fixture(scope="module")
def run():
    """The first scene has as many sentences as all the others together."""
    said = deixis.describe(ONE, 0)
    own = [replace(said, id=f"{each.id}:0", scene=each.id, image=each.image) for each in MANY]
    return own + [replace(own[0], id=f"s0:0:v{number}") for number in range(2, 25)]


def data_of(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text(), re.DOTALL)[1])


def test_every_sentence_has_the_same_chance_of_being_in_the_sample(run):
    drawn = Counter()
    for seed in range(600):
        choice = Choice(4, 4, seed, (), None, False)
        for record in run:
            choice.add(record)
        drawn.update(choice.sample(choice.scenes()))
    assert drawn.total() == 600 * 4
    assert chisquare([drawn[record.id] for record in run]).pvalue > 0.01


def test_a_sample_ends_where_the_page_is_full(run, tmp_path):
    samples = []
    for most in (3, 25):
        assert report(run, tmp_path / "a.html", scenes=MANY, max_scenes=most, sample=20) == most
        samples.append(data_of(tmp_path / "a.html")["sample"])
    assert 3 <= len(samples[0]) < len(samples[1]) == 20
    assert samples[0] == samples[1][: len(samples[0])]


def test_parts_hold_every_scene_once_and_share_their_decisions(run, tmp_path):
    pages = []
    for part in (1, 2, 3):
        report(run, tmp_path / "a.html", scenes=MANY, max_scenes=10, part=part)
        pages.append(data_of(tmp_path / "a.html"))
    assert [scene["id"] for page in pages for scene in page["scenes"]] == [each.id for each in MANY]
    assert len(pages[0]["scenes"][0]["rows"]) == 24
    assert len({page["id"] for page in pages}) == 1
    assert [page["sample"] for page in pages] == [[]] * 3


def test_only_the_scenes_shown_and_changed_objects_are_proved_again(run, tmp_path):
    twins = [SceneObject("cup", box=(0, 0, 50, 50)), SceneObject("cup", box=(60, 0, 110, 50))]
    now = {each.id: each for each in MANY[:-1]}
    for id in ("s1", "s20"):
        now[id] = Scene(twins, id=id, image=now[id].image)
    now["s21"] = Scene([SceneObject("dog", box=(0, 0, 50, 50))], id="s21", image=now["s21"].image)
    with pytest.warns(deixis.InputWarning) as warned:
        assert report(run, tmp_path / "a.html", scenes=now.values(), max_scenes=10, part=1) == 9
    assert [str(each.message) for each in warned] == [
        "left out: 1 whose sentence is now ambiguous",  # s1, and not s20
        "left out: 1 whose sentence is now wrong",
        "left out: 1 whose scene is gone",
    ]
    assert "22 of 22 objects described (100%), in 22 scenes" in (tmp_path / "a.html").read_text()


def test_a_sample_passes_over_what_no_longer_holds(run, tmp_path):
    now = [Scene([SceneObject("dog", box=(0, 0, 50, 50))], id="s0", image=MANY[0].image), *MANY[1:]]
    with pytest.warns(deixis.InputWarning, match="24 whose sentence is now wrong"):
        report(run, tmp_path / "a.html", scenes=now)
    page = data_of(tmp_path / "a.html")
    assert sorted(page["sample"]) == sorted(f"{each.id}:0" for each in MANY[1:])
    assert (page["sentences"], page["isWhole"]) == (24, True)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"part": 4}, "the last is 3"),
        ({"part": 0}, "--part must be 1 or more"),
        ({"sample": -1}, "--sample must be 0 or more"),
        ({"only": ["s25"]}, "no record is of a scene 's25'"),
        ({"only": ["s1"], "least_sure": True}, "give one of them"),
    ],
)
def test_a_choice_that_cannot_be_met(options, complaint, run, tmp_path):
    with pytest.raises(InputError, match=complaint):
        report(run, tmp_path / "a.html", scenes=MANY, max_scenes=10, **options)


def test_scenes_by_id_or_picture_and_records_from_a_pipe(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    deixis.save(MANY, "scenes.jsonl")
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(
        target=pipe.write_text, args=["\n".join(each.to_json() for each in run)], daemon=True
    ).start()
    with pytest.raises(SystemExit, match="0"):
        main("report pipe --scenes scenes.jsonl -o a.html --scene s24 --scene 7.jpg".split())
    assert [scene["id"] for scene in data_of(tmp_path / "a.html")["scenes"]] == ["s7", "s24"]


def test_pictures_that_are_missing_among_others_are_counted(run, kitchen, tmp_path):
    scenes = [MANY[0].replace(image_path=str(next(kitchen.rglob("sill.png")))), *MANY[1:]]
    with pytest.warns(deixis.InputWarning, match=r"weren't found.*: 24 \(photos/1\.jpg, "):
        report(run, tmp_path / "report.html", scenes=scenes)
