"""Questions in English. The grammar writes each option and reads it back; this only leaves words out."""

import re
from typing import NamedTuple

from deixis.dialogue.asking import Question, is_one
from deixis.dialogue.traits import Trait
from deixis.english.heads import Head, Phrasing
from deixis.english.phrasebook import own_book
from deixis.english.sentence import write
from deixis.errors import ExpressionError
from deixis.language.families.noun import Noun
from deixis.language.families.salience import countable
from deixis.language.lexicon.nouns import OBJECT
from deixis.language.view import View
from deixis.logic import members

_SOMEONE = "is it someone"
_OPENINGS = {"it": "is it", "him": "is he", "her": "is she", "them": _SOMEONE, "many": "are they"}


class _Parts(NamedTuple):
    """As "facing the desk, ", "the red ", "chair", " on the left". With no one noun, all is `before`."""

    viewpoint: str
    before: str
    noun: str
    after: str


def worded(view: View, options: Question, running: int) -> tuple[str, list[str]]:
    """The question, and each option's words. `running` are the candidates that the hearer has in mind."""
    phrasing, nouns = Phrasing(own_book(view.labels), view.labels, ()), {*map(view.noun_of, members(running))}
    parts = [_parts(view, phrasing, trait) for trait in options]
    if len({one.viewpoint for one in parts}) > 1:
        raise ExpressionError("one question can't have two viewpoints")
    if len(options) == 1 and not options[0].is_claim:
        opening, words = "do you mean ", ["".join(parts[0][1:])]
    elif len(options) > 1 and all(is_one(trait, running) for trait in options):
        is_brief = all(_may_be_one(view, *pair, nouns, running) for pair in zip(options, parts, strict=True))
        if len(nouns) > 1 and len({trait.noun is None for trait in options}) > 1:
            raise ExpressionError('after "the stairs", "the gray one" would be stairs too')
        opening, words = "", []
        for trait, (_, before, noun, after) in zip(options, parts, strict=True):
            words.append(before + ("one" if noun and (is_brief or not trait.noun) else noun) + after)
    else:
        words = [_claim(phrasing, *pair) for pair in zip(options, parts, strict=True)]
        heads = [Head(Noun(noun)) for noun in nouns if noun in view.named and not options[0].noun]
        pronouns = {"many" if phrasing.is_plural(head) else phrasing.pronoun(head) for head in heads}
        opening = _OPENINGS[pronouns.pop() if len(pronouns) == 1 else "it"]
        needs_noun = {one.startswith(("that ", "with ")) and opening != _SOMEONE for one in words}
        if len(needs_noun) > 1:
            raise ExpressionError("the options don't go on from the same words")
        opening = "is it one " if needs_noun.pop() else f"{opening} "
    question = parts[0].viewpoint + opening + " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
    return f"{capitalized(question)}?", words


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _parts(view: View, phrasing: Phrasing, trait: Trait) -> _Parts:
    text, ((start, end), *_) = write(trait.program, view)
    noun = phrasing.forms(Noun(trait.noun or OBJECT), "noun")[0].parts[0][0]
    pieces = re.split(rf"(?<= ){re.escape(noun)}(?= |$)", text[start:end])
    if len(pieces) == 2:
        return _Parts(text[:start], pieces[0], noun, pieces[1] + text[end:])
    return _Parts(text[:start], text[start:], "", "")


def _may_be_one(view: View, trait: Trait, parts: _Parts, nouns: set[str], running: int) -> bool:
    """A rank of "ones" would be counted among the candidates, so they must be its whole class."""
    classes = [said.among for said, about in trait.program.clauses if said.among and about[0] == 0]
    is_whole = not any(countable(view, kind).certain & ~running for kind in classes)
    is_counted = bool(parts.noun) and not view.lexicon.nouns.counter(parts.noun)
    return not trait.noun or (is_whole and is_counted and not trait.is_claim and nouns == {trait.noun})


def _claim(phrasing: Phrasing, trait: Trait, parts: _Parts) -> str:
    before = parts.before.removeprefix("the ")
    if trait.noun:
        return f"{phrasing.article(Head(Noun(trait.noun)))} {before}{parts.noun}{parts.after}".strip()
    return f"{before.strip()}{parts.after}".strip()
