"""English words, each with a small vector. Words of like meaning have vectors that point alike.

benchmarks/listening/vectors.py makes them from all-MiniLM-L6-v2 (Reimers and Gurevych, 2019; Apache 2.0).
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
WIDTH = 64
_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ing", ""),
    ("ing", "e"),
    ("ed", ""),
    ("ed", "e"),
    ("ish", ""),
)


def stored(name: str) -> dict[str, NDArray[np.float32]]:
    with files(__package__).joinpath(name).open("rb") as file, np.load(file) as arrays:
        if arrays["format"] != 1:
            raise RuntimeError(f"{name} is of another release: install Deixis again")
        return dict(arrays)


@cache
def _table() -> tuple[dict[str, int], NDArray[np.float32]]:
    arrays = stored("vectors.npz")
    return {word: row for row, word in enumerate(arrays["words"].tobytes().decode().split())}, arrays[
        "vectors"
    ]


def english(word: str) -> str | None:
    """The word or its stem, if that is English."""
    return next(filter(_table()[0].__contains__, _stems(word)), None)


def _stems(word: str) -> Iterator[str]:
    yield word
    for ending, stem_ending in _ENDINGS:
        if word.endswith(ending) and len(word) > len(ending) + 2:
            yield word.removesuffix(ending) + stem_ending


@lru_cache(maxsize=1 << 14)
def vector(phrase: str) -> Vector:
    """Of length 1, or 0 if none of its words is known. The last word counts most, as it names the kind."""
    (rows, vectors), total = _table(), np.zeros(WIDTH, np.float32)
    for stem in filter(None, map(english, phrase.split())):
        total = 0.7 * total + vectors[rows[stem]]
    return total / max(float(np.linalg.norm(total)), 1e-6)
