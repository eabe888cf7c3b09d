"""From a reading to a program of the families' predicates, and the words that the scene can't confirm."""

from itertools import groupby

from deixis.language.families.attribute import Attribute
from deixis.language.families.beside import Beside
from deixis.language.families.between import Between
from deixis.language.families.middle import Middle
from deixis.language.families.nearest import Nearest
from deixis.language.families.negation import Negation
from deixis.language.families.noun import Noun
from deixis.language.families.outermost import Outermost
from deixis.language.families.position import Position
from deixis.language.families.rank import MOST_PLACES, Rank
from deixis.language.families.relation import Relation
from deixis.language.families.size import Size
from deixis.language.lexicon.nouns import OBJECT
from deixis.language.orders import axes
from deixis.language.view import CERTAIN, Kind, Predicate, View
from deixis.listening.naming import names_in
from deixis.listening.phrases import Link, Phrase, Place, Reading
from deixis.listening.scoring import SIZES, is_label, row_of
from deixis.listening.words import Word
from deixis.logic import MAX_VARIABLES, Clause, Program

_JOINING = frozenset("article idle and that is there if command stop one it its viewer frame".split())
"""Roles of words that claim nothing by themselves."""
_POSITIONS = {
    "left": "left",
    "right": "right",
    "above": "above",
    "under": "below",
    "front": "front",
    "behind": "behind",
}
_ENDS = {"near": "front", "far": "back"}


class Meaning:
    """It `is_exact` if the program says all that the checked words do, and nothing else.

    `name` is the scene's own for the subject, which stands in for a word that no label confirms.
    """

    def __init__(self, view: View, reading: Reading, name: str | None) -> None:
        self.view, self.names, self.is_exact = view, names_in(view), not reading.viewpoints
        self._clauses: list[Clause[Predicate]] = []
        self._variables = 0
        self._claims: list[tuple[list[Word], int]] = []  # words, and the objects that they are confirmed of
        self._phrase(reading.subject, name, -1)
        for viewpoint in reading.viewpoints:
            for landmark in viewpoint.landmarks:
                if landmark.head and self.names.is_here(landmark.head) and view.layout.positions is not None:
                    self._claims.append(([*viewpoint.words, landmark.head], -1))
        self.program = Program.of(self._clauses)

    def unchecked(self, text: str, words: list[Word], best: int | None) -> list[str]:
        """Whatever wasn't claimed, so that no word can be lost. Neighbours make one phrase, up to a link."""
        checked = {
            word.start
            for some, objects in self._claims
            if objects >> (best or 0) & 1 or (best is None and objects)
            for word in some
            if not word.is_guess
        }
        said = [
            word for word in words if word.role not in _JOINING or word.role == "stop" or word.meaning == ","
        ]
        phrases = []
        for is_checked, run in groupby(
            said,
            lambda word: (
                word.start in checked
                or word.role in _JOINING
                or (word.role == "not" and self._is_negation_used(word, words, checked))
            ),
        ):
            last = None
            for word in () if is_checked else run:
                opens = (
                    word.role in ("link", "relation", "viewpoint", "not")
                    and last
                    and last.role in ("noun", "attribute")
                )
                if last is None or opens:
                    phrases.append([word.start, word.end])
                phrases[-1][1], last = word.end, word
        return [" ".join(text[start:end].split()) for start, end in phrases]

    @staticmethod
    def _is_negation_used(word: Word, words: list[Word], checked: set[int]) -> bool:
        after = (one for one in words if one.start > word.start and one.role not in _JOINING)
        return next(after, word).start in checked

    def _phrase(self, phrase: Phrase, name: str | None, owner: int) -> int:
        """Returns its variable."""
        variable, view = self._variables, self.view
        self._variables += 1
        noun, is_subject = phrase.head.meaning if phrase.head else OBJECT, owner < 0
        certain = view.truth(Noun(noun)).certain if phrase.head else -1
        if name and (not certain or not phrase.head):
            self.is_exact &= bool(phrase.head) or len(view.named) == 1
            noun = name
        if phrase.head:
            self._claims.append(([phrase.head], certain if is_subject else -bool(certain)))
            self.is_exact &= not (phrase.head.is_plural and not phrase.count)
        self._claims.append((phrase.echoes, -1))
        if phrase.count:
            self._claims.append(([phrase.count], -1))
            count = int(phrase.count.meaning)
            self.is_exact &= (
                is_subject and bool(phrase.places or phrase.links) and certain.bit_count() == count
            )
        self._clauses.append(Clause(Noun(noun), (variable,)))
        said = [([word], word.meaning, is_negated) for word, is_negated in phrase.attributes]
        places = [place for place in phrase.places if not is_label(view, place)]
        said += [
            (one.words, SIZES[one.sides[0]], one.is_negated) for one in phrase.places if one not in places
        ]
        for words, word, is_negated in said:
            self._clauses.append(
                Clause(attribute := (Negation if is_negated else Attribute)(word), (variable,))
            )
            known = view.truth(attribute)
            # What the labels deny has been checked too.
            self._claims.append(
                (words, known.certain | ~known.possible if is_subject else -bool(known.certain))
            )
        kind = Kind(noun, tuple(sorted({word for _, word, is_negated in said if not is_negated})))
        is_narrowed = len(places) + len(phrase.links) > 1 or any(is_negated for *_, is_negated in said)
        for place in places:
            self._place(place, kind, variable)
            self.is_exact &= not (is_narrowed and (place.number != 1 or place.sides == ["middle"]))
        for link in phrase.links:
            self._link(link, kind, variable)
        return variable

    def _place(self, place: Place, kind: Kind, variable: int) -> None:
        layout = self.view.layout
        if layout.positions is not None or layout.has_box.any() or self.view.scene.relations:
            self._claims.append((place.words, -1))
        predicate = None if place.is_negated else _ranking(place)
        if predicate:
            self._clauses.append(Clause(predicate if place.is_row else predicate.within(kind), (variable,)))
        is_vague = place.sides[:1] in (["big"], ["small"]) and not place.words[-1].text.endswith(
            ("er", "est")
        )
        self.is_exact &= bool(predicate) and not is_vague

    def _link(self, link: Link, kind: Kind, variable: int) -> None:
        view = self.view
        weights = [self.names.landmark(one.head.meaning) if one.head else None for one in link.landmarks]
        if any(found is None and one.head for found, one in zip(weights, link.landmarks, strict=True)):
            return
        predicate = _linking(view, link, kind)
        is_said = predicate and not link.is_negated and predicate.arity == 1 + len(link.landmarks)
        kept = len(self._clauses), self._variables
        names = [kind.noun if found is None else view.noun_of(int(found.argmax())) for found in weights]
        others = [self._phrase(one, name, variable) for one, name in zip(link.landmarks, names, strict=True)]
        if predicate and is_said and self._variables <= MAX_VARIABLES:
            self._clauses.append(Clause(predicate, (variable, *others)[:: -1 if link.is_inverse else 1]))
            self.is_exact &= link.name != "near"
        else:
            self._clauses[kept[0] :], self._variables, self.is_exact = [], kept[1], False
        confirmed = -1
        if isinstance(predicate, Relation) or (
            link.name in ("front", "behind") and "depth" not in axes(view)
        ):
            assert isinstance(predicate, Relation | Position)
            rows = view.rows(predicate, link.is_inverse, CERTAIN)
            confirmed = sum([1 << at for at, row in enumerate(rows) if row]) if not variable else -any(rows)
        self._claims.append((link.words, confirmed))


def _ranking(place: Place) -> Predicate | None:
    sides = [_ENDS.get(side, side) for side in place.sides]
    if place.is_row or not sides:
        return row_of(place) if sides else None
    if len(sides) == 2:
        corner = "-".join(sorted(sides, key=("left", "right").__contains__))
        return Outermost(corner) if "middle" not in sides and place.number == 1 else None
    if sides[0] in ("big", "small"):
        return Size(SIZES[sides[0]], place.number) if 0 < place.number <= MOST_PLACES else None
    if sides[0] not in Rank.sides or not 0 < place.number <= MOST_PLACES:
        return Middle() if sides == ["middle"] and place.number == 1 else None
    is_superlative = place.words[-1].text.endswith("most") and sides[0] not in ("front", "back")
    return Rank(sides[0], place.number) if place.number > 1 or is_superlative else Outermost(sides[0])


def _linking(view: View, link: Link, kind: Kind) -> Predicate | None:
    if link.number != 1 or link.name in ("far", "farthest"):
        return None
    if link.name in ("between", "middle"):
        return Between()
    if link.name in ("near", "nearest"):
        return None if link.is_inverse else Nearest(among=kind)
    if link.name in _POSITIONS:
        return Position(_POSITIONS[link.name])
    return Beside() if link.name == "beside" else Relation(link.name)
