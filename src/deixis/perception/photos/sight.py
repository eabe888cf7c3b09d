"""The models, behind the cache. PyTorch is loaded only for what hasn't been asked before."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from PIL import Image

from deixis.errors import import_extra
from deixis.perception.boxes import Floats
from deixis.perception.photos.cache import Cache
from deixis.scene import Box, SceneObject

if TYPE_CHECKING:
    from deixis.perception.photos.detector import PhotoDetector
    from deixis.perception.photos.embedder import Embedder

FIXED_CLASSES = "facebook/detr-resnet-50"
OPEN_VOCABULARY = "google/owlvit-base-patch32"
COLORS = "google/siglip-base-patch16-224"

_Detection = tuple[str, Box, float, dict[str, float]]
_READINGS = 3  # of a detection, that are kept


class Photo:
    """A picture in RGB, known by its pixels."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image

    @cached_property
    def digest(self) -> str:
        return f"{self.image.size} {hashlib.sha256(self.image.tobytes()).hexdigest()}"

    def whole_pixels(self, box: Iterable[float]) -> tuple[int, int, int, int]:
        """The part of a box that is in the picture, or the pixel nearest to it."""
        left, top, right, bottom = np.clip(np.round(list(box)), 0, self.image.size * 2).astype(int).tolist()
        left, top = min(left, self.image.width - 1), min(top, self.image.height - 1)
        return left, top, max(right, left + 1), max(bottom, top + 1)


class Sight:
    """`embedder` names the image-text model. Without a `cache`, only words are remembered."""

    def __init__(self, embedder: str, device: str, cache: Cache | None) -> None:
        self.embedder, self._device, self._cache = embedder, device, cache
        self._detectors: dict[str, PhotoDetector] = {}
        self._embedder: Embedder | None = None
        self._texts: dict[str, Floats] = {}
        self._classes: dict[str, list[str]] = {}

    def classes(self, detector: str) -> list[str]:
        """None for an open vocabulary."""

        def ask(_: list[str]) -> list[bytes]:
            return [msgspec.json.encode(self._detector(detector).classes)]

        if detector not in self._classes:
            self._classes[detector] = msgspec.json.decode(self._asked(detector, None, ["classes"], ask)[0])
        return self._classes[detector]

    def detections(self, detector: str, photo: Photo, names: Sequence[str] = ()) -> list[SceneObject]:
        """Of all its classes or, for an open vocabulary, of those names. The strongest come first."""

        def ask(_: list[Any]) -> list[bytes]:
            found = self._detector(detector).find(photo.image, names).objects
            return [
                msgspec.json.encode(
                    [(one.name, one.box, one.score, dict(one.name_scores[:_READINGS])) for one in found]
                )
            ]

        [stored] = self._asked(detector, photo, [{"find": names}], ask)
        found = msgspec.json.decode(stored, type=list[_Detection])
        return [
            SceneObject(name, box=box, score=score, name_scores=names) for name, box, score, names in found
        ]

    def crops(self, photo: Photo, boxes: Iterable[Iterable[float]]) -> Floats:
        def ask(new: list[tuple[int, int, int, int]]) -> Iterable[bytes]:
            return map(_packed, self.load_embedder().crops([photo.image.crop(box) for box in new]))

        wanted = [photo.whole_pixels(box) for box in boxes]
        return np.array([_unpacked(one) for one in self._asked(self.embedder, photo, wanted, ask)])

    def texts(self, texts: Sequence[str]) -> Floats:
        if new := [text for text in texts if text not in self._texts]:
            stored = self._asked(
                self.embedder, None, new, lambda some: map(_packed, self.load_embedder().texts(some))
            )
            self._texts |= dict(zip(new, map(_unpacked, stored), strict=True))
        return np.array([self._texts[text] for text in texts])

    def load_embedder(self) -> "Embedder":
        if self._embedder is None:
            need_vision()
            from deixis.perception.photos.embedder import Embedder

            self._embedder = Embedder(self.embedder, self._device)
        return self._embedder

    def _asked(
        self,
        model: str,
        photo: Photo | None,
        questions: list[Any],
        ask: Callable[[list[Any]], Iterable[bytes]],
    ) -> list[bytes]:
        if self._cache is None:
            return list(ask(questions))
        return self._cache.answers([_identity(model), photo and photo.digest], questions, ask)

    def _detector(self, name: str) -> "PhotoDetector":
        if name not in self._detectors:
            need_vision()
            from deixis.perception.photos.detector import PhotoDetector

            self._detectors[name] = PhotoDetector(name, self._device)
        return self._detectors[name]


def need_vision() -> None:
    for module in "torch", "safetensors", "transformers":
        import_extra(module, "vision")


def _identity(model: str) -> object:
    """A folder's weights may be trained further under the same name."""
    files = sorted(Path(model).glob("*.safetensors"))
    return [(str(file.resolve()), file.stat().st_size, file.stat().st_mtime_ns) for file in files] or model


def _packed(vector: Floats) -> bytes:
    return vector.astype("<f2").tobytes()


def _unpacked(stored: bytes) -> Floats:
    return np.frombuffer(stored, "<f2").astype(float)
