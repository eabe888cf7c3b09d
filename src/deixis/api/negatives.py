"""Programs one edit from a true one that are proved to fit nothing."""

import random
from collections.abc import Iterator

from deixis.language.families.noun import Noun
from deixis.language.view import Predicate, View
from deixis.logic import Clause, Program, possible_matches


def negatives(
    program: Program[Predicate], view: View, reading: View, chance: random.Random
) -> Iterator[Program[Predicate]]:
    """They fit nothing in the view, and have the reading's words. Each clause has its turn."""
    # "The second chair from the left" could be false by a miscount, which teaches nothing.
    if any(predicate.among for predicate, _ in program.clauses):
        return
    edits = []
    for place, (predicate, variables) in enumerate(program.clauses):
        if not isinstance(predicate, Noun) or variables != (0,):
            others = list(dict.fromkeys(filter(view.may_say, predicate.contrasts(reading))))
            chance.shuffle(others)
            # A word that is true of something else in the scene makes the harder negative.
            others.sort(key=lambda other: other not in reading.offered(type(other)))
            edits += [(turn + chance.random(), place, other) for turn, other in enumerate(others)]
    for _, place, other in sorted(edits, key=lambda edit: edit[0]):
        clause = Clause(other, program.clauses[place].variables)
        edited = Program((*program.clauses[:place], clause, *program.clauses[place + 1 :]))
        sensible = clause not in program.clauses and _is_sensible(edited, reading)
        if sensible and not possible_matches(edited, view.facts(edited)):
            yield edited


def _is_sensible(program: Program[Predicate], view: View) -> bool:
    """What is both left and right of one thing, or both large and small, needs no picture to refute."""
    topics = [(topic, frozenset(vs)) for said, vs in program.clauses if (topic := said.topic(view.lexicon))]
    nouns = {about[0]: said.word for said, about in program.clauses if isinstance(said, Noun)}
    plausible = (said.is_plausible(view, [nouns[v] for v in about]) for said, about in program.clauses)
    return len(set(topics)) == len(topics) and (view.verbatim or all(plausible))
