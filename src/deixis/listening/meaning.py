"""From a reading to a program of the families' predicates, and the words that the scene can't confirm."""

from itertools import pairwise

from deixis.language.families.noun import Noun
from deixis.language.families.relation import Relation
from deixis.language.lexicon.nouns import OBJECT
from deixis.language.orders import axes
from deixis.language.view import CERTAIN, Kind, Predicate, View
from deixis.language.view import Link as Pairing
from deixis.listening.naming import names_in
from deixis.listening.phrases import Link, Phrase, Place, Reading
from deixis.listening.predicates import is_label, of_labels, of_link, of_place
from deixis.listening.words import Word
from deixis.logic import MAX_VARIABLES, Clause, Program, bitset

_JOINING = frozenset("article idle and that is there if command stop one it its viewer frame".split())
"""Roles of words that claim nothing by themselves."""
_OPENING = ("link", "relation", "viewpoint", "not")
_ALL = -1


class Meaning:
    """It `is_exact` if the program says all that the checked words do, and nothing else.

    `name` is the scene's own for the subject, which stands in for a word that no label confirms.
    """

    def __init__(self, view: View, reading: Reading, name: str | None) -> None:
        self.view, self.names, self.is_exact = view, names_in(view), not reading.viewpoints
        self.compares_within = False
        """Whether a place may count among fewer objects than the program's does."""
        self._clauses: list[Clause[Predicate]] = []
        self._variables = 0
        self._claims: list[tuple[list[Word], int]] = []  # words, and the objects that they are confirmed of
        self._phrase(reading.subject, name, True)
        for viewpoint in reading.viewpoints if view.layout.positions is not None else ():
            for landmark in viewpoint.landmarks:
                if not landmark.head or self.names.is_here(landmark.head):
                    self._claims.append(([*viewpoint.words, *filter(None, [landmark.head])], _ALL))
        self.program = Program.of(self._clauses)

    def unchecked(self, text: str, words: list[Word], best: int | None) -> list[str]:
        """Whatever wasn't claimed, so that no word can be lost. Neighbours make one phrase, up to a link."""
        words = sorted(words, key=lambda word: word.start)
        wanted = _ALL if best is None else 1 << best
        claimed = [word for some, objects in self._claims if objects & wanted for word in some]
        checked = {word.start for word in claimed if not word.is_guess}
        telling = [word for word in words if word.role not in _JOINING]
        checked |= {
            word.start for word, after in pairwise(telling) if word.role == "not" and after.start in checked
        }
        spans: list[list[int]] = []
        last = None  # the latest word of the phrase that is still open
        for word, after in zip(words, [*words[1:], None], strict=False):
            if word.role not in _JOINING and word.start not in checked:
                is_new = word.role in _OPENING and after and after.role not in ("it", "stop")
                if last is None or (is_new and last.role in ("noun", "attribute")):
                    spans.append([word.start, word.end])
                spans[-1][1], last = word.end, word
            elif last and last.role in _OPENING and word.role in ("it", "frame", "viewer", "one"):
                spans[-1][1] = word.end
            elif word.role not in _JOINING or word.role == "stop" or word.text == ",":
                last = None
        return [" ".join(text[start:end].split()) for start, end in spans]

    def _phrase(self, phrase: Phrase, name: str | None, is_subject: bool) -> int:
        """Returns its variable."""
        variable, view, head = self._variables, self.view, phrase.head
        self._variables += 1
        certain = view.truth(Noun(head.meaning)).certain if head else 0
        noun = head.meaning if head and (certain or not name) else name or OBJECT
        is_named = certain if is_subject else _ALL * bool(certain)
        for word in filter(None, [head, *phrase.echoes]):
            self._claims.append(([word], is_named if word.role in ("noun", "unknown") else _ALL))
        for word in phrase.denied:
            self._claims.append(([word], _ALL * bool(view.truth(Noun(word.meaning)).certain)))
        self.is_exact &= not (phrase.denied or phrase.is_loose)
        self.is_exact &= not (head.is_plural and not phrase.count) if head else len(view.named) == 1
        self._clauses.append(Clause(Noun(noun), (variable,)))
        said = of_labels(view, phrase)
        for words, predicate in said:
            self._clauses.append(Clause(predicate, (variable,)))
            known = view.truth(predicate)
            certain &= known.certain
            # What the labels deny has been checked too.
            self._claims.append(
                (words, known.certain | ~known.possible if is_subject else _ALL * bool(known.certain))
            )
        if phrase.count:
            if not head or (head.is_plural and certain.bit_count() != 1):  # the 5 of "player 5" is no count
                self._claims.append(([phrase.count], _ALL))
            is_picked = is_subject and bool(phrase.places or phrase.links)
            self.is_exact &= is_picked and certain.bit_count() == int(phrase.count.meaning)
        by_family = {
            family: sorted({getattr(one, "word", "") for _, one in said if one.family == family})
            for family in ("attribute", "room", "negation")
        }
        kind = Kind(noun, tuple(by_family["attribute"]), "".join(by_family["room"][:1]))
        places = [place for place in phrase.places if not is_label(view, place)]
        is_narrowed = len(places) + len(phrase.links) + len(by_family["negation"]) > 1
        self.compares_within |= is_narrowed
        for place in places:
            self._place(place, kind, variable)
            # The first of all is the first of any few that it is among, but the second need not be.
            self.is_exact &= not (is_narrowed and (place.number != 1 or place.sides == ["middle"]))
        for link in phrase.links:
            self._link(link, kind, variable)
            self.is_exact &= not (is_narrowed and link.number != 1)
        return variable

    def _place(self, place: Place, kind: Kind, variable: int) -> None:
        view, layout = self.view, self.view.layout
        if layout.positions is not None or layout.has_box.any() or view.scene.relations:
            self._claims.append((place.words, _ALL))
        predicate = None if place.is_negated else of_place(view, place, kind)
        if predicate:
            self._clauses.append(Clause(predicate, (variable,)))
        is_vague = place.sides[:1] in (["big"], ["small"], ["tall"], ["short"]) and not place.is_compared
        self.is_exact &= bool(predicate) and not is_vague

    def _link(self, link: Link, kind: Kind, variable: int) -> None:
        view, names = self.view, []
        for one in link.landmarks:
            if one.head and (weights := self.names.landmark(one.head.meaning)) is None:
                return
            names.append(
                view.noun_of(int(weights.argmax())) if one.head and weights is not None else kind.noun
            )
        predicate, kept = of_link(view, link, kind), (len(self._clauses), self._variables)
        claims = len(self._claims)
        others = [self._phrase(one, name, False) for one, name in zip(link.landmarks, names, strict=True)]
        if (
            predicate
            and not link.is_negated
            and predicate.arity == 1 + len(others)
            and self._variables <= MAX_VARIABLES
        ):
            self._clauses.append(Clause(predicate, (variable, *others)[:: -1 if link.is_inverse else 1]))
            self.is_exact &= link.name not in ("near", "far")
        else:
            self._clauses[kept[0] :], self._variables, self.is_exact = [], kept[1], False
        confirmed = _ALL
        is_flat = link.name in ("front", "behind") and "depth" not in axes(view)
        if isinstance(predicate, Pairing) and (is_flat or type(predicate) is Relation):
            rows = view.rows(predicate, link.is_inverse, CERTAIN)
            confirmed = _ALL * any(rows) if variable else bitset([at for at, row in enumerate(rows) if row])
        self._claims.append((link.words, confirmed))
        if link.words[0].role == "article":  # "the cup and the bowl": no word says how they are linked
            del self._claims[claims:]
