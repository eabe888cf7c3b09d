import itertools
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from scenes import picture, random_listed_scene, thing

import deixis
from deixis import InputError, Scene, SceneObject
from deixis.api import batch, speaker
from deixis.generate import generate
from deixis.logic import Program
from deixis.search import Outcome

KITCHEN = Path(__file__).parents[2] / "examples/kitchen"


def test_an_empty_scene_and_a_lone_object():
    assert deixis.describe_all(Scene([])) == []
    record = deixis.describe(Scene([SceneObject("cube")]), 0, language="paper")
    assert (record.program, record.clauses, record.text, record.cost) == ("true", [], "the object", 0)


def test_the_record():
    scene = picture(thing("cup", 100, id=7, category_id=3), thing("cup", 400, id=9), id="a:b", image="a.jpg")
    record = deixis.describe(scene, 7, style="plain").to_dict()
    settings = record.pop("settings")
    assert settings["closed_world"] is False
    assert settings["config"]["margins"]["width"] > 0
    assert record == {
        "format": 1,
        "id": "a%3Ab:7",
        "scene": "a:b",
        "target": "7",
        "language": "natural",
        "image": "a.jpg",
        "width": 640,
        "height": 480,
        "name": "cup",
        "category_id": 3,
        "box": [70, 170, 130, 230],
        "point": [100, 200],
        "status": "unique",
        "reason": None,
        "program": "noun:cup(z0) & rank:left:1:cup(z0)",
        "clauses": [["noun:cup", 0], ["rank:left:1:cup", 0]],
        "cost": 4,
        "optimal": True,
        "text": "the leftmost cup",
        "witness": ["7"],
        "rivals": [],
        "spans": [[0, 16]],
        "landmarks": [],
        "same_name_rivals": 1,
        "relation_count": 0,
        "families": ["rank"],
        "positive": None,
        "confidence": None,
        "question": None,
        "targets": [],
        "boxes": [],
        "split": None,
        "video": None,
    }


def test_records_read_back_and_a_later_format_is_refused(tmp_path):
    records = deixis.describe_all(next(generate("4-3", 1)), language="paper")
    path = tmp_path / "records.jsonl"
    path.write_text("\ufeff" + "\r\n\r\n".join(record.to_json() for record in records), "utf-8")
    assert list(deixis.load_records(path)) == records
    path.write_text("\n" + json.dumps(records[0].to_dict() | {"format": 2}))
    with pytest.raises(InputError, match=r"records.jsonl, line 2: .*its format is 2"):
        list(deixis.load_records(path))


def worlds(scene):
    doubts = [(member.id, word) for member in scene.objects for word in member.maybe_attributes]
    doubts += scene.maybe_relations
    for choice in itertools.product([False, True], repeat=len(doubts)):
        true = list(itertools.compress(doubts, choice))
        objects = [
            member.replace(
                attributes=[
                    *member.attributes,
                    *[w for w in member.maybe_attributes if (member.id, w) in true],
                ],
                maybe_attributes=[],
            )
            for member in scene.objects
        ]
        yield Scene(objects, [*scene.relations, *[doubt for doubt in true if len(doubt) == 3]])


def test_a_unique_program_refers_in_every_world():
    chance, checked = random.Random(0), 0
    for _ in range(25):
        scene = random_listed_scene(chance, ["cube"], ["red", "large"], ["left"], size=4, doubt=0.15)
        records = [record for record in deixis.describe_all(scene, language="paper") if record.program]
        for world, record in itertools.product(worlds(scene), records):
            found = deixis.resolve(world, record.program, language="paper")
            assert found.certain == found.possible == [record.target]
            checked += 1
    assert checked > 500


def test_the_interpreter_overrules_the_search(monkeypatch):
    monkeypatch.setattr(speaker, "search", lambda *_: [Outcome(True, Program.parse("cube(z0)"), [0])])
    with pytest.raises(RuntimeError, match="the interpreter refused"):
        deixis.describe(Scene([SceneObject("cube")] * 2), 0, language="paper")


def test_out_of_steps_gives_the_best_so_far_or_else_timeout():
    scene = next(generate("6-1", 1))
    best = deixis.describe_all(scene, language="paper")
    outcomes = set()
    for steps in (1, 100, 300, 1000, 3000):
        for whole, cut in zip(
            best, deixis.describe_all(scene, language="paper", max_steps=steps), strict=True
        ):
            outcomes.add((cut.status, cut.optimal))
            if cut.text:
                assert cut.cost == whole.cost if cut.optimal else cut.cost >= whole.cost
                assert deixis.resolve(scene, cut.text, language="paper").possible == [cut.target]
    assert outcomes >= {("timeout", False), ("unique", False), ("unique", True)}


def test_a_limit_on_clauses_names_the_rivals_that_are_left():
    kinds = [["red", "large"], ["red", "small"], ["blue", "large"], ["blue", "large"]]
    record = deixis.describe(
        Scene([SceneObject("cube", kind) for kind in kinds]), 0, language="paper", max_clauses=1
    )
    assert (record.status, record.rivals) == ("impossible", ["1"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"max_vars": 7}, "--max-vars must be a whole number from 1 to 6"),
        ({"max_clauses": -1}, "--max-clauses"),
        ({"timeout": float("nan")}, "--timeout"),
        ({"language": "french"}, "natural, paper"),
        ({"without": "colour"}, "--without takes attribute"),
        ({"without": "rank", "language": "paper"}, "natural language only"),
        ({"min_relations": 3}, "needs --max-vars 4"),
    ],
)
def test_a_bad_option_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        deixis.describe(picture(thing("cup", 100)), 0, **options)


def test_mistakes_in_a_call():
    scene = picture(thing("cup", 100))
    with pytest.raises(TypeError, match="is it 'max_vars'"):
        deixis.describe(scene, 0, max_var=2)
    with pytest.raises(TypeError, match="expected a Scene"):
        deixis.describe_all("scenes.json")
    with pytest.raises(InputError, match="no object has the id '4'"):
        deixis.describe(scene, 4)


@pytest.mark.parametrize("device", ["cpu", "cuda"], ids=["forked", "spawned"])
def test_workers_give_what_one_process_gives(device, monkeypatch):
    monkeypatch.setattr(batch, "_SECONDS_ALONE", -1)
    scenes = [*generate("4-3", 20), next(generate([12] * 4, 1)).replace(id="large")]
    alone = [record for scene in scenes for record in deixis.describe_all(scene, variants=2, max_vars=2)]
    assert list(deixis.describe_many(scenes, jobs=2, device=device, variants=2, max_vars=2)) == alone


def test_importing_and_asking_for_help_load_nothing_heavy():
    code = (
        "import sys, deixis.cli\n"
        "try: deixis.cli.main(['--help'])\n"
        "except SystemExit: pass\n"
        "print('loaded', sorted({'numpy', 'numba', 'torch', 'PIL', 'pyarrow'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("loaded []\n")


def test_the_natural_language_needs_no_numba():
    code = "import sys; sys.modules['numba'] = None; from deixis.cli import main; main(sys.argv[1:])"
    arguments = ["describe", KITCHEN, "--variants", "3", "--negatives", "1"]
    assert "the " in subprocess.check_output([sys.executable, "-c", code, *arguments], text=True)


def test_the_papers_language_says_that_it_is_compiling(tmp_path):
    command = [sys.executable, "-m", "deixis", "describe", KITCHEN, "--language", "paper"]
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        first = process.stderr.readline()
        process.kill()
    assert "compiling" in first


@pytest.mark.parametrize("options", [{}, {"sets": True}, {"closed_world": True}, {"confidence": 0.6}])
@pytest.mark.filterwarnings("ignore:.*no calibration")
def test_objects_without_a_name(options):
    people = [thing("person", x, 90, 20, 70, score=0.95) for x in (158, 418)]
    scene = picture(*people, thing(None, 210, 160, score=0.6), thing(None, 600, score=0.9))
    for each in (scene, scene.replace(relations=[(2, "holding", 0), (0, "with", 2)])):
        programs = [record.program for record in deixis.describe_all(each, variants=3, **options)]
        assert all(deixis.resolve(each, program).possible for program in programs if program)
        assert any(programs)
