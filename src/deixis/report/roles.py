"""The objects and words that a description is about: its target, its landmarks and its rivals."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import deixis
from deixis.description import Description
from deixis.errors import InputError
from deixis.rechecking import is_same_picture, meant_by
from deixis.scene import Scene

STATUS_WORDS = {"no_target": "negative", "not_found": "not found"}
_DUPLICATE = "the same as object "


class Piece(NamedTuple):
    """A stretch of a sentence. Its `role` is "target", "landmark" or nothing."""

    text: str
    role: str = ""


class Roles(NamedTuple):
    """A negative has no target: all that its noun fits are rivals. A set has several."""

    targets: list[str]
    landmarks: list[str]
    rivals: list[str]


def pieces(record: Description) -> list[Piece]:
    """Of the sentence or, where there is none, of the name and the reason."""
    if not record.text:
        why = " ".join(
            filter(None, [record.reason or status_word(record), record.question and f"({record.question})"])
        )
        return [Piece(record.name or "object", "target"), Piece(f": {why}")]
    found, reached = [], 0
    for (start, end), place in sorted((span, place) for place, span in enumerate(record.spans)):
        if reached <= start < end <= len(record.text):
            role = "landmark" if place else "target"
            found += [Piece(record.text[reached:start]), Piece(record.text[start:end], role)]
            reached = end
    return [piece for piece in (*found, Piece(record.text[reached:])) if piece.text]


def status_word(record: Description) -> str:
    return "set" if record.targets else STATUS_WORDS.get(record.status, record.status)


def check_belongs(record: Description, scene: Scene) -> None:
    if record.scene != scene.id:
        fault = f"it is of scene {record.scene}, not of scene {scene.id}"
    elif not is_same_picture(record, scene, may_be_stale=True):
        fault = f"its picture is {record.image}, and that of scene {scene.id} is {scene.image}"
    elif gone := {each.id for each in meant_by(record)}.difference(member.id for member in scene.objects):
        fault = f"scene {scene.id} has no object {min(gone)}"
    else:
        return
    raise InputError(f"record {record.id}: {fault}: give the labels that were described")


def roles_in(records: Iterable[Description], scene: Scene) -> list[Roles]:
    namesakes: dict[tuple[str | None, str | None], list[str]] = {}
    found = []
    for record in records:
        check_belongs(record, scene)
        targets = [each.id for each in meant_by(record)]
        landmarks = [landmark.id for landmark in record.landmarks]
        rivals = record.rivals
        if record.text and not rivals:
            key = _noun(record), record.name
            if key not in namesakes:
                namesakes[key] = _namesakes(record, key[0], scene)
            rivals = namesakes[key]
        elif record.reason and record.reason.startswith(_DUPLICATE):
            rivals = [record.reason.removeprefix(_DUPLICATE)]
        mentioned = {*targets, *landmarks}
        found.append(Roles(targets, landmarks, [id for id in rivals if id not in mentioned]))
    return found


def _noun(record: Description) -> str | None:
    own = (str(clause[0]) for clause in record.clauses or () if clause[1:] == [0])
    return next((predicate for predicate in own if predicate.startswith("noun:")), None)


def _namesakes(record: Description, noun: str | None, scene: Scene) -> list[str]:
    """The lexicon knows that a person may be a man. The paper's language goes by the name alone."""
    config = record.settings.get("config")
    # A record may hold a configuration, but not name a file to read.
    if noun and isinstance(config, dict):
        try:
            return deixis.resolve(scene, f"{json.dumps(noun)}(z0)", config=config).possible
        except InputError:  # the labels have changed, which `deixis check` reports
            pass
    return [member.id for member in scene.objects if record.name in (None, member.name)]
