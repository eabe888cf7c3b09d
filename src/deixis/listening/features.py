"""What the networks see of a sentence, and of the objects in a picture."""

import numpy as np

from deixis.language.view import View, derived
from deixis.listening.naming import gist, names_in
from deixis.listening.phrases import Phrase
from deixis.listening.picture import Picture
from deixis.listening.scoring import Scorer, likeliest, present
from deixis.listening.space import step
from deixis.listening.vectors import WIDTH, vector
from deixis.listening.words import Word
from deixis.logic.worlds import Floats, Indices

_TELLING = frozenset(
    "noun attribute unknown place link relation viewpoint not count ordinal frame viewer row".split()
)
_SOFTNESS = np.array([0.03] * 9 + [0.08] * 3)[:, None, None]
_MOST_TO_OVERLAP, _OF_BELONGINGS = 300, 64


def name_features(view: View, phrase: Phrase) -> Floats:
    """A row for each name. How many have it, and how large they are, count only where no noun decides."""
    features = names_in(view).features(phrase)
    return np.hstack([features, _name_sizes(view) * (1 - features[:, :3].max(initial=0))])


@derived
def _name_sizes(view: View) -> Floats:
    names, layout = names_in(view), view.layout
    counts = names.of @ present(view)
    shares = np.nan_to_num(layout.areas / layout.image_area, nan=0.05) * (layout.positions is None) + 1e-3
    largest = np.log((names.of * shares).max(1, initial=1e-3))
    return np.column_stack(
        [
            np.minimum(counts, 2) - min(counts.max(), 2),
            np.log1p(counts) - np.log1p(counts.max()),
            (largest - largest.max()).clip(-4),
        ]
    )


def head_features(view: View, phrase: Phrase, words: list[Word]) -> Floats:
    """For the chance that no name is meant: the head's kind of word, and whether "the" is before it."""
    head, nouns = phrase.head, view.lexicon.nouns
    role = "none" if head is None else head.role if vector(head.text).any() else "strange"
    if (
        head
        and role == "noun"
        and (not nouns.is_landmark(head.meaning) or nouns.fit(head.meaning, "clothing"))
    ):
        role = "part"
    kinds = np.array([role == one for one in ("none", "noun", "part", "unknown", "strange")], float)
    is_full = head and any(word.role in ("article", "command") and word.start < head.start for word in words)
    is_named = head and names_in(view).is_here(head)
    return np.concatenate([kinds, kinds[1:] * bool(is_full and not is_named), [bool(is_named)]])


def gists(phrase: Phrase, words: list[Word]) -> Floats:
    """Of its head, of the words around that, and of all the rest."""
    head = [phrase.head] if phrase.head else []
    near = phrase.extras + [word for word, _ in phrase.attributes]
    rest = [
        word
        for word in words
        if word.role in ("noun", "attribute", "unknown", "relation") and word not in near + head
    ]
    return np.concatenate([gist(head), gist(near), gist(rest)]).astype(float)


def tokens(phrase: Phrase, words: list[Word]) -> list[str]:
    """Its words and its parts, each marked with what it is about."""
    own = {
        word.start for word in (phrase.head, *phrase.extras, *[one for one, _ in phrase.attributes]) if word
    }
    found, is_negated = [], False
    for word in words:
        is_negated = word.role == "not" or (is_negated and word.role not in ("and", "stop"))
        if word.role in _TELLING:
            found.append(f"{'own ' * (word.start in own)}{'not ' * is_negated}{word.text}")
    for place in phrase.places:
        marks = "not " * place.is_negated + "row " * place.is_row
        found += [f"at {marks}{side} {min(place.number, 4)}" for side in place.sides or ["any"]]
    return found + [
        f"link {'not ' * link.is_negated}{link.name}{' it' * link.is_inverse}" for link in phrase.links
    ]


def object_features(
    scorer: Scorer, phrase: Phrase, gists: Floats, members: Indices, weights: Floats
) -> Floats:
    """A row for each member: its box, how it stands to the others and to a landmark, and what it has."""
    picture = scorer.space
    assert isinstance(picture, Picture)
    boxes, measures = (table[:, members] for table in _boxes(scorer.view, picture))
    own = weights[members]
    own = own * np.minimum(picture.salience[members] / (0.15 * (own * picture.salience[members]).max()), 1)
    own /= own.max()
    ahead = step((measures[:, None] - measures[..., None]) / _SOFTNESS) @ own - own / 2
    offsets = measures - (measures @ own / own.sum())[:, None]
    spread = offsets / np.sqrt(offsets**2 @ own / own.sum() + 0.003)[:, None]
    ranks = np.log1p(ahead), np.log1p(np.maximum(own.sum() - own - ahead, 0)), spread.clip(-3, 3) / 2
    landmark, had = (
        _to_landmark(scorer, picture, phrase, members, weights),
        _belongings(scorer.view, picture)[members].T,
    )
    had = had - had.mean(1, keepdims=True)
    return np.vstack(
        [boxes, own, *ranks, landmark, 2 * gists.reshape(-1, WIDTH) @ had, 2 * had[:_OF_BELONGINGS]]
    ).T


@derived
def _belongings(view: View, picture: Picture) -> Floats:
    """For each object, a vector of the other things that lie on it, as a bat does on the batter."""
    names, count = names_in(view), len(picture.size)
    if count > _MOST_TO_OVERLAP:
        return np.zeros((count, WIDTH))
    inside, around = np.nan_to_num(picture.shares(np.arange(count)))
    shares = np.maximum(around, 0.5 * inside) * (names.of.T @ names.of == 0)
    return np.asarray(np.minimum(shares @ names.of.T, 1) @ names.vectors)


def _to_landmark(
    scorer: Scorer, picture: Picture, phrase: Phrase, members: Indices, weights: Floats
) -> Floats:
    for link in phrase.links:
        if (end := scorer.landmark(link.landmarks[0], weights)) is not None:
            some = likeliest(end, 16)
            distances = picture.distances(some)[members]
            heed = (
                end[some]
                * np.sqrt(picture.salience[some])
                * np.exp(-np.minimum(distances, 9))
                * (members[:, None] != some)
            )
            lows = np.vstack([picture.centres, picture.ends[1], np.log(picture.size) / 4])
            pairs = [*(3 * (lows[:, members, None] - lows[:, None, some])), distances / 2, 1 + 0 * heed]
            pairs += [share[members] for share in picture.shares(some)]
            found = (np.array(pairs) * heed).sum(2) / (heed.sum(1) + 1e-6)
            return np.nan_to_num(np.vstack([found, end[members]]))
    return np.zeros((9, len(members)))


@derived
def _boxes(view: View, picture: Picture) -> tuple[Floats, Floats]:
    """What is seen of each box alone, and the measures that it is compared by."""
    (x, y), logs, count = picture.centres - 0.5, np.log([picture.size, *picture.sides]), len(picture.size)
    hidden = np.zeros((4, count))
    if count <= _MOST_TO_OVERLAP:
        inside, around = (
            np.nan_to_num(share) * view.worlds.others for share in picture.shares(np.arange(count))
        )
        is_nearer = picture.ends[1] > picture.ends[1][:, None]
        same = np.array(view.presence.names)[:, None] == np.array(view.presence.names)
        hidden = np.array(
            [
                (inside * is_nearer * same).sum(1),
                (inside * same).max(1),
                (around * ~same).sum(1),
                (inside * ~same).max(1),
            ]
        )
    edges = np.vstack([picture.starts, 1 - picture.ends])
    boxes = [2 * x, 2 * y, 2 * abs(x), *(2 * edges - 0.5), *np.exp(-edges.clip(0) / 0.02), *(logs / 2 + 0.6)]
    boxes += [logs[1] - logs[2] + np.log(view.layout.frame[0] / view.layout.frame[1]), *np.log1p(hidden)]
    measures = [x, y, x + y, x - y, -abs(x), *edges, *logs]
    return np.nan_to_num(boxes), np.nan_to_num(measures)
