"""From a sentence or a program to the objects that it fits."""

import functools
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Unpack

from deixis.api.options import MeaningKeywords, Options, as_scene
from deixis.english.phrasebook import Others
from deixis.english.programs import read
from deixis.errors import ExpressionError
from deixis.formats.coded import CODE, coded
from deixis.language.families.several import Several
from deixis.language.view import Labels, View
from deixis.logic import certain_matches, possible_matches
from deixis.logic.interpreter import TooHardError
from deixis.scene import Scene

_MOST_STEPS = 3_000_000  # some seconds


@dataclass(frozen=True)
class Matches:
    """Object ids. `certain` is a subset of `possible`.

    `unlabelled` says that the expression may also fit an object of a name that is only partly labelled.
    """

    certain: list[str]
    possible: list[str]
    unlabelled: bool = False


def resolve(
    scene: Scene, expression: str, *, context: Iterable[Scene] = (), **options: Unpack[MeaningKeywords]
) -> Matches:
    """The objects that a program, or a sentence in Deixis's English, fits.

    A word must be known to the lexicon, the scene or one of the scenes in `context`.
    One with too many ways to try, as six objects in a dense scene may have, raises `ExpressionError`.
    """
    checked = Options.of(options, MeaningKeywords)
    if not CODE.search(str(expression)):
        return matches(expression, checked.view(as_scene(scene)), labels_of(context, checked))
    known = context if isinstance(context, Collection) else list(context)
    try:
        return matches(expression, checked.view(as_scene(scene)), labels_of(known, checked))
    except ExpressionError:  # the class may have been given its name
        return matches(expression, checked.view(coded(scene)), labels_of(map(coded, known), checked))


def labels_of(scenes: Iterable[Scene], options: Options) -> Others:
    return functools.cache(lambda: Labels.of(scenes, options.lexicon, options.view_class.verbatim))


def matches(expression: str, view: View, others: Others) -> Matches:
    program = read(expression, view, others)
    facts = view.facts(program)
    try:
        certain, possible = (
            find(program, facts, _MOST_STEPS) for find in (certain_matches, possible_matches)
        )
    except TooHardError:
        raise ExpressionError(
            f"scene {view.scene.id}: its {len(view.scene.objects):,} objects give too many ways to try "
            f"{expression!r}: mention fewer objects, or say more of each"
        ) from None
    if not view.verbatim:  # a program may say nothing of z0, which is still one real object
        certain = [index for index in certain if view.presence.solid >> index & 1]
        possible = [index for index in possible if view.presence.present >> index & 1]
    for count in [said.count for said, _ in program.clauses if isinstance(said, Several) and said.count]:
        # "The two cups" fits nothing where there is one, and doesn't say which where there are three.
        is_open = any(view.presence.groups >> index & 1 for index in possible)
        possible = possible if len(possible) >= count or is_open else []
        certain = certain if len(possible) == count and not is_open else []
    labelled = view.ids(possible)
    return Matches(view.ids(certain), labelled, len(labelled) < len(possible))
