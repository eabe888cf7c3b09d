"""Turn what was found for one object into `Description`s."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from deixis.api.looks import look_of
from deixis.api.options import Options
from deixis.api.speaker import Finding, record_id, relation_count
from deixis.description import SET_FORMAT, Description, Landmark, in_pixels
from deixis.english.sentence import write
from deixis.errors import ExpressionError
from deixis.language.rooms.view import RoomView
from deixis.language.view import Predicate, View
from deixis.logic import Program, irreplaceable
from deixis.search.stream import Candidate


def records(view: View, options: Options, target: int, findings: Sequence[Finding]) -> list[Description]:
    """The first has the object's id. Its variants and its negatives are numbered."""
    scene, member = view.scene, view.scene.objects[target]
    id = record_id(view, target)
    made: list[Description] = []
    negatives = 0
    for finding in findings:
        # A negative has no box, so that nothing can be trained to find one.
        negatives += finding.positive is not None
        made.append(
            Description(
                id=f"{id}:n{negatives}" if negatives else f"{id}:v{len(made) + 1}" if made else id,
                scene=scene.id,
                target=member.id,
                language=options.language,
                settings=options.room_settings if isinstance(view, RoomView) else options.settings,
                image=scene.image,
                width=scene.width,
                height=scene.height,
                split=scene.split,
                video=scene.video,
                name=member.name,
                category_id=member.category_id,
                box=None if negatives else in_pixels(member.box, scene),
                point=None if negatives else in_pixels(member.point, scene),
                status=finding.status,
                reason=finding.reason,
                rivals=view.ids(finding.rivals) if finding.rivals else [],
                same_name_rivals=view.namesakes(target),
                positive=None if finding.positive is None else made[finding.positive].id,
                question=finding.question,
                look=look_of(view, target, finding.candidate.program if finding.candidate else None),
                **_said(finding.candidate, view, options) if finding.candidate else {},
            )
        )
    return made


def set_records(view: View, options: Options, target: int, found: Sequence[Candidate]) -> list[Description]:
    """Of the sets that begin with an object. They have no one box, so that nothing is trained to find one."""
    made: list[Description] = []
    for candidate in found:
        finding = Finding("unique", replace(candidate, witness=[target]))
        try:
            (record,) = records(view, options, target, [finding])
        except ExpressionError:  # where "two" is an attribute, "the two cups" means that
            continue
        ids = view.ids(candidate.witness)
        boxes = [in_pixels(view.scene.objects[view.places[id]].box, view.scene) for id in ids]
        changes = {
            "id": f"{record.id}:s{len(made) + 1}",
            "box": None,
            "point": None,
            "targets": ids,
            "boxes": boxes,
        }
        rivals = record.same_name_rivals - len(ids) + 1
        made.append(replace(record, format=SET_FORMAT, same_name_rivals=rivals, **changes))
    return made


def _said(candidate: Candidate, view: View, options: Options) -> dict[str, Any]:
    program, witness = candidate.program, candidate.witness
    text, spans = write(
        program, view, witness if options.wording == "paper" else None, options.register == "terse"
    )
    members = [view.scene.objects[index] for index in witness]
    unique = irreplaceable(program, view.facts(program), witness) if len(witness) > 1 else []
    return {
        **program_fields(program, view),
        "cost": candidate.cost,
        "optimal": candidate.in_order,
        "text": text,
        "witness": [member.id for member in members] or None,
        "spans": list(spans),
        "landmarks": [
            Landmark(member.id, member.name, member.category_id, in_pixels(member.box, view.scene), alone)
            for member, alone in zip(members[1:], unique, strict=True)
        ],
        "confidence": candidate.confidence,
    }


def program_fields(program: Program[Predicate], view: View) -> dict[str, Any]:
    spelling, clauses, relations, families = _spelt(program, type(view))
    return {
        "program": spelling,
        "clauses": [list(clause) for clause in clauses],
        "relation_count": relations,
        "families": list(families),
    }


@lru_cache(maxsize=1 << 15)
def _spelt(
    program: Program[Predicate], language: type[View]
) -> tuple[str, list[tuple[Any, ...]], int, list[str]]:
    spelt = language.spelt(program)
    families = sorted({predicate.family for predicate, _ in program.clauses} - {"noun"})
    clauses = [(name, *variables) for name, variables in spelt.clauses]
    return str(spelt), clauses, relation_count(program), families
