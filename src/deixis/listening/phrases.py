"""What a text is taken to say: a thing, with its attributes, its places, and its links to other things."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from deixis.listening.words import Word


@dataclass
class Place:
    """Such as "top left", or "second from the right". A `number` under 0 counts from the other end."""

    sides: list[str]
    words: list[Word]
    number: int = 1
    is_negated: bool = False
    is_row: bool = False

    @property
    def of_viewer(self) -> str | None:
        """Such as "in front of you", which in a room is a direction, and not a place in a row."""
        is_told = any(word.meaning == "viewer" for word in self.words)
        return (
            {"front": "in front of you", "back": "behind you"}.get("".join(self.sides)) if is_told else None
        )

    @property
    def is_compared(self) -> bool:
        """Whether it says "bigger" or "biggest", and not "big"."""
        return any(word.role == "place" and word.text.endswith(("er", "est")) for word in self.words)


@dataclass
class Link:
    """`name` is a link of cues.toml, a place, a listed relation, or a verb. If `is_inverse`, the landmark is
    its subject, as in "with a lamp on it".
    """

    name: str
    landmarks: list["Phrase"]
    words: list[Word]
    number: int = 1
    is_negated: bool = False
    is_inverse: bool = False


@dataclass
class Phrase:
    """`head` is its noun, known or not. `extras` are the other words in it, which nothing can check.

    `denied` are nouns that it is not. It `is_loose` if it only hints at its thing, as "not the red cup" does.
    """

    head: Word | None = None
    extras: list[Word] = field(default_factory=list)
    attributes: list[tuple[Word, bool]] = field(default_factory=list)  # each with whether it is negated
    places: list[Place] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    count: Word | None = None
    echoes: list[Word] = field(default_factory=list)  # words that name it again, or only join the others
    denied: list[Word] = field(default_factory=list)
    is_loose: bool = False

    def take(self, other: "Phrase") -> None:
        """What is said of the same thing."""
        if self.head and other.head and other.head.meaning != self.head.meaning:
            self.extras.append(other.head)
        elif self.head and other.head:
            self.echoes.append(other.head)
        self.head, self.count = self.head or other.head, self.count or other.count
        self.extras += other.extras
        self.attributes += other.attributes
        self.places += other.places
        self.links += other.links
        self.echoes += other.echoes

    def within(self) -> Iterator["Phrase"]:
        """Itself and its landmarks, and theirs."""
        yield self
        for link in self.links:
            for landmark in link.landmarks:
                yield from landmark.within()


@dataclass
class Reading:
    """`viewpoints` are links named "facing" or "at", or "about" for what was only spoken of."""

    subject: Phrase
    viewpoints: list[Link]
    chance: float
