"""What a YOLO data set says of itself: Ultralytics' YAML, Darknet's .data file, and lists of class names."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deixis.errors import InputError
from deixis.formats.bounds import Bounds
from deixis.formats.detection import detect
from deixis.formats.files import is_whole_number, read_text
from deixis.formats.own_output import is_own_output
from deixis.formats.source import within
from deixis.formats.splits import split_of_file, usual_name

CONFIG_SUFFIXES = (".yaml", ".yml", ".data")
NAME_LISTS = ("classes.txt", "labels.txt", "names.txt", "_darknet.labels")
_ORDER = ("train", "val", "test", "trainval")
_STANDARD_KEYS = ("train", "val", "valid", "test")
_NOT_SPLITS = frozenset({"path", "names", "nc", "download", "backup", "classes", "eval", "results"})
_OUTSIDE = "are outside the data set: to allow them, give their file with --names"
_LEVELS_UP = 2  # from labels/val or valid/labels to the data set's root


@dataclass(frozen=True)
class Config:
    path: Path
    names: dict[int, str]
    root: str = "."
    splits: dict[str, str] = field(default_factory=dict)
    """Each path of pictures, as written, and the split that it is first given for."""
    other_paths: dict[str, str] = field(default_factory=dict)
    """The same under keys that aren't known for splits, but may be."""
    keypoint_values: int = 0
    names_path: Path | None = None
    """Where the names are, if `path` only points to them."""
    standard: frozenset[str] = frozenset()
    """The splits under Ultralytics' and Darknet's own keys."""

    @property
    def files(self) -> list[Path]:
        return [self.path, self.names_path] if self.names_path else [self.path]


def read_config(path: Path) -> Config:
    """From a YAML or .data file, or from any other file as one class name a line."""
    text = read_text(path)
    if not text.strip():
        raise InputError("the file is empty")
    if path.suffix.lower() not in CONFIG_SUFFIXES:
        return Config(path, _listed_names(text))
    given = _darknet_settings(text) if path.suffix.lower() == ".data" else _yaml_settings(text)
    settings = {key.strip().lower(): value for key, value in given.items()}
    splits, other_paths = _splits(settings)
    root = next(iter(_paths("path", settings.get("path"))), ".")
    names = settings.get("names")
    names_path = located(path.parent, names, Bounds(path.parent).holds) if isinstance(names, str) else None
    if isinstance(names, str) and not names_path and located(path.parent, names):
        raise InputError(f"its names, {names}, {_OUTSIDE}")
    standard = frozenset(entry for key in _STANDARD_KEYS for entry in _paths(key, settings.get(key)))
    listed, keypoint_values = _names(names, names_path), _keypoint_values(settings)
    return Config(path, listed, root, splits, other_paths, keypoint_values, names_path, standard)


def _splits(settings: dict[str, Any]) -> tuple[dict[str, str], dict[str, str]]:
    splits: dict[str, str] = {}
    usual = {key: split for key in settings if (split := split_of_file(key))}
    for key in sorted(usual, key=lambda key: _ORDER.index(usual[key])):
        for entry in _paths(key, settings[key]):
            splits.setdefault(entry, usual[key] if usual_name(key) == usual[key] else key)
    others = {
        value: key
        for key, value in settings.items()
        if isinstance(value, str)
        and "/" in value
        and key not in {*usual, *_NOT_SPLITS}
        and value not in splits
    }
    return splits, others


def nearest_config(folder: Path) -> Config | None:
    """The class names kept in a folder of labels or just above it."""
    for place in _places_above(folder):
        configs = []
        for path in sorted(filter(_holds_names, place.iterdir())):
            with within(path):
                if path.suffix.lower() not in CONFIG_SUFFIXES and is_stray_link(path):
                    raise InputError(f"these names {_OUTSIDE}")
                configs.append(read_config(path))
        if len({tuple(sorted(config.names.items())) for config in configs}) > 1:
            files = " and ".join(str(config.path) for config in configs)
            raise InputError(f"{files} give different class names: choose one with --names")
        if configs:
            return max(configs, key=lambda config: bool(config.splits))
    return None


def nearest_keypoint_values(folder: Path) -> int:
    """From the YAML file beside the labels, for when the names come from elsewhere."""
    for place in _places_above(folder):
        for path in sorted(place.glob("*.y*ml")):
            with suppress(InputError), within(path):
                if values := _keypoint_values(_yaml_settings(read_text(path))):
                    return values
    return 0


def located(
    folder: Path, written: str | Path, is_allowed: Callable[[Path], bool] = lambda path: True
) -> Path | None:
    """A path from a config, without the leading folders that only its author's machine had."""
    parts = Path(str(written).replace("\\", "/")).parts or (".",)
    candidates = (Path(os.path.normpath(folder.joinpath(*parts[start:]))) for start in range(len(parts)))
    return next(filter(is_allowed, filter(os.path.exists, candidates)), None)


def _places_above(folder: Path) -> Iterator[Path]:
    places = (Path(os.path.normpath(folder.joinpath(*[".."] * level))) for level in range(_LEVELS_UP + 1))
    return (place for place in places if os.access(place, os.R_OK))


def is_stray_link(path: Path) -> bool:
    """Data sets share a list of names by links, but then it keeps its name."""
    return path.resolve().name != path.name and not Bounds(path.parent).holds_file(path)


def _keypoint_values(settings: dict[str, Any]) -> int:
    match settings.get("kpt_shape"):
        case None:
            return 0
        case [str(count), "2" | "3" as numbers] if is_whole_number(count):
            return int(count) * int(numbers)
    raise InputError("kpt_shape must be the number of keypoints and then 2 or 3, such as [17, 3]")


def _holds_names(path: Path) -> bool:
    suffix = path.suffix.lower()
    if path.name.startswith("."):
        return False
    if suffix in (".yaml", ".yml"):
        return path.is_file() and detect(path) == "yolo"
    return (suffix == ".names" or path.name.lower() in NAME_LISTS) and _is_list(path)


def _is_list(path: Path) -> bool:
    return path.is_file() and not detect(path) and not is_own_output(path)


def _darknet_settings(text: str) -> dict[str, Any]:
    return {key: value.strip() for key, _, value in (line.partition("=") for line in text.splitlines())}


def _yaml_settings(text: str) -> dict[str, Any]:
    import yaml

    try:
        # This loader builds only strings, lists and dicts, so a class named "no" or "1" stays text.
        settings = yaml.load(text, Loader=yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = f" (line {error.problem_mark.line + 1})" if error.problem_mark else ""
        raise InputError(f"isn't valid YAML: {error.problem}{line}") from None
    except yaml.YAMLError as error:
        raise InputError(f"isn't valid YAML: {error}") from None
    return settings if isinstance(settings, dict) else {}


def _paths(key: str, value: Any) -> list[str]:
    entries = value if isinstance(value, list) else [value or ""]
    if not all(isinstance(entry, str) for entry in entries):
        raise InputError(f"{key} must be a path or a list of paths")
    return [entry.strip() for entry in entries if entry.strip() not in ("", "~", "null")]


def _names(given: Any, path: Path | None) -> dict[int, str]:
    if not given:
        raise InputError("has no names: list the classes under the key names")
    if isinstance(given, str):
        if path is None:
            raise InputError(f"names must be a list, or a file of names, but there is no file {given!r}")
        with within(path):
            return _listed_names(read_text(path))
    pairs = given.items() if isinstance(given, dict) else ((str(id), name) for id, name in enumerate(given))
    names = {}
    for id, name in pairs:
        if not is_whole_number(id.strip()) or not isinstance(name, str) or not name.strip():
            raise InputError(f"names must give each class number a name, but has {id}: {name!r}")
        names[int(id)] = name
    return names


def _listed_names(text: str) -> dict[int, str]:
    lines = [line.strip() for line in text.rstrip().splitlines()]
    if "" in lines:
        raise InputError(
            f"line {lines.index('') + 1} is blank, which leaves the numbers of the later classes unclear: "
            "remove it, or give that class a name"
        )
    return dict(enumerate(lines))
