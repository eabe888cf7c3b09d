"""The idioms of idioms.toml, put in words that the parser takes. A paraphrase gives chances, and no proof."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import accumulate

from deixis.listening.words import Word

_LOADS = dict.fromkeys(("empty", "emptier", "bare"), "bare")
_LOADS |= dict.fromkeys(("messy", "messier", "cluttered"), "laden")
_SETTING = ("there", "find", "locate", "look for")


@cache
def _rules() -> list[tuple[re.Pattern[str], list[str]]]:
    tables, rules = tomllib.loads(files(__package__).joinpath("idioms.toml").read_text("utf-8")), []
    for pattern, replacement in tables["idioms"].items():
        whole = re.sub("[A-Z_]{2,}", lambda part: tables["parts"][part[0]], pattern)
        rules.append((re.compile(rf"(?<!\w)(?:{whole})(?!\w)"), replacement.split()))
    return rules


def paraphrased(words: list[Word], labelled: frozenset[str]) -> list[Word]:
    """`labelled` are the scene's attributes: where it says which things are empty, that decides."""
    words = [_plain(word, labelled) for word in words]
    text = _text(words)
    for pattern, replacement in _rules():
        if matches := list(pattern.finditer(text)):
            text = _text(words := _replaced(words, matches, replacement))
    return _with_links_repeated(_with_subject_marked(words))


def _plain(word: Word, labelled: frozenset[str]) -> Word:
    if word.text in _LOADS and word.role not in ("command", "aside") and word.text not in labelled:
        return word._replace(role="place", meaning=_LOADS[word.text])
    return word._replace(text="viewer") if (word.role, word.text) == ("viewer", "robot") else word


def _text(words: list[Word]) -> str:
    return " ".join([word.text for word in words])


def _replaced(words: list[Word], matches: list[re.Match[str]], replacement: list[str]) -> list[Word]:
    """A match is passed over if it holds an aside, or cuts a word of several parts, as "standing at" is."""
    starts = accumulate([len(word.text) + 1 for word in words], initial=0)
    places, found = {start: at for at, start in enumerate(starts)}, list(words)
    for match in matches[::-1]:
        spans = {group: span for group, span in enumerate(match.regs) if span[0] >= 0}
        if all(start in places and end + 1 in places for start, end in spans.values()):
            parts = {group: slice(places[start], places[end + 1]) for group, (start, end) in spans.items()}
            old, new = words[parts[0]], []
            for part in replacement:
                role, _, meaning = part.partition(":")
                if meaning:
                    new.append(Word(role, meaning, meaning, old[0].start, old[-1].end))
                elif int(part) in parts:
                    new += words[parts[int(part)]]
            found[parts[0]] = old if any(word.role == "aside" for word in old) else new
    return found


def _with_subject_marked(words: list[Word]) -> list[Word]:
    """After "There is a desk.", "The lamp is on it" is about the lamp, as "Choose the lamp on it" is."""
    stop = next((at for at, word in enumerate(words) if word.role == "stop"), 0)
    if not stop or not words[0].text.startswith(_SETTING):
        return words
    for at, word in enumerate(words[stop + 1 :], stop + 1):
        if word.text in ("the", "your") and words[at - 1].role in ("stop", "and"):
            noun = next((one for one in words[at + 1 : at + 3] if one.role == "noun"), None)
            if noun and all(one.text != noun.text for one in words[:at]):
                marks = [word._replace(role="command"), word._replace(role="article", text="the")]
                return words[:at] + marks + words[at + 1 :]
    return words


def _with_links_repeated(words: list[Word]) -> list[Word]:
    """ "On the bed, not the floor" is "not on the floor"."""
    found: list[Word] = []
    link, own = None, next((word.meaning for word in words if word.role in ("noun", "one")), None)
    for at, word in enumerate(words):
        found.append(word)
        if word.role in ("link", "stop"):
            link = word if word.role == "link" and word.meaning != "of" else None
        rest = [one for one in words[at + 1 : at + 4] if one.role != "article"]
        is_last = len(rest) == 1 or (len(rest) > 1 and rest[1].role == "stop")
        if link and word.text == "not" and is_last and rest[0].role == "noun" and rest[0].meaning != own:
            found.append(link)
    return found
