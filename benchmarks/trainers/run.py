"""Have real trainers load our exports, and check that the boxes they return lie on their objects.

    python benchmarks/trainers/run.py ENVIRONMENT

The first run installs the trainers in the folder ENVIRONMENT, with micromamba and pip. Every object is
painted in a colour of its own, so `loaders.py` can find it in the pixels that a trainer hands to its model.
The controls are plain layouts that don't suit the trainer. It exits 1 unless they, and only they, fail.
"""

import json
import os
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageDraw

import deixis
from deixis.exports import export

_TRAINERS = "ms-swift==4.6.0 llamafactory==0.9.5 ultralytics==8.4.190 qwen-vl-utils==0.0.14"
_SWIFT_PYTHON = "ms_swift/bin/python"
_ORIENTATION, _TURN_RIGHT = 0x0112, 6
_COLORS = [color for color in product((0, 255), repeat=3) if any(color)]
_PLACES = [
    (0.0, 0.1, 0.2, 0.4),
    (0.3, 0.15, 0.45, 0.4),
    (0.6, 0.05, 0.95, 0.45),
    (0.1, 0.6, 0.3, 0.9),
    (0.7, 0.7, 1, 1),
]
# Each picture has nouns of its own, so that a sentence says which picture it is of.
_PICTURES = {
    "plain.png": ((640, 480), "cup", "dog"),
    "wide.png": ((1920, 1080), "chair", "lamp"),
    "tall.png": ((750, 1334), "bottle", "vase"),
    "small.png": ((100, 80), "apple", "crêpe"),
    "upright.jpg": ((600, 800), "car", "bench"),  # EXIF turns it, and it was labelled as a viewer shows it
    "unturned.jpg": ((800, 600), "bird", "boat"),  # EXIF turns it, and the labelling tool ignored that
}


class Trial(NamedTuple):
    """`loader` names a function in loaders.py. `model` is the task, for Ultralytics."""

    loader: str
    model: str
    options: dict[str, Any]
    is_control: bool = False


_QWENS = ("qwen2-vl", "qwen2.5-vl", "qwen3-vl")
_LLAMA_FACTORY = {"trainer": "llama-factory", "model": "qwen2.5-vl"}
_TRIALS = [
    *(Trial("ms_swift", model, {"trainer": "ms-swift"}) for model in _QWENS),
    Trial("ms_swift", "qwen2.5-vl", {"to": "swift"}, is_control=True),
    *(Trial("llama_factory", model, {"trainer": "llama-factory", "model": model}) for model in _QWENS),
    Trial("llama_factory", "qwen2.5-vl", _LLAMA_FACTORY | {"max_pixels": 262_144}),
    Trial("llama_factory", "qwen2.5-vl", {"to": "chat", "model": "qwen2.5-vl"}, is_control=True),
    Trial("ultralytics", "detect", {"trainer": "ultralytics"}),
    Trial("ultralytics", "segment", {"trainer": "ultralytics"}),
    Trial("ultralytics", "detect", {"to": "mdetr"}, is_control=True),
    Trial("qwen_processor", "qwen2.5-vl", {"trainer": "qwen-vl-finetune", "model": "qwen2.5-vl"}),
    Trial(
        "florence_processor", "florence-2", {"to": "chat", "model": "florence-2", "exclude": ["upright.jpg"]}
    ),
]


def install(environment: Path) -> None:
    """PyTorch comes from conda-forge, whose builds for the CPU are a tenth the size of PyPI's."""
    conda = ["--yes", "--prefix", environment, "--channel", "conda-forge"]
    subprocess.run(
        ["micromamba", "create", *conda, "python=3.11", "pip", "pytorch=2.13.0=cpu*", "torchvision"],
        check=True,
    )
    # LLaMA-Factory imports it, but doesn't use it for pictures. No build names this PyTorch.
    subprocess.run(["micromamba", "install", *conda, "--no-deps", "torchaudio=2.10.0=cpu*py311*"], check=True)
    pip = [environment / "bin/python", "-m", "pip", "install", "--no-compile", "torch==2.13.0"]
    subprocess.run([*pip, *_TRAINERS.split()], check=True)
    # ms-swift fails with the newest `datasets` that LLaMA-Factory allows, so it gets its own.
    subprocess.run([pip[0], "-m", "venv", "--system-site-packages", environment / "ms_swift"], check=True)
    subprocess.run([environment / _SWIFT_PYTHON, *pip[1:], "datasets==4.8.4"], check=True)


def paint(folder: Path) -> None:
    """A COCO data set, where an object's id gives its colour."""
    folder.mkdir()
    images, annotations, names = [], [], []
    for id, (name, ((width, height), *nouns)) in enumerate(_PICTURES.items()):
        picture = Image.new("RGB", (width, height))
        for place, fractions in enumerate(_PLACES):
            x1, y1, x2, y2 = (
                round(part * side) for part, side in zip(fractions, (width, height) * 2, strict=True)
            )
            ImageDraw.Draw(picture).rectangle((x1, y1, x2 - 1, y2 - 1), _COLORS[place])
            label = {"id": 10 * id + place, "image_id": id, "category_id": len(names) + (place >= 3)}
            shape = {"bbox": [x1, y1, x2 - x1, y2 - y1], "segmentation": [[x1, y1, x2, y1, x2, y2, x1, y2]]}
            annotations.append(label | shape)
        exif = Image.Exif()
        if name.endswith(".jpg"):
            exif[_ORIENTATION] = _TURN_RIGHT
        stored = picture.transpose(Image.Transpose.ROTATE_90) if name == "upright.jpg" else picture
        stored.save(folder / name, exif=exif, quality=98, subsampling=0)
        images.append({"id": id, "file_name": name, "width": width, "height": height})
        names += nouns
    categories = [{"id": id, "name": name} for id, name in enumerate(names)]
    (folder / "labels.json").write_text(
        json.dumps({"images": images, "annotations": annotations, "categories": categories})
    )


def prepare(folder: Path) -> dict[str, Any]:
    """What `loaders.py` is to load, and the colours that each sentence means."""
    paint(labels := folder / "set")
    options = {"variants": 2, "negatives": 1, "sets": True}
    records = [
        each for scene in deixis.load(labels) for each in deixis.describe_all(scene, **options) if each.text
    ]
    colors = {
        each.text: [] if each.positive else [_COLORS[int(id) % 10] for id in each.targets or [each.target]]
        for each in records
    }
    trials = []
    for number, trial in enumerate(_TRIALS):
        suffix = ".json" if trial.loader == "ultralytics" else ".jsonl"
        output = folder / str(number) / f"train{suffix}"
        if trial.is_control and trial.loader == "llama_factory":
            export(records, output, scenes=labels, **_LLAMA_FACTORY)  # for its dataset_info.json
        done = export(records, output, scenes=labels, **trial.options)
        holds_negatives = trial.loader != "ultralytics"
        written = done.sentences["train"] if holds_negatives else sum(not each.positive for each in records)
        trials.append(trial._asdict() | {"file": str(output), "sentences": written})
    return {"pictures": str(labels), "colors": colors, "trials": trials}


def main() -> None:
    environment = Path(sys.argv[1]).resolve()
    if not (environment / _SWIFT_PYTHON).exists():
        install(environment)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "trials.json").write_text(json.dumps(prepare(Path(folder))))
        offline = {"HF_HUB_OFFLINE": "1", "YOLO_OFFLINE": "true", "USE_HF": "1", "PYTHONPATH": ""}
        caches = dict.fromkeys(["HF_HOME", "MODELSCOPE_CACHE", "YOLO_CONFIG_DIR"], folder)
        script, statuses = Path(__file__).resolve().with_name("loaders.py"), []
        for loader in dict.fromkeys(trial.loader for trial in _TRIALS):
            python = environment / (_SWIFT_PYTHON if loader == "ms_swift" else "bin/python")
            done = subprocess.run([python, script, loader], cwd=folder, env=os.environ | offline | caches)
            statuses.append(done.returncode)
    sys.exit(any(statuses))


if __name__ == "__main__":
    main()
