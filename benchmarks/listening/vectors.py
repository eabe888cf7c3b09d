"""Make the listener's word vectors: python benchmarks/listening/vectors.py DATA

Each word is encoded alone by all-MiniLM-L6-v2, and the vectors are cut down to their main directions.
The words are the model's own, Deixis's, and those of RefCOCO's fitting images that are no typo of Deixis's.
"""

import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from corpus import sentences
from rapidfuzz import process
from rapidfuzz.distance import OSA
from transformers import AutoModel, AutoTokenizer

import deixis.listening
from deixis.language.lexicon import lexicon_with
from deixis.listening.cues import cues, other_names
from deixis.listening.vectors import WIDTH

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
CREDIT = f"From {MODEL} (Reimers and Gurevych, 2019), under the Apache License 2.0."


def word_lists(tokenizer, data):
    """All words, and those that are about things, whose directions are the ones to keep."""
    lexicon = lexicon_with({})
    phrases = [*lexicon.nouns.known, *lexicon.attributes.known, *other_names(), *map(" ".join, cues())]
    own = sorted(set(re.findall("[a-z]+", " ".join(phrases))))
    words = {word for word in tokenizer.vocab if re.fullmatch("[a-z]{2,}", word)}.union(own)
    said = Counter(word for one in sentences(data, "fitting") for word in re.findall("[a-z]{2,}", one.text))
    common = {word for word, count in said.items() if count > 1}
    for word in common - words:
        if not process.extractOne(word, own, scorer=OSA.distance, score_cutoff=1 + (len(word) > 6)):
            words.add(word)
    return sorted(words), common.union(own)


def main(data):
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL)
    words, concrete = word_lists(tokenizer, data)
    words.sort(key=lambda word: len(tokenizer.tokenize(word)))  # so that batches need little padding
    parts = []
    with torch.inference_mode():
        for start in range(0, len(words), 512):
            batch = tokenizer(words[start : start + 512], padding=True, return_tensors="pt")
            summed = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
            parts.append(torch.nn.functional.normalize(summed).numpy())
    vectors = np.concatenate(parts)
    basis = vectors[[word in concrete for word in words]]
    directions = np.linalg.svd(basis - basis.mean(0), full_matrices=False)[2][:WIDTH]
    vectors = (vectors - basis.mean(0)) @ directions.T
    vectors *= 40 / np.linalg.norm(vectors, axis=1, keepdims=True)  # few levels, which compress well
    np.savez_compressed(
        Path(deixis.listening.__file__).with_name("vectors.npz"),
        format=1,
        credit=CREDIT,
        words=np.frombuffer(" ".join(words).encode(), np.uint8),
        vectors=vectors.round().astype(np.int8),
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
