"""Noun phrases up to where their links begin, and the small words that go with them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from deixis.english.grammar import Rule, Tree, joined
from deixis.english.phrasebook import Phrasebook
from deixis.language.families.attribute import Attribute
from deixis.language.families.clothing import Clothing, of_class
from deixis.language.families.noun import ANYTHING, Noun
from deixis.language.lexicon.inflecting import indefinite_article
from deixis.language.lexicon.nouns import OBJECT
from deixis.language.lexicon.rewording import ONE, state_of
from deixis.language.lexicon.wordlist import Fit
from deixis.language.rooms.places import InRoom
from deixis.language.view import Kind, Labels, Predicate
from deixis.logic import Clause

Statement = Clause[Predicate]


def class_words(predicate: Predicate) -> list[Predicate]:
    """What narrows the noun that it counts within, if any: attributes, and a room."""
    kind = predicate.among
    return [*map(of_class, kind.attributes), *[InRoom(kind.room)] * bool(kind.room)] if kind else []


class Head(NamedTuple):
    """A `rank` counts within the noun and the adjectives, of which a room or a top is said after the noun."""

    noun: Noun
    adjectives: tuple[Predicate, ...] = ()
    rank: Predicate | None = None
    quantifier: Predicate | None = None

    def fits(self, other: "Head") -> bool:
        """Whether these words are among the other's."""
        return self.noun == other.noun and set(self.adjectives) <= set(other.adjectives)

    def kind(self) -> Kind | None:
        """None if an adjective is no attribute, and so can't be part of a class."""
        words = [one.word for one in self.adjectives if isinstance(one, Attribute | Clothing)]
        rooms = [adjective.word for adjective in self.adjectives if isinstance(adjective, InRoom)]
        is_class = len(words) + len(rooms) == len(self.adjectives)
        return Kind(self.noun.word, tuple(sorted(words)), *rooms) if is_class else None


class Phrasing:
    """Chooses among a book's forms. The `quoted` labels go in quotation marks."""

    def __init__(self, book: Phrasebook, labels: Labels, quoted: Collection[Predicate]) -> None:
        self.book, self.labels, self.quoted, self.nouns = book, labels, quoted, labels.lexicon.nouns

    def forms(self, predicate: Predicate, *symbols: str) -> list[Rule]:
        rules = [rule for rule in self.book.forms(predicate) if not symbols or rule.symbol in symbols]
        return [rule for rule in rules if rule.is_quoted] if predicate in self.quoted else rules

    def symbol(self, predicate: Predicate) -> str:
        return self.book.forms(predicate)[0].symbol

    def in_head(self, statement: Statement) -> bool:
        return self.symbol(statement.predicate) in ("noun", "adjective", "location", "head", "quantifier")

    def head(self, statements: Sequence[Statement], variable: int) -> Head:
        own = [predicate for predicate, variables in statements if variables == (variable,)]
        rank = next((predicate for predicate in own if predicate.among), None)
        nouns = [predicate for predicate in own if isinstance(predicate, Noun)]
        own += class_words(rank) if rank else []
        adjectives = {predicate for predicate in own if self.symbol(predicate) == "adjective"}
        place = self.labels.lexicon.attributes.place
        ordered = sorted(adjectives, key=lambda one: place(getattr(one, "word", None) or str(one)))
        locations = {predicate: 0 for predicate in own if self.symbol(predicate) == "location"}
        noun = nouns.pop() if nouns else ANYTHING if self.labels.verbatim else Noun(OBJECT)
        quantifier = next((predicate for predicate in own if self.symbol(predicate) == "quantifier"), None)
        return Head(noun, (*ordered, *nouns, *locations), rank, quantifier)

    def tree(self, head: Head) -> Tree:
        """Without its article."""
        tree = Tree(self.forms(head.noun, "plural" if head.quantifier else "noun")[0])
        for adjective in reversed(head.adjectives):
            word = Tree(self.forms(adjective, "adjective", "location")[0])
            follows = word.rule.symbol == "location"
            tree = joined("located", tree, word) if follows else joined("described", word, tree)
        if head.rank is None:
            return tree
        rule = self.forms(head.rank)[0]
        is_counted = ("counted", None) in rule.parts
        return Tree(
            rule, (joined("counted", self.nouns.counter(self._said(head)), tree) if is_counted else tree,)
        )

    def article(self, head: Head, again: bool = False) -> str:
        """The indefinite one. `again` says that one of its kind has been mentioned."""
        said = self._said(head)
        if self.nouns.counter(said):
            return "other" if again else "" if self.is_plural(head) else "some"
        if said.startswith(f"{ONE} ") and not (head.adjectives or again) and state_of(said):
            return ""
        first = head.adjectives and self.forms(head.adjectives[0], "adjective")
        first = first or self.forms(head.noun, "noun")
        return "another" if again else indefinite_article(first[0].parts[0][0])

    def is_plural(self, head: Head) -> bool:
        return bool(head.quantifier) or self.nouns.is_plural(self.nouns.head(self._said(head)))

    def pronoun(self, head: Head) -> str:
        for pronoun, kinds in (("him", ("man", "boy")), ("her", ("woman", "girl")), ("them", ("person",))):
            if any(self.nouns.fit(self._word(head), kind) is Fit.YES for kind in kinds):
                return pronoun
        return "them" if self.is_plural(head) else "it"

    def _said(self, head: Head) -> str:
        """The noun's own words. One that is quoted is counted as it stands."""
        words = self.book.forms(head.noun)[0].parts[0][0]
        return self._word(head) if self.labels.verbatim or words.startswith('"') else words

    def _word(self, head: Head) -> str:
        return self.nouns.word(head.noun.word or OBJECT)
