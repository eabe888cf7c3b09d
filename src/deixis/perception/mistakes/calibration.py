"""The numbers that describe one detector's mistakes, and the file that holds them."""

import os
import warnings
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from deixis.errors import InputError, InputWarning
from deixis.formats.guard import refuse_overwriting
from deixis.perception.boxes import Floats
from deixis.saving import whole_file
from deixis.text import open_text

FORMAT = 2  # 1 has no `if_real_by_score`
_SHIPPED = Path(__file__).with_name("defaults")

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_Number = Annotated[float, msgspec.Meta(ge=-50, le=50)]
_Spread = Annotated[float, msgspec.Meta(gt=0, le=10)]


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Weights(_Table, frozen=True, omit_defaults=True):
    """Of a linear function of a detection's features. `Evidence` says what each is."""

    base: _Number = 0.0
    score: _Number = 0.0
    size: _Number = 0.0
    namesakes: _Number = 0.0
    overlap: _Number = 0.0

    def of(self, features: Floats) -> Floats:
        return np.asarray(features @ msgspec.structs.astuple(self))


class Existence(_Table, frozen=True):
    """The log odds that a detection is real, given the stronger ones that are."""

    weights: Weights
    repeat: _Number  # times its greatest IoU with one of those
    part: _Number  # times the greatest share of it that lies inside one of the same name


class Reading(_Table, frozen=True):
    """How far the scores for names, or for one kind of attribute, can be trusted."""

    sharpness: _Spread = 1.0  # the power that scores are raised to
    stray: _Share = 0.1  # the chance that they say nothing

    def chances(self, scores: Mapping[str, float], values: Sequence[str]) -> Floats:
        odds = np.array([scores.get(value, 0.0) for value in values]) ** self.sharpness + 1e-30
        return np.asarray((1 - self.stray) * odds / odds.sum() + self.stray / len(values))


class Noise(_Table, frozen=True):
    """A scale whose logarithm is normal. Errors are normal on that scale, and so a few are large."""

    log_scale: Weights
    spread: _Spread


class Misses(_Table, frozen=True):
    """A missed object is placed from a detection, of its own name if there is one."""

    log_rate: Weights  # of missed namesakes, for each detection
    if_real: _Number  # added to that
    strangers: Annotated[float, msgspec.Meta(ge=0, le=100)]  # for each scene, of names never detected in it
    log_distance: tuple[_Number, _Spread]  # mean and deviation, in image sides
    size: Noise  # beside the detection's
    floor_scale: Annotated[float, msgspec.Meta(ge=0, le=1e9)]  # 3D units to an image side
    if_real_by_score: _Number = 0.0  # a sure detection that isn't real is a poor box of a missed object


class Calibration(_Table, frozen=True, kw_only=True):
    """What `calibrate` fits. docs/reference/detectors.md explains each part."""

    deixis_calibration: int = FORMAT
    images: int
    detections: int
    real: Existence
    name: Reading
    attributes: dict[str, Reading]
    box: Noise  # of each edge, in box sides
    position: Noise | None  # along the floor
    missed: Misses

    def save(self, path: str | os.PathLike[str]) -> None:
        refuse_overwriting([Path(path)])
        with whole_file(Path(path)) as file:
            file.write(msgspec.json.format(msgspec.json.encode(self)) + b"\n")


def load_calibration(path: str | os.PathLike[str]) -> Calibration:
    with open_text(path) as file:
        text = file.read()
    try:
        fields = msgspec.json.decode(text)
        version = fields.get("deixis_calibration") if isinstance(fields, dict) else None
        if version is None:
            raise msgspec.DecodeError('it has no "deixis_calibration" key')
        if isinstance(version, int) and version not in (1, FORMAT):
            raise InputError(
                f"{path}: its format is {version}, and this release reads formats 1 and {FORMAT}"
            )
        return msgspec.convert(fields, Calibration, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: isn't a file that `deixis calibrate` wrote: {error}") from None


@cache
def default_calibration(detector: str | None) -> Calibration:
    """The one that is shipped for a detector, or else one that was fitted to several."""
    shipped = {path.stem: path for path in _SHIPPED.glob("*.json")}
    if detector and (own := shipped.get(Path(detector).name)):
        return load_calibration(own)
    warnings.warn(
        f"there is no calibration for {detector or 'these detections'}, so confidences are rough: "
        "fit one with `deixis calibrate`, and give it as --calibration",
        InputWarning,
        stacklevel=2,
    )
    return load_calibration(shipped["generic"])
