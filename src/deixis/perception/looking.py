"""Labels and their pictures to richer scenes."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

from deixis.errors import InputError, InputWarning
from deixis.language.config import ConfigSource, load_config
from deixis.language.lexicon import Lexicon, lexicon_with
from deixis.language.lexicon.nouns import OBJECT
from deixis.language.lexicon.wordlist import Fit
from deixis.perception.mistakes.evidence import boxes_of
from deixis.perception.photos import clarity, looks
from deixis.perception.photos.cache import Cache, default_folder
from deixis.perception.photos.framing import SURE, Framed, photo_of
from deixis.perception.photos.rivals import Sighting, compared
from deixis.perception.photos.sight import COLORS, FIXED_CLASSES, OPEN_VOCABULARY, Photo, Sight
from deixis.scene import MAX_OBJECTS, UNLABELLED, Scene, SceneObject, some_of

_SECOND_READING = 0.02  # of the best name's score


def look(
    scenes: Scene | Iterable[Scene],
    *,
    attributes: str | Iterable[str] = (),
    detector: str | os.PathLike[str] | None = None,
    colors: str | os.PathLike[str] | None = COLORS,
    config: ConfigSource | None = None,
    cache: str | os.PathLike[str] | None = None,
    device: str = "cpu",
) -> Iterator[Scene]:
    """Each scene with what its picture shows: unlabelled rivals, what can't be made out, and looks.

    `attributes` are further words to look for, such as "striped" or "door: open, closed".
    `colors` is the image-text model, or None for no looks. `cache` is the folder for the models' answers.
    A scene whose picture can't be had comes back as it was, with an `InputWarning`.
    """
    listed = [scenes] if isinstance(scenes, Scene) else list(scenes)
    asked = looks.asked_of(attributes)
    if asked and colors is None:
        raise InputError("--attributes needs an image-text model, so it can't be joined with --colors none")
    sight = Sight(os.fspath(colors or ""), device, Cache(Path(cache or default_folder())))
    lexicon = lexicon_with(load_config(config).words)
    _warn_of_unused(asked, listed, lexicon)
    return _all(listed, Looker(sight, os.fspath(detector or FIXED_CLASSES), lexicon, listed, asked))


def _warn_of_unused(asked: Sequence[looks.Asked], scenes: Sequence[Scene], lexicon: Lexicon) -> None:
    fit, names = lexicon.nouns.fit, {one.name for scene in scenes for one in scene.objects if one.name}
    of_people = [word for word, name in asked if not name or fit(name, "person")]
    if personal := list(filter(looks.is_personal, of_people)):
        message = f"not said of people, whose gender, age and ethnicity aren't guessed: {some_of(personal)}"
        warnings.warn(message, InputWarning, stacklevel=3)
    if absent := {name for _, name in asked if name and not any(fit(label, name) for label in names)}:
        message = f"--attributes has words for names that no label has: {some_of(sorted(absent))}"
        warnings.warn(message, InputWarning, stacklevel=3)


def _all(scenes: list[Scene], looker: "Looker") -> Iterator[Scene]:
    faults = []
    for scene in scenes:
        if scene.looked:
            raise InputError(f"scene {scene.id}: has been looked at already: give its labels, or don't look")
        try:
            photo = photo_of(scene)
        except InputError as error:
            faults.append(f"scene {scene.id}: {error}")
            if len(faults) == len(scenes):
                raise InputError(f"no picture can be looked at ({faults[0]}): is --images right?") from None
            yield scene
        else:
            yield looker(scene, photo)
    if faults:
        message = f"scenes that weren't looked at, kept as labelled: {len(faults):,} (first: {faults[0]})"
        warnings.warn(message, InputWarning, stacklevel=2)
    if looker.unsought:
        message = f"labels that aren't names to look for: {some_of(sorted(looker.unsought))}"
        warnings.warn(message, InputWarning, stacklevel=2)


class Looker:
    def __init__(
        self,
        sight: Sight,
        detector: str,
        lexicon: Lexicon,
        scenes: Sequence[Scene],
        asked: Sequence[looks.Asked],
    ) -> None:
        self.sight, self.detector, self.lexicon, self.asked = sight, detector, lexicon, asked
        self.unsought: set[str] = set()
        # A missing label is news even where no other of its name is in the scene.
        labelled = (one for scene in scenes for one in scene.objects if one.name)
        self._examples = {lexicon.nouns.word(one.name or ""): one for one in labelled}
        self._classes: dict[str, str | None] = {}

    def __call__(self, scene: Scene, photo: Photo) -> Scene:
        framed = Framed(scene, photo, self.lexicon)
        sought, found, models = self.detections(framed)
        seen, new = compared(framed, found)
        objects = list(scene.objects)
        for index in framed.single:
            if question := sought.get(framed.names[index]):
                doubt = objects[index].doubt or clarity.doubt(
                    framed, index, seen.get(index, Sighting()), question
                )
                objects[index] = objects[index].replace(doubt=doubt)
        framed = Framed(scene.replace(objects=[*objects, *self._added(framed, new)]), photo, self.lexicon)
        if not self.sight.embedder:
            return framed.scene.replace(looked=models)
        objects = looks.described(self.sight, framed, looks.to_tell_apart(framed), self.asked)
        return framed.scene.replace(objects=objects, looked=[*models, self.sight.embedder])

    def detections(self, framed: Framed) -> tuple[dict[str, str], list[SceneObject], list[str]]:
        """For each name sought, how it is judged; what was found, under the labels' names; the models."""
        names, classes = list(dict.fromkeys(framed.names)), self.sight.classes(self.detector)
        fixed = [name for name in names if self._class_of(name)]
        spoken = {
            text: name for name in names if name not in fixed and (text := self._to_seek(name, framed.scene))
        }
        found, models = [], []
        if classes:
            models.append(self.detector)
            for one in self.sight.detections(self.detector, framed.photo):
                found.append(self._in_labels_words(one, names))
        if spoken or not classes:
            models.append(OPEN_VOCABULARY if classes else self.detector)
            for one in self.sight.detections(models[-1], framed.photo, sorted(spoken)) if spoken else ():
                found.append(one.replace(name=spoken[one.name or ""]))
        sought = dict.fromkeys(fixed, "clear to a fixed detector")
        sought |= dict.fromkeys(spoken.values(), "clear to an open detector")
        return sought, sorted(found, key=lambda one: -(one.score or 0)), models

    def _class_of(self, name: str) -> str | None:
        """The detector's class that takes in all of that name, as "person" does "worker"."""
        if name not in self._classes:
            nouns, classes = self.lexicon.nouns, self.sight.classes(self.detector)
            fitting = [one for one in classes if nouns.fit(nouns.member(name) or name, one) is Fit.YES]
            self._classes[name] = min(fitting, key=lambda one: nouns.is_kind_of(name, one), default=None)
        return self._classes[name]

    def _in_labels_words(self, found: SceneObject, names: list[str]) -> SceneObject:
        """A truck that may be a bus is one, where buses are labelled. Among men a person stays a person."""
        nouns, (best, most) = self.lexicon.nouns, found.name_scores[0]
        readings = [name for name, score in found.name_scores if score >= _SECOND_READING * most]
        reading = next((one for one in readings if any(nouns.fit(one, name) for name in names)), best)
        same = (one for one in (*names, *self._examples) if nouns.canonical(one) == nouns.canonical(reading))
        score = (found.score or 0) * dict(found.name_scores)[reading] / most
        return found.replace(name=next(same, reading), score=round(score, 4))

    def _to_seek(self, name: str, scene: Scene) -> str | None:
        nouns = self.lexicon.nouns
        if nouns.canonical(name) == OBJECT or nouns.is_background(name):
            return None
        if not (wordings := nouns.wordings(name) if nouns.is_name(name) else ()):
            self.unsought.add(name)
        return wordings[0] if wordings else None

    def _added(self, framed: Framed, new: list[SceneObject]) -> Iterator[SceneObject]:
        """A rival may be in doubt. What is of a name that only other scenes have must be sure."""
        scene, fit = framed.scene, self.lexicon.nouns.fit
        taken = {member.id for member in scene.objects}
        ids = (id for number in count(1) if (id := f"{UNLABELLED}-{number}") not in taken)
        names = [name for name in framed.names if name != OBJECT]
        for one in new[: MAX_OBJECTS - len(scene.objects)]:
            name, score = one.name or OBJECT, one.score or 0
            example = self._examples.get(name)
            if any(fit(name, other) for other in names) or (example and score >= SURE):
                yield SceneObject(
                    example.name if example else name,
                    id=next(ids),
                    box=(boxes_of([one])[0] / framed.scale).round(6 if scene.normalized else 1),
                    category_id=example.category_id if example else None,
                    name_scores={example.name or name if example else name: score},
                    doubt=UNLABELLED,
                )
