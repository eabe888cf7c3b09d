"""Records beside the labels as they are now: what still holds is brought up to date, the rest left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

import deixis
from deixis.auditing.records import AuditedRecord
from deixis.description import Description, Landmark, in_pixels
from deixis.errors import ExpressionError
from deixis.formats.coded import calls_by_code, coded
from deixis.scene import UNLABELLED, Scene, SceneObject
from deixis.text import as_seen

_SLACK = 0.02  # pixels that rounding may move a box
_VARIABLE = re.compile(r'"(?:[^"\\]|\\.)*"|\bz(\d)(?=\s*[,)])')  # a quoted name is passed over whole

_CAUSES = {"wrong": "whose sentence is now wrong", "ambiguous": "whose sentence is now ambiguous"}
_UNCHECKED = "are unchecked: their words are outside Deixis's English"
_UNLABELLED = "whose object a model found, and has no label or sentence"
_MOVED = "have a box or a name that has changed, and still hold: the labels' are given"


class _StaleError(Exception):
    """Its arguments are the cause to count by, and what is wrong with this record."""


class Recheck:
    """`left_out` counts records by cause, and `notes` counts what to know of those that are kept."""

    def __init__(self, scenes: Mapping[str, Scene], format: str = "", *, landmarks: bool = False) -> None:
        """`format` is the labels', if known. With `landmarks`, each unique landmark is proved so anew."""
        from deixis.api.checking import Checker  # NumPy is slow to load

        self._checker = Checker(scenes)
        self.left_out: Counter[str] = Counter()
        self.notes: Counter[str] = Counter()
        self.first_fault = ""
        self._scenes = scenes
        self._format = format
        self._landmarks = landmarks

    def current(self, records: Iterable[Description]) -> Iterator[Description]:
        for record in records:
            try:
                yield self._current(record)
            except _StaleError as stale:
                self.left_out[stale.args[0]] += 1
                self.first_fault = self.first_fault or f"record {record.id}: {stale.args[1]}"

    def is_of_same_objects(self, record: Description) -> bool:
        """Its picture, targets and landmarks are as they were. It is quick, and blind to a new rival."""
        try:
            scene = self._scene(record)
        except _StaleError:
            return False
        members = {member.id: member for member in scene.objects}
        mentioned = (*meant_by(record), *record.landmarks)
        return not any(_differs(each, members.get(each.id), scene) for each in mentioned)

    def lines(self) -> list[str]:
        """For a person."""
        left_out = [f"left out: {count:,} {cause}" for cause, count in self.left_out.items()]
        return left_out + [f"{count:,} {note}" for note, count in self.notes.items()]

    def nothing_left(self) -> str:
        causes = "; ".join(f"{count:,} {cause}" for cause, count in self.left_out.most_common())
        return f"{causes} (first: {self.first_fault}): give the labels that were described, or describe again"

    def _current(self, record: Description) -> Description:
        scene = self._scene(record)
        # A reviewer's own words stand, whatever the labels say of them, and so do those that were audited.
        stands = record.review == "reviewer" or isinstance(record, AuditedRecord)
        verdict = None if stands else self._checker.verdict(record)
        is_unread = verdict is not None and verdict.outcome == "not_understood"
        # The user's own English is read no better than the program that it was written for.
        of_program = self._checker.verdict(replace(record, text=None)) if is_unread else None
        is_negative = record.status == "no_target"
        members = {member.id: member for member in scene.objects}
        if gone := [each.id for each in meant_by(record) if each.id not in members]:
            is_found = record.look and record.look.doubt == UNLABELLED
            raise _StaleError(
                _UNLABELLED if is_found else "whose object is gone",
                f"scene {scene.id} has no object {gone[0]}",
            )
        changed = _changed(record, scene, members, of_program or verdict)
        if verdict is None or is_unread or (record.status == "likely" and verdict.outcome != "ok"):
            if changed:  # nothing proves the record of the object as it is now
                raise _StaleError("whose object has changed", f"object {changed[0]} has another box or name")
            if of_program and of_program.outcome == "not_understood":
                raise _StaleError(_CAUSES["wrong"], of_program.reason)
            if verdict and not is_unread:
                self._refuse_unlikely(record, verdict, members)
        elif verdict.outcome != "ok":
            raise _StaleError(_CAUSES[verdict.outcome], verdict.reason)
        landmarks = [self._landmark(record, place, scene, members) for place in range(len(record.landmarks))]
        if is_unread or changed:
            self.notes[_UNCHECKED if is_unread else _MOVED] += 1
        of_scene: dict[str, Any] = {
            "split": scene.split or record.split,
            "video": scene.video or record.video,
        }
        if scene.width and scene.height:
            of_scene |= {"width": scene.width, "height": scene.height}
        if is_negative:
            return replace(record, landmarks=landmarks, **of_scene)
        if record.targets:
            labels = [_labels(each, members[each.id], scene) for each in meant_by(record)]
            boxes = [each["box"] for each in labels]
            first = members.get(record.target) or members[record.targets[0]]
            named = {"name": first.name, "category_id": first.category_id}
            return replace(record, landmarks=landmarks, boxes=boxes, **of_scene, **named)
        target = members[record.target]
        point = in_pixels(target.point, scene) or record.point
        return replace(record, landmarks=landmarks, point=point, **of_scene, **_labels(record, target, scene))

    def _scene(self, record: Description) -> Scene:
        if (scene := self._scenes.get(record.scene)) is None:
            raise _StaleError("whose scene is gone", f"--scenes has no scene {record.scene}")
        if not is_same_picture(record, scene, may_be_stale=self._format == "voc"):
            fault = f"its picture is {record.image}, but in --scenes it is {scene.image}"
            raise _StaleError("whose scene has another picture", fault)
        return coded(scene) if calls_by_code(scene, record.name, record.text, record.program) else scene

    def _refuse_unlikely(
        self, record: Description, verdict: "deixis.Verdict", members: Mapping[str, SceneObject]
    ) -> None:
        """It was never proved, so doubtful rivals are no news. One that surely fits, and is as real, is."""
        found = self._checker.matches(record, verdict.expression)
        # A proposal has no program, and may speak of what was never labelled: "the man in a hat".
        if record.program and record.target not in found.possible:
            raise _StaleError(_CAUSES["wrong"], verdict.reason)
        least = members[record.target].score or 0
        rivals = (members[id] for id in found.certain if id != record.target)
        if any(rival.score is None or rival.score >= least for rival in rivals):
            raise _StaleError(_CAUSES["ambiguous"], verdict.reason)

    def _landmark(
        self, record: Description, place: int, scene: Scene, members: Mapping[str, SceneObject]
    ) -> Landmark:
        landmark = record.landmarks[place]
        member = members.get(landmark.id)
        changed = _differs(landmark, member, scene)
        unique = landmark.unique
        if changed or (unique and self._landmarks and record.status == "unique" and record.program):
            try:
                found = self._checker.matches(record, _about(record.program or "", place + 1))
            except ExpressionError:
                found = deixis.Matches([], [])
            if changed and landmark.id not in found.certain:
                raise _StaleError(
                    "whose landmark has changed", f"object {landmark.id} isn't its landmark now"
                )
            unique = unique and found.possible == [landmark.id] and not found.unlabelled
        return replace(landmark, unique=unique, **_labels(landmark, members[landmark.id], scene))


def meant_by(record: Description) -> list[Landmark]:
    """Its object, or a set's members under the record's one name. A negative means none."""
    if record.status == "no_target":
        return []
    boxed = (
        zip(record.targets, record.boxes, strict=True) if record.targets else [(record.target, record.box)]
    )
    return [Landmark(id, record.name, record.category_id, box) for id, box in boxed]


def is_same_picture(record: Description, scene: Scene, *, may_be_stale: bool) -> bool:
    """A path may have more of its folders in one than in the other, and VOC's name may be stale."""
    if not (record.image and scene.image):
        return True
    names = as_seen(record.image), as_seen(scene.image)
    shorter, longer = sorted((f"/{name}".replace("\\", "/") for name in names), key=len)
    found = record.image if may_be_stale and not scene.image_path else scene.image
    is_named_after_labels = found.rpartition(".")[0] == scene.id.rpartition("/")[2]
    return longer.endswith(shorter) or is_named_after_labels


def _about(program: str, variable: int) -> str:
    """The same program, with that variable as the object meant."""
    swapped = {"0": f"z{variable}", str(variable): "z0"}
    return _VARIABLE.sub(lambda found: swapped.get(found[1], found[0]), program)


def _changed(
    record: Description, scene: Scene, members: Mapping[str, SceneObject], verdict: "deixis.Verdict | None"
) -> list[str]:
    """The ids of those meant that have another box or name now."""
    if not record.targets:
        return [each.id for each in meant_by(record) if _differs(record, members[each.id], scene)]
    stored = meant_by(record)
    if verdict and verdict.outcome == "ok":  # "Cup" and "cup" make one set, whose record has one name
        stored = [
            each if each.id == record.target else replace(each, name=members[each.id].name) for each in stored
        ]
    return [each.id for each in stored if _differs(each, members[each.id], scene)]


def _differs(stored: Description | Landmark, member: SceneObject | None, scene: Scene) -> bool:
    if member is None or stored.name != member.name:
        return True
    then: Any = stored.box
    now = in_pixels(member.box, scene)
    if not member.box and isinstance(stored, Description):
        then, now = stored.point, in_pixels(member.point, scene)
    return bool(then and now) and any(abs(old - new) > _SLACK for old, new in zip(then, now, strict=True))


def _labels(stored: Description | Landmark, member: SceneObject, scene: Scene) -> dict[str, Any]:
    box = member.box and (in_pixels(member.box, scene) or stored.box)
    return {"name": member.name, "category_id": member.category_id, "box": box}
