import subprocess
import sys
from pathlib import Path

import pytest

import deixis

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
