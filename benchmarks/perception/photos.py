"""The default detectors on the 110 labelled photos, judged by their labels."""

import time

from labelled import is_tuning, photo_sets
from scoring import arguments, by_confidence, cached, judged, show, summary

import deixis
from deixis.perception import perceive
from deixis.perception.mistakes.matching import paired

COCO_NAMES = {
    "aeroplane": "airplane",
    "diningtable": "dining table",
    "motorbike": "motorcycle",
    "pottedplant": "potted plant",
    "sofa": "couch",
    "tvmonitor": "tv",
}
"""For those of VOC's classes that are spelt otherwise."""


def photo_pairs(options, model):
    """Each scene of detections with its true scene. The labels have no colors, so none are read.

    What isn't labelled counts as absent, so VOC's photos are searched for its 20 classes only.
    """
    pairs = []
    for name, truths in photo_sets(options.data).items():
        truths = list(map(in_coco_names, truths))
        names = sorted({member.name for truth in truths for member in truth.objects})
        if name == "voc":
            names = [
                COCO_NAMES.get(one, one)
                for one in (options.data / "voc/detections/voc.names").read_text().split()
            ]
        found = perceive(
            [truth.image_path for truth in truths],
            None if model == "owlvit" else "facebook/detr-resnet-50",
            labels=names if model == "owlvit" or name == "voc" else (),
            colors=None,
            weak=model == "detr-weak",
        )
        pairs += paired(cached(options.work / f"{model}-{name}.json", lambda found=found: found), truths)
    return pairs


def in_coco_names(scene):
    return scene.replace(
        objects=[one.replace(name=COCO_NAMES.get(one.name, one.name)) for one in scene.objects]
    )


def object_count(pairs):
    return sum(not member.crowd for _, truth in pairs for member in truth.objects)


if __name__ == "__main__":
    options = arguments(__doc__, ["detr", "detr-weak", "owlvit"])
    pairs = photo_pairs(options, options.part)
    coco = {truth.image_path for truth in photo_sets(options.data)["coco"]}
    parts = {
        "held out": [pair for pair in pairs if not is_tuning(pair[1])],
        "COCO's 50": [pair for pair in pairs if pair[1].image_path in coco],
    }
    start = time.process_time()
    results = by_confidence(pairs, [0.7, 0.9])
    print(f"{(time.process_time() - start) / len(pairs):.1f} CPU s a photo for both levels")
    results["none"] = [said for pair in pairs for said in judged(deixis.describe_all(pair[0]), *pair)]
    for part, some in parts.items():
        ids = {truth.id for _, truth in some}
        for level, all_said in results.items():
            own = [said for said in all_said if said.scene in ids]
            show(f"{part}, confidence {level}", summary(own), object_count(some))
