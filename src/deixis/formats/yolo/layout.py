"""Where a YOLO data set keeps its label files, and the pictures that go with them."""

import glob
import re
from collections.abc import Iterable
from pathlib import Path

from deixis.errors import InputError
from deixis.formats.bounds import Bounds, absolute
from deixis.formats.detection import detect, lists_pictures
from deixis.formats.files import read_start, read_text, visible_files
from deixis.formats.own_output import is_own_output
from deixis.formats.source import Source, within
from deixis.formats.splits import split_among, split_of_file
from deixis.formats.yolo.config import CONFIG_SUFFIXES, NAME_LISTS, Config, located

_LABELS = r"labels([-_].*)?"
_OUTSIDE = "labels outside the data set, left out (to allow them, name their pictures' folder with --images)"


def label_files(source: Source, config: Config | None) -> dict[Path, str | None]:
    """The label files that the input stands for, each with the split that `config` gives it.

    `config` is the input itself, or the one nearest to it.
    """
    if source.input.is_dir():
        every = _labels_among(source.files, source)
        is_own = config and config.path.parent == source.input and config.path.suffix.lower() != ".data"
        if config is None or not is_own or not (chosen := _of_splits(config, source)):
            return dict.fromkeys(every)
        for path in sorted(set(every) - set(chosen)):
            source.note(f"label files in no split of {config.path.name}, left out", source.relative(path))
        return chosen
    if config is None or source.input.suffix.lower() not in CONFIG_SUFFIXES:
        if not lists_pictures(read_start(source.input)):
            return {source.input: None}
        finder = _Finder(source)
        if not (listed := finder.of_list(source.input)):
            finder.tell_of_outside(is_fatal=True)
        return dict.fromkeys(listed, split_of_file(source.stem))
    if not config.splits:
        return dict.fromkeys(_of_folder(source.folder, source))
    if chosen := _of_splits(config, source):
        _tell_of_other_folders(chosen, config, source)
        return chosen
    raise InputError(
        f"no labels were found for its splits ({', '.join(config.splits)}): name their folder instead"
    )


def picture_folder(labels: Path) -> Path:
    """labels/val and labels_seg/val go with images/val."""
    swapped = _swapped(labels, _LABELS, "images")
    if swapped == labels:  # the input may have been named from inside that folder
        swapped = _swapped(labels.absolute(), _LABELS, "images")
    return swapped if swapped.is_dir() else labels


def _swapped(path: Path, pattern: str, replacement: str) -> Path:
    for place in reversed(range(len(path.parts))):
        if re.fullmatch(pattern, path.parts[place], re.IGNORECASE):
            return Path(*path.parts[:place], replacement, *path.parts[place + 1 :])
    return path


def _tell_of_other_folders(chosen: Iterable[Path], config: Config, source: Source) -> None:
    """Such as `labels/test` or `test/labels`, beside the splits that are named."""
    folders = {absolute(path.parent) for path in chosen}
    beside: set[Path] = set()
    for folder in folders:
        if re.fullmatch(_LABELS, folder.parent.name):
            beside.update(folder.parent.glob("*/"))
        elif re.fullmatch(_LABELS, folder.name) and split_among([folder.parent.name]):
            beside.update(folder.parent.parent.glob(f"*/{glob.escape(folder.name)}/"))
    for folder in sorted(beside - folders):
        if any(folder.glob("*.txt")) and not any(folder in each.parents for each in folders):
            source.note(
                f"folders of labels in no split of {config.path.name}, left out", source.relative(folder)
            )


def _of_splits(config: Config, source: Source) -> dict[Path, str | None]:
    home = config.path.parent
    root = located(home, config.root, source.bounds.holds) or located(home, config.root) or home
    finder = _Finder(source, root)
    files: dict[Path, str | None] = {}
    missing = []
    for split, name in (config.splits | config.other_paths).items():
        forms = _label_places(Path(split.replace("\\", "/")))
        places = (finder.locate(start, form) for form in forms for start in dict.fromkeys([root, home]))
        found = (
            _of_folder(place, source) if place.is_dir() else finder.of_list(place)
            for place in places
            if place and (split in config.splits or place.is_dir() or lists_pictures(read_start(place)))
        )
        if labels := next(filter(None, found), None):
            files |= {path: name for path in labels if path not in files}
        elif split in config.splits:
            missing.append(split)
    if files and missing:
        source.remark(f"no labels were found for {', '.join(missing)}, which {config.path.name} names")
    if missing:
        finder.tell_of_outside(is_fatal=not files and not source.input.is_dir())
    return files


def _label_places(pictures: Path) -> list[Path]:
    """Ultralytics keeps labels in a parallel folder, and Darknet beside the pictures."""
    return list(dict.fromkeys([_swapped(pictures, "images|JPEGImages", "labels"), pictures]))


def _of_folder(folder: Path, source: Source) -> list[Path]:
    return _labels_among(sorted(visible_files(folder)), source)


class _Finder:
    """Follows written paths to labels, inside the data set or the `root` that its YAML file declares."""

    def __init__(self, source: Source, root: Path | None = None) -> None:
        self._source = source
        self._root = root and Bounds(root)
        self._outside: list[Path] = []

    def locate(self, folder: Path, written: Path) -> Path | None:
        return located(folder, written, self._is_allowed)

    def of_list(self, path: Path) -> list[Path]:
        """The labels of the pictures that a file lists."""
        source, files = self._source, []
        with within("" if path == source.input else source.relative(path)):
            lines = [line.strip() for line in read_text(path).splitlines() if line.strip()]
        for line in lines:
            beside = Path(re.sub(r"\.\w+$", "", line.replace("\\", "/")) + ".txt")
            refused = len(self._outside)
            if found := next(
                filter(None, (self.locate(path.parent, at) for at in _label_places(beside))), None
            ):
                files.append(found)
            elif len(self._outside) > refused:
                source.note(_OUTSIDE, str(self._outside[-1]))
            else:
                source.note("listed pictures without a label file, left out", line)
        return list(dict.fromkeys(files))

    def tell_of_outside(self, is_fatal: bool) -> None:
        if self._outside and is_fatal:
            raise InputError(f"names only {_OUTSIDE}: {self._outside[0]}")
        if self._outside:
            self._source.remark(f"it names {_OUTSIDE}: {self._outside[0]}")

    def _is_allowed(self, path: Path) -> bool:
        bounds = self._source.bounds
        pictures = _swapped(absolute(path), _LABELS, "images")
        if bounds.holds(path) or (self._root and self._root.holds(path)):
            return True
        if bounds.images and (
            pictures.is_relative_to(bounds.images) or bounds.images.is_relative_to(pictures)
        ):
            return True
        self._outside.append(path)
        return False


def _labels_among(files: list[Path], source: Source) -> list[Path]:
    labels = []
    for path in files:
        if path.suffix.lower() != ".txt" or (path.name.lower() in NAME_LISTS and not detect(path)):
            continue
        with within(path):
            start = read_start(path).lstrip()
        if lists_pictures(start) or (source.names and path.samefile(source.names)):
            continue
        if not start[:1].isdecimal() and is_own_output(path):
            continue
        # A file that starts with a number, or isn't text, is a label file however broken the rest is.
        if not re.match("[A-Za-z#=]", start) or detect(path):
            labels.append(path)
        else:
            source.note("text files that aren't labels, left out", source.relative(path))
    return labels
