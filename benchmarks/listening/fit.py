"""Fit the listener's two networks: python benchmarks/listening/fit.py DATA [--tuning]

It uses the images that aren't held out, each also mirrored. With --tuning it leaves out a fifth of those, and
scores on them.
"""

import argparse
import random
import re
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import torch
from corpus import SETS, sentences
from torch.nn.functional import dropout, embedding_bag, relu

import deixis.listening
from deixis.api.options import Options
from deixis.listening import features, networks
from deixis.listening.chances import Chances
from deixis.listening.hearing import matches
from deixis.listening.meaning import Meaning
from deixis.listening.naming import names_in
from deixis.listening.parsing import readings
from deixis.listening.vectors import WIDTH
from deixis.listening.words import vocabulary

CREDIT = (
    "Fitted on RefCOCO, RefCOCO+ and RefCOCOg (Kazemzadeh et al., 2014; Yu et al., 2016; Mao et al., 2016), "
    "with the boxes of COCO (Lin et al., 2014)."
)
ABSENT = 0.25
"""How much a sentence counts in another scene, where it means nothing."""
NETWORKS, TEXT, HIDDEN, ASSOCIATIONS, MOST_MEMBERS = 4, 48, 64, 16, 16
IS_NOT = [6, 13, 20, 27, 34, 38]
_UNTURNABLE = re.compile(r"\d|clock|\b(?!left|right)(l[ef]\w?t|ri?[gh]+t|r[ig]{2}\w*|lef\w*|rt)\b")
SHARPNESS = 0.85  # what made the chances best on the tuning part
OPTIONS = Options.of({})


@cache
def view_of(scene, is_mirrored):
    if is_mirrored:
        boxes = [
            (scene.width - x2, y1, scene.width - x1, y2) for x1, y1, x2, y2 in (o.box for o in scene.objects)
        ]
        scene = scene.replace(
            objects=[one.replace(box=box) for one, box in zip(scene.objects, boxes, strict=True)]
        )
    return OPTIONS.view(scene)


def heard(view, text):
    words = vocabulary(view.labels).words(text)
    return Chances(view, words, readings(words, names_in(view).is_here), None)


def naming(chances, row, weight):
    """What the first network is shown. A `row` of -1 is no name."""
    return {
        "ties": features.name_features(chances.view, chances.subject),
        "head": features.head_features(chances.view, chances.subject, chances.words),
        "gists": chances.gists,
        "names": chances.names.vectors,
        "row": row,
        "weight": weight,
    }


def absent(chosen):
    """Sentences in scenes that lack what they speak of. Unlike players, such speakers use articles."""
    chance, nouns = random.Random(0), sorted(OPTIONS.lexicon.nouns.known)
    for sentence in chosen:
        view, own = view_of(chance.choice(chosen).scene, False), view_of(sentence.scene, False)
        text = (
            sentence.text
            if chance.random() < 0.6
            else chance.choice(nouns) + chance.choice(["", " on the left"])
        )
        chances = heard(
            view, "the " * (chance.random() < 0.75 and text.split()[0] not in ("a", "an", "the")) + text
        )
        head, name = chances.subject.head, own.noun_of(own.places[sentence.target])
        if head and name not in view.named and not chances.names.is_here(head):
            yield naming(chances, -1, ABSENT)


def example(sentence, is_mirrored):
    """What both networks are shown. The second is shown only the objects of the right name."""
    view, text = view_of(sentence.scene, is_mirrored), sentence.text
    if is_mirrored:
        text = re.sub("left|right", lambda side: "left" if side[0] == "right" else "right", text)
    chances = heard(view, text)
    words, names, found = chances.words, chances.names, chances.readings
    target, subject = view.places[sentence.target], chances.subject
    row = names.names.index(name := view.noun_of(target))
    proofs = [matches(view, Meaning(view, one, name).program) for one in found]
    proof = next((one for one in proofs if one.possible), proofs[0])
    weights = chances.prior * (names.of[row] == 1)
    members = np.flatnonzero(weights)
    seen = chances.seen(weights / weights.max(), members, proof.flags(len(weights)))
    kept = np.argsort(-chances.scorer.space.salience[members] - (members == target), kind="stable")[
        :MOST_MEMBERS
    ]
    return naming(chances, row, 1.0) | {
        "seen": seen[kept],  # the target first
        "prior": np.log(weights[members][kept]),
        "tokens": features.tokens(subject, words),
        "set": SETS.index(sentence.set),
    }


def examples(chosen):
    # Clock faces and typos don't mirror.
    turnable = [one for one in chosen if not _UNTURNABLE.search(one.text)]
    return [example(one, False) for one in chosen] + [example(one, True) for one in turnable]


def tensors(found, tokens=None):
    def padded(rows, fill=0.0):
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=fill)

    def column(key, fill=0.0):
        return padded([torch.as_tensor(one[key], dtype=torch.float32) for one in found], fill)

    table = {key: column(key) for key in ("ties", "head", "gists", "names")}
    table |= {key: torch.tensor([one[key] for one in found]) for key in ("row", "weight")}
    table["name_mask"] = padded([torch.zeros(len(one["ties"])) for one in found], -1e4)
    if tokens:
        numbers = [[tokens[token] for token in one["tokens"] if token in tokens] for one in found]
        table["tokens"] = padded([torch.tensor([*some, len(tokens)]) for some in numbers], len(tokens))
        table |= {"seen": column("seen"), "prior": column("prior", -1e4)}
        table["set"] = torch.tensor([one["set"] for one in found])
    return table


def parameters(**shapes):
    return {name: (torch.randn(shape) * scale).requires_grad_() for name, (scale, *shape) in shapes.items()}


def kept(batch, chance, is_training):
    return (torch.rand(len(batch["row"]), 1) >= chance * is_training).float()


def name_scores(own, batch, is_training):
    gists = dropout(batch["gists"], 0.1, is_training)
    about = gists @ own["name_gist"] + own["name_prior"]
    associated = (batch["names"] @ own["name_in"] * about[:, None]).sum(2)
    return tie_scores(own, batch) + torch.cat([associated, gists[:, :WIDTH] @ own["none_gist"][:, None]], 1)


def tie_scores(own, batch):
    scores = batch["ties"] @ own["name_ties"] + batch["name_mask"]
    return torch.cat([scores, (batch["head"] @ own["none"])[:, None]], 1)


def name_loss(scores, batch):
    return -(scores.log_softmax(1)[torch.arange(len(scores)), batch["row"]] * batch["weight"]).mean()


def object_scores(own, batch, is_training):
    """For each network, sentence and object. Only the rows that hold an object are worked out."""
    numbers, padding = batch["tokens"], own["embedding"].shape[1]
    heed = (numbers < padding) * (torch.rand(numbers.shape) >= 0.1 * is_training).float()
    said = torch.stack(
        [
            embedding_bag(numbers % padding, one, per_sample_weights=heed, mode="sum")
            for one in own["embedding"]
        ]
    )
    text = dropout(
        torch.tanh(said + dropout(batch["gists"], 0.2, is_training) @ own["gist"]), 0.15, is_training
    )
    names = batch["names"][torch.arange(len(numbers)), batch["row"]] * kept(batch, 0.4, is_training)
    sentence, member = (batch["prior"] > -1e3).nonzero(as_tuple=True)
    rows = batch["seen"][sentence, member]
    seen = relu(rows @ own["seen"] + (names @ own["name"])[:, sentence] + own["seen_bias"])
    gated = (
        dropout(seen, 0.1, is_training) * (1 + text @ own["gate"])[:, sentence]
        + (text @ own["shift"])[:, sentence]
    )
    hidden = relu(gated @ own["hidden"] + own["hidden_bias"])
    scores = (hidden * own["out"]).sum(2) + (
        rows * (own["direct_bias"] + text @ own["direct"])[:, sentence]
    ).sum(2)
    table = torch.zeros(NETWORKS, *batch["prior"].shape)
    table[:, sentence, member] = scores
    return table


def object_loss(own, batch):
    return -(object_scores(own, batch, True) + batch["prior"]).log_softmax(2)[..., 0].mean()


def train(own, loss, table, keys, epochs, rate, decay):
    count, size = len(table["row"]), 256
    groups = [
        {"params": [value], "weight_decay": decay * (not name.endswith("bias"))}
        for name, value in own.items()
    ]
    optimizer = torch.optim.AdamW(groups, rate)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, rate, total_steps=epochs * -(-count // size), pct_start=0.15
    )
    for _ in range(epochs):
        for some in torch.randperm(count).split(size):
            optimizer.zero_grad()
            loss(own, {key: table[key][some] for key in keys}).backward()
            optimizer.step()
            schedule.step()
    return {name: value.detach() for name, value in own.items()}


def fit_names(table):
    """The ties first, and alone, so that they serve for any names. Associations only add to them."""
    ties = parameters(name_ties=(0, table["ties"].shape[2]), none=(0, table["head"].shape[1]))
    optimizer = torch.optim.LBFGS(ties.values(), max_iter=80, line_search_fn="strong_wolfe")
    # Of names outside the lexicon it isn't known that they differ, so half are shown as such.
    unknowing = table["ties"].clone()
    unknowing[::2, :, IS_NOT] = 0
    seen = table | {"ties": unknowing}

    def loss():
        optimizer.zero_grad()
        total = name_loss(tie_scores(ties, seen), seen) + 1e-4 * (ties["name_ties"][3:] ** 2).sum()
        total.backward()
        return total

    optimizer.step(loss)
    ties = {name: value.detach() for name, value in ties.items()}
    own = parameters(
        name_in=(0.1, WIDTH, ASSOCIATIONS),
        name_gist=(0.1, 3 * WIDTH, ASSOCIATIONS),
        name_prior=(0, ASSOCIATIONS),
        none_gist=(0, WIDTH),
    )
    keys = ("ties", "head", "gists", "names", "row", "name_mask", "weight")
    return ties | train(
        own,
        lambda own, batch: name_loss(name_scores(own | ties, batch, True), batch),
        table,
        keys,
        5,
        0.02,
        0.5,
    )


def fit_objects(table, tokens, epochs=10, rate=0.006, decay=3.0):
    width = table["seen"].shape[2]
    shapes = {
        "embedding": (0.05, tokens, TEXT),
        "gist": (0.05, 3 * WIDTH, TEXT),
        "seen": (0.15, width, HIDDEN),
        "name": (0.05, WIDTH, HIDDEN),
        "seen_bias": (0, 1, HIDDEN),
        "gate": (0.1, TEXT, HIDDEN),
        "shift": (0.05, TEXT, HIDDEN),
        "hidden": (0.12, HIDDEN, HIDDEN),
        "hidden_bias": (0, 1, HIDDEN),
        "out": (0.1, 1, HIDDEN),
        "direct": (0, TEXT, width),
        "direct_bias": (0, 1, width),
    }
    own = parameters(**{name: (scale, NETWORKS, *shape) for name, (scale, *shape) in shapes.items()})
    return train(
        own, object_loss, table, ("tokens", "gists", "names", "row", "prior", "seen"), epochs, rate, decay
    )


def show(own, table):
    is_named = name_scores(own, table, False)[:, :-1].argmax(1) == table["row"]
    scores = object_scores(own, table, False).mean(0)
    is_found = (scores + table["prior"]).argmax(1) == 0
    for number, name in enumerate(SETS):
        of_set = table["set"] == number
        shares = [flags[of_set].float().mean() for flags in (is_named, is_found, is_named & is_found)]
        print(name, "name {:.1%}, object given the name {:.1%}, both {:.1%}".format(*shares))
    for sharpness in (0.7, 0.85, 1):
        loss = -(sharpness * scores + table["prior"]).log_softmax(1)[:, 0].mean()
        print(f"sharpness {sharpness}: loss {loss:.4f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--device", default="cpu")
    given = parser.parse_args()
    torch.set_default_device(given.device)
    torch.manual_seed(0)
    chosen = list(sentences(given.data, "training" if given.tuning else "fitting"))
    found = examples(chosen)
    counts = Counter(token for one in found for token in one["tokens"])
    tokens = {
        token: row for row, token in enumerate(sorted(token for token in counts if counts[token] >= 10))
    }
    own = fit_names(tensors([*found[: len(chosen)], *absent(chosen)]))
    own |= fit_objects(tensors(found, tokens), len(tokens))
    if given.tuning:
        show(own, tensors([example(one, False) for one in sentences(given.data, "tuning")], tokens))
    save(own, tokens)


def save(own, tokens):
    np.savez_compressed(
        Path(deixis.listening.__file__).with_name("weights.npz"),
        format=1,
        credit=CREDIT,
        tokens=np.frombuffer("\n".join(tokens).encode(), np.uint8),
        sharpness=np.float32(SHARPNESS),
        **{name: value.cpu().numpy().astype(np.float16) for name, value in own.items()},
    )
    networks.weights.cache_clear()


if __name__ == "__main__":
    main()
