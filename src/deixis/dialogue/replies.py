"""What a reply does to the question: it agrees, refuses, chooses or passes. The rest is for the listener."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from deixis.text import as_seen

Act = Literal["yes", "no", "other", "pass", "any", "restart"]

_THAT = r"(?:that|this|it)(?: one)?"
_THOSE = r"(?: (?:one )?of (?:them|those|these|the two|the three)| one)?"
_SURELY = r"of course|absolutely|definitely|certainly|probably|i (?:think|believe|guess)"
_UNWANTED = r"i (?:do ?n'?t|do not|didn'?t) (?:want|mean)"
_END = r"(?=$|[,.!])"
_OPENINGS: dict[Act, str] = {
    "pass": rf"""(?:i |i'm |im |i am )?(?:really )?
        (?:(?:do ?n'?t|do not) (?:know|remember|understand)
        |(?:can'?t|can ?not) (?:tell|say|see|remember)(?: it)?
        |not (?:quite |really |so )?(?:sure|certain)|unsure|(?:have )?no (?:idea|clue))
        |dunno|idk|maybe|perhaps|possibly|skip|pass|hard to (?:say|tell)|who knows|(?:kind|sort) of
        |(?:what|huh|pardon|come again){_END}""",
    "any": rf"""(?:either|any|both|whichever|whatever){_THOSE}(?: will do| is (?:fine|ok|okay|good))?$
        |(?:it )?(?:does ?n'?t|does not) matter|(?:i )?(?:do ?n'?t|do not) (?:care|mind)""",
    "restart": r"never ?mind|forget (?:it|that)|start (?:over|again)|cancel|scratch that",
    "other": r"(?:i mean |i meant |it'?s |it is |now )?(?:the |an ?)other(?: one)?|a different one",
    "no": rf"""no way|no+|nope?|nah|naw|(?:n|not|👎)$|negative|false|incorrect
        |(?:neither(?!.* n?or )|none){_THOSE}
        |not (?:really|quite|at all)|(?:not|{_UNWANTED}) {_THAT}{_END}
        |(?:that'?s |that is |it'?s |it is )?(?:the )?wrong(?: one)?
        |(?:i )?(?:do ?n'?t|do not) (?:think|believe) (?:so|it is{_END})
        |that(?:'?s| is) not (?:it|right|correct|the one)
        |(?:it|he|she|they) ?(?:isn'?t|aren'?t|is not|are not|'?s not|'re not){_END}""",
    "yes": rf"""ye+s+|yse|👍|yeah?|yeh|yep|yup|ya|aye|y$|sure|ok(?:ay)?|correct|exactly|indeed|true
        |affirmative|perfect|uh[ -]?huh|(?:i )?(?:think|guess|believe) so|that'?s (?:it|right|correct|the one)
        |(?:{_THAT}|(?:it|he|she) is|they are|i do|that is (?:it|right|correct|the one)
        |{_SURELY}|great|good|nice|cool){_END}""",
}
_PATTERNS = {
    act: re.compile(r"(?:{})(?![\w'])".format(re.sub(r"\n +", "", words))) for act, words in _OPENINGS.items()
}
_FILLER = re.compile(
    r"(?:[\s,.;:!?\"-]|(?:u+m+|u+h+(?![ -]?huh)|e+r+m*|h+m+|oh|well"
    r"|sorry|oops|wait|please|thanks?(?: you)?(?: (?:very|so) much| a lot)?|(?:good)?bye"
    rf"|(?:hello|hey|hi(?!-))(?: there)?|(?:{_SURELY})(?= (?!so\b)))\b)*"
)
_DENIAL = re.compile(
    r"(?:(?:(?:it|he|she|they) ?(?:is|are|'?s|'re) )?(?:not|neither)|(?:it|he|she) isn'?t"
    rf"|any(?:thing| one)? (?:but|except)|{_UNWANTED})\b"
)
_IDLE = frozenset("the a an one it it's its is i mean meant want that on in at to of please thanks".split())
_IDLE |= {"think", "believe", "guess", "probably"}
_ORDINALS = {
    "first": 0,
    "1st": 0,
    "1": 0,
    "former": 0,
    "second": 1,
    "2nd": 1,
    "2": 1,
    "third": 2,
    "3rd": 2,
    "3": 2,
}
_ORDINALS |= {"last": -1, "latter": -1}
_SIDES = re.compile(r"\b(?:left|right)")


class Reply(NamedTuple):
    """`choice` is a place among the question's options. `rest` describes an object, or what it is not."""

    act: Act | None = None
    choice: int | None = None
    rest: str = ""
    is_denial: bool = False

    @property
    def descriptions(self) -> list[str]:
        """ "Not the red one or the blue one" denies each."""
        parts = re.split(r",? n?or ", self.rest, maxsplit=3) if self.is_denial else [self.rest]
        return list(filter(None, parts))


def reply_to(options: Sequence[str], text: str) -> Reply:
    """`options` are the words of those that were offered: one for a question of yes or no."""
    rest, act = _trimmed(as_seen(text).replace("\u2019", "'").lower()), None
    while found := next(((name, m) for name, one in _PATTERNS.items() if (m := one.match(rest))), None):
        after = _trimmed(rest[found[1].end() :])
        if found[0] == "other" and after and not act:  # "the other red cup"
            return Reply("other", rest=f"the {after}")
        # "Yes, the other one" takes back its yes, and "no, the other one" says more than no.
        act, rest = act if act and found[0] == "yes" else found[0], after
    if rest == "right" and not act and len(options) == 1 and not _SIDES.search(options[0]):
        return Reply("yes")
    if denial := _DENIAL.match(rest):
        return Reply(act, None, _trimmed(rest[denial.end() :]), is_denial=True)
    if len(options) > 1 and (choice := _chosen(options, rest)) is not None:
        return Reply(None, choice)
    return Reply(act, rest=rest)


def _trimmed(text: str) -> str:
    filler = _FILLER.match(text)
    return text[filler.end() if filler else 0 :].rstrip(" \t\r\n,.;:!?")


def _chosen(options: Sequence[str], rest: str) -> int | None:
    """An option's own words come before its number, as in "the second cup or the third cup?"."""
    if not (said := _telling(rest)):
        return None
    own = [_telling(option.lower()) for option in options]
    for fitting in ([said == words for words in own], [said <= words for words in own]):
        if sum(fitting) == 1:
            return fitting.index(True)
    place = _ORDINALS.get(" ".join(said - {"option", "choice", "number"}))
    return None if place is None or place >= len(options) else place % len(options)


def _telling(text: str) -> set[str]:
    return set(re.findall(r"[\w'-]+", text)) - _IDLE
