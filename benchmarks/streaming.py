"""CPU time and peak memory of `export`, `check` and `resolve`, on a set of COCO's size and on a tenth.

    python benchmarks/streaming.py DATA [RUN ...]

The large set is the small one ten times over, under other ids. Both have polygons and blank pictures.
A machine's speed drifts, so the small one is run again and again beside the large, and its mean is taken.
"""

import io
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from statistics import fmean

import inputs
from PIL import Image

_IMAGES, _TIMES, _ID_STEP = 11_800, 10, 1_000_000
_EXPORT = "export records.jsonl --output out/set"
_RUNS = {
    "refcoco": f"{_EXPORT} --to refcoco --scenes coco.json --split train=90,val=10",
    "mdetr": f"{_EXPORT} --trainer mdetr --scenes coco.json --split train=90,val=10",
    "parquet": f"{_EXPORT}.parquet --to parquet --scenes coco.json",
    "unchecked": f"{_EXPORT}.jsonl --to odvg",
    "check": "check records.jsonl --scenes coco.json",
    "resolve": "resolve coco.json person --scene 7",
}


def measure(arguments: str, folder: Path) -> tuple[float, float]:
    """CPU seconds, and MB."""
    with (folder / "log").open("w") as log:
        command = [sys.executable, "-m", "deixis", *arguments.split()]
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit((folder / "log").read_text())
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


@cache
def _blank(width: int, height: int) -> bytes:
    Image.new("1", (width, height)).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def repeat(source: Path, folder: Path, times: int) -> None:
    (folder / "images").mkdir(parents=True)
    coco, steps = json.loads((source / "coco.json").read_text()), range(0, times * _ID_STEP, _ID_STEP)
    images = [
        each | {"id": (id := each["id"] + step), "file_name": f"{id}.jpg"}
        for step in steps
        for each in coco["images"]
    ]
    for image in images:
        (folder / "images" / image["file_name"]).write_bytes(_blank(image["width"], image["height"]))
    with (folder / "coco.json").open("w") as file:
        file.write(
            json.dumps({"images": images, "categories": coco["categories"]})[:-1] + ', "annotations": ['
        )
        # As in COCO, an image's annotations lie far apart.
        shuffled = sorted(coco["annotations"], key=lambda each: each["id"] * 7919 % 104_729)
        for place, (each, step) in enumerate((each, step) for each in shuffled for step in steps):
            moved = {key: each[key] + step for key in ("id", "image_id")}
            file.write("," * bool(place) + json.dumps(each | moved))
        file.write("]}")
    with (folder / "records.jsonl").open("w") as file:
        for step in steps:
            with (source / "records.jsonl").open() as lines:
                file.writelines(json.dumps(_moved(json.loads(line), step)) + "\n" for line in lines)


def _moved(record: dict, step: int) -> dict:
    scene, target = (str(int(record[key]) + step) for key in ("scene", "target"))
    landmarks = [each | {"id": str(int(each["id"]) + step)} for each in record["landmarks"]]
    return record | {
        "id": f"{scene}:{target}",
        "scene": scene,
        "target": target,
        "image": f"{scene}.jpg",
        "landmarks": landmarks,
    }


def prepare(data: Path, folder: Path) -> None:
    inputs.resampled_coco(
        sorted(data.glob("coco/annotations/instances_*.json")), _IMAGES, folder / "coco.json"
    )
    measure("describe coco.json --jobs 1 --output records.jsonl", folder)
    repeat(folder, folder / "small", 1)
    repeat(folder, folder / "large", _TIMES)


def compare(folder: Path, names: list[str]) -> None:
    for name in names:
        with ThreadPoolExecutor(1) as pool:
            running, beside = pool.submit(measure, _RUNS[name], folder / "large"), []
            while not (beside and running.done()):
                beside.append(measure(_RUNS[name], folder / "small"))
        (less, small), (more, large) = map(fmean, zip(*beside, strict=True)), running.result()
        sizes = f"{less:.1f} s and {small:.0f} MB; {more:.1f} s and {large:.0f} MB"
        print(f"{name}: {sizes}; {more / less:.1f} times as long", flush=True)


def main() -> None:
    # A child's peak memory starts from its parent's, so the inputs are made in a process of their own.
    with tempfile.TemporaryDirectory() as folder:
        with ProcessPoolExecutor(1) as pool:
            pool.submit(prepare, Path(sys.argv[1]), Path(folder)).result()
        compare(Path(folder), sys.argv[2:] or list(_RUNS))


if __name__ == "__main__":
    main()
