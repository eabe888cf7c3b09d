"""Who is in a scene: which boxes are one real object, which are groups, and which are in doubt."""

from collections.abc import Iterable, Mapping

import numpy as np

from deixis.language.layout import Draws, Label, Layout, Margin
from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.nouns import OBJECT
from deixis.logic import bitset, members
from deixis.logic.worlds import Flags, Worlds
from deixis.scene import UNLABELLED, Scene

MARGINS = {
    "duplicate": Margin(0.8),
    "min_area": Margin(256, most=1e9),
    "never_small": Margin(0.001),
    "min_score": Margin(0.5),
    "ignore_score": Margin(0.0),
}


class Presence:
    """After the `labelled` objects comes a group, somewhere unknown, for each name that is partly labelled.

    - `present`: all but the duplicates and the detections that are ignored.
    - `groups`: those that stand for any number of objects.
    - `solid`: those that are certainly one real object.
    - `visible`: the solid ones that a viewer would count. These are the targets, and the rest are `skipped`.
    - `labels`: the objects that have each label.
    - `denied`: the objects that certainly lack each attribute, besides those that the labels rule out.
    """

    def __init__(
        self,
        scene: Scene,
        lexicon: Lexicon,
        margins: Mapping[str, float],
        incomplete: Iterable[str],
        draws: Draws | None,
    ) -> None:
        self.objects = objects = scene.objects[: draws and draws.fixed]
        nouns, adjectives = lexicon.nouns, lexicon.attributes
        unlabelled = list(dict.fromkeys(map(nouns.word, (*scene.incomplete, *incomplete))))
        self.labelled = len(objects if draws is None else draws.who)
        self.worlds = worlds = Worlds(self.labelled + len(unlabelled), draws and draws.who.shape[1])
        self.unlabelled = worlds.all * bitset(range(self.labelled, worlds.size))
        self.names = [nouns.word(member.name or OBJECT) for member in objects]
        self.attributes = [tuple(map(adjectives.word, member.attributes)) for member in objects]
        self.skipped: dict[int, str] = {}
        self.same_as: dict[int, int] = {}

        self.groups = self.unlabelled | worlds.all * self._find_groups(lexicon, scene.free_form)
        self.layout = Layout(scene, worlds, self.groups, draws)
        weak = ignored = 0
        scored = [(index, member.score) for index, member in enumerate(objects) if member.score is not None]
        for index, score in scored:
            weak |= (score < margins["min_score"]) << index
            ignored |= (score < margins["ignore_score"]) << index
            if (weak | ignored) >> index:
                self.skipped.setdefault(index, f"too weak: its score is {score:.2g}")
        self.denied: dict[str, int] = {}
        for index, member in enumerate(objects):
            for word in map(adjectives.canonical, member.not_attributes or ()):
                self.denied[word] = self.denied.get(word, 0) | worlds.all << index
            if member.doubt == UNLABELLED:
                weak |= worlds.all << index
                self.skipped[index] = "it has no label: a model found it"
            elif member.doubt:
                self.skipped.setdefault(index, f"it can't be made out: a model finds it {member.doubt}")
        if scene.free_form or scored:
            layout = self.layout if draws is None else Layout(scene, Worlds(len(scene.objects)), 0)
            self._merge_duplicates(layout, lexicon, margins["duplicate"])
        if scene.free_form:
            self._skip_scraps(lexicon)

        self.labels: dict[Label, int] = {}
        unseen = [(Label(name), worlds.all << index) for index, name in enumerate(unlabelled, self.labelled)]
        for label, some in self._labelled(draws) + unseen:
            self.labels[label] = self.labels.get(label, 0) | some
        self.names += [OBJECT] * (self.labelled - len(objects)) + unlabelled
        self.present = sum(self.labels.values()) & ~(worlds.all * (bitset(self.same_as) | ignored))
        self.solid = self.present & ~self.groups & ~weak
        least = np.minimum(margins["min_area"], margins["never_small"] * self.layout.image_area)
        specks = worlds.pack(self.layout.visible_areas < least)
        self.visible = self.solid & ~specks & ~(worlds.all * bitset(self.skipped))
        for index in members(specks if draws is None else 0):
            outside = self.layout.areas[index] >= least[0]
            self.skipped.setdefault(index, "too small: it is outside the image" if outside else "too small")

    def _labelled(self, draws: Draws | None) -> list[tuple[Label, int]]:
        if draws is not None:
            label = np.pad(draws.label, ((0, self.worlds.size - self.labelled), (0, 0)), constant_values=-1)
            sets = self.worlds.rows(label == np.arange(len(draws.labels))[:, None, None])
            return list(zip(draws.labels, sets, strict=True))
        own = zip(self.objects, self.names, self.attributes, strict=True)
        labels = [Label(name, one.maybe_names, words, one.maybe_attributes) for one, name, words in own]
        return [(label, 1 << index) for index, label in enumerate(labels)]

    def _find_groups(self, lexicon: Lexicon, free_form: bool) -> int:
        """A fixed class such as "cars" names each car, unless the scene has a "car" too."""
        for index, member in enumerate(self.objects):
            singular = lexicon.nouns.member(self.names[index])
            if member.crowd:
                self.skipped[index] = "a crowd" if member.name else "an ignored region"
            elif singular and (free_form or singular in self.names):
                self.skipped[index] = "a crowd: its name is plural"
                self.names[index] = singular
        return bitset(self.skipped)

    def _merge_duplicates(self, layout: Layout, lexicon: Lexicon, least: float) -> None:
        """The one with the best score is kept, or else the one with the lowest id."""
        merits = [(-1 if one.score is None else -one.score, len(one.id), one.id) for one in self.objects]
        by_name: dict[str, list[int]] = {}
        for index in sorted(range(len(merits)), key=merits.__getitem__):
            if not (self.groups >> index & 1 or self.objects[index].doubt == UNLABELLED):
                by_name.setdefault(lexicon.nouns.canonical(self.names[index]), []).append(index)
        for alike in [alike for alike in by_name.values() if len(alike) > 1]:
            same = self._coincide(layout, alike, least)
            for first in np.flatnonzero(np.triu(same, 1).any(1)).tolist():
                if (kept := alike[first]) in self.same_as:
                    continue
                later = [alike[second] for second in np.flatnonzero(same[first]).tolist() if second > first]
                for duplicate in [index for index in later if index not in self.same_as]:
                    self.same_as[duplicate] = kept
                    self.skipped[duplicate] = f"the same as object {self.objects[kept].id}"
                    self.attributes[kept] += self.attributes[duplicate]

    def _coincide(self, layout: Layout, alike: list[int], least: float) -> Flags:
        return layout.table(lambda pairs: (pairs.overlaps >= least) & (pairs.overlaps > 0), np.array(alike))

    def _skip_scraps(self, lexicon: Lexicon) -> None:
        for index, name in enumerate(self.names):
            is_colour = name not in lexicon.nouns.known and lexicon.attributes.group(name) == "color"
            if is_colour or not lexicon.nouns.is_name(name):
                self.skipped.setdefault(index, "its label isn't a name")
