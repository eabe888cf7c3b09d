"""The generator of rooms judges the listener, so its own definitions are held to cases worked by hand."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import deixis

FOLDER = Path(__file__).parents[1] / "benchmarks" / "rooms"
CASE = """
import json, math, sys
from references import references
from solids import Solid
solids = [Solid(name, x, y, z, *size, math.radians(turn), name == "desk") for name, x, y, z, size, turn in {}]
assert "deixis" not in sys.modules
print(json.dumps([(each.relation, solids.index(each.target)) for each in references(solids)]))
"""
CUBE, DESK = (0.4, 0.4, 0.4), ("desk", 0, 0, 0, (2, 1, 0.7), 90)  # its front looks along y


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        # One who faces the desk's front looks along -y, and has +x on the left.
        ([("box", 2, 0, 0), ("box", 0, 3, 0)], {"left": 1, "front": 2, "closest": 1, "farthest": 2}),
        # The gaps are 0.8 and 0.7, though the centres are 0.6 further apart.
        ([("box", -2, 0, 0), ("box", 0, -1.4, 0)], {"right": 1, "back": 2}),
        ([("box", 0, 0, 0.72), ("box", 5, 5, 0)], {"on": 1, "closest": 1, "farthest": 2}),
        # Height counts in a gap: 0.8, and the root of 0.04 + 0.04 + 0.25.
        ([("box", 0, 0, 1.5), ("box", 1.4, 0.9, 1.2)], {"above": 1, "closest": 2, "farthest": 1}),
    ],
)
def test_definitions(others, expected):
    case = CASE.format([DESK, *((*each, CUBE, 0) for each in others)])
    found = subprocess.run([sys.executable, "-c", case], cwd=FOLDER, capture_output=True, check=True)
    assert dict(json.loads(found.stdout)) == expected


def test_it_writes_scenes_and_sentences_in_their_shares(tmp_path):
    for name in "ab":
        subprocess.run([sys.executable, FOLDER / "generate.py", tmp_path / name, "--rooms", "5"], check=True)
    first, second = ((tmp_path / name / "sr3d.jsonl").read_text() for name in "ab")
    assert first == second
    scenes = {scene.id: scene for scene in deixis.load(tmp_path / "a" / "scenes.jsonl")}
    said = [json.loads(line) for line in first.splitlines()]
    for each in said:
        names = [member.name for member in scenes[each["scene"]].objects]
        name = names[int(each["target"])]
        assert names.count(name) > 1
        assert f"the {name} " in each["text"]
    counts = Counter(each["relation"] for each in said)
    shares = [counts[relation] / len(said) for relation in ("closest", "farthest", "between")]
    assert shares == pytest.approx([0.41, 0.41, 0.1], abs=0.02)
