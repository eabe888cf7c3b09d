"""The tables of cues.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

Tokens = tuple[str, ...]


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))


def _phrases(listed: str) -> list[str]:
    phrases = []
    for pattern in listed.split(","):
        choices = [part.split("|") for part in re.split(r"[()]", pattern)]
        phrases += [" ".join("".join(parts).split()) for parts in product(*choices)]
    return phrases


@cache
def cues() -> dict[Tokens, tuple[str, str]]:
    """For each phrase, its role and its meaning. Of two entries, the earlier holds."""
    found: dict[Tokens, tuple[str, str]] = {}
    for role, table in _tables().items():
        for meaning, listed in table.items() if role != "names" else ():
            for phrase in _phrases(listed):
                found.setdefault(tuple(phrase.split()), (meaning if role == "other" else role, meaning))
    return found


def looks() -> dict[str, str]:
    return dict(_tables()["names"]["looks"])


@cache
def other_names() -> dict[str, set[str]]:
    """For a word, the names that a thing may be labelled with when people call it so."""
    names: dict[str, set[str]] = {}
    for group in map(_phrases, _tables()["names"]["alike"]):
        for word in group:
            names.setdefault(word, set()).update(group)
    for broad, listed in _tables()["names"]["kinds"].items():
        for word in _phrases(listed):
            names.setdefault(word, set()).add(broad)
    return names
