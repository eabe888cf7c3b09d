"""A view of a scene, and the predicates that speak of it. Each is defined in terms of the other."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial, wraps
from itertools import compress, count
from operator import and_, itemgetter
from typing import Any, ClassVar, NamedTuple, Self, TypeVar, cast

import msgspec
import numpy as np

from deixis.language.layout import Draws, Layout, Margin
from deixis.language.lexicon import Lexicon
from deixis.language.presence import Presence
from deixis.language.sides import names_a_side
from deixis.logic import Clause, Facts, Program, Property, Relation, bitset
from deixis.logic.grammar import COST_UNIT
from deixis.logic.worlds import Flags, Worlds, turned
from deixis.scene import Scene

CERTAIN, POSSIBLE = 0, 1  # the sides of what is known
_MOST_TO_KEEP_PAIRS = 2000  # objects. With more, only the latest link keeps its matrices

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Kind(msgspec.Struct, frozen=True, gc=False, cache_hash=True):
    """The class that a comparison counts within: the objects with a noun and some attributes, sorted.

    In a building, it may be only those in one `room`.
    """

    noun: str
    attributes: tuple[str, ...] = ()
    room: str = ""


class Offer(msgspec.Struct, frozen=True):
    """A predicate that is worth saying of some `objects`, of which it is certain.

    `landmarks` has, for each further argument, the objects that may stand there for each of those.
    With `inverse`, the landmark is the predicate's first argument.
    One that `ends` a phrase has landmarks with no links nor, unless it compares, what `trails`.
    One that is `of_target` is never said of a landmark.
    """

    predicate: "Predicate"
    cost: float
    objects: int
    landmarks: tuple[Sequence[int], ...] = ()
    inverse: bool = False
    ends: bool = False
    of_target: bool = False


class Form(NamedTuple):
    """English for a predicate: a rule of the grammar in `deixis.english.grammar`, which lists the symbols.

    A predicate's first form is written, and all are read. `label` is the one that gave rise to it, if any.
    """

    predicate: "Predicate"
    symbol: str
    template: str
    label: str = ""


class Labels(NamedTuple):
    """Words that a sentence may use. If `verbatim`, as in the paper's language, each label is a predicate.

    Other labels than a scene's `own` then stand for those of its own that mean the same.
    `rooms` are the names of a building's rooms, or None where the words are those for a picture.
    """

    nouns: frozenset[str]
    attributes: frozenset[str]
    relations: frozenset[str]
    lexicon: Lexicon
    verbatim: bool
    own: "Labels | None" = None
    rooms: frozenset[str] | None = None

    @classmethod
    def of(cls, scenes: Iterable[Scene], lexicon: Lexicon, verbatim: bool) -> "Labels":
        nouns: set[str] = set()
        attributes: set[str] = set()
        relations: set[str] = set()
        for scene in scenes:
            nouns.update(scene.incomplete)
            for member in scene.objects:
                nouns.update(member.maybe_names, [member.name] if member.name else ())
                attributes.update(member.attributes, member.maybe_attributes, member.not_attributes or ())
            relations.update([name for _, name, _ in scene.relations + scene.maybe_relations])
        return cls(frozenset(nouns), frozenset(attributes), frozenset(relations), lexicon, verbatim)


class Predicate(msgspec.Struct, frozen=True, cache_hash=True, kw_only=True):
    """Each subclass is a family of words, and docs/reference/architecture.md says how to add one.

    A predicate is spelt as its `kind` and its fields, with colons between: `rank:left:2:chair:red`.
    One that compares `among` a class is all that is said of its object, but for that class's words.
    """

    among: Kind | None = None

    family: ClassVar[str]
    """Its name in `--without` and in records, and of its cost."""
    kind: ClassVar[str] = ""
    """How its spellings start, if not with its family."""
    usage: ClassVar[str] = ""
    """How to spell one, for an error's message."""
    kin: ClassVar[str] = ""
    """A family that says much the same, so that a ban on that one bans this one too."""
    yields: ClassVar[bool] = False
    """Whether its words mean something else wherever they can, as when a label has them."""
    trails: ClassVar[bool] = False
    """Whether its words follow a landmark only after "that is", where an offer that `ends` has no place."""
    arity: ClassVar[int] = 1
    costs: ClassVar[Mapping[str, float]] = {}
    margins: ClassVar[Mapping[str, Margin]] = {}

    def denote(self, view: "View", /, *landmarks: int) -> tuple[int, int]:
        """The objects that it is certain and possible of, given its other arguments."""
        raise NotImplementedError

    @classmethod
    def offers(cls, view: "View", noun: str) -> Iterable[Offer]:
        """What is worth saying of `view.named[noun]`. Of equal costs, the first is preferred."""
        raise NotImplementedError

    @classmethod
    def forms(cls, labels: Labels) -> Iterable[Form]:
        raise NotImplementedError

    @classmethod
    def least_cost(cls, view: "View") -> float | None:
        """No offer is cheaper, so a search with something cheaper never asks. None if there are none."""
        return view.costs[cls.family]

    def contrasts(self, view: "View") -> Iterable["Predicate"]:
        """What may take its place in a sentence that is meant to fit nothing."""
        return ()

    def topic(self, lexicon: Lexicon) -> str | None:
        """Two predicates of one topic, said of the same objects, need no picture to refute."""
        return None

    def is_plausible(self, view: "View", nouns: Sequence[str]) -> bool:
        """Whether it could have been true, in a picture like this one, of objects with those nouns."""
        return True

    def within(self, among: Kind | None) -> Self:
        return msgspec.structs.replace(self, among=among)

    def __str__(self) -> str:
        *fields, _ = msgspec.structs.astuple(self)
        parts = (*map(str, fields), *((self.among.noun, *self.among.attributes) if self.among else ()))
        spelling = ":".join([self.kind or self.family, *map(escaped, parts)])
        return f"{spelling}::{escaped(self.among.room)}" if self.among and self.among.room else spelling


def escaped(part: str) -> str:
    """To stand between colons."""
    return part.replace("%", "%25").replace(":", "%3A")


class Link(Predicate, frozen=True):
    """A predicate of two objects, which is worked out for all pairs at once."""

    arity = 2

    def pairs(self, view: "View") -> tuple[Flags, Flags]:
        """Whether it certainly, and possibly, holds of a and b, at [a, b]."""
        raise NotImplementedError

    def denote(self, view: "View", /, *landmarks: int) -> tuple[int, int]:
        return view.rows(self, True, CERTAIN)[landmarks[0]], view.rows(self, True, POSSIBLE)[landmarks[0]]

    def rows(self, view: "View", inverse: bool, side: int) -> list[int]:
        """What `view.rows` keeps. A family that has a shorter way to these needs no `pairs`."""
        pairs = view.pairs(self)[side]
        return view.worlds.rows(turned(pairs) if inverse else pairs)

    def offer(self, view: "View", cost: float, pairs: Flags, inverse: bool = False) -> Iterator[Offer]:
        """For those of the pairs that it is certain of."""
        pairs = pairs & view.visible_pairs
        return self.offer_rows(view, cost, view.worlds.rows(turned(pairs) if inverse else pairs), inverse)

    def offer_rows(
        self, view: "View", cost: float, rows: list[int], inverse: bool = False
    ) -> Iterator[Offer]:
        """The same, from each object's landmarks, which must be visible."""
        rows = list(map(and_, rows, view.rows(self, inverse, CERTAIN)))
        if any(rows):
            yield Offer(self, cost, bitset(compress(count(), rows)), (rows,), inverse)


class Settings(NamedTuple):
    """`families` are those that may be offered. Any other still has its meaning.

    Without `sides`, nothing is offered that says left or right.
    """

    lexicon: Lexicon
    margins: Mapping[str, float]
    costs: Mapping[str, float]
    families: Sequence[type[Predicate]]
    closed_world: bool
    incomplete: Sequence[str]
    sides: bool = True


def derived(work_out: _Function) -> _Function:
    """For a function of a view: its result for some arguments is kept as long as the view."""

    @wraps(work_out)
    def remembered(view: "View", *arguments: Any) -> Any:
        key = work_out, arguments
        if (result := view.memory.get(key)) is None:
            result = view.memory[key] = work_out(view, *arguments)
        return result

    return cast(_Function, remembered)


class View(ABC):
    """All that is derived from one scene, or from `draws` of it, computed when first asked.

    Objects are numbered as in `scene`. Any after those stand for objects that nobody labelled.
    """

    verbatim: ClassVar[bool] = False
    """Whether labels are taken as they are written, and a variable may have no noun or another's object."""

    def __init__(
        self, scene: Scene, settings: Settings, draws: Draws | None = None, input_order: Scene | None = None
    ) -> None:
        self.scene, self.settings, self.draws = scene, settings, draws
        self.given = input_order or scene
        self.lexicon, self.margins, self.costs = settings.lexicon, settings.margins, settings.costs
        self.closed_world = self.verbatim or settings.closed_world or scene.closed_world
        self.memory: dict[Any, Any] = {}
        self.noun_cost = 0 if self.verbatim else round(self.costs["noun"] * COST_UNIT)
        self._truths: dict[Any, Property] = {}
        self._pairs: dict[Link, tuple[Flags, Flags]] = {}

    @cached_property
    def presence(self) -> Presence:
        return Presence(self.scene, self.lexicon, self.margins, self.settings.incomplete, self.draws)

    @cached_property
    def worlds(self) -> Worlds:
        return self.presence.worlds

    @cached_property
    def layout(self) -> Layout:
        return self.presence.layout

    @cached_property
    def labels(self) -> Labels:
        return Labels.of([self.scene], self.lexicon, self.verbatim)

    @cached_property
    def places(self) -> dict[str, int]:
        return {member.id: index for index, member in enumerate(self.scene.objects)}

    @cached_property
    def named(self) -> dict[str, int]:
        """The objects that can be spoken of, by the noun that they are called."""
        named: dict[str, int] = {}
        for index in self.worlds.anywhere(self.presence.visible):
            name = self.presence.names[index]
            named[name] = named.get(name, 0) | 1 << index
        return named

    @property
    def skipped(self) -> Mapping[int, str]:
        """The objects that are not targets, and why."""
        return self.presence.skipped

    def ids(self, objects: Iterable[int]) -> list[str]:
        """Of those that are labelled, in the order of the input."""
        members = self.scene.objects
        ids = {members[index].id for index in objects if index < len(members)}
        return sorted(ids & self._input_places.keys(), key=self._input_places.__getitem__)

    @cached_property
    def _input_places(self) -> dict[str, int]:
        return {member.id: index for index, member in enumerate(self.given.objects)}

    @cached_property
    def families(self) -> list[tuple[int, type[Predicate]]]:
        """Those that may have offers, by the least that one adds to a cost, in whole units."""
        known = [
            (round(cost * COST_UNIT) + self.noun_cost * (family.arity - 1), family)
            for family in self.settings.families
            if (cost := family.least_cost(self))
        ]
        return sorted(known, key=itemgetter(0))

    def truth(self, predicate: Predicate, *landmarks: int) -> Property:
        """Nothing is certain of a group or a doubtful object. Two members of one group may be related."""
        if known := self._truths.get(key := (predicate, landmarks) if landmarks else predicate):
            return known
        presence, worlds = self.presence, self.worlds
        certain, possible = predicate.denote(self, *landmarks) if worlds.size else (0, 0)
        for place, landmark in enumerate(landmarks):
            others = ~(worlds.everything if landmark in landmarks[:place] else worlds.all << landmark)
            certain &= worlds.beside(presence.solid, landmark) & others
            possible &= worlds.beside(presence.present, landmark)
            possible &= others | worlds.beside(presence.groups, landmark)
        known = self._truths[key] = Property(certain & presence.solid, possible & presence.present)
        return known

    def pairs(self, link: Link) -> tuple[Flags, Flags]:
        """`truth`, for all pairs."""
        if link not in self._pairs:
            certain, possible = link.pairs(self)
            if self.worlds.size > _MOST_TO_KEEP_PAIRS:
                self._pairs.clear()
            self._pairs[link] = certain & self.solid_pairs, (possible | certain) & self._possible_pairs
        return self._pairs[link]

    @derived
    def rows(self, link: Link, inverse: bool, side: int) -> list[int]:
        """For each object, those that it is linked to or, if `inverse`, that are linked to it."""
        return link.rows(self, inverse, side)

    def offers(self, family: type[Predicate], noun: str) -> list[Offer]:
        """Some may be for other nouns' objects alone."""
        if (offers := self.memory.get((family, noun))) is None:
            offers = list(family.offers(self, noun))
            if not self.settings.sides:
                offers = [offer for offer in offers if self.may_say(offer.predicate)]
            self.memory[family, noun] = offers
        return offers

    def may_say(self, predicate: Predicate) -> bool:
        return self.settings.sides or predicate.family == "noun" or not names_a_side(str(predicate))

    @derived
    def offered(self, family: type[Predicate]) -> list[Predicate]:
        return list({offer.predicate: 0 for noun in self.named for offer in self.offers(family, noun)})

    def facts(self, program: Program[Predicate]) -> Facts[Predicate]:
        """The meaning of a program's predicates, for the interpreter."""
        properties, wider = {}, {}
        relations: dict[Predicate, Relation] = {}
        for predicate, _ in program.clauses:
            if predicate.arity == 1:
                properties[predicate] = self.truth(predicate)
            elif isinstance(predicate, Link):
                relations[predicate] = Relation(*[self.rows(predicate, False, side) for side in range(2)])
            else:
                wider[predicate] = partial(self.truth, predicate)
        return Facts(self.worlds.size, properties, relations, not self.verbatim, wider)

    def matrix(self, pairs: Sequence[tuple[int, int]]) -> Flags:
        """From pairs of the scene's objects."""
        size = self.worlds.size if self.draws is None else len(self.scene.objects) + 1
        matrix = np.zeros((size, size), np.bool_)
        if pairs:
            matrix[tuple(zip(*pairs, strict=True))] = True
        if self.draws is None:
            return matrix
        who = np.full(self.worlds.shape, -1)
        who[: len(self.draws.who)] = self.draws.who
        return np.asarray(matrix[who[:, None], who])

    @cached_property
    def solid_pairs(self) -> Flags:
        solid = self.worlds.unpack(self.presence.solid)
        return solid[:, None] & solid & self.worlds.others

    @cached_property
    def visible_pairs(self) -> Flags:
        visible = self.worlds.unpack(self.presence.visible)
        return visible[:, None] & visible

    @cached_property
    def _possible_pairs(self) -> Flags:
        present = self.worlds.unpack(self.presence.present)
        return present[:, None] & present & (self.worlds.others | self.layout.is_group)

    def noun_of(self, index: int) -> str:
        return self.presence.names[index]

    def occupants(self, room: str) -> Property:
        """The objects that are certainly, and possibly, in one room of a building."""
        return Property(0, self.presence.present)

    def rooms_of(self, noun: str) -> list[str]:
        """Those that a class may be counted within."""
        return []

    def is_scenery(self, noun: str) -> bool:
        """Whether it is "the wall", however many there are."""
        return False

    @abstractmethod
    def opening(self, noun: str) -> Offer | None:
        """What must be said of an object in `named[noun]` when it is first mentioned."""

    @staticmethod
    def spelling(predicate: Predicate) -> str:
        return str(predicate)

    @classmethod
    def spelt(cls, program: Program[Predicate]) -> Program[str]:
        return Program(tuple([Clause(cls.spelling(said), about) for said, about in program.clauses]))

    @abstractmethod
    def namesakes(self, index: int) -> int:
        """How many other objects have, or may have, this one's name."""

    @abstractmethod
    def name_and_color(self, index: int) -> list[Predicate]:
        """Those that are certain."""

    @abstractmethod
    def unlike(self, index: int, rival: int) -> str:
        """Why nothing tells an object from a labelled rival, in words; or nothing, if that is plain."""
