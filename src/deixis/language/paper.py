"""The paper's language: the names, attributes and relations that a scene lists, and nothing else."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache

from deixis.errors import InputError
from deixis.language.families.attribute import Attribute
from deixis.language.families.noun import Noun
from deixis.language.families.relation import Relation as Listed
from deixis.language.labelled import Labelled
from deixis.language.view import CERTAIN, Link, Offer, Predicate, View, derived
from deixis.logic import Clause, Facts, Program, Property, Relation, bitset
from deixis.logic.grammar import COST_UNIT
from deixis.logic.worlds import Flags, Worlds
from deixis.scene import Scene, Triple

FAMILIES = (Noun, Attribute, Listed)
_NOTHING = Property(0, 0)


class PaperView(View):
    """Its predicates are the natural language's, and each is true of what has that very label."""

    verbatim = True

    @cached_property
    def listing(self) -> Facts:
        """By label, as the kernels and the network take it."""
        if self.scene.looked:
            raise InputError(f"scene {self.scene.id}: was looked at, so it needs the natural language")
        return paper_facts(self.scene)

    @cached_property
    def worlds(self) -> Worlds:
        return Worlds(len(self.scene.objects)) if self.draws is None else self.presence.worlds

    @cached_property
    def named(self) -> dict[str, int]:
        return {"": self.worlds.everything}

    @cached_property
    def families(self) -> list[tuple[int, type[Predicate]]]:
        return [(COST_UNIT, family) for family in FAMILIES]

    @cached_property
    def skipped(self) -> Mapping[int, str]:
        return {index: "a crowd" for index, member in enumerate(self.scene.objects) if member.crowd}

    @cached_property
    def _nouns(self) -> frozenset[str]:
        """Where "orange" is both, "the orange object" is true of either."""
        return self.labels.nouns - self.labels.attributes

    def typed(self, program: Program[str]) -> Program[Predicate]:
        return _typed(program, self._nouns)

    def truth(self, predicate: Predicate, *landmarks: int) -> Property:
        if landmarks:
            return Property(*predicate.denote(self, *landmarks))
        word, certain, possible = self.spelling(predicate), 0, 0
        if self.draws is None:
            return self.listing.properties.get(word, _NOTHING)
        for label, objects in self.presence.labels.items():
            certain |= objects if word in (label.name, *label.attributes) else 0
            possible |= objects if word in label.maybe_names + label.maybe_attributes else 0
        return Property(certain, certain | possible)

    def pairs(self, link: Link) -> tuple[Flags, Flags]:
        word, places, scene = self.spelling(link), self.places, self.scene
        certain, doubtful = (
            self.matrix([(places[a], places[b]) for a, name, b in triples if name == word])
            for triples in (scene.relations, scene.maybe_relations)
        )
        certain |= self.draws.implied.get(word, False) if self.draws else False
        return certain, certain | doubtful

    def facts(self, program: Program[Predicate]) -> Facts[Predicate]:
        return self._facts

    @cached_property
    def _facts(self) -> Facts[Predicate]:
        size, properties, relations, *_ = self.listing
        unary = {_shared(one, word): known for word, known in properties.items() for one in (Noun, Attribute)}
        return Facts(size, unary, {_shared(Listed, word): rows for word, rows in relations.items()})

    @derived
    def offers(self, family: type[Predicate], noun: str) -> list[Offer]:
        if family is not Listed:
            labels = [word for word in self.listing.properties if (word in self._nouns) == (family is Noun)]
            typed = Noun if family is Noun else Attribute
            return [Offer(typed(word), 1, self.listing.properties[word].certain) for word in labels]
        # The inverse of "left" is "right", which a search need not try twice.
        offers: list[Offer] = []
        for inverse in (False, True):
            for word in self.listing.relations:
                rows = self.rows(Listed(word), inverse, CERTAIN)
                if not inverse or all(rows != offer.landmarks[0] for offer in offers):
                    objects = bitset([index for index, row in enumerate(rows) if row])
                    offers.append(Offer(Listed(word), 1, objects, (rows,), inverse))
        return offers

    def noun_of(self, index: int) -> str:
        return ""

    def opening(self, noun: str) -> None:
        return None

    @staticmethod
    def spelling(predicate: Predicate) -> str:
        assert isinstance(predicate, Labelled)
        return predicate.word

    def namesakes(self, index: int) -> int:
        name = self.scene.objects[index].name
        return (self.listing.properties[name].possible.bit_count() if name else self.listing.size) - 1

    def name_and_color(self, index: int) -> list[Predicate]:
        member = self.scene.objects[index]
        words = [word for word in member.attributes if self.lexicon.attributes.group(word) == "color"]
        return [(Noun if word in self._nouns else Attribute)(word) for word in (*words, member.name) if word]

    def unlike(self, index: int, rival: int) -> str:
        return ""


@lru_cache(maxsize=1 << 14)
def _shared(family: type[Labelled], word: str) -> Predicate:
    """One instance for each word, as those compare fastest."""
    return family(word)


@lru_cache(maxsize=1 << 15)
def _typed(program: Program[str], nouns: frozenset[str]) -> Program[Predicate]:
    clauses = [
        Clause(_shared(Listed if about[1:] else Noun if word in nouns else Attribute, word), about)
        for word, about in program.clauses
    ]
    return Program(tuple(clauses))


def paper_facts(scene: Scene) -> Facts:
    certain: dict[str, int] = {}
    uncertain: dict[str, int] = {}
    for index, member in enumerate(scene.objects):
        for word in (*member.attributes, member.name) if member.name else member.attributes:
            certain[word] = certain.get(word, 0) | 1 << index
        for word in member.maybe_attributes + member.maybe_names:
            uncertain[word] = uncertain.get(word, 0) | 1 << index
    sure = {word: certain.get(word, 0) for word in certain | uncertain}
    properties = {word: Property(some, some | uncertain.get(word, 0)) for word, some in sure.items()}

    certain_rows = _rows(scene, scene.relations)
    doubts = scene.maybe_relations
    possible = _rows(scene, scene.relations + doubts) if doubts else certain_rows
    nothing = [0] * len(scene.objects)
    relations = {name: Relation(certain_rows.get(name, nothing), rows) for name, rows in possible.items()}
    return Facts(len(scene.objects), properties, relations)


def _rows(scene: Scene, triples: tuple[Triple, ...]) -> dict[str, list[int]]:
    places = {member.id: index for index, member in enumerate(scene.objects)}
    bits = {id: 1 << index for id, index in places.items()}
    rows: dict[str, list[int]] = defaultdict(lambda: [0] * len(places))
    for subject, name, other in triples:
        rows[name][places[subject]] |= bits[other]
    return dict(rows)
