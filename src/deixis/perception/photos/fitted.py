"""From what models and pixels say to chances. benchmarks/perception/fit_looks.py fits the weights."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from deixis.perception.boxes import Floats

FILE = Path(__file__).with_name("fitted.json")


def chances(question: str, features: Floats) -> Floats:
    """By logistic regression, with a feature in each place of the last axis."""
    return np.asarray((1 + np.tanh(features @ weights()[question] / 2)) / 2)


def log_odds(chance: Floats | float, least: float) -> Floats:
    return np.asarray(np.log((chance + least) / (1 + least - chance)))


@cache
def weights() -> dict[str, list[float]]:
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, list[float]])
