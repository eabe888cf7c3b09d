"""Finding the files of labels in a folder, and the one format that they are in."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from deixis.errors import InputError
from deixis.formats.class_codes import is_listing
from deixis.formats.detection import LABEL_SUFFIXES, SUFFIXES, detect
from deixis.formats.files import read_start, visible_files
from deixis.formats.own_output import is_own_output, is_saved_scenes
from deixis.formats.packing import suffix_of
from deixis.formats.pictures import PERCEIVE_FIRST, is_picture
from deixis.formats.source import Source, within
from deixis.formats.table.layout import heading_key, looks_like_table
from deixis.formats.yolo.config import NAME_LISTS, nearest_config
from deixis.scene import some_of

# Release 0.1.0 passed these over, and a folder that it read must give the same scenes.
_LATER = frozenset({"label-studio", "via", "createml", "bdd100k", "dota", "mot", "kitti", "vla-3d", "ros"})
_BROKEN = "broken"
_SAMPLE = 20  # once this many files of one folder and suffix agree, the rest aren't opened twice


def survey(source: Source, format: str | None) -> tuple[str, list[Path]]:
    """A folder's format, unless it is given, and its files in that format, at any depth."""
    wanted = SUFFIXES[format] if format else LABEL_SUFFIXES
    files = _files(source.path, wanted, is_chosen=format is not None)
    if source.columns:  # a table without a header shows no format
        tables = [path for path in files if not is_listing(path) and path != source.names]
        texts = (path for path in _files(source.path, [".txt"], is_chosen=True) if looks_like_table(path))
        if chosen := tables or list(texts):
            return format or "csv", chosen
    found: dict[str | None, list[Path]] = {}
    for kind, path in _formats(files, source):
        found.setdefault(kind, []).append(path)
    broken = found.pop(_BROKEN, [])
    if format is None:
        if not found.keys() - {None}:
            return "csv", _unheaded_tables(found.get(None, []), source)
        format = _likeliest({kind: paths for kind, paths in found.items() if kind}, source)
    if format == "yolo":  # an image without objects has an empty file, which shows no format
        chosen = [path for path in files if path.suffix.lower() in SUFFIXES["yolo"]]
    else:
        # The reader says what is wrong with a broken file, and with all of them if `--format` fits none.
        suspects = [path for path in broken if suffix_of(path) in SUFFIXES[format]]
        chosen = sorted(found[format] + suspects) if format in found else files
    if format in ("kitti", "dota"):  # so has one of these, beside the others
        folders = {path.parent for path in chosen}
        blank = (path for path in found.get(None, ()) if path.parent in folders and _is_blank_text(path))
        chosen = sorted({*chosen, *blank})
    if format == "csv" and (masks := set(filter(_lists_masks, chosen))) < set(chosen):
        for path in sorted(masks):
            source.note("tables of masks beside those of boxes, left out", source.relative(path))
        chosen, files = ([path for path in paths if path not in masks] for paths in (chosen, files))
    if not chosen:
        raise InputError(f"holds no {' or '.join(SUFFIXES[format])} files")
    passed_over = {path for path in set(files) - set(chosen) if not _is_companion(path)}
    for kind, paths in found.items():
        for path in paths:
            if path in passed_over and (kind or suffix_of(path) in SUFFIXES[format]):
                source.note(f"files that aren't in the {format} format, left out", source.relative(path))
    if format == "kitti":
        chosen = [path for path in chosen if path.parent.name != "calib"] or chosen
    return format, chosen


def _unheaded_tables(unknown: list[Path], source: Source) -> list[Path]:
    """Where no file shows a format, the tables, whose reader says what they lack. Else it says so itself."""
    for path in unknown[:_SAMPLE]:
        with within(source.relative(path)):
            if "\0" in read_start(path):
                raise UnicodeError
    texts = (path for path in unknown if suffix_of(path) in (".txt", *SUFFIXES["csv"]))
    if tables := [path for path in texts if looks_like_table(path) and not _is_companion(path)]:
        return tables
    strange = [source.relative(path) for path in unknown]
    which = f" ({some_of(strange, 3)} fit{'s' * (len(strange) == 1)} none: --format says why)" * bool(strange)
    if any(is_picture(path.name) for path in source.path.rglob("*")):
        raise InputError(f"holds images, but no files of labels in a known format{which}: {PERCEIVE_FIRST}")
    raise InputError(f"holds no files of labels in any of the formats {', '.join(SUFFIXES)}{which}")


def _is_companion(path: Path) -> bool:
    return (
        is_listing(path) or path.name.lower() in (*NAME_LISTS, "data.yaml") or path.name.startswith("README")
    )


def _lists_masks(path: Path) -> bool:
    """Open Images' has only some of a picture's objects, so the others would be missed as rivals."""
    with suppress(OSError, InputError):  # told when its turn comes
        return heading_key(read_start(path, 100)).startswith("maskpath")
    return False


def _is_blank_text(path: Path) -> bool:
    return suffix_of(path) == ".txt" and not read_start(path).strip()


def _files(folder: Path, suffixes: Collection[str], is_chosen: bool) -> list[Path]:
    """Deixis's own output counts only where the folder is nothing but an export."""
    every = list(visible_files(folder))
    fitting = sorted(path for path in every if suffix_of(path) in suffixes)
    if files := [path for path in fitting if not is_own_output(path)]:
        return files
    is_export = is_chosen or not any(is_picture(path.name) for path in every)
    return [path for path in fitting if is_export and suffix_of(path) in (".json", ".csv")]


def _formats(files: list[Path], source: Source) -> Iterator[tuple[str | None, Path]]:
    seen: dict[tuple[Path, str], list[str | None]] = {}
    for path in files:
        kinds = seen.setdefault((path.parent, suffix_of(path)), [])
        agree = len(kinds) >= _SAMPLE and kinds[-1] and len(set(kinds[-_SAMPLE:])) == 1
        if agree and not (suffix_of(path) == ".json" and is_saved_scenes(path)):
            yield kinds[-1], path
            continue
        try:
            with within(source.relative(path)):
                kinds.append(detect(path))
        except InputError:
            if not source.skip_invalid:
                raise
            yield _BROKEN, path
        else:
            yield kinds[-1], path


def _likeliest(found: dict[str, list[Path]], source: Source) -> str:
    """Labels in the folder itself come before those in its subfolders, and any before a saved copy."""
    if len(found) > 1 and all(map(is_saved_scenes, found.get("deixis", ()))):
        found.pop("deixis", None)
    if "coco-results" in found and source.annotations:
        return "coco-results"
    if "coco" in found:
        found.pop("coco-results", None)
    if found.keys() & {"dota", "mot"} and all(suffix_of(path) != ".txt" for path in found.get("yolo", ())):
        found.pop("yolo", None)  # Roboflow puts a data.yaml beside DOTA's files
    if any(_is_readable(kind, found[kind], source) for kind in found.keys() - _LATER):
        found = {kind: paths for kind, paths in found.items() if kind not in _LATER}
    nearest = [kind for kind, paths in found.items() if any(path.parent == source.path for path in paths)]
    kinds = nearest or list(found)
    if len(kinds) > 1:
        listing = ", ".join(f"{kind} ({source.relative(found[kind][0])})" for kind in kinds)
        raise InputError(
            f"holds labels in several formats, {listing}: name a file or subfolder, or use --format"
        )
    return kinds[0]


def _is_readable(kind: str, paths: list[Path], source: Source) -> bool:
    """Any list of numbers looks like YOLO's, which can't be read without class names."""
    return kind != "yolo" or bool(source.names or nearest_config(paths[0].parent))
