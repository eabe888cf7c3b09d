"""From a program's text, or a sentence, to its predicates."""

from functools import lru_cache
from urllib.parse import unquote

from deixis.english.grammar import LIKE_A_PROGRAM
from deixis.english.phrasebook import Others, Phrasebook, books, families_of, fixed_for
from deixis.english.reading import readings
from deixis.errors import ExpressionError
from deixis.language import paper
from deixis.language.families.noun import Noun
from deixis.language.labelled import Labelled
from deixis.language.lexicon.nouns import OBJECT
from deixis.language.view import Kind, Predicate, View
from deixis.logic import Clause, Program
from deixis.text import as_seen

LONGEST_EXPRESSION = 10_000
_COUNTS = ("no", "one", "two", "three", "four", "five", "six")


def read(expression: str, view: View, others: Others) -> Program[Predicate]:
    if not isinstance(expression, str) or not expression.strip():
        raise ExpressionError(f"expected a sentence or a program, not {expression!r}")
    if len(expression) > LONGEST_EXPRESSION:
        raise ExpressionError(f"the expression is too long: the limit is {LONGEST_EXPRESSION:,} characters")
    expression = as_seen(expression)
    if LIKE_A_PROGRAM.match(expression):
        clauses = Program.parse(expression).clauses
        return Program(tuple([Clause(_predicate(one, view, others), one.variables) for one in clauses]))
    try:
        first, *more = map(Program.of, readings(expression, view.labels, others))
    except RecursionError:
        raise ExpressionError("the sentence has too many parts") from None
    if more:
        both = f"{view.spelt(first)} and {view.spelt(more[0])}"
        raise ExpressionError(f"{expression!r} has two readings, {both}: put its labels in quotation marks")
    return first


def _predicate(clause: Clause[str], view: View, others: Others) -> Predicate:
    """It may be a synonym, and may leave out its kind where only one fits: `chair(z0)`."""
    arity = len(clause.variables)

    def look_up(label: str, *families: str) -> Predicate:
        if label.casefold() == OBJECT and "noun" in families and not view.verbatim:
            return Noun(OBJECT)
        for book in books(view.labels, others):
            for spelling in (label, label.casefold()):
                known = [one for name in families for one in book.labelled.get((name, spelling), ())]
                found = {view.spelling(one): one for one in known}
                if len(found) > 1:
                    raise ExpressionError(f"{clause} has two readings: write {' or '.join(found)}")
                if found:
                    return found.popitem()[1]
        sought = f"{' or '.join(families)} {label!r}"
        raise ExpressionError(f"{clause}: neither the lexicon nor the input knows the {sought}")

    def word(label: str, family: str) -> str:
        return getattr(look_up(label, family), "word")  # type: ignore[no-any-return]  # noqa: B009

    kind, *parts = map(unquote, clause.predicate.split(":"))
    kind, fixed, families = kind.lower(), _fixed(fixed_for(view.labels)), families_of(view.labels)
    family = next((one for one in families if (one.kind or one.family) == kind and not view.verbatim), None)
    if family is None or not (parts or (family.arity == arity and (kind, False) in fixed)):
        if names := [one.family for one in paper.FAMILIES if one.arity == arity]:
            return look_up(clause.predicate, *names)
        raise ExpressionError(f"{clause}: no such predicate takes {arity} variables")
    if family.arity != arity:
        variables = f"{_COUNTS[family.arity]} variable{'s' * (family.arity > 1)}"
        raise ExpressionError(f"{clause}: a {kind} takes {variables}")
    if issubclass(family, Labelled) and len(parts) == 1:
        return look_up(parts[0], kind)
    room = ""
    if len(parts) > 2 and not parts[-2] and view.labels.rooms:  # `rank:tall:1:vase::kitchen`
        parts, room = parts[:-2], word(parts[-1], "room")
    for count in range(len(parts) + 1):
        own, among = parts[:count], parts[count:]
        if predicate := fixed.get((":".join([kind, *own]), bool(among))):
            attributes = tuple(sorted([word(label, "attribute") for label in among[1:]]))
            return predicate.within(Kind(word(among[0], "noun"), attributes, room) if among else None)
    raise ExpressionError(f"{clause.predicate!r} isn't a predicate: write {family.usage or f'{kind}:WORD'}")


@lru_cache(maxsize=8)
def _fixed(book: Phrasebook) -> dict[tuple[str, bool], Predicate]:
    """The predicates that no label gives rise to, by their spelling and whether a class follows it."""
    rules = book.all_rules()
    return {(str(r.predicate), r.symbol in ("head", "comparison")): r.predicate for r in rules if r.predicate}
