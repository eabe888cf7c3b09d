"""The rules for some labels: the grammar's joints, and every family's forms."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain

from deixis.english.grammar import JOINTS, Parser, Rule, parts_of, terse_rule
from deixis.language import paper
from deixis.language.families import FAMILIES
from deixis.language.families.noun import Noun
from deixis.language.labelled import Labelled
from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.nouns import OBJECT
from deixis.language.rooms.families import ROOM_FAMILIES
from deixis.language.view import Form, Labels, Predicate

Others = Callable[[], Labels | None]
"""The labels of the rest of the input. It is called only if they are needed."""
_Start = tuple[str, str | None]

RARE = [family for family in FAMILIES if issubclass(family, Labelled) and family.yields]


class Phrasebook:
    """A phrase that an `earlier` book knows keeps its meaning, unless this one is to be read `alongside`."""

    def __init__(
        self, rules: Iterable[Rule], earlier: "Phrasebook | None" = None, alongside: bool = False
    ) -> None:
        self.earlier, self._alongside = earlier, alongside
        self._own: dict[_Start, list[Rule]] = {}
        self._forms: dict[Predicate, list[Rule]] = {}
        self.parsers = {"text": Parser(self.rules, False), "sentences": Parser(self.rules, True)}
        self.labelled: dict[tuple[str, str], list[Predicate]] = {}
        """This book's own predicates, by their family and each of their labels."""
        for rule in rules:
            self._own.setdefault(rule.start, []).append(rule)
            if rule.predicate:
                self._forms.setdefault(rule.predicate, []).append(rule)
            if rule.predicate and rule.label:
                for spelling in (rule.label, getattr(rule.predicate, "word", rule.label)):
                    self.labelled.setdefault((rule.name, spelling), []).append(rule.predicate)

    def rules(self, start: _Start) -> Sequence[Rule]:
        rules = self.earlier.rules(start) if self.earlier else ()
        if start not in self._own:
            return rules
        settled = set() if self._alongside else set(map(_shape, rules))
        fresh = {(_shape(rule), rule.predicate): rule for rule in self._own[start][::-1]}
        return [*rules, *[rule for rule in fresh.values() if _shape(rule) not in settled]]

    def forms(self, predicate: Predicate) -> list[Rule]:
        """The first is the one to write."""
        inherited = self.earlier.forms(predicate) if self.earlier else []
        own = self._forms.get(predicate.within(None) if predicate.among else predicate, [])
        return inherited + own if inherited and own else inherited or own

    def knows(self, token: str) -> bool:
        return token in self._tokens or bool(self.earlier and self.earlier.knows(token))

    @cached_property
    def _tokens(self) -> set[str]:
        return {token for rules in self._own.values() for rule in rules for token in rule.tokens}

    def all_rules(self) -> Iterator[Rule]:
        yield from self.earlier.all_rules() if self.earlier else ()
        yield from (rule for rules in self._own.values() for rule in rules)


def _shape(rule: Rule) -> tuple[object, ...]:
    return tuple([tokens or symbol for symbol, tokens in rule.parts])


def families_of(labels: Labels) -> Sequence[type[Predicate]]:
    return FAMILIES if labels.rooms is None else ROOM_FAMILIES


def _labelled_forms(labels: Labels) -> Iterator[Rule]:
    return _forms(
        labels, [one for one in families_of(labels) if issubclass(one, Labelled) and not one.yields]
    )


def _forms(labels: Labels, families: Iterable[type[Predicate]]) -> Iterator[Rule]:
    for family in families:
        if not labels.verbatim or family in paper.FAMILIES:
            yield from _rules(family, family.forms(labels))


def _rules(family: type[Predicate], forms: Iterable[Form]) -> Iterator[Rule]:
    for predicate, symbol, template, label in forms:
        if parts := parts_of(template):
            yield Rule(family.family, symbol, parts, predicate, label, family.yields)


@lru_cache(maxsize=16)
def fixed_book(lexicon: Lexicon, verbatim: bool, in_room: bool = False) -> Phrasebook:
    """What doesn't depend on a scene's labels."""
    fixed = [one for one in (ROOM_FAMILIES if in_room else FAMILIES) if not issubclass(one, Labelled)]
    return Phrasebook([*JOINTS, *_forms(Labels.of([], lexicon, verbatim), fixed)])


def fixed_for(labels: Labels) -> Phrasebook:
    return fixed_book(labels.lexicon, labels.verbatim, labels.rooms is not None)


@lru_cache(maxsize=64)
def own_book(labels: Labels) -> Phrasebook:
    return Phrasebook(_labelled_forms(labels), fixed_for(labels), alongside=True)


@lru_cache(maxsize=8)
def _remembered(labels: Labels) -> list[Rule]:
    return list(_labelled_forms(labels))


@lru_cache(maxsize=16)
def extended(book: Phrasebook, own: Labels, more: Labels) -> Phrasebook:
    return Phrasebook(_remembered(more._replace(own=own if own.verbatim else None, rooms=own.rooms)), book)


@lru_cache(maxsize=16)
def _lexicon_book(labels: Labels) -> Phrasebook:
    nouns = labels.lexicon.nouns
    singulars = {nouns.member(nouns.word(label)) or OBJECT for label in labels.nouns}
    known = lexicon_labels(labels.lexicon, labels.verbatim)
    more = known._replace(nouns=known.nouns | singulars, relations=frozenset(labels.lexicon.relations.known))
    return extended(own_book(labels), labels, more)


@lru_cache(maxsize=8)
def lexicon_labels(lexicon: Lexicon, verbatim: bool) -> Labels:
    # In the paper's language two synonyms would be two predicates with one phrase.
    relations = set(map(lexicon.relations.canonical if verbatim else str, lexicon.relations.known))
    words = lexicon.nouns.known - {OBJECT}, lexicon.attributes.known, relations
    return Labels(frozenset(words[0]), frozenset(words[1]), frozenset(words[2]), lexicon, verbatim)


@lru_cache(maxsize=16)
def with_rare(book: Phrasebook, *labels: Labels) -> Phrasebook:
    """With what few sentences need: the terse forms, plurals, and the families that negate a label."""
    rules = _terse_rules(fixed_for(labels[0]))
    return Phrasebook(chain(rules, *map(_rare_rules, labels)), book)


@lru_cache(maxsize=4)
def _terse_rules(book: Phrasebook) -> list[Rule]:
    written = [book.forms(said)[0] for said in dict.fromkeys(r.predicate for r in book.all_rules()) if said]
    return [short for rule in written if (short := terse_rule(rule)) is not rule]


@lru_cache(maxsize=8)
def _rare_rules(labels: Labels) -> list[Rule]:
    nouns, plurals = labels.lexicon.nouns, list[Form]()
    for label in () if labels.verbatim else sorted(labels.nouns | {OBJECT}):
        noun = Noun(nouns.word(label))
        plurals += noun.said("plural", label, nouns.plural(noun.word, labels.nouns))
        plurals.append(noun.quoted("plural", label, noun.word))
    return [*_rules(Noun, plurals), *_forms(labels, RARE)]


def books(labels: Labels, others: Others) -> Iterator[Phrasebook]:
    """To try in turn: a scene's own words, then the lexicon's too, then other scenes'."""
    yield own_book(labels)
    yield with_rare(own_book(labels), labels)
    yield (book := _lexicon_book(labels))
    yield with_rare(book, labels, known := lexicon_labels(labels.lexicon, labels.verbatim))
    if (rest := others()) is not None and (rest.nouns or rest.attributes or rest.relations):
        yield (book := extended(book, labels, rest))
        yield with_rare(book, labels, known, rest)
