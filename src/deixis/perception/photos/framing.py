"""A scene beside its picture."""

from functools import cached_property

import numpy as np
from PIL import Image

from deixis.errors import InputError
from deixis.formats.pictures import picture_of, read_header
from deixis.language.lexicon import Lexicon
from deixis.language.lexicon.nouns import OBJECT
from deixis.language.lexicon.wordlist import Fit
from deixis.perception.boxes import Floats, areas
from deixis.perception.images import open_image
from deixis.perception.mistakes.evidence import boxes_of
from deixis.perception.photos import pixels
from deixis.perception.photos.sight import Photo
from deixis.scene import UNLABELLED, Scene

MOST_ELONGATED = 50
SURE = 0.5  # a detector's usual threshold, as scores are rescaled
_SAME_SHAPE = 0.02
_PEOPLE = frozenset("person people man woman boy girl child kid baby human player pedestrian face".split())


class Framed:
    """`boxes` are the scene's in the picture's pixels, with NaN for none. `scale` takes them there."""

    def __init__(self, scene: Scene, photo: Photo, lexicon: Lexicon) -> None:
        self.scene, self.photo, self.lexicon = scene, photo, lexicon
        size = photo.image.size
        own = (1, 1) if scene.normalized else (scene.width or size[0], scene.height or size[1])
        self.scale: Floats = np.tile(np.divide(size, own), 2)
        self.boxes = (boxes_of(scene.objects) * self.scale).clip(0, size * 2)
        self.names = [lexicon.nouns.word(member.name or OBJECT) for member in scene.objects]

    @cached_property
    def single(self) -> list[int]:
        """The objects that are one thing, with a box that lies in the picture."""
        has_area = areas(self.boxes) >= 1
        return [at for at, member in enumerate(self.scene.objects) if has_area[at] and not member.crowd]

    def crop(self, index: int) -> Image.Image:
        return self.photo.image.crop(self.photo.whole_pixels(self.boxes[index]))

    def is_solid(self, index: int) -> bool:
        """Labelled, or strongly detected."""
        member = self.scene.objects[index]
        return member.doubt != UNLABELLED and (member.score is None or member.score >= SURE)

    def is_person(self, index: int) -> bool:
        name = self.names[index]
        return name.split()[-1] in _PEOPLE or self.lexicon.nouns.fit(name, "person") is Fit.YES

    def covered(self, index: int, weights: Floats) -> float:
        """The share of a box under others that are smaller or, being of its name and lower, nearer."""
        boxes, sizes = self.boxes, areas(self.boxes)
        over = [
            other
            for other in self.single
            if self.is_solid(other)
            if sizes[other] < sizes[index]
            or (self.names[other] == self.names[index] and boxes[other, 3] > boxes[index, 3])
        ]
        return float(np.average(pixels.covered(boxes[index], boxes[over]), weights=weights))


def photo_of(scene: Scene) -> Photo:
    """Turned as EXIF says, unless the labels' size shows that they are of the pixels as stored."""
    if not (path := picture_of(scene)):
        if scene.image_path:
            raise InputError(f"its picture, {scene.image_path}, is outside the data set: give --images")
        raise InputError(
            f"its picture, {scene.image}, wasn't found" if scene.image else "it names no picture"
        )
    header = read_header(path)
    is_as_stored = header and not _fits(scene, header.shown) and _fits(scene, header.stored)
    image = open_image(path, upright=not is_as_stored)
    if not _fits(scene, image.size):
        raise InputError(
            f"{path} is {image.width} by {image.height}, but its labels say {scene.width} by {scene.height}"
        )
    refuse_narrow(image, path)
    return Photo(image)


def refuse_narrow(image: Image.Image, name: object) -> None:
    if max(image.size) > MOST_ELONGATED * min(image.size):
        raise InputError(f"{name}: is {image.width} by {image.height} pixels, too narrow to read")


def _fits(scene: Scene, size: tuple[int, int]) -> bool:
    """A picture may have been scaled since it was labelled."""
    if not (scene.width and scene.height):
        return True
    return abs(scene.width * size[1] / (scene.height * size[0]) - 1) <= _SAME_SHAPE
