"""Pixels to scenes, and a model of a detector's mistakes. See docs/guides/perception.md."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from deixis.perception.clevr.workshop import render, train_detector
    from deixis.perception.crops import CropScorer
    from deixis.perception.looking import look
    from deixis.perception.mistakes.fitting import calibrate
    from deixis.perception.perceiving import perceive

__all__ = ["CropScorer", "calibrate", "look", "perceive", "render", "train_detector"]

# Imported when first used: `describe` asks this package about every input, and must start quickly.
_MODULES = {
    "CropScorer": "crops",
    "calibrate": "mistakes.fitting",
    "look": "looking",
    "perceive": "perceiving",
    "render": "clevr.workshop",
    "train_detector": "clevr.workshop",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
