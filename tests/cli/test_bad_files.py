"""Whatever is given in place of a file, a command ends with one line that names it."""

import os
from contextlib import contextmanager
from pathlib import Path
from typing import get_type_hints

import pytest

from deixis.cli.app import app

READING = ["{} ", "coco --images {}", "results.json --annotations {}", "yolo --names {}"]
LINES = [
    *(f"describe {labels}" for labels in READING),
    "describe coco --config {}",
    "describe coco --confidence 0.9 --calibration {}",
    "describe coco --confidence 0.9 --calibration {} -o out",
    "describe coco --method neural --network {}",
    "describe coco --method neural --network {} -o out",
    "describe yolo --names {} -o out",
    "describe coco/images --detector ./{}",
    "describe coco --propose {}",
    "describe coco --propose {} -o out",
    *(f"ground {labels} cup" for labels in READING),
    "ground coco cup --config {}",
    "ground coco cup --calibration {}",
    *(f"talk {labels}" for labels in READING),
    "talk coco --config {}",
    "talk coco --calibration {}",
    "audit {} --scenes coco -o out",
    "audit records.jsonl --scenes coco --config {} -o out",
    *(f"look {labels} -o out.json" for labels in READING),
    "look coco --config {} -o out.json",
    *(f"resolve {labels} cup" for labels in READING),
    "resolve coco cup --config {}",
    *(
        f"{start} {labels} {end}"
        for start, end in (
            ("check records.jsonl --scenes", ""),
            ("audit records.jsonl --scenes", "-o out"),
            ("export records.jsonl --scenes", "--to mdetr -o out"),
            ("report records.jsonl --scenes", "-o out"),
            ("draw", "-o out"),
        )
        for labels in READING
    ),
    "check {} --scenes coco",
    "check records.jsonl --scenes coco --config {}",
    "export {} --to csv -o out",
    "export records.jsonl --exclude {} --to csv -o out",
    "export records.jsonl --review {} --to csv -o out",
    "report {} --scenes coco -o out",
    "draw coco --records {} -o out",
    "draw coco --font {} -o out",
    "perceive {} --detector clevr",
    "perceive coco --detector ./{}",
    *(f"calibrate {labels} -o out coco" for labels in READING),
    "calibrate coco {} -o out",
    "render {} -o out",
    "train synthesizer {} -o out",
    "train detector {} -o out.safetensors",
]
OUTPUTS = [
    "describe coco -o {}",
    "export records.jsonl --to csv -o {}",
    "export records.jsonl --to refcoco -o {}",
    "report records.jsonl --scenes coco -o {}",
    "audit records.jsonl --scenes coco -o {}",
    "look coco -o {}.json",
    "look coco --cache {} -o out.json",
    "describe coco --look --cache {}",
    "ground coco cup --look --cache {}",
    "audit records.jsonl --scenes coco --look --cache {}",
    "draw coco -o {}",
    "generate 2-1 -o {}.json",
    "perceive coco --detector clevr -o {}.json",
    "calibrate coco coco -o {}",
    "render --width 16 --samples 1 -o {}",
    "train synthesizer coco -o {}",
    "train detector coco -o {}.safetensors",
]
NOBODY = 65534


@contextmanager
def without_privileges():
    """Root can read any file."""
    if is_root := os.geteuid() == 0:
        os.setresuid(NOBODY, NOBODY, 0)
    try:
        yield
    finally:
        if is_root:
            os.setresuid(0, 0, 0)


def suffix_for(line):
    wanted = {"--names": ".yaml", "--config": ".toml", "--detector ./": ".safetensors", "perceive": ".png"}
    wanted |= {"--network": ".safetensors"}
    return next(
        (suffix for start, suffix in wanted.items() if start.strip() + "{}" in line.replace(" ", "")), ".json"
    )


def assert_one_line(command, line, name):
    status, output, message = command(line.format(name))
    errors = [each for each in message.splitlines() if not each.startswith("warning: ")]
    assert (status, output, len(errors)) == (2, "", 1), (name, message)
    assert errors[0].startswith("error: ")
    assert Path(name).parts[0] in errors[0]
    assert not list(Path().glob("out*"))


@pytest.mark.parametrize("line", LINES)
def test_bad_inputs(line, command, sets):
    suffix = suffix_for(line)
    Path(f"empty{suffix}").touch()
    Path(f"binary{suffix}").write_bytes(bytes(range(255, -1, -1)) * 9)
    Path(f"dangling{suffix}").symlink_to(f"dangling{suffix}.gone")
    Path(f"looping{suffix}").symlink_to(f"looping{suffix}")
    Path(f"hollow{suffix}").mkdir()
    Path(f"locked{suffix}").touch(0)
    Path(f"sealed{suffix}").mkdir(0)
    kinds = ["missing", "binary", "dangling", "looping"]
    kinds += ["empty"] * ("--config" not in line) + ["hollow"] * ("--images" not in line)  # these are valid
    for kind in kinds:
        assert_one_line(command, line, kind + suffix)
    if not line.startswith("perceive {}") and "describe {}" not in line:
        assert_one_line(command, line, "coco/images/desk.png")
    with without_privileges():
        for kind in ("locked", "sealed"):
            assert_one_line(command, line, kind + suffix)
    Path(f"sealed{suffix}").rmdir()


@pytest.mark.parametrize("line", OUTPUTS)
def test_bad_outputs(line, command, sets):
    Path("looping").symlink_to("looping")
    for name in ("config.toml/under", "looping/under"):
        status, _, message = command(line.format(name))
        assert (status, message.count("\n"), message[:7]) == (2, 1, "error: "), message


def test_every_place_that_takes_a_file_is_tried():
    groups = [("", app), *((f"{group.name} ", group.typer_instance) for group in app.registered_groups)]
    for above, callback in (
        (above, each.callback) for above, group in groups for each in group.registered_commands
    ):
        own = [line for line in LINES + OUTPUTS if line.startswith(above + callback.__name__)]
        for name, hint in get_type_hints(callback).items():
            if hint in (Path, Path | None, list[Path]):
                before = (f"--{name}", "-o" if name == "output" else callback.__name__)
                before += ("coco",) * (name == "truth")
                assert any(f"{word} {{}}" in line for line in own for word in before), (callback, name)
