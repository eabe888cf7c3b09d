"""The families of words in a room. Those that go by labels alone are the same as in a picture."""

from collections.abc import Iterator

from deixis.language.families import absence, attribute, negation, noun, several
from deixis.language.families.relation import Relation
from deixis.language.orders import DIRECTIONS
from deixis.language.rooms.distance import Distance
from deixis.language.rooms.extremes import Comparative, Level, Middle, Seen, Size
from deixis.language.rooms.heights import Height
from deixis.language.rooms.neighbours import Beside, Between
from deixis.language.rooms.places import Against, Corner, InRoom
from deixis.language.rooms.sides import Side
from deixis.language.rooms.support import Support
from deixis.language.rooms.viewer import Around, AtHand, OnTheWay
from deixis.language.view import Form, Labels, Offer, Predicate, View

_MEASURED = {*DIRECTIONS, "on", "in", "supporting", "under", "over", "next to", "against"}


class Listed(Relation, frozen=True):
    """The relations that a scene lists, but for those that a family measures, and takes from the list too."""

    @classmethod
    def offers(cls, view: View, noun: str) -> list[Offer]:
        canonical = view.lexicon.relations.canonical
        offers = Relation.offers(view, noun)
        return [one for one in offers if canonical(getattr(one.predicate, "word", "")) not in _MEASURED]

    @classmethod
    def forms(cls, labels: Labels) -> Iterator[Form]:
        relations = labels.lexicon.relations
        rest = [
            one for one in labels.relations if relations.canonical(relations.forward(one)[0]) not in _MEASURED
        ]
        return Relation.forms(labels._replace(relations=frozenset(rest)))


ROOM_FAMILIES: tuple[type[Predicate], ...] = (
    *(noun.FAMILY, attribute.FAMILY, Listed, InRoom, Support, Height, AtHand, Around, Corner, Against),
    *(Seen, Size, Level, Comparative, Middle, Beside, Side, Distance, Between, OnTheWay),
    *(negation.FAMILY, absence.FAMILY, several.FAMILY),
)
