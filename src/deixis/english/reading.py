"""From text to what it states. A text with two readings is refused, and not guessed at."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import Any

from deixis.english.grammar import OBJECTS, Rule, Tokens, Tree, shown, tokenize
from deixis.english.heads import Head, Statement
from deixis.english.phrasebook import Others, Phrasebook, books, fixed_book
from deixis.errors import ExpressionError
from deixis.language.families.noun import ANYTHING
from deixis.language.labelled import Labelled
from deixis.language.view import Labels, Predicate
from deixis.logic import MAX_VARIABLES, Clause

_Mention = Sequence[int]
"""The variables that some words may stand for. Only "that cube" can have several."""
_MOST_WAYS = 100
_TWO_READINGS = "it has two readings, as"


class _RefusalError(Exception):
    """A tree is grammatical, but says nothing that a program can."""


def readings(text: str, labels: Labels, others: Others) -> list[Sequence[Statement]]:
    """One or more, by the first phrasebook that gives any."""
    for book in books(labels, others):
        if (reader := _best_reader(tokenize(text), book, labels)).found:
            return reader.found
    raise ExpressionError(f"can't read {text!r}: {reader.complaint()}")


def own_readings(text: str, labels: Labels) -> list[Sequence[Statement]]:
    """By the scene's own words alone, as all of our sentences are written. It fails quickly."""
    tokens = tokenize(text)
    for book in islice(books(labels, lambda: None), 2):
        if all(map(book.knows, tokens)) and (found := _best_reader(tokens, book, labels).found):
            return found
    return []


def _best_reader(tokens: Tokens, book: Phrasebook, labels: Labels) -> "_Reader":
    reader = _Reader(tokens, book, labels)
    if len(reader.found) > 1:
        # A label may be "the" or "leftmost". With its labels all quoted, a text still has one reading.
        quoted = Phrasebook(rule for rule in book.all_rules() if rule.is_quoted or not rule.label)
        reader.found = _Reader(tokens, quoted, labels).found or reader.found
    return reader


def meaning(statements: Sequence[Statement], labels: Labels) -> frozenset[Any]:
    """In the paper's language a word is one predicate, wherever it stands."""
    if not labels.verbatim:
        return frozenset(statements)
    return frozenset([(said.word, variables) for said, variables in statements if isinstance(said, Labelled)])


class _Reader:
    def __init__(self, tokens: Tokens, book: Phrasebook, labels: Labels) -> None:
        self.tokens, self.book, self.labels, self.problem = tokens, book, labels, ""
        found: tuple[dict[Any, Sequence[Statement]], ...] = {}, {}  # firm readings, and those that yield
        self.unread = len(tokens)
        for tree in self._trees():
            try:
                for statements in _Statements(tree).ways():
                    found[tree.yields][meaning(statements, labels)] = statements
            except _RefusalError as refusal:
                self.problem = str(refusal)
        self.found = list((found[0] or found[1]).values())

    def _trees(self) -> Iterator[Tree]:
        for symbol, parser in self.book.parsers.items():
            trees, unread = parser.trees(symbol, self.tokens)
            self.unread = min(self.unread, unread)
            yield from (tree for tree, rest in trees if not rest)

    def complaint(self) -> str:
        if unknown := [token for token in self.tokens if not self.book.knows(token)]:
            natural = fixed_book(self.labels.lexicon, False)
            for rule in natural.all_rules() if self.labels.verbatim and natural.knows(unknown[0]) else ():
                if unknown[0] in rule.tokens[:1]:
                    return f"the paper's language has no {rule.name}, as in {unknown[0]!r}"
            return f"neither the lexicon nor the input knows the word {shown(unknown[:1])!r}"
        furthest, trees = len(self.tokens) - self.unread, self.book.parsers["text"].trees
        rest = self.tokens[furthest:]
        if self.problem or not rest:
            return self.problem or "it ends too soon"
        endings = [left for at in range(furthest) for _, left in trees("mention", self.tokens[at:])[0]]
        is_second = any(trees("link", self.tokens[at:])[0] for at in range(furthest))
        if is_second and rest in endings and any(trees(s, rest)[0] for s in ("link", "place", "span")):
            return (
                f"{_TWO_READINGS} {shown(rest)!r} could be about either of two objects: "
                "put 'that is' before it for the nearer one, or 'and' for the first"
            )
        if len(self.tokens) > furthest > 1 and rest[0] in ("and", ",") and "that" in self.tokens[:furthest]:
            return f"{_TWO_READINGS} {shown(rest)!r} could be about two objects: use 'that is both'"
        return f"it isn't understood from {shown(rest)!r} on"


class _Statements:
    """What one tree states."""

    def __init__(self, tree: Tree) -> None:
        self.heads: list[tuple[Head, str]] = []  # for each variable, with its ordinal
        self.mentions: list[_Mention] = []
        self.said: list[tuple[Rule | Predicate, tuple[int, ...]]] = []  # of mentions
        self.listed: list[int] = []
        self._visit(tree, 0)

    def ways(self) -> Iterator[list[Statement]]:
        """One for each choice of what the mentions stand for."""
        ways = islice(product(*self.mentions), _MOST_WAYS)
        choices = [way for way in ways if not any(self.heads[way[one]][0].rank for one in self.listed)]
        if not choices:
            raise _RefusalError("a rank counts within a noun and its adjectives: nothing more can narrow it")
        for variables in choices:
            statements = []
            for said, mentions in self.said:
                if isinstance(said, Rule):
                    said = _within(said, self.heads[variables[mentions[0]]][0])
                statements.append(Clause(said, tuple([variables[mention] for mention in mentions])))
            yield statements

    def _visit(self, tree: Any, subject: int) -> int:
        """Note what a tree says of a subject. Returns how many items that is."""
        if isinstance(tree, str):
            return 0
        if tree.rule.predicate and tree.rule.symbol == "text":  # "facing the desk, the chair on the left"
            landmark, _, head, _ = tree.children
            self.said.append((tree.rule.predicate, (self._introduce(head), self._landmark(landmark))))
            return 1
        if tree.rule.predicate:  # a place, a span, a comparison or the like
            compares = tree.rule.symbol == "comparison"
            self.listed += [subject] * compares
            arguments = (subject, *map(self._landmark, tree.children))
            self.said.append((tree.rule if compares else tree.rule.predicate, arguments))
            return 1
        match tree.rule.name, *tree.children:
            case "phrase", _, head, about, asides, _:
                self._visit(about, self._introduce(head))
                self._visit(asides, 0)
            case "several", quantifier, head, about, asides, _:
                self._visit(about, target := self._introduce(head))
                self._visit(quantifier, target)
                self._visit(asides, 0)
            case "aside", _, recalled, predicate, rest:
                self._visit(predicate, self._landmark(recalled))
                self._visit(rest, 0)
            case "there", _, landmark, rest:
                self._landmark(landmark)
                self._visit(rest, 0)
            case "is", _, links:
                if self._visit(links, subject) > 1 and subject:
                    raise _RefusalError(f"{_TWO_READINGS} 'and' may go on with either: use 'that is both'")
            case "both", _, _, links:
                if self._visit(links, subject) < 2:
                    raise _RefusalError("'both' and 'at once' open a list")
            case "linked" | "last" | "verb" | "related", link, landmark:
                self._link(link, subject, self._landmark(landmark))
            case "itself", link:
                self._link(link, subject, subject)
            case "wrapped", landmark, link, _:
                self._link(link, self._landmark(landmark), subject)
            case "sentence" | "sentences", number, claim, rest:
                self._visit(claim, self._landmark(number))
                self._visit(rest, 0)
            case "called", _, head:
                self._call(_head(head), subject)
            case "compared", _, head, comparison:
                arguments = (subject, *map(self._landmark, comparison.children))
                self.said.append((_within(comparison.rule, _head(head)), arguments))
            case name, *children:
                self.listed += [subject] * (name == "list")
                return sum([self._visit(child, subject) for child in children])
        return 1

    def _link(self, link: Tree, subject: int, other: int) -> None:
        predicates = [each.rule.predicate for each in _chain(link, "jointly")]
        for predicate in filter(None, predicates):
            self.said.append((predicate, (subject, other)[:: -1 if link.rule.symbol == "inverse" else 1]))

    def _landmark(self, tree: Any) -> int:
        """Returns its mention."""
        if isinstance(tree, str):
            return self._mention([OBJECTS.index(tree)])
        match tree.rule.name, *tree.children:
            case "expanded", mention, predicate:
                self._visit(predicate, landmark := self._landmark(mention))
                return landmark
            case "recalled", _, number, nominal:
                head, earlier = _head(nominal), list(enumerate(self.heads))[1:]
                if fitting := [v for v, (other, its) in earlier if head.fits(other) and number in ("", its)]:
                    return self._mention(fitting)
                raise _RefusalError("'that' recalls a landmark, and none before it has those words")
        return self._introduce(tree.children[-1], tree.children[1] if tree.rule.name == "numbered" else "")

    def _introduce(self, tree: Tree, ordinal: str = "") -> int:
        if len(self.heads) == MAX_VARIABLES:
            raise _RefusalError(f"it mentions more than {MAX_VARIABLES} objects")
        mention = self._mention([len(self.heads)])
        self.heads.append((_head(tree), ordinal))
        self._call(self.heads[-1][0], mention)
        return mention

    def _mention(self, variables: _Mention) -> int:
        self.mentions.append(variables)
        return len(self.mentions) - 1

    def _call(self, head: Head, mention: int) -> None:
        predicates = (head.noun, *([head.rank] if head.rank else head.adjectives))
        self.said += [(predicate, (mention,)) for predicate in predicates if predicate != ANYTHING]


def _head(tree: Any) -> Head:
    if tree.rule.symbol == "head":
        (inner,) = tree.children
        head = _head(inner.children[1] if inner.rule.name == "counted" else inner)
        return head._replace(rank=_within(tree.rule, head))
    *adjectives, last = _chain(tree, "described")
    noun, *location = last.children if last.rule.name == "located" else [last]
    return Head(noun.rule.predicate, tuple([each.rule.predicate for each in (*adjectives, *location)]))


def _chain(tree: Any, name: str) -> list[Any]:
    """The words that a rule joins, one after another."""
    if tree.rule.name != name:
        return [tree]
    first, rest = tree.children[0], _chain(tree.children[1], name)
    if (first.rule.predicate, first.rule.symbol) in [(one.rule.predicate, one.rule.symbol) for one in rest]:
        raise _RefusalError("it says one word twice")
    return [first, *rest]


def _within(rule: Rule, head: Head) -> Predicate:
    if not (rule.predicate and head.kind()):
        raise _RefusalError("only a noun and attributes can be counted within")
    return rule.predicate.within(head.kind())
