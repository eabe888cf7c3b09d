"""Words for how an object looks: sure, ruled out, or neither, each by a fitted chance."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from deixis.errors import InputError
from deixis.language.families.attribute import VERBS, is_phrase
from deixis.language.families.clothing import top_in
from deixis.language.lexicon.wordlist import Fit, key, pieces
from deixis.perception.boxes import Floats, areas
from deixis.perception.photos import pixels
from deixis.perception.photos.fitted import chances, log_odds
from deixis.perception.photos.framing import Framed
from deixis.perception.photos.sight import Sight
from deixis.scene import SceneObject

COLOR, CLOTHING, OWN = "color", "clothing", "own attribute"
_SURE, _RULED_OUT, _RULED_OUT_IF_CLOSE = 0.6, 0.25, 0.1
_CLOSE = "red orange, red pink, orange brown, orange yellow, pink purple, blue purple, gray white, gray black"
"""Colors that viewers part in different places."""
_PROMPTS = {COLOR: "a photo of a {} object.", CLOTHING: "a photo of a person wearing a {} shirt."}
_SOFTENING = 0.7  # of the model's logits, so that a second color isn't lost beside the first
_FEWEST_PIXELS = 0.08  # of a sure color: the model is taken in by a tail light
_MOST_COVERED = 0.8  # the crop of a black suitcase with an orange cat in it reads as orange
_MOST_CROPS = 60  # of a picture. With more of one name, some rival would share any color
_NEUTRAL = np.isin(pixels.COLORS, ("black", "white", "gray"))
_POTTED = ("plant", "houseplant")  # the model gives the pot's color, and a viewer the leaves'
_STEEL = ("fork", "knife", "spoon", "scissors", "faucet", "tap")  # silver to a viewer, and white to the model
_GRAY = np.isin(pixels.COLORS, "gray")
_PERSONAL = frozenset(
    "male female man men woman women boy girl lady masculine feminine transgender pregnant young old older "
    "younger elderly senior adult child kid baby teen teenage teenager aged asian african european caucasian "
    "hispanic latino latina arab indian chinese native indigenous skin skinned males females boys girls "
    "ladies guy guys gentleman adults children kids toddler infant youth youthful oldest youngest japanese "
    "korean mexican american eastern".split()
)
_COMPLEXIONS = (*pixels.COLORS, "grey", "dark", "light", "pale", "fair", "tan", "tanned")


class Asked(NamedTuple):
    """One of the user's own attributes, and the name that it is for, if only one."""

    word: str
    name: str | None = None


def asked_of(attributes: str | Iterable[str]) -> list[Asked]:
    """From lists such as "striped, rusty" and "door: open, closed", which semicolons or lines may part."""
    asked, given = [], [attributes] if isinstance(attributes, str) else attributes
    for listed in (part for text in given for part in re.split(r"[;\n][;\s]*", text.strip("; \r\n"))):
        name, _, words = listed.rpartition(":")
        if not (found := [key(word.strip()) for word in words.split(",") if word.strip()]):
            raise InputError(
                f'--attributes takes words, as in "striped" or "door: open, closed", not {listed!r}'
            )
        asked += [Asked(word, name.strip() or None) for word in found]
    return list(dict.fromkeys(asked))


def is_personal(word: str) -> bool:
    """Whether, said of a person, it would guess at their gender, age or ethnicity. A bare color would."""
    return not _PERSONAL.isdisjoint(pieces(word)) or (
        word.split()[-1] in _COMPLEXIONS and not is_phrase(word)
    )


def to_tell_apart(framed: Framed) -> list[int]:
    """Those that can be spoken of and have a rival, and their rivals. A rarer name's come first."""
    objects, names, fit = framed.scene.objects, framed.names, framed.lexicon.nouns.fit
    tally, sizes = Counter(names), areas(framed.boxes)
    spoken_of = [at for at in framed.single if not objects[at].doubt and framed.is_solid(at)]
    chosen: dict[int, None] = {}
    for name in sorted({names[at] for at in spoken_of}, key=lambda name: (tally[name], name)):
        rivals = [at for at, other in enumerate(names) if fit(other, name) or name in objects[at].maybe_names]
        if len(rivals) > 1:
            chosen |= dict.fromkeys(sorted(set(rivals) & set(framed.single), key=lambda at: (-sizes[at], at)))
    return list(chosen)[:_MOST_CROPS]


def described(
    sight: Sight, framed: Framed, chosen: Sequence[int], asked: Sequence[Asked] = ()
) -> list[SceneObject]:
    """The scene's objects, and the chosen ones with their looks. A gray photo has no colors to give."""
    objects, has_colors = list(framed.scene.objects), not pixels.is_gray(framed.photo.image)
    if not (chosen and (has_colors or asked)):
        return objects
    for index, crop in zip(chosen, sight.crops(framed.photo, framed.boxes[list(chosen)]), strict=True):
        is_covered = framed.covered(index, _focus(framed, index)) > _MOST_COVERED
        noun = framed.names[index].split()[-1]
        if has_colors and _lacks_color(framed, index) and noun not in _POTTED:
            kind = CLOTHING if framed.is_person(index) else COLOR
            features = color_features(sight, framed, index, crop, kind)
            scores = chances(kind, features)
            is_seen = features[:, 2] >= log_odds(_FEWEST_PIXELS, 0.01)
            is_seen &= ~np.isin(pixels.COLORS, ("white", "gray") if noun in _STEEL else ())
            words = [top_in(color) if kind == CLOTHING else color for color in pixels.COLORS]
            sayable = [words[scores.argmax()]] * bool(is_seen[scores.argmax()] and not is_covered)
            least = np.where(_close_to(pixels.COLORS[scores.argmax()]), _RULED_OUT_IF_CLOSE, _RULED_OUT)
            possible = list(compress(words, scores > least))
            by_word = dict(zip(words, scores.tolist(), strict=True))
            objects[index] = _with(objects[index], kind, by_word, words, sayable, possible)
        for word in _own_words(framed, index, asked):
            chance = float(chances(OWN, np.array([1, evidence(sight, crop, framed.names[index], word)])))
            both = {word: chance, f"not {word}": 1 - chance}
            sayable, possible = [word] * (not is_covered), [word] * (chance > _RULED_OUT)
            objects[index] = _with(objects[index], word, both, [word], sayable, possible)
    return objects


def color_features(sight: Sight, framed: Framed, index: int, crop: Floats, kind: str) -> Floats:
    """A row for each color: 1, the model's log odds, the pixels', and what tells how far to trust those."""
    logits = sight.texts([_PROMPTS[kind].format(color) for color in pixels.COLORS]) @ crop * _SOFTENING
    by_model = log_odds(np.exp(logits - np.logaddexp.reduce(logits)), 0.002)
    weights = _focus(framed, index)
    by_pixels = log_odds(pixels.color_shares(framed.crop(index), weights), 0.01)
    hidden = framed.covered(index, weights) * (by_model + 2)
    return np.column_stack([np.ones(len(logits)), by_model, by_pixels, hidden, _NEUTRAL, _GRAY])


def evidence(sight: Sight, crop: Floats, name: str, words: str) -> float:
    """How much better a crop fits its name with the words than without."""
    phrase = f"{name} {words}" if is_phrase(words) or words.count(" ") > 1 else f"{words} {name}"
    with_words, without = sight.texts([f"a photo of a {phrase}.", f"a photo of a {name}."]) @ crop
    return float(with_words - without)


def _close_to(color: str) -> list[bool]:
    return [f"{color} {other}" in _CLOSE or f"{other} {color}" in _CLOSE for other in pixels.COLORS]


def _focus(framed: Framed, index: int) -> Floats:
    return pixels.focus(framed.boxes[index], framed.is_person(index))


def _lacks_color(framed: Framed, index: int) -> bool:
    """A label's own color stands, in its attributes or in a name such as "white-pawn"."""
    member, group = framed.scene.objects[index], framed.lexicon.attributes.group
    words = [word for label in (*member.attributes, *member.maybe_attributes) for word in pieces(label)]
    words += [*member.not_attributes, *pieces(framed.names[index])[:-1]]
    return COLOR not in map(group, words)


def _own_words(framed: Framed, index: int, asked: Sequence[Asked]) -> list[str]:
    """Those that are for this object, and that its labels leave open."""
    member, lexicon, is_person = framed.scene.objects[index], framed.lexicon, framed.is_person(index)
    return [
        word
        for word, name in asked
        if (lexicon.nouns.fit(framed.names[index], name) if name else is_person or not word.startswith(VERBS))
        and not (is_person and is_personal(word))
        and lexicon.attributes.fit(member.attributes, word, False) is Fit.MAYBE
        and word not in (*member.maybe_attributes, *member.not_attributes)
    ]


def _with(
    member: SceneObject,
    kind: str,
    scores: Mapping[str, float],
    words: list[str],
    sayable: list[str],
    possible: list[str],
) -> SceneObject:
    """`words` are those of the scores that go in its lists."""
    listed = [word for word in words if word not in (*member.attributes, *member.not_attributes)]
    sure = [word for word in sayable if word in listed and scores[word] >= _SURE]
    return member.replace(
        attributes=[*member.attributes, *sure],
        maybe_attributes=[
            *member.maybe_attributes,
            *[word for word in listed if word in possible and word not in sure],
        ],
        not_attributes=[*member.not_attributes, *[word for word in listed if word not in possible]],
        attribute_scores=(
            *member.attribute_scores,
            (kind, tuple([(word, round(score, 4)) for word, score in scores.items()])),
        ),
    )
