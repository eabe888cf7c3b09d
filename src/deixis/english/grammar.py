"""The grammar of Deixis's English. The same rules write a tree as text, and read text back as trees.

These rules are the joints. The words come from the families, whose forms are rules for these symbols:

    noun, adjective    chair; red
    location           in the kitchen; in a red top
    head               leftmost {nominal}; second {counted} from the left
    place              on the left
    preposition        to the left of; wearing
    inverse, verb      worn by; has
    span               between {landmark} and {landmark}
    comparison         nearest to {described}
    predicate          isn't red
    quantifier         the two; all the
    text               facing {landmark} , {the} {nominal} on the left {stop}

A head and a comparison count within the noun, adjectives and location of their object.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from string import Formatter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from deixis.errors import ExpressionError
from deixis.language.lexicon.wordlist import ORDINALS, key
from deixis.language.view import Predicate
from deixis.logic import MAX_VARIABLES

# Only a list's last landmark may have links of its own, so that nothing can attach to two things.
_JOINTS = """
    phrase       text          {the} {head} {about} {asides} {stop}
    several      text          {quantifier} {plurals} {about} {asides} {stop}
    -            plurals       {plural}
    located      plurals       {plural} {location}
    described    plurals       {adjective} {plurals}
    -            about         {links} |
    which        about         that {predicate}
    aside        asides        {where} {recalled} {predicate} {asides}
    there        asides        {where} there is {described} {asides}
    -            asides
    is           predicate     {is} {links}
    both         predicate     {is} {both} {links}
    has          predicate     {has} {wrapped}
    verb         predicate     {verb} {described}
    -            links         {comparison}
    list         links         {items}
    -            items         {item}
    and          items         {item} {and} {items}
    then         items         {place} {items}
    last         items         {link} {expanded}
    -            item          {place} | {span}
    linked       item          {link} {landmark}
    itself       item          {prepositions} itself
    with         item          with {wrapped}
    wrapped      wrapped       {landmark} {prepositions} {pronoun}
    -            link          {prepositions} | {inverse}
    -            prepositions  {preposition}
    jointly      prepositions  {preposition} and {prepositions}
    -            described     {landmark} | {expanded}
    expanded     expanded      {mention} that {predicate}
    -            landmark      {mention} | {recalled}
    mention      mention       {article} {head}
    numbered     mention       {a} {ordinal} {nominal}
    recalled     recalled      {that} {number} {nominal}
    -            number        {ordinal} |
    -            head          {nominal}
    counted      counted       {counter} {nominal}
    -            nominal       {noun}
    located      nominal       {noun} {location}
    described    nominal       {adjective} {nominal}

    sentence     sentences     {object} is {claim} {stop}
    sentences    sentences     {object} is {claim} . {sentences}
    -            claim         {place} | {span}
    related      claim         {prepositions} {object}
    called       claim         {some} {head}
    compared     claim         {some} {nominal} {comparison}
"""
"""A rule's name, the symbol that it is for, and its templates. The second block is the paper's wording."""

OBJECTS = ("the target object", *[f"object {number}" for number in range(1, 6)])
_WORDS = {
    "the": ("the", "a", "an", ""),
    "some": ("the", "a", "an", "some", ""),
    "article": ("the", "a", "an", "another", "other", "some", ""),
    "a": ("a", "an"),
    "that": ("that", "those"),
    "ordinal": ORDINALS[:MAX_VARIABLES],
    "counter": ("pair of", "piece of", "patch of", "of the", ""),
    "is": ("is", "are"),
    "has": ("has", "have"),
    "both": ("both", "at once"),
    "and": ("and", ",", ", and"),
    "pronoun": ("it", "him", "her", "them"),
    "where": (", where", ", and where"),
    "stop": (".", ""),
    "object": OBJECTS,
}
"""Symbols that are a choice of words. In a tree they are those words."""

Tokens = tuple[str, ...]
Span = tuple[int, int]
QUOTE = "\0"  # starts a token that was in quotation marks
_TOKEN = re.compile(r'("(?:[^"\\]|\\.)*")(?=[\s,.]|$)|\S+?(?=[,.]*(?:\s|$))(?<![,.])|[,.]')
LIKE_A_PROGRAM = re.compile(r'\s*(?:true\s*$|(?:[\w:.-]+|"(?:[^"\\]|\\.)*")\s*\()', re.IGNORECASE)
_MOST_TREES, _MANY_RULES = 5000, 30
_ARTICLES = ("the", "a", "an", "some")


class Rule(Struct, frozen=True, gc=False):
    """`parts` are words as they are written, each with its tokens, and symbols, each with None.

    A rule that `yields` is read only in a text that has no reading without such rules.
    """

    name: str
    symbol: str
    parts: tuple[tuple[str, Tokens | None], ...]
    predicate: Predicate | None = None
    label: str = ""
    yields: bool = False

    @property
    def start(self) -> tuple[str, str | None]:
        """Its symbol and its first token, if it begins with a word."""
        return self.symbol, self.parts[0][1][0] if self.parts and self.parts[0][1] else None

    @property
    def is_quoted(self) -> bool:
        return any(token.startswith(QUOTE) for token in self.tokens)

    @property
    def tokens(self) -> list[str]:
        return [token for _, tokens in self.parts for token in tokens or ()]


class Tree(Struct, frozen=True, gc=False):
    """A child for each of the rule's symbols. If it introduces a `variable`, its span is noted."""

    rule: Rule
    children: tuple[Any, ...] = ()
    variable: int | None = None

    @property
    def yields(self) -> bool:
        return self.rule.yields or any(isinstance(child, Tree) and child.yields for child in self.children)


@lru_cache(maxsize=1 << 14)
def parts_of(template: str) -> tuple[tuple[str, Tokens | None], ...]:
    parts: list[tuple[str, Tokens | None]] = []
    words = ""
    for text, symbol, _, _ in [*Formatter().parse(template), ("", "", None, None)]:
        words += text
        if symbol is not None:
            parts += [(words.strip(), tokenize(words))] if words.strip() else []
            parts += [(symbol, None)] if symbol else []
            words = ""
    return tuple(parts)


@lru_cache(maxsize=1 << 14)
def tokenize(text: str) -> Tokens:
    """Words in one letter case, commas and full stops. A quoted label is one token, kept as it is."""
    try:
        return tuple([QUOTE + json.loads(m[1]) if m[1] else key(m[0]) for m in _TOKEN.finditer(text)])
    except ValueError:
        raise ExpressionError(f"the quoted words in {text!r} aren't a JSON string") from None


def shown(tokens: Sequence[str]) -> str:
    return " ".join(f'"{token[1:]}"' if token.startswith(QUOTE) else token for token in tokens)


def _joints() -> Iterator[Rule]:
    for name, symbol, *rest in (line.split(None, 2) for line in _JOINTS.splitlines() if line.strip()):
        yield from (Rule(name, symbol, parts_of(template)) for template in "".join(rest).split("|"))
    for symbol, choices in _WORDS.items():
        yield from (Rule("-", symbol, parts_of(words)) for words in choices)


JOINTS = tuple(_joints())
_NAMED = {rule.name: rule for rule in JOINTS}


def joined(name: str, *children: Tree | str, variable: int | None = None) -> Tree:
    return Tree(_NAMED[name], children, variable)


def terse(tree: Tree | str) -> Tree | str:
    """Without its articles."""
    if isinstance(tree, str):
        return "" if tree in _ARTICLES else tree
    return Tree(terse_rule(tree.rule), tuple(map(terse, tree.children)), tree.variable)


def terse_rule(rule: Rule) -> Rule:
    """A label keeps its own words."""
    if rule.label or not any("the" in (tokens or ()) for _, tokens in rule.parts):
        return rule
    words = [re.sub(r"\bthe\b ?", "", text) if tokens else f"{{{text}}}" for text, tokens in rule.parts]
    return replace(rule, parts=parts_of(" ".join(words)), yields=True)


def written(tree: Tree | str, text: str, spans: dict[int, Span]) -> str:
    """The text with a tree's words after it."""
    if isinstance(tree, str):
        return text + " " * bool(text and tree and tree[0] not in ",.") + tree
    start, children = len(text) + bool(text), iter(tree.children)
    for words, tokens in tree.rule.parts:
        # A label that is a comma stays apart from the word before it.
        if tokens and tree.rule.label:
            text = f"{text} {words}".lstrip()
        else:
            text = written(words if tokens else next(children), text, spans)
    if tree.variable is not None:
        spans[tree.variable] = start, len(text)
    return text


class Parser:
    """Finds every tree, so that a text with two readings is refused and not guessed at.

    `rules` gives those with a `start`. In the paper's wording, `numbered`, a landmark is an object's number.
    """

    def __init__(self, rules: Callable[[tuple[str, str | None]], Sequence[Rule]], numbered: bool) -> None:
        self._rules = rules
        self._usable, self.trees = lru_cache(1 << 12)(self._find_usable), lru_cache(1 << 12)(self._trees)
        self._aliases = dict.fromkeys(("landmark", "described"), "object") if numbered else {}

    def _find_usable(self, symbol: str, token: str | None) -> tuple[list[Rule], bool]:
        """The rules that may begin with a token or be empty, and whether one may begin with it."""
        rules = list(self._rules((symbol, token))) if token else []
        begins = bool(rules)
        for rule in self._rules((symbol, None)):
            fits = False
            for part, words in rule.parts:
                inner, fits = ((), False) if words else self._usable(self._aliases.get(part, part), token)
                if (fits := words[0] == token if words else fits) or not inner:
                    break
            else:
                rules.append(rule)
            rules += [rule] * fits
            begins |= fits
        return rules, begins

    def _trees(self, symbol: str, tokens: Tokens) -> tuple[list[tuple[Any, Tokens]], int]:
        """Each tree that the tokens begin with, and what it leaves; and the fewest that any rule left.

        Many sentences end alike, and share this work.
        """
        found: list[tuple[Any, Tokens]] = []
        fewest, usable, trees_of, aliases = len(tokens), self._usable, self.trees, self._aliases
        rules = usable(symbol, tokens[0] if tokens else None)[0]
        if len(rules) > _MANY_RULES:  # as those that begin with an ordinal are
            present = set(tokens)
            rules = [rule for rule in rules if present.issuperset(rule.parts[-1][1] or ())]
        for rule in rules:
            if rule.name == "-" and len(rule.parts) == 1 and not rule.parts[0][1]:
                trees, left = trees_of(aliases.get(part := rule.parts[0][0], part), tokens)
                found, fewest = found + trees, min(fewest, left)
                continue
            partial: list[tuple[tuple[Any, ...], Tokens]] = [((), tokens)]
            for part, words in rule.parts:
                earlier, partial = partial, []
                for children, rest in earlier:
                    if words:
                        if rest[: len(words)] == words:
                            partial.append((children, rest[len(words) :]))
                            fewest = min(fewest, len(rest) - len(words))
                    elif usable(inner := aliases.get(part, part), rest[0] if rest else None)[0]:
                        trees, left = trees_of(inner, rest)
                        fewest = left if left < fewest else fewest
                        for tree, after in trees:
                            partial.append(((*children, tree), after))
                        if len(partial) > _MOST_TREES:
                            raise ExpressionError(f"{shown(tokens)!r} has too many readings")
                if not partial:
                    break
            for children, rest in partial:
                # A rule without a name stands for its one child, or for its words.
                if rule.name == "-":
                    found.append((children[0] if children else rule.parts[0][0] if rule.parts else "", rest))
                else:
                    found.append((Tree(rule, children), rest))
        return found, fewest
