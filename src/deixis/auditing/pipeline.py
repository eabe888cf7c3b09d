"""An audit from end to end. Sentences, scenes and results all wait on disk, and one scene is in memory."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

import msgspec

from deixis.api.options import MeaningKeywords, Options, as_scene
from deixis.api.resolving import labels_of
from deixis.api.weighing import Crops
from deixis.auditing.audited import Audited
from deixis.auditing.finding import SceneFinder
from deixis.auditing.judging import Judge, unmatched
from deixis.auditing.targets import conventions, targets_of
from deixis.description import Description
from deixis.errors import InputError, InputWarning
from deixis.formats.opening import open_input
from deixis.formats.registry import StrPath
from deixis.formats.scratch import Groups
from deixis.formats.sentences.fields import Chosen, chosen_fields
from deixis.formats.sentences.reader import read_sentences, sentences_of
from deixis.formats.sentences.sentence import Sentence
from deixis.formats.shelves import Shelves
from deixis.scene import Scene
from deixis.text import decoding

Sentences = StrPath | Iterable[Mapping[str, Any] | Description]

_BOXES_TO_JUDGE_BY = 300
_STEPS = 10_000  # of suspicion, which has four decimals
_ROWS = 10**12  # more than any file has, so that a rank and a number make one key
_AUDITED = msgspec.msgpack.Decoder(Audited)


def audit(
    sentences: Sentences,
    scenes: StrPath | Scene | Iterable[Scene],
    *,
    fields: str | Mapping[str, str] | None = None,
    encoding: str | None = None,
    crops: Crops | None = None,
    **options: Unpack[MeaningKeywords],
) -> Iterator[Audited]:
    """What holds of each sentence, the most suspect first. Those that match no scene or object come last.

    `sentences` is a file, RefCOCO's folder, or rows such as `{"scene": 1, "target": 4, "text": "left cup"}`.
    `fields` gives other names for those keys, as in `{"text": "utterance"}`, and `encoding` is the file's.
    `crops` weighs unchecked words against the pictures, as in `ground`.
    """
    checked = Options.of(options, MeaningKeywords)
    if isinstance(scenes, str | os.PathLike):
        scenes = open_input(scenes)
    run = Audit(sentences, [scenes] if isinstance(scenes, Scene) else scenes, checked, fields, encoding)
    return run.results(crops=crops)


class Audit:
    """Making one reads both inputs, and so raises for a file that can't be used. It has `count` sentences."""

    def __init__(
        self,
        sentences: Sentences,
        scenes: Iterable[Scene],
        options: Options,
        fields: str | Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> None:
        if options.language != "natural":
            raise InputError("an audit is in the natural language: `deixis check` reads the paper's")
        self._options = options
        self._ranked: Groups[int] = Groups()
        self._by_scene: Shelves[Sentence] = Shelves()
        self._notes: Counter[str] = Counter()
        self._seen: dict[str, Scene] = {}
        self.count = self._unplaced = 0
        given = decoding(encoding).run(_filed, sentences, chosen_fields(fields))
        self._scenes = SceneFinder(options.watching_names(map(as_scene, scenes)))
        boxed: list[tuple[Sentence, str]] = []
        for sentence in given:
            self.count += 1
            try:
                if sentence.fault:
                    raise InputError(sentence.fault)
                id = self._scenes.find(sentence.scene, sentence.image)
            except InputError as error:
                self._unplaced += 1
                self._rank(unmatched(sentence, None, str(error)))
                continue
            self._by_scene.add(id, sentence)
            if sentence.boxes and len(boxed) < _BOXES_TO_JUDGE_BY:
                boxed.append((sentence, id))
        self._conventions = conventions((sentence, self._scenes[id]) for sentence, id in boxed)

    def look(self, looking: Callable[[Iterable[Scene]], Iterable[Scene]]) -> None:
        """At the scenes that have sentences. Their targets are still sought among the labels."""
        self._seen = {scene.id: scene for scene in looking(self._scenes[id] for id in self._by_scene.keys())}  # noqa: SIM118

    def results(
        self, advance: Callable[[int], None] = lambda count: None, crops: Crops | None = None
    ) -> Iterator[Audited]:
        """All are judged before this returns. `advance` hears of each one that is."""
        advance(self._unplaced)
        others = labels_of(self._scenes, self._options)
        for id in self._by_scene.keys():  # noqa: SIM118
            scene = self._scenes[id]
            judge = Judge(self._seen.get(id, scene), self._options, others, crops)
            for sentence in self._by_scene[id]:
                try:
                    targets = [] if sentence.negative else self._targets(sentence, scene)
                except InputError as error:
                    self._rank(unmatched(sentence, scene, str(error)))
                else:
                    self._rank(judge(sentence, targets))
                advance(1)
        for note, count in self._notes.items():
            warnings.warn(f"{note}: {count:,}", InputWarning, stacklevel=3)
        ranked = self._ranked
        return (_AUDITED.decode(record) for key in ranked.in_sorted_order() for record in ranked[key])

    def _targets(self, sentence: Sentence, scene: Scene) -> list[str]:
        convention = self._conventions.get(sentence.forms)
        targets = targets_of(sentence, scene, convention)
        if not sentence.targets and convention and convention != ((sentence.forms or ["xyxy"])[0], "pixels"):
            self._notes[f"boxes read as {' in '.join(convention)}, which fits the labels best"] += 1
        if len(sentence.targets) == len(targets) and sentence.boxes and sentence.targets != targets:
            self._notes["sentences whose box has another id in the labels, matched by the box"] += 1
        return targets

    def _rank(self, audited: Audited) -> None:
        rank = _STEPS + 1 if audited.suspicion is None else round((1 - audited.suspicion) * _STEPS)
        self._ranked.add(rank * _ROWS + audited.number, msgspec.msgpack.encode(audited))


def _filed(sentences: Sentences, chosen: Chosen) -> Shelves[Sentence]:
    """Before the scenes are read, so that a fault in their file is told at once."""
    if isinstance(sentences, str | os.PathLike):
        found = read_sentences(Path(sentences), chosen)
    else:
        rows = (row.to_dict() if isinstance(row, Description) else row for row in sentences)
        found = sentences_of(((f"row {at}", row) for at, row in enumerate(rows, 1)), chosen, "sentences")
    filed: Shelves[Sentence] = Shelves()
    for sentence in found:
        filed.add("", sentence)
    return filed
