"""What every search gives: descriptions of one object, cheapest first, as they are asked for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from msgspec import Struct

from deixis.language.view import Predicate
from deixis.logic import Program


class Candidate(Struct, frozen=True, gc=False):
    """A search's has no clause to spare. It is `in_order` if no cheaper one can have been passed over."""

    program: Program[Predicate]
    witness: Sequence[int] = ()
    cost: float | None = None
    in_order: bool = False
    confidence: float | None = None


class Search(ABC):
    finished = False
    """Set once it is proved that there are no more."""

    @abstractmethod
    def __iter__(self) -> Iterator[Candidate]: ...

    @abstractmethod
    def rivals(self) -> Sequence[int]:
        """If there was no candidate, the objects that a very selective description still fits."""
