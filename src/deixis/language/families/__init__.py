"""The families of words. Each module listed here has a `FAMILY`: meaning, offers, contrasts and English."""

from importlib import import_module

from deixis.language.view import Predicate

_MODULES = (
    "noun",
    "attribute",
    "position",
    "relation",
    "rank",
    "size",
    "nearest",
    "region",
    "between",
    "row",
    "outermost",
    "middle",
    "comparative",
    "prominent",
    "beside",
    "negation",
    "absence",
    "clothing",
    "several",
)
FAMILIES: tuple[type[Predicate], ...] = tuple(import_module(f"{__name__}.{name}").FAMILY for name in _MODULES)
