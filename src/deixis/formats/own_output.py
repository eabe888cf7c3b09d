"""Telling what Deixis wrote from labels and pictures, by how a file begins.

Several exports look like labels and a drawing is a picture, but none belongs to the data set that it lies in.
"""

import os
import re
from pathlib import Path

from deixis.formats.packing import Unpacked, is_packed
from deixis.text import UTF_8

MADE_BY = "Referring expressions made by Deixis"
PNG_MARK = "Software", "Deixis"

_HEAD_BYTES = 2048
_TEXT = r'"(?:[^"\\]|\\.)*"'
_BEGINNINGS = {
    "records": rf'\{{(?:[^{{}}"]|{_TEXT})*?"language":\s*"(?:natural|paper)",\s*"(?:settings|name|status)"',
    "verdicts": rf'\{{"id":{_TEXT},"expression":',
    "resume file": r'\{"input":"\w*","options":',
    "calibration": r'\{\s*"deixis_calibration"',
    "audit": r'\{\s*"deixis_audit"',
    "review": r'\{\s*"deixis_review"',
    "odvg": rf'\{{"filename": {_TEXT}, "height": \d+, "width": \d+, "grounding":',
    "mdetr, refcoco": rf'\{{\s*"info":\s*\{{\s*"description":\s*"{MADE_BY}"',
    "grefcoco": r'\[\s*\{\s*"ref_id":',
    "swift": r'\{"messages": \[',
    "chat": rf'(?:\[\n)?\{{"id": {_TEXT}, "image": {_TEXT}, "width": \d+, "height": \d+, "conversations":',
    "chat, an empty split": r"\[\n\n\]\n\Z",
    "LLaMA-Factory's list": rf'\{{\n  {_TEXT}: \{{\n    "file_name": {_TEXT},\n    "formatting": "sharegpt"',
    "csv": r"id\Wscene\Wtarget\Wsplit\Wimage\W",
    "scanrefer": rf'\[\n\{{"scene_id": {_TEXT}, "object_id": "\d+", "object_name":',
    "referit3d": "scan_id,target_id,instance_type,utterance,tokens,",
    "parquet": "PAR1",
    "report": r'<!doctype html>.*<meta http-equiv="Content-Security-Policy".*Deixis</title>',
    "learning curve": "step,loss,solved\n",
    "drawing": r".PNG.{,200}tEXtSoftware\0Deixis",
}
_OWN = re.compile("|".join(_BEGINNINGS.values()), re.DOTALL)
_SAVED_SCENES = re.compile(r'(?:\[\n)?\{"deixis":\d+,"id":')


def is_own_output(path: Path) -> bool:
    """Saved scenes don't count, since they are labels too."""
    if (start := _start(path)) == "":  # a run or a split without records
        return path.suffix.lower() == ".jsonl"
    return bool(start and _OWN.match(start))


def is_saved_scenes(path: Path, *, perceived: bool = False) -> bool:
    """Whether `save` wrote it, byte for byte as no one types. `perceived` asks for a detector's scenes."""
    start = _start(path) or ""
    return bool(_SAVED_SCENES.match(start)) and (not perceived or ',"detector":"' in start)


def _start(path: Path) -> str | None:
    """None if it can't be read, which the reader will report."""
    try:
        file = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0))
        try:
            start = os.read(file, _HEAD_BYTES)
        finally:
            os.close(file)
        if start.startswith(b"\x1f\x8b") and is_packed(path):
            with Unpacked(path) as packed:
                start = packed.read(_HEAD_BYTES)
    except (OSError, ValueError):
        return None
    return start.decode(UTF_8, "replace")
