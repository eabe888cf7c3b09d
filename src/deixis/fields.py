"""The checks on a scene's fields. Each gives the value as it is kept, or an error that names the field."""

import math
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from deixis.errors import InputError
from deixis.text import as_seen

Box = tuple[float, float, float, float]
Vector = tuple[float, float, float]
Triple = tuple[str, str, str]
"""`(subject id, relation, object id)`: `("a", "left", "b")` reads "a is to the left of b"."""
Scores = tuple[tuple[str, float], ...]
"""Words with a detector's score for each. They may be given as a mapping, and `dict` makes one of them."""
GivenScores = Mapping[str, float] | Scores

MAX_LABEL_LENGTH = 1_000
MAX_IMAGE_SIDE = 10**7
MAX_COORDINATE = 10**12
"""Areas and squared distances of such numbers are finite even in single precision."""


def as_label(field: str, label: str) -> str:
    if not isinstance(label, str) or not (tidy := _tidied(field, label)):
        raise InputError(f"{field} must be text that isn't blank, not {label!r}")
    return tidy


@lru_cache(maxsize=4096)
def _tidied(field: str, label: str) -> str:
    """Labels that look the same come out as one string, which is also stored and pickled once."""
    if len(label) > MAX_LABEL_LENGTH:
        raise InputError(
            f"{field} has {len(label):,} characters, but the limit is {MAX_LABEL_LENGTH:,}: {label[:20]!r}..."
        )
    return " ".join(as_seen(label).split() or label.split())


def as_labels(field: str, labels: Iterable[str]) -> tuple[str, ...]:
    if isinstance(labels, tuple) and not labels:  # the usual case, millions of times in a large file
        return ()
    listed = (labels,) if isinstance(labels, str) else tuple(labels)
    try:
        return _distinct_labels(field, listed)
    except TypeError:  # what can't be hashed is no label either
        return _distinct_labels.__wrapped__(field, listed)


@lru_cache(maxsize=1024)
def _distinct_labels(field: str, labels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple({as_label(field, label): None for label in labels})


def as_numbers(field: str, values: Iterable[float], count: int) -> tuple[float, ...]:
    try:
        numbers = tuple(map(float, values))
    except (TypeError, ValueError, OverflowError):
        numbers = ()
    if len(numbers) == count and math.hypot(*numbers) <= MAX_COORDINATE:  # false for NaN too
        return numbers
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise InputError(f"{field} must be {count} finite numbers, not {values!r}")
    if abs(largest := max(numbers, key=abs)) > MAX_COORDINATE:
        raise InputError(f"{field} has {largest:g}, but the limit is {MAX_COORDINATE:g} either side of 0")
    return numbers


def as_score(score: float) -> float:
    (value,) = as_numbers("score", [score], 1)
    if not 0 <= value <= 1:
        raise InputError(f"score must be from 0 to 1, not {score}")
    return value


def by_word(field: str, given: Any, checked: Callable[[Any], Any]) -> tuple[tuple[str, Any], ...]:
    try:
        entries = dict(given)
    except (TypeError, ValueError):
        raise InputError(f"{field} must map words to scores, not {given!r}") from None
    try:
        return tuple([(as_label("a key", word), checked(value)) for word, value in entries.items()])
    except InputError as error:
        raise InputError(f"{field}: {error}") from None


def as_scores_by_kind(given: Any) -> tuple[tuple[str, Scores], ...]:
    return by_word("attribute_scores", given, lambda scores: by_word("each kind", scores, as_score))


def as_extent(field: str, pixels: float | None) -> float | None:
    if pixels is None:
        return None
    (value,) = as_numbers(field, [pixels], 1)
    if value <= 0:
        raise InputError(f"{field} must be above 0, not {pixels}")
    if value > MAX_IMAGE_SIDE:
        raise InputError(f"{field} is {value:,.0f} pixels, but the limit is {MAX_IMAGE_SIDE:,}")
    return int(value) if value.is_integer() else value


def as_triples(given: Iterable[Sequence[str | int]], ids: dict[str, str]) -> tuple[Triple, ...]:
    """`ids` maps each id to itself, so that relations share their strings with the objects."""
    listed: list[Any] = list(given)
    if not listed:
        return ()
    if set(map(type, listed)) == {tuple}:
        with suppress(KeyError, TypeError, ValueError):  # numbers for ids, or a fault to explain below
            triples = tuple(dict.fromkeys(map(_shared_triple, listed)))
            subjects, _, others = zip(*triples, strict=True)
            if ids.keys() >= {*subjects, *others}:
                return triples
    return tuple(dict.fromkeys([_triple(triple, ids) for triple in listed]))


def _triple(triple: Sequence[Any], ids: dict[str, str]) -> Triple:
    if isinstance(triple, str) or len(triple) != 3:
        raise InputError(f"a relation is (subject id, name, object id), not {triple!r}")
    subject, other = str(triple[0]), str(triple[2])
    if subject not in ids or other not in ids:
        missing = other if subject in ids else subject
        raise InputError(f"the relation {list(triple)} names {missing!r}, which is no object's id")
    return ids[subject], as_label("a relation's name", triple[1]), ids[other]


@lru_cache(maxsize=1 << 12)
def _shared_triple(triple: Triple) -> Triple:
    """Scenes with many relations mostly have the same ones, and each is then sent to a worker once."""
    subject, name, other = triple
    return sys.intern(subject), _relation(name), sys.intern(other)


@lru_cache(maxsize=1024)
def _relation(name: str) -> str:
    return as_label("a relation's name", name)


def as_vector(field: str, values: Iterable[float]) -> Vector:
    x, y, z = as_numbers(field, values, 3)
    return x, y, z


def as_direction(field: str, values: Iterable[float]) -> Vector:
    """Scaled to a length of 1."""
    x, y, z = as_vector(field, values)
    length = math.hypot(x, y, z)
    if not length:
        raise InputError(f"{field} has no length")
    if math.isclose(length, 1, abs_tol=1e-6):  # so that saving and loading a scene changes nothing
        return x, y, z
    return x / length, y / length, z / length


def as_size(values: Iterable[float]) -> Vector:
    """One length may be 0, as a poster's thickness is."""
    size = as_vector("size", values)
    if min(size) < 0 or size.count(0) > 1:
        raise InputError(f"size must be 3 full lengths, none negative and at most one 0, not {list(size)}")
    return size


def as_heading(heading: float) -> float:
    try:
        (radians,) = as_numbers("heading", [heading], 1)
    except InputError:
        raise InputError(f"heading must be one finite number, in radians, not {heading!r}") from None
    return radians
