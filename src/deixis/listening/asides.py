"""Words that say nothing of the object: where it should go, and what the speaker took back.

They get the role "aside", so no reading uses them, and they stay unchecked.
"""

from collections.abc import Iterator, Sequence

from deixis.listening.words import Word

_PUTTING = frozenset("put place set drop lay hang throw toss".split())
_SHIFTING = frozenset("move carry push slide drag".split())
_HANDING = frozenset("bring take give hand pass deliver return".split())
_TOWARD = frozenset("to into onto toward towards".split())
_CORRECTING = frozenset(("wait", "no wait", "mean", "meant", "or rather", "scratch that"))
_NAMING = ("noun", "one", "it", "unknown")
_VERBS = _PUTTING | _SHIFTING | _HANDING


def with_asides(words: list[Word]) -> list[Word]:
    words = [_as_command(words, at) for at in range(len(words))]
    starts = [at for at, word in enumerate(words) if word.role in ("command", "stop")]
    asides: set[int] = set()
    for start, end in zip(starts, [*starts[1:], len(words)], strict=False):
        if words[start].text in _CORRECTING:
            asides.update(_taken_back(words[:start], words[start + 1 :]))
        elif _is_order(words, start):
            asides.update(start + at for at in _destination(words[start:end]))
    return [word._replace(role="aside") if at in asides else word for at, word in enumerate(words)]


def _is_order(words: list[Word], at: int) -> bool:
    """As "throw the ball" is, and "about to throw a ball" isn't."""
    return words[at].text in _VERBS and (not at or words[at - 1].role in ("stop", "idle", "and", "not"))


def _as_command(words: list[Word], at: int) -> Word:
    """Without what follows, "place" or "slide" may be a noun."""
    has_object = any(after.role in ("article", "it", "owner") for after in words[at + 1 : at + 2])
    return words[at]._replace(role="command") if has_object and _is_order(words, at) else words[at]


def _destination(clause: list[Word]) -> Sequence[int]:
    """The clause begins with its verb."""
    verb, named = clause[0].text, next((at for at, word in enumerate(clause) if word.role in _NAMING), None)
    if named is None:
        return ()
    if verb in _HANDING and [word.role for word in clause[named + 1 : named + 2]] == ["article"]:
        return range(1, named + 1)  # "give the man the book"
    links = [at for at, word in enumerate(clause) if at > named and word.role == "link"]
    links = [at for at in links if clause[at].text not in ("of", "from", "with", "without")]
    if verb in _PUTTING:
        last = next(word for word in clause[::-1] if word.role not in ("idle", "and"))
        links = [len(clause) - 1 - clause[::-1].index(last)] if last.text in ("away", "down") else links
    else:
        links = [at for at in links if clause[at].text in _TOWARD and _leads_away(clause, at)]
    return range(links[-1], len(clause)) if links else ()


def _leads_away(clause: list[Word], at: int) -> bool:
    """Not so in "the closest cup to the door", or "bring the cup to the left of the bowl"."""
    if any(word.role == "place" and word.meaning in ("near", "far") for word in clause[:at]):
        return False
    goal = next((word.role for word in clause[at + 1 :] if word.role not in ("article", "owner")), "")
    return goal != "viewer" and (clause[0].text in _SHIFTING or goal != "place")


def _taken_back(before: list[Word], after: list[Word]) -> Iterator[int]:
    """A correction replaces words of the kinds that it says anew, up to its first noun."""
    restated = set()
    for word in after:
        restated.add(word.role)
        if word.role in ("noun", "one", "link", "stop"):
            break
    restated &= {"noun", "attribute", "place", "ordinal"}
    return (at for at, word in enumerate(before) if word.role in restated)
