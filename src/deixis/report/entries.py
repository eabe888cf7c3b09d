"""What the page's script is told of a scene and of each record. `assets/entry.js` shows it."""

from collections.abc import Sequence
from typing import Any

from deixis.auditing.audited import Audited
from deixis.auditing.records import AuditedRecord
from deixis.description import Description
from deixis.report.layout import data_address, lay_out
from deixis.report.plan.surveying import Plan
from deixis.report.roles import Roles, pieces, roles_in, status_word
from deixis.scene import Scene

_PICTURE_SIDE = 900
Doubt = tuple[float, ...]


def doubt(record: Description) -> Doubt:
    """Greater for a sentence that is less sure. Of proved ones, listeners miss those with landmarks most."""
    if not record.text:
        return ()
    if isinstance(record, AuditedRecord):
        return (record.audit.suspicion or 0,)
    unsure = 0 if record.confidence is None else 1 - record.confidence
    return unsure, record.relation_count, record.same_name_rivals, len(record.text.split())


def scene_entry(scene: Scene, records: Sequence[tuple[Description, str]]) -> dict[str, Any]:
    """Each record comes with its fingerprint."""
    layout = lay_out(scene, _PICTURE_SIDE)
    names = {member.id: member.name or "object" for member in scene.objects}
    roles = roles_in([record for record, _ in records], scene)
    return {
        "id": scene.id,
        "image": scene.image,
        "aspect": layout.aspect,
        "basis": layout.basis,
        "picture": layout.picture and data_address(layout.picture),
        "plan": layout.plan and _plan_entry(layout.plan),
        "marks": [{"name": names.get(mark.id, mark.label), **mark._asdict()} for mark in layout.marks],
        "rows": [_record_entry(*known, own) for known, own in zip(records, roles, strict=True)],
    }


def _plan_entry(plan: Plan) -> dict[str, Any]:
    return plan._asdict() | {"footprints": [footprint._asdict() for footprint in plan.footprints]}


def _record_entry(record: Description, fingerprint: str, roles: Roles) -> dict[str, Any]:
    return {
        "id": record.id,
        "fingerprint": fingerprint,
        "object": ",".join(record.targets) or record.target,
        "name": record.name or "object",
        "status": status_word(record),
        "text": record.text,
        "pieces": pieces(record),
        "program": record.program,
        "confidence": record.confidence,
        "doubt": doubt(record),
        "rivalCount": len(roles.rivals) if record.targets else record.same_name_rivals,
        "relationCount": record.relation_count,
        "families": record.families,
        "seen": _seen(record),
        **roles._asdict(),
        **(_audit_entry(record.audit) if isinstance(record, AuditedRecord) else {}),
    }


def _seen(record: Description) -> str | None:
    """The words that a model vouches for, and no label."""
    own = record.targets or [record.target]
    seen = record.look.seen if record.look and record.status != "no_target" else []
    words = [f"{one.word} ({one.chance:.0%})" for one in seen if one.holds and one.id in own]
    return f"Seen by a model: {', '.join(words)}" if words else None


def _audit_entry(audit: Audited) -> dict[str, Any]:
    is_guess = not audit.proved and audit.outcome != "not_checkable"
    finding = ": ".join(filter(None, ["proved" * audit.proved, audit.reason]))
    return {
        "status": "probably " * is_guess + audit.outcome.replace("_", " "),
        "program": audit.reading,
        "audit": f"Suspicion {audit.suspicion or 0:.2f}{' · ' * bool(finding)}{finding}",
        "suggestion": audit.suggestion,
    }
