"""An audit's lines as records, so that they are reviewed and exported as any others are."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from deixis.auditing.audited import Audited, is_audit, load_audit
from deixis.description import SET_FORMAT, Description, in_pixels, load_records
from deixis.errors import InputError, InputWarning
from deixis.scene import Scene


class AuditedRecord(Description, frozen=True, kw_only=True, dict=True):
    """Someone's own words, which stand whatever the labels say of them."""

    audit: Audited


def records_in(path: str | os.PathLike[str], scenes: Mapping[str, Scene] | None) -> Iterator[Description]:
    """Of a file that `describe` or `audit` wrote."""
    if not is_audit(path):
        return load_records(path)
    if scenes is None:
        raise InputError(f"{path}: is an audit, which holds no boxes: give the labels as --scenes")
    return _as_records(path, scenes)


def without_doubted(records: Iterable[Description], left_out: Counter[str]) -> Iterator[Description]:
    for record in records:
        is_undecided = record.review not in ("accepted", "edited", "reviewer")
        if (
            isinstance(record, AuditedRecord)
            and is_undecided
            and record.audit.outcome in ("wrong", "ambiguous")
        ):
            left_out["that the audit doubts, and no review accepts"] += 1
        else:
            yield record


def _as_records(path: str | os.PathLike[str], scenes: Mapping[str, Scene]) -> Iterator[AuditedRecord]:
    unmatched = 0
    for audited in load_audit(path):
        if audited.outcome == "unmatched":
            unmatched += 1
        else:
            yield _record(audited, scenes.get(audited.scene or ""))
    if unmatched:
        message = f"{path}: rows that the audit matched to no object, left out: {unmatched:,}"
        warnings.warn(message, InputWarning, stacklevel=2)


def _record(audited: Audited, scene: Scene | None) -> AuditedRecord:
    """Its scene or its object may be gone by now, which a recheck will say."""
    members = {member.id: member for member in scene.objects} if scene else {}
    meant = [members[id] for id in audited.targets if id in members]
    target = audited.targets[0] if audited.targets else ""
    labels: dict[str, Any] = {}
    if scene and meant:
        labels = {"name": meant[0].name, "category_id": meant[0].category_id}
        namesakes = sum(member.name == meant[0].name for member in scene.objects)
        labels["same_name_rivals"] = max(namesakes - len(meant), 0)
    if len(audited.targets) > 1:
        boxes = [
            in_pixels(members[id].box, scene) if scene and id in members else None for id in audited.targets
        ]
        labels |= {"format": SET_FORMAT, "targets": audited.targets, "boxes": boxes}
    elif scene and meant:
        labels |= {"box": in_pixels(meant[0].box, scene), "point": in_pixels(meant[0].point, scene)}
    return AuditedRecord(
        id=f"{audited.scene}:{target}:{'a' if target else 'n'}{audited.number}",
        scene=audited.scene or "",
        target=target,
        language="natural",
        image=audited.image,
        status="unproved" if target else "no_target",
        text=audited.text,
        rivals=audited.others,
        audit=audited,
        **labels,
    )
