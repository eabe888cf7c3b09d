"""What a sentence owes to a model's look. Its record keeps that, so that it can be checked on labels."""

from collections.abc import Iterator

from msgspec import UNSET, UnsetType

from deixis.description import Look, Seen, in_pixels
from deixis.language.families.attribute import is_phrase
from deixis.language.families.noun import Noun
from deixis.language.labelled import Labelled
from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.wordlist import Fit
from deixis.language.view import Predicate, View
from deixis.logic import Program
from deixis.scene import Scene, SceneObject

_SLACK = 0.02  # pixels that rounding may move a box


def look_of(view: View, target: int, program: Program[Predicate] | None) -> Look | UnsetType:
    """With the model's view of each of the program's words, for each object that one of its nouns may fit."""
    scene, canonical = view.scene, view.lexicon.attributes.canonical
    if not scene.looked:
        return UNSET
    said = [predicate for predicate, _ in program.clauses] if program else []
    kinds = [one.among for one in said if one.among]
    words = {one.word for one in said if isinstance(one, Labelled) and "attribute" in (one.family, one.kin)}
    words = set(map(canonical, words.union(*[kind.attributes for kind in kinds])))
    named = 0
    for noun in [one for one in said if isinstance(one, Noun)] + [Noun(kind.noun) for kind in kinds]:
        named |= view.truth(noun).possible if words else 0
    seen = [
        Seen(member.id, in_pixels(member.box, scene), word, chance, _holds(member, word))
        for index, member in enumerate(scene.objects)
        if named >> index & 1
        for word, chance in _deciding(member, words, view.lexicon)
    ]
    return Look(list(scene.looked), scene.objects[target].doubt, seen)


def _deciding(member: SceneObject, words: set[str], lexicon: Lexicon) -> Iterator[tuple[str, float]]:
    """The scores of those words. A label's "silver" has none, and is ruled out by a sure "red"."""
    canonical, fit = lexicon.attributes.canonical, lexicon.attributes.fit
    scored = [pair for _, scores in member.attribute_scores for pair in scores]
    unscored = words.difference(canonical(word) for word, _ in scored)
    for word, chance in scored:
        is_own = word in member.attributes and not is_phrase(word)
        if canonical(word) in words or (is_own and not all(fit([word], other, False) for other in unscored)):
            yield word, chance


def _holds(member: SceneObject, word: str) -> bool | None:
    return True if word in member.attributes else False if word in member.not_attributes else None


def with_look(scene: Scene, look: Look, lexicon: Lexicon) -> Scene:
    """What was seen of a box is believed while the box stays, and its labels leave the word open."""
    objects = list(scene.objects)
    for seen in look.seen:
        for index, member in enumerate(objects):
            box = in_pixels(member.box, scene)
            if not (
                box and seen.box and all(abs(a - b) <= _SLACK for a, b in zip(box, seen.box, strict=True))
            ):
                continue
            labelled = scene.objects[index]
            is_open = lexicon.attributes.fit(labelled.attributes, seen.word, False) is Fit.MAYBE
            if is_open and _holds(member, seen.word) is None:
                field = {True: "attributes", False: "not_attributes", None: "maybe_attributes"}[seen.holds]
                objects[index] = member.replace(
                    **{field: (*getattr(member, field), seen.word)},
                    attribute_scores=(*member.attribute_scores, (seen.word, {seen.word: seen.chance})),
                )
    return scene.replace(objects=objects, looked=look.models)
