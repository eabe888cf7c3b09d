"""Deixis answers "which one?": the shortest description that fits one object and no other."""

import importlib
from typing import TYPE_CHECKING, Any

from deixis.errors import DeixisError, ExpressionError, InputError, InputWarning
from deixis.scene import Scene, SceneObject

if TYPE_CHECKING:
    from deixis.api.batch import describe_many
    from deixis.api.checking import Verdict, check
    from deixis.api.describing import describe, describe_all
    from deixis.api.dialogue import Dialogue, Turn
    from deixis.api.grounding import Grounding, ground
    from deixis.api.resolving import Matches, resolve
    from deixis.auditing.audited import Audited
    from deixis.auditing.pipeline import audit
    from deixis.description import Description, load_records
    from deixis.formats import load, save
    from deixis.formats.rooms.messages import from_ros

__version__ = "0.1.0"
__all__ = [
    "Audited",
    "DeixisError",
    "Description",
    "Dialogue",
    "ExpressionError",
    "Grounding",
    "InputError",
    "InputWarning",
    "Matches",
    "Scene",
    "SceneObject",
    "Turn",
    "Verdict",
    "audit",
    "check",
    "describe",
    "describe_all",
    "describe_many",
    "from_ros",
    "ground",
    "load",
    "load_records",
    "resolve",
    "save",
]

# Imported when first used, so that `import deixis` loads no other library.
_LAZY = {
    "api.batch": ("describe_many",),
    "api.checking": ("Verdict", "check"),
    "api.describing": ("describe", "describe_all"),
    "api.dialogue": ("Dialogue", "Turn"),
    "api.grounding": ("Grounding", "ground"),
    "api.resolving": ("Matches", "resolve"),
    "auditing.audited": ("Audited",),
    "auditing.pipeline": ("audit",),
    "description": ("Description", "load_records"),
    "formats": ("load", "save"),
    "formats.rooms.messages": ("from_ros",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _LAZY.items():
            if name in names:
                return globals().setdefault(name, getattr(importlib.import_module(f"deixis.{module}"), name))
        if name in ("exports", "formats", "inference", "report"):
            return importlib.import_module(f"deixis.{name}")
        raise AttributeError(f"module 'deixis' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
