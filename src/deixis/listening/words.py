"""From any text to words, each with its role: a noun, a place, a link. Typos are mended on the way."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.inflecting import with_plural_ending
from deixis.language.lexicon.wordlist import ORDINALS, key
from deixis.language.orders import DIRECTIONS
from deixis.language.view import Labels
from deixis.listening.cues import Tokens, cues, looks, other_names
from deixis.listening.vectors import english

ARTICLES = frozenset(("the", "a", "an", "another", "teh", "th"))
_TOKEN = re.compile(r"\w+(?:'(?:t|d|m|re))?|(?<=\w)'s\b|[^\w\s'\"`-]+")
_MARKS = {",": "and", "(": "and", ")": "and", "&": "and", "/": "idle"} | dict.fromkeys(".;:!?", "stop")
_DESCRIBING = ("noun", "attribute", "place", "ordinal", "unknown")
_OWNERS = frozenset("my your our his her their".split())
_DISTANCE: Any = OSA.distance
_SHORTEST_TO_MEND, _LONG_WORD, _LONGEST_WORD = 3, 7, 24


class Word(NamedTuple):
    """One word or a few that act as one. `role` is a table of cues.toml, or one of these:

    noun, attribute, relation, room (labels), article, owner, stop, aside, or unknown.
    """

    role: str
    meaning: str
    text: str  # as `tokens` has it, mended
    start: int = 0
    end: int = 0
    is_plural: bool = False
    is_guess: bool = False  # it was mended by more than one letter


class _Entry(NamedTuple):
    role: str
    meaning: str
    is_plural: bool = False


class Vocabulary:
    """What can be said of scenes with some labels. A longer phrase is taken before a shorter one."""

    def __init__(self, labels: Labels) -> None:
        self.labels, self.lexicon = labels, labels.lexicon
        self._general, self._own = _general(labels.lexicon), dict(_entries(labels))
        phrases = [*self._own]
        self._own_words = sorted({token for phrase in phrases for token in phrase})
        self._longest = max([6, *map(len, phrases)])
        self._mended = lru_cache(maxsize=1 << 12)(self._mend)

    def words(self, text: str) -> list[Word]:
        found = []
        for match in _TOKEN.finditer(text.replace("\u2019", "'").replace("_", " ")):
            tokens, is_guess = self._mended(key(match[0]))
            found += [Word("", "", token, *match.span(), is_guess=is_guess) for token in tokens]
        words = list(self._joined(found))
        for at, word in enumerate(words):
            if word.role == "unknown" and (typed := key(text[word.start : word.end])) != word.text:
                words[at] = word._replace(meaning=typed, text=typed)  # mending it didn't help
        return _unpossessed(list(_in_context(self._settled(words))))

    def _mend(self, token: str) -> tuple[Tokens, bool]:
        """A word that isn't English becomes the nearest that matters here, or two that ran together."""
        general = _general_words(self.lexicon)
        is_odd = _SHORTEST_TO_MEND <= len(token) <= _LONGEST_WORD and token.isascii() and token.isalpha()
        if not is_odd or token in general or token in self._own_words or token in ARTICLES or english(token):
            return (token,), False
        for distance in (1, 2)[: 1 + (len(token) >= _LONG_WORD)]:
            for known in (self._own_words, general)[: 3 - distance]:
                near = process.extract(token, list(known), scorer=_DISTANCE, score_cutoff=distance)
                # People seldom miss the first letter.
                if words := [word for word, *_ in near if word[0] == token[0] or len(token) > 4]:
                    best = min(words, key=lambda word: word[0] != token[0])
                    return (best,), distance > 1 or len(token) == _SHORTEST_TO_MEND
            for first, last in ((token[:cut], token[cut:]) for cut in range(2, len(token) - 2)):
                if all(part in general or part in self._own_words for part in (first, last)):
                    return (first, last), True
        return (token,), False

    def _joined(self, tokens: list[Word]) -> Iterator[Word]:
        at = 0
        while at < len(tokens):
            first, entry, last = tokens[at], None, at
            said: Tokens = ()
            for end, token in enumerate(tokens[at : at + self._longest], at):
                if token.text not in ARTICLES or end == at:
                    said += (token.text,)
                    if found := self._entry(said, has_article=len(said) <= end - at):
                        entry, last = found, end
            parts = tokens[at : last + 1]
            role, meaning, is_plural = entry or self._stranger(first.text)
            text, is_guess = " ".join([part.text for part in parts]), any(part.is_guess for part in parts)
            yield Word(role, meaning, text, first.start, parts[-1].end, is_plural, is_guess)
            at = last + 1

    def _entry(self, said: Tokens, has_article: bool) -> _Entry | None:
        """A scene's label comes before a cue, unless it is a place such as "top", or a link."""
        own, general = self._own.get(said), self._general.get(said)
        if len(said) == 2 and not own and (not general or general.role == "noun"):  # "fork lift"
            own = self._own.get(("".join(said),))
        is_cue = general and general.role in ("place", "link", "idle", "one", "it", "is", "count")
        if own and not (is_cue and (own.role == "relation" or (len(said) == 1 and own.role == "noun"))):
            return None if has_article and own.role == "noun" and len(said) == 2 else own
        return None if has_article and general and general.role in ("noun", "attribute", "place") else general

    def _stranger(self, token: str) -> _Entry:
        if token in ARTICLES:
            return _Entry("article", token)
        if token[0] in _MARKS:
            return _Entry(_MARKS[token[0]], token[0])
        if number := re.fullmatch(r"([1-9]\d{0,3})(?:st|nd|rd|th)", token):
            return _Entry("ordinal", number[1])
        if (member := self.lexicon.nouns.member(token)) in self.lexicon.nouns.known:
            return _Entry("noun", member or token, True)
        return _Entry("unknown", token)

    def _settled(self, words: list[Word]) -> list[Word]:
        """Some words have two roles, and their neighbours say which."""
        attributes = self.lexicon.attributes
        stop = Word("stop", ".", ".")
        for at, (before, word, after) in enumerate(
            zip([stop, *words], words, [*words[1:], stop], strict=False)
        ):
            role, meaning = _by_neighbours(word, before, after), word.meaning
            if role == "noun" and attributes.word(word.text) in attributes.known:
                is_colour = attributes.group(word.text) == "color" and (word.text,) not in self._own
                if is_colour or after.role in ("noun", "one", "attribute"):
                    role, meaning = "attribute", attributes.word(word.text)
            elif word.text in ("closest", "nearest", "nearer") and after.role == "article":
                role, meaning = "link", "nearest"
            if role != word.role:
                words[at] = word._replace(role=role, meaning=meaning)
        return words


def _by_neighbours(word: Word, before: Word, after: Word) -> str:
    """The role of a word that has two."""
    if word.text == "light" and (after.role == "attribute" or after.text.startswith("colo")):
        return "unknown"
    if word.text in ("open", "close", "clean", "empty") and after.role == "article":
        return "command"
    if word.role in ("noun", "unknown") and before.role in ("stop", "idle") and after.role == "article":
        return "unknown"  # "water the flowers"
    if word.text == "right" and before.role in ("noun", "one", "is", "that") and after.role == "link":
        return word.role if after.meaning in ("of", "from", "with", "in", "on") else "idle"  # "right next to"
    if word.text == "right" and before.role == "and" and after.text == "in":
        return "idle"  # ", right in front of"
    if word.text == "right" and after.text in ("there", "here", "now", "away"):
        return word.role if before.role in ("article", "link", "place", "idle") else "idle"
    if word.text == "right" and before.text == "," and after.text == "?":
        return "idle"
    if word.text == "away" and before.text in ("right", "throw"):
        return "idle"
    if word.text == "left" and before.text in ("i", "you", "we", "he", "she", "they"):
        return "unknown"
    if word.text == "back" and (before.role == "command" or before.text in ("me", "us")):
        return "idle" if after.role == "article" or after.text in _OWNERS else word.role
    if word.text in ("colored", "coloured") and before.role == "attribute":
        return "idle"
    if word.text in ("mine", "yours") or (word.text in _OWNERS and after.role in ("noun", "attribute")):
        return "owner"  # no label says whose it is
    if word.meaning == "far" and word.role == after.role == "place":
        return "idle" if after.meaning in ("left", "right", "top", "bottom", "back") else word.role
    return word.role


def _in_context(words: list[Word]) -> Iterator[Word]:
    """Two kinds of word whose role is set further back than their neighbour."""
    is_negated, is_linked = False, False
    for word, after in zip(words, [*words[1:], None], strict=False):
        is_side = after and after.role == "place"  # "screen left"
        if word.text == "or" and is_negated:
            yield word._replace(role="not")
        elif word.role == "frame" and not is_linked and not is_side:
            yield word._replace(role="unknown", meaning=word.text)  # "the laptop screen", "a photo of a cat"
        else:
            yield word
        is_negated = word.role == "not" or (is_negated and word.role not in ("and", "stop"))
        if word.role not in ("article", "idle", "viewer", "attribute"):
            is_linked = word.role in ("link", "relation", "viewpoint", "place")


def _unpossessed(words: list[Word]) -> list[Word]:
    """Such as "the cup of the man" for "the man's cup"."""
    for at, word in enumerate(words[1:-1], 1):
        if word.text == "'s" and words[at - 1].role == "noun" and words[at + 1].role in _DESCRIBING:
            start, end = at, at + 1
            while start and words[start - 1].role in _DESCRIBING:
                start -= 1
            while end < len(words) and words[end].role in _DESCRIBING:
                end += 1
            link = word._replace(role="link", meaning="of", text="of")
            return [*words[:start], *words[at + 1 : end], link, *words[start:at], *words[end:]]
    return words


def tokens_of(label: str) -> Tokens:
    return tuple(
        [token for token in _TOKEN.findall(key(label)) if token not in ARTICLES and token[0].isalnum()]
    )


def _entries(labels: Labels) -> Iterator[tuple[Tokens, _Entry]]:
    """Later ones replace earlier ones."""
    lexicon = labels.lexicon
    for label in sorted(labels.relations):
        if lexicon.relations.canonical(label) in DIRECTIONS:  # the cues have these
            continue
        for text in filter(None, (label, lexicon.relations.phrase(label))):
            yield tokens_of(text), _Entry("relation", lexicon.relations.phrase(label) or label)
    for label in sorted(labels.attributes):
        yield tokens_of(label), _Entry("attribute", lexicon.attributes.word(label))
    for label in sorted(labels.rooms or ()):
        for tokens in (tokens_of(label), ("".join(tokens_of(label)),)):
            yield tokens, _Entry("room", lexicon.nouns.word(label))
    yield from _nouns(lexicon, sorted(labels.nouns), labels.nouns)


def _nouns(lexicon: Lexicon, names: Iterable[str], among: frozenset[str]) -> Iterator[tuple[Tokens, _Entry]]:
    nouns, singulars = lexicon.nouns, []
    for name in names:
        word = nouns.word(name)
        for text in (name.replace("'", "").replace("&", " and "), *nouns.wordings(name, among), name):
            if (tokens := tokens_of(text)) and tokens[-1].isascii():
                yield (*tokens[:-1], with_plural_ending(tokens[-1])), _Entry("noun", word, True)
            singulars.append((tuple(_TOKEN.findall(key(text))), _Entry("noun", word)))  # with its signs
            if member := nouns.member(word):
                yield tokens_of(member), _Entry("noun", word)
            singulars += [(tokens, _Entry("noun", word)), (("".join(tokens),), _Entry("noun", word))]
    yield from singulars


@lru_cache(maxsize=8)
def _general(lexicon: Lexicon) -> dict[Tokens, _Entry]:
    nouns, attributes, relations = lexicon.nouns, lexicon.attributes, lexicon.relations
    table = {
        tokens_of(word): _Entry("attribute", attributes.word(word))
        for word in filter(attributes.is_sayable, attributes.known | looks().keys())
    }
    for word in relations.known:
        if (canonical := relations.canonical(word)) not in (*DIRECTIONS, "of"):
            table[tokens_of(word)] = _Entry("relation", canonical)
    table |= _nouns(lexicon, sorted(nouns.known | other_names().keys()), frozenset())
    table |= {(word,): _Entry("ordinal", str(place)) for place, word in enumerate(ORDINALS, 1)}
    return table | {said: _Entry(*cue) for said, cue in cues().items()}


@lru_cache(maxsize=8)
def _general_words(lexicon: Lexicon) -> dict[str, None]:
    """Those worth mending a typo to. Cues come first, so that a tie goes to them."""
    table = _general(lexicon)
    phrases = [said for said in (*cues(), *sorted(table)) if table[said].role not in ("idle", "if")]
    return dict.fromkeys([token for said in phrases for token in said])


vocabulary = lru_cache(maxsize=256)(Vocabulary)
