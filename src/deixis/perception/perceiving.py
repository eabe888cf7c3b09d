"""Images to scenes."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from deixis.errors import InputError, InputWarning, import_extra
from deixis.language.lexicon import lexicon_with
from deixis.perception.files import image_files
from deixis.perception.images import as_seen, open_image
from deixis.perception.photos import looks
from deixis.perception.photos.framing import Framed, refuse_narrow
from deixis.perception.photos.sight import COLORS, FIXED_CLASSES, OPEN_VOCABULARY, Photo, Sight, need_vision
from deixis.scene import Scene

CLEVR = "clevr"
WEAK = "+weak"
"""Ends a scene's `detector` where it has the weak detections too, since those take another calibration."""

_RIVAL, _MOST_CROPS = 0.1, 20

Picture = str | os.PathLike[str] | Image.Image


def perceive(
    images: Picture | Iterable[Picture],
    detector: str | os.PathLike[str] | None = None,
    *,
    labels: str | Iterable[str] = (),
    colors: str | os.PathLike[str] | None = COLORS,
    device: str = "cpu",
    weak: bool = False,
) -> Iterator[Scene]:
    """A scene for each image: a file, a folder of them, or a Pillow image.

    `detector` is "clevr", a file that `train_detector` wrote, or a Hugging Face model or its folder.
    `labels` are the names to look for. `colors` is the image-text model for photos, or None for no colors.
    With `weak`, DETR keeps far weaker detections too, which make a confidence surer of what isn't there.
    Among several images, one that can't be read is left out with an `InputWarning`.
    """
    pictures = _named([images] if isinstance(images, str | os.PathLike | Image.Image) else images)
    words = labels.split(",") if isinstance(labels, str) else labels
    wanted = list(dict.fromkeys(" ".join(word.split()) for word in words if word.strip()))
    if labels and not wanted:
        raise InputError('--labels names nothing: give names with commas between, such as "mug, bowl"')
    name = os.fspath(detector) if detector else OPEN_VOCABULARY if wanted else FIXED_CLASSES
    name = CLEVR if name.lower() == CLEVR else name
    weak = weak and name == FIXED_CLASSES  # the others have no calibration for it
    return _scenes(pictures, name + WEAK * weak, lambda: _detector(name, wanted, colors, device, weak))


class _Named(NamedTuple):
    id: str
    picture: Path | Image.Image
    name: str | None = None  # a file's path from the folder that was given, as trainers want it


def _named(given: Iterable[Picture]) -> list[_Named]:
    """A scene's id is its file's name without the suffix, or the whole path where that is shared."""
    listed: list[Path | Image.Image] = []
    names: dict[Path, str] = {}
    for one in given:
        if isinstance(one, Image.Image):
            listed.append(one)
            continue
        folder = Path(one) if Path(one).is_dir() else Path(one).parent
        files = [file for file in image_files(Path(one)) if file not in names]
        names |= {file: file.relative_to(folder).as_posix() for file in files}
        listed += files
    stems = Counter(path.stem for path in names)
    return [
        _Named(one.stem if stems[one.stem] == 1 else one.as_posix(), one, names[one])
        if isinstance(one, Path)
        else _Named(str(place), one)
        for place, one in enumerate(listed)
    ]


def _scenes(
    pictures: list[_Named],
    name: str,
    load: Callable[[], Callable[[Image.Image], Scene]],
) -> Iterator[Scene]:
    detect = None
    seen = 0
    for id, picture, image_name in pictures:
        path = picture if isinstance(picture, Path) else None
        try:
            image = open_image(picture) if isinstance(picture, Path) else as_seen(picture)
            refuse_narrow(image, path or id)
        except InputError as error:
            if len(pictures) == 1:
                raise
            warnings.warn(f"{error}; left out", InputWarning, stacklevel=2)
            continue
        detect = detect or load()
        seen += 1
        source = {"image": image_name, "image_path": path} if path else {}
        yield detect(image).replace(id=id, width=image.width, height=image.height, detector=name, **source)
    if pictures and not seen:
        raise InputError(f"none of the {len(pictures)} images can be read")


def _detector(
    name: str, labels: list[str], colors: str | os.PathLike[str] | None, device: str, weak: bool
) -> Callable[[Image.Image], Scene]:
    for module in "torch", "safetensors":
        import_extra(module, "vision")
    if name == CLEVR or name.lower().endswith(".safetensors"):
        from deixis.perception.clevr.detector import ClevrDetector

        if labels:
            raise InputError("--labels is for photos: the clevr detector finds cubes, spheres and cylinders")
        return ClevrDetector(None if name == CLEVR else Path(name), device)

    need_vision()
    from deixis.perception.photos.detector import PhotoDetector

    detector = PhotoDetector(name, device, labels)
    sight = _sight(colors, device)

    def detect(image: Image.Image) -> Scene:
        scene = detector.find(image, labels, weak)
        return _colored(sight, scene, image) if sight else scene

    return detect


def _sight(colors: str | os.PathLike[str] | None, device: str) -> Sight | None:
    if colors is None:
        return None
    sight = Sight(os.fspath(colors), device, None)
    try:
        sight.load_embedder()
    except InputError as error:
        if colors != COLORS:
            raise
        warnings.warn(f"colors are left unknown: {error}", InputWarning, stacklevel=2)
        return None
    return sight


def _colored(sight: Sight, scene: Scene, image: Image.Image) -> Scene:
    """With the colors of its strong detections and their rivals, but for people."""
    framed = Framed(scene, Photo(image), lexicon_with({}))
    scores = [member.score or 0 for member in scene.objects]
    strong = [at for at in framed.single if framed.is_solid(at)]
    chosen = [at for at in dict.fromkeys(strong + looks.to_tell_apart(framed)) if scores[at] >= _RIVAL]
    chosen = [at for at in chosen if not framed.is_person(at)][:_MOST_CROPS]
    return scene.replace(objects=looks.described(sight, framed, chosen))
