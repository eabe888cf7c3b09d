"""What a program fits in many worlds at once."""

from deixis.language.view import POSSIBLE, Predicate, View
from deixis.logic import Program


def fitting(view: View, program: Program[Predicate], side: int) -> int:
    """The interpreter's certain or possible matches in every world at once, by trying each valuation."""
    worlds, count = view.worlds, program.variable_count
    domains = [view.presence.present] * count
    for predicate, variables in program.clauses:
        domains[variables[0]] &= view.truth(predicate)[side] if len(variables) == 1 else -1

    def satisfied(values: tuple[int, ...], where: int) -> int:
        """The worlds, of those given, in which the valuation can be completed."""
        for predicate, (subject, *others) in program.clauses:
            if others and max(subject, *others) == len(values) - 1:
                where &= view.truth(predicate, *[values[other] for other in others])[side] >> values[subject]
        if not where or len(values) == count:
            return where
        found, domain = 0, domains[len(values)]
        for value in worlds.anywhere(domain):
            if side == POSSIBLE or view.verbatim or value not in values:
                found |= satisfied((*values, value), where & ~found & domain >> value)
        return found

    return sum(satisfied((at,), domains[0] >> at & worlds.all) << at for at in worlds.anywhere(domains[0]))
