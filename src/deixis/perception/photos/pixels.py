"""What a box's own pixels say, with no network: their colors and their sharpness."""

import numpy as np
from PIL import Image

from deixis.perception.boxes import Floats

COLORS = ("black", "white", "gray", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown")
_SIDE = 32
_ALONG = (np.arange(_SIDE) + 0.5) / _SIDE
_LEAST_TINT = 4  # levels between a pixel's channels


def is_gray(image: Image.Image) -> bool:
    return bool(np.ptp(np.asarray(image.resize((64, 64))), axis=2).max() < _LEAST_TINT)


def color_shares(crop: Image.Image, weights: Floats) -> Floats:
    """For each of `COLORS`, the weighted share of pixels that might be called so. A pixel may have two."""
    levels = np.asarray(crop.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR).convert("HSV")) / 255
    hue, saturation, value = np.moveaxis(levels, 2, 0)
    tinted = _above(saturation * value, 0.09, 0.025) * _above(saturation, 0.2, 0.05)
    dark, strong = 1 - _above(value, 0.24, 0.05), _above(saturation, 0.45)

    def hues(first: float, last: float) -> Floats:
        off_centre = np.abs((hue * 360 - (first + last) / 2 + 180) % 360 - 180)
        return tinted * _above((last - first) / 2, off_centre, 4)

    named = {
        "black": dark * (1 - 0.7 * tinted),
        "white": (1 - tinted) * _above(value, 0.62),
        "gray": (1 - tinted) * (1 - dark) * _above(0.78, value),
        "red": hues(-20, 14) * strong,
        "orange": hues(12, 42) * strong * _above(value, 0.55),
        "yellow": hues(40, 70) * _above(value, 0.45),
        "green": hues(65, 175),
        "blue": hues(170, 255),
        "purple": hues(250, 315),
        "pink": np.maximum(hues(-50, 10) * _above(0.6, saturation), hues(-50, -15)) * _above(value, 0.5),
        "brown": hues(5, 48) * np.maximum(_above(0.65, value), 1 - strong),
    }
    return np.array([np.average(named[color], weights=weights) for color in COLORS])


def focus(box: Floats, is_person: bool) -> Floats:
    """Weights over a box, for where its object most likely is. A person's are on the chest."""
    (width, height), row, reach = box[2:] - box[:2], 0.5, (0.25, 0.25)
    if is_person:  # a tall box has legs in it, and a square one is head and shoulders
        tallness = height / max(width, 1)
        row = float(np.interp(tallness, [1, 2.5], [0.6, 0.33]))
        reach = 0.2, float(np.interp(tallness, [1, 2.5], [0.2, 0.11]))
    return np.asarray(
        np.exp(-(((_ALONG[:, None] - row) / reach[1]) ** 2 + ((_ALONG - 0.5) / reach[0]) ** 2) / 2)
    )


def covered(box: Floats, others: Floats) -> Floats:
    """Over the same grid, 1 where one of the other boxes lies."""
    x, y = box[:2, None] + _ALONG * (box[2:] - box[:2])[:, None]
    across = (others[:, :1] < x) & (x < others[:, 2:3])
    down = (others[:, 1:2] < y) & (y < others[:, 3:])
    return np.asarray((down[:, :, None] & across[:, None]).any(0), float)


def sharpness(crop: Image.Image) -> float:
    """The mean step between neighbouring pixels, in levels of 255, at a size that a glance takes in."""
    gray = np.asarray(crop.convert("L").resize((2 * _SIDE, 2 * _SIDE), Image.Resampling.BILINEAR), float)
    return float(np.hypot(*np.gradient(gray)).mean())


def _above(value: Floats | float, least: Floats | float, softness: float = 0.07) -> Floats:
    return np.asarray((1 + np.tanh((value - least) / softness / 2)) / 2)
