"""The view of a scene that is a room."""

from functools import cached_property

import numpy as np

from deixis.errors import InputError
from deixis.language.layout import Layout
from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.nouns import OBJECT
from deixis.language.natural import NaturalView
from deixis.language.presence import Presence
from deixis.language.rooms.places import InRoom
from deixis.language.rooms.scenery import SURFACES, head_of, room_names
from deixis.language.rooms.space import Space
from deixis.language.view import Labels, Settings
from deixis.logic import Property, bitset, members
from deixis.logic.worlds import Flags
from deixis.scene import Scene, Viewer

MAX_IN_A_ROOM = 2_500
"""Each pair of objects takes some 200 bytes."""


class _Furnishings(Presence):
    def __init__(self, view: "RoomView") -> None:
        self._up = view.scene.upward
        super().__init__(view.scene, view.lexicon, view.margins, view.settings.incomplete, None)

    def _coincide(self, layout: Layout, alike: list[int], least: float) -> Flags:
        """By volume. Two boxes that coincide in the picture may be one behind the other."""
        room = Space(Scene([self.objects[index] for index in alike], up=self._up))
        shared = room.inside * room.volumes[:, None]
        overlaps = (shared / (np.add.outer(room.volumes, room.volumes) - shared)).round(6)
        is_flat = np.isnan(room.distances) & super()._coincide(layout, alike, least)
        return np.asarray((overlaps >= least) & (overlaps > 0) | is_flat)

    def _find_groups(self, lexicon: Lexicon, free_form: bool) -> int:
        """A run of "kitchen cabinets" is one thing with a box of its own, beside any "kitchen cabinet"."""
        for index, member in enumerate(self.objects):
            if member.crowd:
                self.skipped[index] = "a crowd" if member.name else "an ignored region"
        return super()._find_groups(lexicon, free_form) if free_form else bitset(self.skipped)


class RoomView(NaturalView):
    """`viewer` takes the place of the scene's own."""

    def __init__(self, scene: Scene, settings: Settings, viewer: Viewer | None) -> None:
        if len(scene.objects) > MAX_IN_A_ROOM:
            raise InputError(
                f"scene {scene.id}: has {len(scene.objects):,} objects, but the limit in 3D is "
                f"{MAX_IN_A_ROOM:,}: make a scene of each room or floor"
            )
        seen = scene if viewer == scene.viewer else scene.replace(viewer=viewer, up=scene.upward)
        super().__init__(_ordered(seen), settings, input_order=scene)

    @cached_property
    def labels(self) -> Labels:
        rooms = frozenset([member.room for member in self.scene.objects if member.room])
        return Labels.of([self.scene], self.lexicon, False)._replace(rooms=rooms)

    @cached_property
    def presence(self) -> Presence:
        """Scenery is no target. What a scan calls just "object" is of none of its classes, so no rival."""
        found = _Furnishings(self)
        for index, (member, name) in enumerate(zip(self.scene.objects, found.names, strict=False)):
            is_clutter = member.name and name == OBJECT and not (member.maybe_names or member.crowd)
            if is_clutter or self.is_scenery(name):
                found.skipped[index] = "it is scenery"
            if is_clutter:
                found.present &= ~(1 << index)
        found.solid &= found.present
        found.visible &= found.present
        return found

    def namesakes(self, index: int) -> int:
        is_clutter = self.noun_of(index) == OBJECT and not self.presence.present >> index & 1
        return 0 if is_clutter else super().namesakes(index)

    def occupants(self, room: str) -> Property:
        return self.truth(InRoom(room))

    def rooms_of(self, noun: str) -> list[str]:
        rooms = [room_names(self)[index] for index in members(self.named[noun])]
        return sorted(set(filter(None, rooms))) if InRoom in self.settings.families else []

    def is_scenery(self, noun: str) -> bool:
        return head_of(self.lexicon.nouns, noun) in SURFACES

    def why_unplaced(self, index: int, rival: int) -> str:
        if not (self.scene.objects[index].position and self.scene.objects[rival].position):
            return "no position to place them by"
        return f"no landmark sets them clearly apart{'' if self.scene.viewer else ' without a viewer'}"


def _ordered(scene: Scene) -> Scene:
    """Ties go to what comes first: the large, in an order that turning the room can't change."""
    room = Space(scene)
    known = room.centres[~np.isnan(room.centres[:, 0])]
    outward = np.linalg.norm(room.centres - known.sum(0) / max(len(known), 1), axis=1)
    measures = np.nan_to_num([-room.lengths, -room.volumes, outward]).round(6).T.tolist()
    keys = [(*own, member.name or "", member.id) for own, member in zip(measures, scene.objects, strict=True)]
    return scene._reordered(
        [scene.objects[index] for index in sorted(range(len(keys)), key=keys.__getitem__)]
    )
