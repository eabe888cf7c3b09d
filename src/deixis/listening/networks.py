"""Two small networks: one says which name is meant, and one which of that name's objects in a picture.

They only give chances. benchmarks/listening/fit.py fits `weights.npz` on RefCOCO, RefCOCO+ and RefCOCOg
(Kazemzadeh et al., 2014; Yu et al., 2016; Mao et al., 2016; boxes by Lin et al., 2014).
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from deixis.listening.vectors import WIDTH, Vector, stored
from deixis.logic.worlds import Floats


@cache
def weights() -> Mapping[str, Any]:
    arrays: dict[str, Any] = stored("weights.npz")
    listed = arrays.pop("tokens").tobytes().decode().split("\n")
    found = {name: array.astype(np.float32) for name, array in arrays.items() if array.dtype.kind == "f"}
    return found | {"tokens": {token: row for row, token in enumerate(listed)}}


def name_chances(features: Floats, head: Floats, gists: Floats, names: Vector) -> Floats:
    """For each name, and last for none. `gists` add what goes with what, as "shirt" with "person"."""
    known = weights()
    associated = names @ known["name_in"] @ (gists @ known["name_gist"] + known["name_prior"] * gists.any())
    none = head @ known["none"] + gists[:WIDTH] @ known["none_gist"]
    scores = np.append(features @ known["name_ties"] + associated, none)
    chances = np.exp(scores - scores.max())
    return np.asarray(chances / chances.sum())


def object_scores(features: Floats, names: Vector, tokens: list[str], gists: Floats) -> Floats:
    """Log odds, as the mean of a few networks, which lie along each array's first axis."""
    known, rows = weights(), features.astype(np.float32)
    said = known["embedding"][:, [known["tokens"][one] for one in tokens if one in known["tokens"]]].sum(1)
    text = np.tanh(said + gists.astype(np.float32) @ known["gist"])[:, None]
    seen = np.maximum(rows @ known["seen"] + names[None] @ known["name"] + known["seen_bias"], 0)
    gated = seen * (1 + text @ known["gate"]) + text @ known["shift"]
    hidden = np.maximum(gated @ known["hidden"] + known["hidden_bias"], 0)
    direct = (rows * (known["direct_bias"] + text @ known["direct"])).sum(2)
    return np.asarray(((hidden * known["out"]).sum(2) + direct).mean(0) * known["sharpness"], float)
