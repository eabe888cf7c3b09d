"""What a user may change about the natural language, and the TOML file that holds it."""

import os
import tomllib
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import msgspec

from deixis.errors import InputError
from deixis.language import orders, presence
from deixis.language.families import FAMILIES
from deixis.language.layout import Margin
from deixis.language.lexicon.tables import Tables
from deixis.language.rooms.families import ROOM_FAMILIES
from deixis.text import open_text

_MARGINS = orders.MARGINS | presence.MARGINS
_MARGINS |= {name: margin for family in FAMILIES for name, margin in family.margins.items()}
ROOM_MARGINS = {
    name: margin
    for family in ROOM_FAMILIES
    for name, margin in family.margins.items()
    if name not in _MARGINS
}
_MARGINS |= ROOM_MARGINS
_COSTS = {
    name: Margin(cost, 0.001, 1000)
    for family in (*FAMILIES, *ROOM_FAMILIES)
    for name, cost in family.costs.items()
}


def _numbers(name: str, entries: Mapping[str, Margin]) -> tuple[str, type, Any]:
    fields = [
        (key, Annotated[float, msgspec.Meta(ge=least, le=most)], float(default))
        for key, (default, least, most) in entries.items()
    ]
    table = msgspec.defstruct(name, fields, frozen=True, forbid_unknown_fields=True)
    return name, table, table()


_File = msgspec.defstruct(
    "_File",
    [("without", tuple[str, ...] | str, ()), _numbers("margins", _MARGINS), _numbers("costs", _COSTS)],
    bases=(Tables,),
)


class Config(NamedTuple):
    """`words` are the user's additions to the lexicon, as plain data."""

    without: tuple[str, ...] | str
    margins: dict[str, float]
    costs: dict[str, float]
    words: dict[str, Any]


ConfigSource = str | os.PathLike[str] | Mapping[str, Any]


def load_config(source: ConfigSource | None) -> Config:
    """From a TOML file, or from the same tables as a mapping."""
    if source is None:
        return _parse("", "config")
    if isinstance(source, Mapping):
        return _convert(source, "config")
    with open_text(source) as file:
        return _parse(file.read(), os.fspath(source))


@lru_cache(maxsize=8)
def _parse(text: str, name: str) -> Config:
    try:
        return _convert(tomllib.loads(text), name)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{name}: isn't valid TOML: {error}") from None


def _convert(tables: Mapping[str, Any], name: str) -> Config:
    try:
        given = _lower_keys(tables, name)
        checked = msgspec.json.decode(msgspec.json.encode(msgspec.convert(given, _File)))
    except msgspec.ValidationError as error:
        cause = str(error).replace(" - at `$.", " in `")
        cause = cause.replace("Object contains unknown field", "unknown key")
        raise InputError(f"{name}: {cause[0].lower()}{cause[1:]}") from None
    without, margins, costs = (checked.pop(table) for table in ("without", "margins", "costs"))
    if margins["min_area"] > _MARGINS["min_area"].default and "never_small" not in given["margins"]:
        margins["never_small"] = 1.0  # or raising `min_area` would do nothing in most pictures
    return Config(without, margins, costs, {name: table for name, table in checked.items() if table})


def _lower_keys(value: Any, name: str) -> Any:
    if not isinstance(value, Mapping):
        return value
    lowered = {str(key).lower(): _lower_keys(inner, name) for key, inner in value.items()}
    if len(lowered) < len(value):
        raise InputError(f"{name}: two of the keys {', '.join(map(str, value))} differ only in letter case")
    return lowered
