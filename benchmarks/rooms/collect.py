"""The writers' answers to `sheets.py`, joined with its key, as lines of {scene, target, text}.

    python benchmarks/rooms/collect.py SHEETS OUTPUT

Each writer's folder in SHEETS has an `answers.txt`, with lines such as "07.3 the chair by the door".
"""

import argparse
import json
import shutil
from pathlib import Path

from generate import write_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sheets", type=Path)
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    key = [json.loads(line) for line in (options.sheets / "key.jsonl").read_text("utf-8").splitlines()]
    answers = {}
    for path in options.sheets.glob("*/answers.txt"):
        for line in path.read_text("utf-8").splitlines():
            mark, _, text = line.strip().partition(" ")
            answers[path.parent.name, mark] = text.strip()
    for part in ("tuning", "final"):
        asked = [each for each in key if each["part"] == part]
        said = [
            {"scene": each["scene"], "target": each["target"], "text": text}
            for each in asked
            if (text := answers.get((each["writer"], each["mark"])))
        ]
        write_lines(options.output / f"free-{part}.jsonl", said)
        print(f"{part}: {len(said)} of {len(asked)} answered")
    shutil.copy(options.sheets / "scenes.jsonl", options.output / "free-scenes.jsonl")


if __name__ == "__main__":
    main()
