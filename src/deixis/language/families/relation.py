"""The relations that a scene lists: "the woman wearing a hat", "the hat worn by a woman"."""

from collections.abc import Iterator, Sequence

import numpy as np

from deixis.language.families.position import Position
from deixis.language.families.salience import countable
from deixis.language.labelled import Labelled
from deixis.language.layout import Margin
from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.wordlist import key
from deixis.language.listing import conceivable, listed, unlisted
from deixis.language.orders import DIRECTIONS
from deixis.language.view import Form, Kind, Labels, Link, Offer, View, derived
from deixis.logic.worlds import Flags

_INVERSE_SURCHARGE = 0.3
_RELATED = "related by {} to"


class Relation(Labelled, Link, frozen=True):
    family = "relation"
    costs = {"relation": 0.8}
    margins = {"touching": Margin(0.02)}

    def pairs(self, view: View) -> tuple[Flags, Flags]:
        relations, unknown = view.lexicon.relations, unlisted(view)
        if relations.needs_contact(self.word):
            unknown &= _touching(view)
        certain = view.matrix(listed(view).get(relations.canonical(self.word), []))
        return certain, conceivable(view, self.word) | unknown

    @classmethod
    def offers(cls, view: View, noun: str) -> list[Offer]:
        return _offers(view)

    @classmethod
    def least_cost(cls, view: View) -> float | None:
        return view.costs["relation"] if view.scene.relations else None

    def contrasts(self, view: View) -> list["Relation"]:
        families = [one for one in view.settings.families if issubclass(one, Relation)]  # a room has its own
        others = [other for one in families for other in view.offered(one) if isinstance(other, Relation)]
        return [other for other in others if not view.lexicon.relations.overlap(other.word, self.word)]

    def topic(self, lexicon: Lexicon) -> str | None:
        return DIRECTIONS.get(lexicon.relations.canonical(self.word), (None,))[0]

    def is_plausible(self, view: View, nouns: Sequence[str]) -> bool:
        """No one wears the ground: a relation joins the kinds of thing that it joins in the scene."""
        are_akin, names = view.lexicon.nouns.are_akin, view.presence.names
        pairs = listed(view).get(view.lexicon.relations.canonical(self.word), [])
        return any(are_akin(names[a], nouns[0]) and are_akin(names[b], nouns[1]) for a, b in pairs)

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        relations, own = labels.lexicon.relations, sorted((labels.own or labels).relations)
        for given in sorted(labels.relations):
            label = given if labels.verbatim else relations.forward(given)[0]
            canonical, phrase = relations.canonical(label), relations.phrase(label)
            is_position = canonical in DIRECTIONS and not labels.verbatim
            words = [label if labels.verbatim else canonical if is_position else phrase or canonical]
            if labels.verbatim and label not in own:
                words = [name for name in own if relations.canonical(name) == canonical] or words
            for relation in map(cls, words):
                forms = [*relation.said("preposition", label, phrase)]
                forms += [relation.quoted("preposition", label, w, _RELATED) for w in (relation.word, label)]
                forms += relation.said("preposition", label, key(label) if key(label) != canonical else None)
                forms += relation.said("inverse", label, relations.entry(label).inverse)
                forms += relation.said("verb", label, *relations.entry(label).verb or ())
                meant = Position(canonical) if is_position else relation
                yield from (form._replace(predicate=meant) for form in forms)


@derived
def _offers(view: View) -> list[Offer]:
    relations, cost = view.lexicon.relations, view.costs["relation"]
    phrases: dict[str, str] = {}
    for name, _ in map(relations.forward, dict.fromkeys([name for _, name, _ in view.scene.relations])):
        # Typed freely, a relation that doesn't read as one is a slip.
        phrase = relations.phrase(name) or (None if view.scene.free_form else relations.canonical(name))
        if phrase and relations.canonical(name) not in DIRECTIONS:
            phrases.setdefault(relations.canonical(name), phrase)
    offers: list[Offer] = []
    for canonical, phrase in phrases.items():
        relation = Relation(phrase)
        pairs = _telling(view, relation)
        offers += relation.offer(view, cost, pairs)
        if canonical not in ("of", "with") and not relations.entry(canonical).symmetric:
            offers += relation.offer(view, cost + _INVERSE_SURCHARGE, pairs, inverse=True)
    return offers


def _telling(view: View, relation: Relation) -> Flags:
    """Labellers pass over most shirts, so one sets a man apart only if the others' are labelled."""
    pairs = view.pairs(relation)[0].copy()
    names, is_part, unpack = view.presence.names, view.lexicon.nouns.is_part, view.worlds.unpack
    for owner, part in np.argwhere(pairs).tolist() if view.scene.free_form and not view.closed_world else ():
        if is_part(names[part]) and not is_part(names[owner]):
            owners, parts = (unpack(countable(view, Kind(names[at])).possible) for at in (owner, part))
            pairs[owner, part] = _touching(view)[np.ix_(owners, parts)].any(1).all()
    return pairs


@derived
def _touching(view: View) -> Flags:
    """The pairs that may be in contact."""
    reach = view.margins["touching"] * view.layout.diagonal
    return view.layout.table(lambda pairs: ~(pairs.both_boxes & (pairs.gaps > reach)))


FAMILY = Relation
