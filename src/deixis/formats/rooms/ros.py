"""Files of ROS detections: what `ros2 topic echo` prints, or the same messages as JSON or JSON Lines."""

import re
from collections.abc import Iterator
from typing import Any

from deixis.errors import InputError
from deixis.formats import limits
from deixis.formats.files import decode, read_lines
from deixis.formats.json_stream import JsonStream
from deixis.formats.packing import Unpacked, suffix_of
from deixis.formats.rooms.messages import Note, contents
from deixis.formats.source import Source, within
from deixis.formats.yolo.config import read_config
from deixis.scene import Scene

# What the command says between messages. Its count of lost ones runs into the next rule.
_NOTICE = re.compile(r"WARNING: |Could not determine the type|A message was lost|\s+total count|\^C")
_RULE = re.compile(r"(\s+total count: \d+)?---\s*$")


def read(source: Source) -> Iterator[Scene]:
    with within(source.names or ""):
        names = read_config(source.names).names if source.names else None
    number = 0
    for line, written in _documents(source):
        with source.skippable(f"message {number}" if line is None else f"the message at line {line}"):
            document = _from_yaml(written, line or 1) if isinstance(written, str) else decode(written, Any)
            for message in document if isinstance(document, list) else filter(None, [document]):
                id, number = number, number + 1
                is_bridged = isinstance(message, dict) and "msg" in message  # as rosbridge wraps it
                objects, frame = contents(
                    message["msg"] if is_bridged else message, names, _noting(source, id)
                )
                yield source.scene(id, objects, **frame)


def _noting(source: Source, id: int) -> Note:
    return lambda oddity, place: source.note(oddity, f"scene {id}, {place}")


def _documents(source: Source) -> Iterator[tuple[int | None, str | bytes]]:
    """Each with its line, where that is known. YAML is text, and JSON is bytes."""
    suffix = suffix_of(source.path)
    if suffix == ".json":
        with JsonStream(source.path) as stream:
            source.progress = stream.share
            for member in stream.members() if stream.peek() == b"[" else [stream.value()]:
                yield None, bytes(member)
            stream.finish()
        return
    with Unpacked(source.path) as file:
        source.progress = file.share
        lines = enumerate(read_lines(file), start=1)
        if suffix in (".jsonl", ".ndjson"):
            yield from ((line, text.encode()) for line, text in lines if text.strip())
        else:
            yield from _between_rules(lines)


def _between_rules(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    held: list[str] = []
    start, size = 1, 0
    for line, text in lines:
        if _RULE.match(text):
            yield start, "".join(held)
            start, held, size = line + 1, [], 0
        elif (size := size + len(text)) > limits.MAX_RECORD_BYTES:
            raise InputError(limits.TOO_LARGE)
        else:
            held.append("\n" if _NOTICE.match(text) else text)
    yield start, "".join(held)


def _from_yaml(text: str, start: int) -> Any:
    import yaml

    # It builds only strings, lists and dicts. Being in C, it must be kept from nesting without end.
    loader = yaml.CBaseLoader
    try:
        depth = 0
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.MAX_NESTING:
                raise InputError(limits.TOO_DEEP)
        return yaml.load(text, loader)
    except yaml.MarkedYAMLError as error:
        line = f" (line {start + error.problem_mark.line})" if error.problem_mark else ""
        raise InputError(f"isn't valid YAML: {error.problem}{line}") from None
    except yaml.YAMLError as error:
        raise InputError(f"isn't valid YAML: {error}") from None
