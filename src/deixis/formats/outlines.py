"""The outlines that labels give their objects. Scenes don't keep them, and only exports ask for them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from deixis.formats.shelves import Shelves
from deixis.scene import Box


class Outline(NamedTuple):
    """`segmentation` is COCO's, perhaps still as JSON. It and `box` are in pixels, unless in `fractions`."""

    id: str
    box: Box
    segmentation: Any
    area: float | None = None
    fractions: bool = False


class Outlines:
    """By scene. In a folder, a scene whose id is taken has its file's name in front, which doesn't count."""

    def __init__(self) -> None:
        self._by_scene: Shelves[Outline] = Shelves()

    def add(self, scene: str | int, outline: Outline) -> None:
        self._by_scene.add(str(scene).rpartition("/")[2], outline)

    def __getitem__(self, scene: str) -> Sequence[Outline]:
        return list(self._by_scene[scene.rpartition("/")[2]])

    @property
    def is_empty(self) -> bool:
        return not self._by_scene
