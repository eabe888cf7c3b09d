"""Drawn pictures, and stand-ins for the models: recorded detections, and an embedder that goes by color."""

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from deixis import Scene, SceneObject
from deixis.perception.photos.pixels import COLORS

CLASSES = ["bus", "car", "dog", "person", "truck", "couch"]
LEFT, MIDDLE, RIGHT = (40, 200, 200, 360), (240, 200, 400, 360), (440, 200, 600, 360)
PAINTS = np.array([ImageColor.getrgb(color) for color in COLORS])


class Models:
    """`recorded` has rows of a name, a box, a score and any other readings. `calls` lists what was run."""

    def __init__(self, folder):
        self.folder, self.recorded, self.calls = folder, [], []

    def scene(self, *objects, found=(), **fields):
        """Each object is a name, a box and its paint. The detector is sure of all that are painted."""
        picture = Image.new("RGB", (640, 480), (120, 140, 120))
        for _, box, paint in objects:
            if paint:
                ImageDraw.Draw(picture).rectangle(box, paint)
                for y in range(box[1], box[3], 12):  # so that it isn't taken for a blur
                    ImageDraw.Draw(picture).line([box[0], y, box[0] + (box[2] - box[0]) // 4, y], "white", 3)
        path = self.folder / f"{len(list(self.folder.glob('*.png')))}.png"
        picture.save(path)
        self.recorded = [(name, box, 0.97) for name, box, paint in objects if paint] + list(found)
        members = [SceneObject(name, box=box) for name, box, _ in objects]
        frame = {"id": path.stem, "image": path.name, "image_path": str(path), "width": 640, "height": 480}
        return Scene(members, **frame | fields)

    def detector(self, name):
        return _Detector(self, [] if "owl" in name else CLASSES)

    def crops(self, crops):
        self.calls.append(("crops", len(crops)))
        middles = [np.asarray(crop)[:, crop.width // 2].mean(0) for crop in crops]
        return [np.eye(len(COLORS))[np.abs(PAINTS - middle).sum(1).argmin()] for middle in middles]

    def texts(self, texts):
        """What is red is also "rusty", and "wearing a hat"."""
        self.calls.append(("texts", len(texts)))
        texts = [text.replace("rusty", "red").replace("hat", "red").rstrip(".").split() for text in texts]
        named = np.array([[color in words for color in COLORS] for words in texts], float)
        return list(np.where(named.any(1, keepdims=True), 12 * named - 6, 0))


class _Detector:
    def __init__(self, models, classes):
        self.models, self.classes = models, classes

    def find(self, image, labels):
        self.models.calls.append(("find", list(labels)))
        return Scene(
            SceneObject(name, box=box, score=score, name_scores={name: 0.9, **dict(others)})
            for name, box, score, *others in self.models.recorded
            if name in (labels or self.classes)
        )
