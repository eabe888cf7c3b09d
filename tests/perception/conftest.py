import math

import numpy as np
import pytest
from perception.looked import Models

from deixis import Scene, SceneObject
from deixis.cli import main
from deixis.perception.mistakes.calibration import Calibration, Existence, Misses, Noise, Reading, Weights
from deixis.perception.photos.sight import Sight


@pytest.fixture
def command(capfd):
    """Runs `deixis`, and gives its exit status, standard output and standard error."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code, *capfd.readouterr()

    return run


@pytest.fixture
def face_value(tmp_path):
    """Writes a calibration under which scores are true probabilities, so that answers are known exactly."""

    def write(missed=1e-9, repeat=0.0):
        exact, trusted = Noise(Weights(base=-20), 0.01), Reading(1.0, 0.0)
        misses = Misses(Weights(base=math.log(missed)), 0.0, 0.0, (-1.5, 0.3), Noise(Weights(), 0.01), 0.0)
        Calibration(
            images=0,
            detections=0,
            real=Existence(Weights(score=1.0), repeat, 0.0),
            name=trusted,
            attributes={"color": trusted},
            box=exact,
            position=None,
            missed=misses,
        ).save(tmp_path / "face-value.json")
        return tmp_path / "face-value.json"

    return write


@pytest.fixture(scope="session")
def simulated():
    """Makes detections and true scenes for an overconfident detector whose mistakes are known.

    The log odds of being real are half of its score's. It swaps one name in ten, errs by 4% of a side at
    each edge, and misses 0.05 namesakes a detection.
    """

    def make(count, seed):
        generator = np.random.default_rng(seed)
        detections, truths = [], []
        for number in range(count):
            seen, real = [], []
            cells = iter(generator.permutation(24).tolist())

            def box(cells=cells):
                row, column = divmod(next(cells), 6)
                return np.array([column, row] * 2) * 100.0 + (15, 15, 85, 85)

            for _ in range(4):
                name, other = generator.permutation(["cup", "bowl", "book"])[:2].tolist()
                log_odds, place = generator.normal(6, 5), box()
                seen.append(SceneObject(name, box=place, score=1 / (1 + math.exp(-log_odds))))
                if generator.random() < 1 / (1 + math.exp(-np.clip(log_odds, -6.9, 6.9) / 2)):
                    true_name = other if generator.random() < 0.1 else name
                    real.append(SceneObject(true_name, box=place + generator.normal(0, 0.04 * 70, 4)))
                real += [SceneObject(name, box=box()) for _ in range(generator.poisson(0.05))]
            frame = {"id": number, "image": f"{number}.jpg", "width": 600, "height": 400}
            detections.append(Scene(seen, **frame))
            truths.append(Scene(real, **frame))
        return detections, truths

    return make


@pytest.fixture
def models(tmp_path, monkeypatch):
    """Stands in for the networks, behind an empty cache."""
    models = Models(tmp_path)
    monkeypatch.setenv("DEIXIS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(Sight, "_detector", lambda _, name: models.detector(name))
    monkeypatch.setattr(Sight, "load_embedder", lambda _: models)
    return models
