"""Scenes as they may really be, drawn from the model of a detector's mistakes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from deixis.language.layout import Draws, Label
from deixis.logic.worlds import Flags, Floats, Indices
from deixis.perception.floor import FLOOR_RELATIONS, relations_among
from deixis.perception.mistakes.calibration import Calibration
from deixis.perception.mistakes.evidence import NAME, Evidence, boxes_of, is_detection, points_of
from deixis.perception.mistakes.facts import Fact, agreeing
from deixis.perception.mistakes.model import Mistakes, Thing
from deixis.scene import Scene, SceneObject, Triple


class Beliefs:
    """`count` equally probable worlds, given a scene of detections.

    Every scene made here has its objects in the order of `ranked`: the labelled ones, and then the detections
    by their chance of being real. Unless `floor_relations`, it doesn't list what its positions imply.
    Where some facts are `known`, the worlds are those of that many `tries` that agree, and may be fewer.
    """

    def __init__(
        self,
        scene: Scene,
        calibration: Calibration,
        count: int,
        seed: int,
        floor_relations: bool,
        known: Mapping[Fact, bool] | None = None,
        tries: int | None = None,
    ) -> None:
        self.scene, self.count, self.evidence, self.known = scene, count, Evidence(scene), known or {}
        self._model = Mistakes(self.evidence, calibration, tries or count, seed)
        self._runs = self._model()
        if known:
            self._runs = agreeing(self._runs, self._model.values, known, count)
            self.count = len(self._runs.found[0].there)
        self.found, self.repeats, self.missed = self._runs
        detections = self.evidence.detections
        labelled = sorted(
            [one for one in scene.objects if not is_detection(one)], key=lambda one: (one.box or (), one.id)
        )
        self.chance_real = {one.id: 1.0 for one in labelled}
        self.chance_real |= {
            one.id: float(thing.there.mean()) for one, thing in zip(detections, self.found, strict=True)
        }
        self._order = sorted(
            range(len(detections)), key=lambda index: -self.chance_real[detections[index].id]
        )
        self.ranked = scene.replace(objects=labelled + [detections[index] for index in self._order])
        # As they stand before any choice: the detections, and then the labelled objects.
        self._sources = [
            *map(_without_scored_words, detections),
            *[one.replace(score=None) for one in labelled],
        ]
        self._readings = self._sources[len(detections) :] + [self._likeliest(index) for index in self._order]
        self._by_position = scene.directions is not None and all(member.position for member in scene.objects)
        listed = {name for _, name, _ in scene.relations + scene.maybe_relations}
        self._implies = floor_relations and self._by_position and not listed.isdisjoint(FLOOR_RELATIONS)

    def likeliest(self, least_chance: float, implied: bool = True) -> Scene:
        """The objects that are real with at least that chance, each with its most probable readings."""
        objects = [member for member in self._readings if self.chance_real[member.id] >= least_chance]
        ids = {member.id for member in objects}

        def among(triples: Sequence[Triple]) -> list[Triple]:
            kept = [triple for triple in triples if not (self._by_position and triple[1] in FLOOR_RELATIONS)]
            return [triple for triple in kept if triple[0] in ids and triple[2] in ids]

        relations = among(self.scene.relations)
        if implied and self._implies and self.scene.directions:
            relations += relations_among(objects, self.scene.directions, 0.0)
        return self.scene.replace(
            objects=objects, relations=relations, maybe_relations=among(self.scene.maybe_relations)
        )

    def holds(self, fact: Fact) -> Flags:
        return fact.holds(self._runs, self._model.values)

    def repeated(self, id: str) -> str | None:
        """The detection that this one is a duplicate of, if it is one in most worlds."""
        ids = [member.id for member in self.evidence.detections]
        originals = self.repeats[ids.index(id)]
        return ids[np.bincount(originals[originals >= 0]).argmax()] if np.mean(originals >= 0) > 0.5 else None

    def values(self, things: Sequence[Thing]) -> Iterator[tuple[str, str, Flags]]:
        """Each kind and value, with the worlds in which one of the things has it. Commonest first."""
        for kind, known in self._model.values.items() if things else ():
            places = np.array([np.where(thing.there, thing.values[kind], 0) for thing in things])
            counts = np.bincount(places.ravel())
            for place in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
                if value := known[place]:
                    yield kind, value, (places == place).any(0)

    def draws(self, least_chance: float) -> Draws:
        """The objects with that chance have a slot each, so that a word for one means it in every world."""
        scene, detections = self.likeliest(0, implied=False), len(self.found)
        fixed = sum(chance >= least_chance for chance in self.chance_real.values())
        as_they_are = dict.fromkeys(self._model.values, 0), [0.0] * 4, [0.0] * 2
        things = [Thing(True, source, *as_they_are) for source in range(detections, len(self._sources))]
        things += [self.found[index] for index in self._order] + self.missed
        there = self._stacked([thing.there for thing in things])
        others = fixed + np.argsort(~there[fixed:], axis=0, kind="stable")[: there[fixed:].sum(0).max()]
        held = np.vstack([self._stacked(range(fixed)).astype(np.intp), others])

        def in_slots(values: Sequence[Any]) -> Any:
            return np.take_along_axis(self._stacked(values), held, 0)

        there, source = np.take_along_axis(there, held, 0), in_slots([thing.source for thing in things])
        edges = np.array([in_slots([thing.edges[side] for thing in things]) for side in range(4)])
        corners, has_box = self._corners(source, np.where(there, edges, np.nan))
        floor = [
            np.where(there, in_slots([thing.floor[axis] for thing in things]), np.nan) for axis in range(2)
        ]
        positions = self._positions(source, *floor)
        values = {kind: in_slots([thing.values[kind] for thing in things]) for kind in self._model.values}
        labels, label = self._labels(source, values)
        who = np.where(there & (held < len(scene.objects)), held, -1)
        geometry, label = (corners, has_box, positions), np.where(there, label, -1)
        return Draws(scene, fixed, who, labels, label, geometry, self._implied(positions))

    def _stacked(self, values: Sequence[Any]) -> Any:
        table = np.empty(
            (len(values), self.count), np.result_type(False, *{np.asarray(one).dtype for one in values})
        )
        for row, value in enumerate(values):
            table[row] = value
        return table

    def _corners(self, source: Indices, edges: Floats) -> tuple[Floats, Flags]:
        boxes = boxes_of(self._sources).T[:, source]
        points = points_of(self._sources).T[:, source] + (edges[:2] + edges[2:]) / 2
        starts, ends, has_box = boxes[:2] + edges[:2], boxes[2:] + edges[2:], ~np.isnan(boxes[0] + edges[0])
        ordered = np.vstack([np.minimum(starts, ends), np.maximum(starts, ends)])
        return np.where(has_box, ordered, np.vstack([points, points])), has_box

    def _positions(self, source: Indices, rightward: Floats, forward: Floats) -> Floats | None:
        if not any(member.position for member in self._sources):
            return None
        given = np.array([member.position or (np.nan,) * 3 for member in self._sources]).T[:, source]
        right, front = (axes.right, axes.front) if (axes := self.scene.directions) else [(0, 0, 0)] * 2
        return np.asarray(given + np.multiply.outer(right, rightward) + np.multiply.outer(front, forward))

    def _implied(self, positions: Floats | None) -> dict[str, Flags]:
        if not (self._implies and self.scene.directions and positions is not None):
            return {}
        along = [
            np.tensordot(axis, positions, 1)
            for axis in (self.scene.directions.right, self.scene.directions.front)
        ]
        pairs = [past for one in along for past in (one[:, None] > one, one[:, None] < one)]
        return dict(zip(FLOOR_RELATIONS, pairs, strict=True))

    def _labels(self, source: Indices, values: dict[str, Indices]) -> tuple[list[Label], Indices]:
        """The different labels, and each slot's place among them."""
        written = [_label(member, {}) for member in self._sources]
        code = np.array([written.index(label) for label in written])[source].ravel()
        for places in (*values.values(), np.zeros_like(source)):
            _, first, code = np.unique(code * (places.max(initial=0) + 1) + places.ravel(), True, True)
        labels = [
            _label(
                self._sources[source.flat[at]],
                {kind: self._model.values[kind][values[kind].flat[at]] for kind in values},
            )
            for at in first.tolist()
        ]
        return labels, code.reshape(source.shape)

    def _likeliest(self, index: int) -> SceneObject:
        values = {kind: own[chances.argmax()] for kind, (own, chances) in self._model.readings[index].items()}
        if any(fact.detection == index for fact in self.known):
            drawn = [(kind, value) for kind, value, _ in self.values([self.found[index]])]
            values |= dict(reversed(drawn))
        name, _, attributes, _ = _label(self._sources[index], values)
        return self._sources[index].replace(name=name, attributes=attributes)


def _label(member: SceneObject, values: dict[str, Any]) -> Label:
    attributes = (*member.attributes, *[value for kind, value in values.items() if value and kind != NAME])
    return Label(values.get(NAME) or member.name, member.maybe_names, attributes, member.maybe_attributes)


def _without_scored_words(member: SceneObject) -> SceneObject:
    """What is left is taken as it stands."""
    scored = {value for _, scores in member.attribute_scores for value, _ in scores}
    return member.replace(
        name=None,
        score=None,
        attributes=[word for word in member.attributes if word not in scored],
        maybe_attributes=[word for word in member.maybe_attributes if word not in scored],
        not_attributes=[word for word in member.not_attributes if word not in scored],
        maybe_names=() if member.name_scores else member.maybe_names,
    )
