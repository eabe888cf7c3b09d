"""Fit the calibrations that are shipped, and write them into the source tree."""

from pathlib import Path

from photos import photo_pairs
from scoring import arguments, cached
from voc import voc_pairs

import deixis
from deixis.perception import calibrate, perceive, render
from deixis.perception.mistakes.matching import paired

DEFAULTS = Path(__file__).parents[2] / "src/deixis/perception/mistakes/defaults"


def render_pairs(options):
    """Renders that the network wasn't trained on, so that no real CLEVR image has a part in a default."""
    folder = options.work / "renders"
    if not folder.exists():
        render(100, folder, width=336, samples=16, seed=1)
    return paired(
        cached(options.work / "renders.json", lambda: perceive(folder, "clevr")), deixis.load(folder)
    )


def bare(pairs, prefix):
    """With only what any file of detections has, and under names that no other source has."""
    for number, (scene, truth) in enumerate(pairs):
        objects = [member.replace(name_scores=(), attribute_scores=()) for member in scene.objects]
        name = f"{prefix}-{number}.jpg"
        yield scene.replace(objects=objects, image=name), truth.replace(image=name)


if __name__ == "__main__":
    options = arguments(__doc__, ["clevr", "photos"])
    if options.part == "clevr":
        sources = {"clevr": render_pairs(options)}
    else:
        detr, weak, owlvit = (photo_pairs(options, model) for model in ("detr", "detr-weak", "owlvit"))
        several = [*bare(detr, "detr"), *bare(owlvit, "owlvit"), *bare(voc_pairs(options.data)[0], "voc")]
        sources = {
            "detr-resnet-50": detr,
            "detr-resnet-50+weak": weak,
            "owlvit-base-patch32": owlvit,
            "generic": several,
        }
    for name, pairs in sources.items():
        calibrate(*zip(*pairs, strict=True)).save(DEFAULTS / f"{name}.json")
