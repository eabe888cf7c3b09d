"""The entries in `dataset_info.json` without which LLaMA-Factory won't open a file."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from deixis.exports.dataset import Writer
from deixis.formats.files import decode, read_text
from deixis.formats.source import within

LIST = "dataset_info.json"


def name_of(file: Path) -> str:
    """Its `dataset` setting is a list with commas between."""
    return re.sub(r"[^\w-]+", "_", file.stem)


def list_writer(path: Path, files: Iterable[Path]) -> Writer:
    """The entries that the list has already are kept, since it may be LLaMA-Factory's own."""
    with within(path):
        entries: dict[str, Any] = decode(read_text(path).encode(), dict[str, Any]) if path.is_file() else {}
    for file in files:
        columns = {"messages": "conversations", "images": "image"}
        entries[name_of(file)] = {"file_name": file.name, "formatting": "sharegpt", "columns": columns}
    return lambda file, _: file.writelines([json.dumps(entries, indent=2).encode(), b"\n"])
