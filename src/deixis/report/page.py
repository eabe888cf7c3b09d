"""A run as one HTML file that needs no network and no other file."""

import base64
import hashlib
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from importlib import resources
from pathlib import Path

import jinja2

from deixis.auditing.records import records_in
from deixis.decisions import LONGEST_EDIT, REVIEW_FORMAT, fingerprint
from deixis.description import Description
from deixis.errors import InputError, InputWarning
from deixis.formats.guard import refuse_overwriting
from deixis.formats.opening import open_input
from deixis.formats.pictures import warn_of_outside
from deixis.formats.reading import Reading
from deixis.formats.registry import StrPath
from deixis.rechecking import Recheck
from deixis.report.choice import Choice
from deixis.report.entries import scene_entry
from deixis.report.summary import Summary
from deixis.saving import whole_file
from deixis.scene import Scene, some_of

# The scripts share one scope, and the last starts the page.
_SCRIPTS = "elements decisions entry queue labels picture plan card browsing estimate dock keys start".split()
_STYLES = "page cards plan dock".split()
TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("deixis.report", "assets"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["grouped"] = "{:,}".format


def report(
    records: StrPath | Iterable[Description],
    output: StrPath,
    *,
    scenes: StrPath | Iterable[Scene],
    max_scenes: int = 200,
    seed: int = 0,
    title: str | None = None,
    sample: int = 100,
    only: Iterable[str | int] = (),
    part: int | None = None,
    least_sure: bool = False,
) -> int:
    """Write a page on records, or a file of them or an audit, to review. Return how many scenes it shows.

    `seed` draws `sample` sentences of the whole run. Of more than `max_scenes`, the page shows theirs and
    others at random, unless it is to show `only` some scenes, one `part` of all, counted from 1, or those
    with the `least_sure` sentences. Its charts count every record.
    Records of its scenes that no longer hold are left out, and counted in the page and in an `InputWarning`.
    """
    only = [only] if isinstance(only, str | int) else only
    choice = Choice(max_scenes, sample, seed, map(str, only), part, least_sure)
    if isinstance(scenes, str | os.PathLike):
        scenes = open_input(scenes)
    refuse_overwriting([Path(output)], records, more=scenes.inputs() if isinstance(scenes, Reading) else ())
    place = ""
    if isinstance(records, str | os.PathLike):
        place, title = f"{records}: ", title or Path(records).name
    by_id = {scene.id: scene for scene in scenes}
    format = scenes.format if isinstance(scenes, Reading) else ""
    read = _rereadable(records, by_id)
    run = hashlib.sha256()  # names the run, under which a browser keeps its decisions
    for record in read():
        run.update(fingerprint(record).encode())
        if record.scene in by_id:
            choice.add(record)
    chosen = choice.scenes() if choice.total else set()
    summary, recheck = Summary(), Recheck(by_id, format)
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # they were given the first time
        shown = _rechecked(read(), chosen, recheck, summary)
    if not shown:
        why = f": {recheck.nothing_left()}" * bool(recheck.left_out)
        raise InputError(f"{place}there are no records to show{why}")
    ids = {record.id for own in shown.values() for record, _ in own}
    for line in recheck.lines():
        warnings.warn(line, InputWarning, stacklevel=2)
    warn_of_outside(by_id[id] for id in shown)
    unfound = [name for id in shown if (name := by_id[id].image) and not by_id[id].image_path]
    if unfound and any(scene.image_path for scene in by_id.values()):
        lack = "pictures that weren't found, so their labels are drawn (--images says where to look)"
        warnings.warn(f"{lack}: {len(unfound):,} ({some_of(unfound, 3)})", InputWarning, stacklevel=2)
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in _SCRIPTS)])
    charts = summary.charts()
    page = TEMPLATES.get_template("page.html").generate(
        run={
            "id": run.hexdigest()[:16],
            "title": title or "Descriptions",
            "format": REVIEW_FORMAT,
            "sentences": charts["sentences"] + charts["negatives"],
            "sample": [id for id in choice.sample(chosen) if id in ids],
            "order": "doubt" if least_sure or charts["audited"] else "scene",
            "isWhole": len(shown) == len(summary.scenes),
            "scenes": [scene_entry(by_id[id], own) for id, own in shown.items()],
        },
        total_scenes=len(summary.scenes),
        part=part,
        parts=choice.parts,
        longest_edit=LONGEST_EDIT,
        rechecked=recheck.lines(),
        style="".join(_asset(f"{name}.css") for name in _STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **charts,
    )
    with whole_file(Path(output)) as file:
        file.writelines(text.encode(errors="replace") for text in page)
    return len(shown)


def _asset(name: str) -> str:
    return (resources.files("deixis.report") / "assets" / name).read_text(encoding="utf-8")


def _rereadable(
    records: StrPath | Iterable[Description], scenes: Mapping[str, Scene]
) -> Callable[[], Iterable[Description]]:
    """A file is read twice, so that only the records shown are held. A pipe can't be."""
    if isinstance(records, str | os.PathLike) and Path(records).is_file():
        return partial(records_in, records, scenes)
    held = list(records_in(records, scenes) if isinstance(records, str | os.PathLike) else records)
    return lambda: held


def _rechecked(
    records: Iterable[Description], chosen: set[str], recheck: Recheck, summary: Summary
) -> dict[str, list[tuple[Description, str]]]:
    """The chosen scenes' records as the labels now have them, with the fingerprints that an export will find.

    Proving a large run again takes longer than describing it, so the others are counted on trust,
    unless their own objects have changed.
    """
    shown: dict[str, list[tuple[Description, str]]] = {}
    for stored in records:
        if stored.scene not in chosen and recheck.is_of_same_objects(stored):
            summary.add(stored)
            continue
        for record in recheck.current([stored]):
            summary.add(record)
            if record.scene in chosen:
                shown.setdefault(record.scene, []).append((record, fingerprint(stored)))
    return shown
