"""The formats, and the module that reads each. A module is imported only when it is used."""

import os

READERS = {
    "deixis": "native",
    "clevr": "clevr",
    "coco": "coco.instances",
    "coco-results": "coco.results",
    "gqa": "gqa",
    "visual-genome": "visual_genome.reader",
    "yolo": "yolo.reader",
    "voc": "voc",
    "cvat": "cvat",
    "labelme": "labelme",
    "labelme-xml": "voc",
    "label-studio": "label_studio.reader",
    "via": "via.reader",
    "createml": "createml",
    "bdd100k": "bdd100k",
    "dota": "dota",
    "mot": "mot",
    "csv": "box_table",
    "kitti": "rooms.kitti",
    "vla-3d": "rooms.vla3d",
    "ros": "rooms.ros",
}
FORMATS = tuple(READERS)

StrPath = str | os.PathLike[str]
