"""The sentence for a program. It is given out only once it has been read back to the same program."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from deixis.english.fluent import IsUnique, fluent
from deixis.english.grammar import LIKE_A_PROGRAM, Span, terse, written
from deixis.english.heads import Phrasing, Statement, class_words
from deixis.english.numbered import numbered
from deixis.english.phrasebook import RARE, extended, lexicon_labels, own_book, with_rare
from deixis.english.reading import meaning, readings
from deixis.errors import ExpressionError
from deixis.language.families.noun import Noun
from deixis.language.families.several import Several
from deixis.language.labelled import Labelled
from deixis.language.view import Labels, Predicate, View, derived
from deixis.logic import Program, certain_matches, possible_matches


class Sentence(NamedTuple):
    """For each variable: where its noun phrase is."""

    text: str
    spans: tuple[Span, ...]


def write(
    program: Program[Predicate],
    view: View,
    paper_witness: Sequence[int] | None = None,
    is_terse: bool = False,
) -> Sentence:
    """One phrase or, given the witness, the paper's sentences, which add its names and colours."""
    said, is_numbered = program.clauses, paper_witness is not None
    for predicate, (subject, *landmarks) in program.clauses:
        if landmarks:  # a comparison counts within the words before it
            said += tuple([Statement(word, (subject,)) for word in class_words(predicate)])
    for variable, index in enumerate(paper_witness or ()):
        # A colour would change the class that a rank counts in.
        if not any(predicate.among and arguments == (variable,) for predicate, arguments in said):
            said += tuple([Statement(predicate, (variable,)) for predicate in view.name_and_color(index)])
    # Only the choice between "the" and "a" looks at the scene. Without it, a sentence can be reused.
    by_scene = not view.verbatim and not is_numbered and any(variables != (0,) for _, variables in said)
    attempt = partial(_attempt, is_unique=partial(_is_unique, view)) if by_scene else _remembered_attempt
    # One reading by all the lexicon's words is one reading by some of them, so most scenes share a check.
    if sentence := attempt(said, _widest_labels(view), frozenset(), is_numbered, is_terse):
        return sentence
    for quoted in _quotings(said):
        for short in sorted({is_terse, False}, reverse=True):  # "cup on top" may speak of a labelled top
            if sentence := attempt(said, view.labels, frozenset(quoted), is_numbered, short):
                return sentence
    raise ExpressionError(f"English has no sentence for {program}")


def _is_unique(view: View, said: Sequence[Statement], root: int) -> bool:
    if len(said) == 1 and isinstance(noun := said[0].predicate, Noun) and view.is_scenery(noun.word):
        return True
    part = Program(tuple(said)).about(root)
    # In a room it is "the TV cabinet", though a plain cabinet may be one too. The proof allows for that.
    matches = possible_matches if view.labels.rooms is None else certain_matches
    return len(matches(part, view.facts(part))) == 1


def _attempt(
    said: tuple[Statement, ...],
    labels: Labels,
    quoted: frozenset[Predicate],
    is_numbered: bool,
    is_terse: bool,
    is_unique: IsUnique | None = None,
) -> Sentence | None:
    """The sentence, if it reads back."""
    statements, book, foreign = list(dict.fromkeys(said)), own_book(labels), _foreign(said, labels)
    book = extended(book, labels, foreign) if foreign else book
    if any(type(predicate) in (Several, *RARE) for one, _ in said for predicate in (one, *class_words(one))):
        book = with_rare(book, labels)
    phrasing = Phrasing(book, labels, quoted)
    tree, order = numbered(statements, phrasing) if is_numbered else fluent(statements, phrasing, is_unique)
    spans: dict[int, Span] = {}
    text = written(terse(tree) if is_terse else tree, "", spans)
    meant = Program(tuple(statements)).renamed({variable: place for place, variable in enumerate(order)})
    if LIKE_A_PROGRAM.match(text) or _read_back(text, labels, foreign) != meaning(meant.clauses, labels):
        return None
    return Sentence(text, tuple([spans[variable] for variable in sorted(spans)]))


_remembered_attempt = lru_cache(maxsize=1 << 15)(_attempt)


@derived
def _widest_labels(view: View) -> Labels:
    """All of the lexicon's words of the kinds that the scene has, if they include the scene's."""
    own, known = view.labels, lexicon_labels(view.lexicon, view.verbatim)
    covered = own.nouns <= known.nouns and own.attributes <= known.attributes
    if own.rooms is not None or not (covered and own.relations <= known.relations):
        return own
    return known._replace(
        attributes=own.attributes and known.attributes, relations=own.relations and known.relations
    )


def _quotings(statements: Sequence[Statement]) -> Iterator[set[Predicate]]:
    """A label such as "cup on a table" goes in quotation marks, and as few others as need to."""
    yield set()
    labels: list[Predicate] = []
    for predicate, _ in sorted(statements, key=lambda statement: len(statement.variables)):
        labels += [predicate] if isinstance(predicate, Labelled) else []
        labels += class_words(predicate)
    yield from ({label} for label in dict.fromkeys(labels))
    yield set(labels)


def _foreign(statements: Sequence[Statement], labels: Labels) -> Labels | None:
    """The words said that are not the scene's, as in a sentence that is meant to fit nothing."""
    book = own_book(labels)
    missing = [
        said for said, _ in statements if isinstance(said, Labelled) and not (said.yields or book.forms(said))
    ]
    nouns, attributes, relations = (
        frozenset([said.word for said in missing if said.family == family])
        for family in ("noun", "attribute", "relation")
    )
    return labels._replace(nouns=nouns, attributes=attributes, relations=relations) if missing else None


@lru_cache(maxsize=1 << 12)
def _read_back(text: str, labels: Labels, others: Labels | None) -> frozenset[Any] | None:
    try:
        found = readings(text, labels, lambda: others)
    except ExpressionError:
        return None
    return meaning(found[0], labels) if len(found) == 1 else None
