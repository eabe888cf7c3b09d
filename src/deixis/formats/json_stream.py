"""Walking through a JSON file of any size, a member of a list or an object at a time.

msgspec does all the parsing. Asked for one value, it either takes the whole buffer or says where the
characters after that value begin, which is how a value's end is found. That is several times faster than
an event parser, which builds Python objects for polygons that nobody wants.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from deixis.errors import InputError
from deixis.formats import limits
from deixis.formats.files import CUT_OFF, KEEP_BYTES, json_complaint, json_fault
from deixis.formats.packing import Unpacked
from deixis.text import text_stream

CHUNK = 2**18
_LONGEST_TOKEN = 16  # an error this near the buffer's end may only be a token that the buffer cuts
_SPACE = re.compile(rb"[ \t\r\n]*")
_OPENING = re.compile(rb'\{\s*"[^"]{1,40}"')
_KINDS = {b"{": "object", b"[": "array", b'"': "str", b"t": "bool", b"f": "bool", b"n": "null"}
_VALUE = msgspec.json.Decoder(msgspec.Raw)
_VALUES = msgspec.json.Decoder(list[msgspec.Raw])

Json = bytes | msgspec.Raw


class JsonStream:
    """A cursor before a value. Use it in a `with` block, and call `finish` after the top value."""

    def __init__(self, path: Path) -> None:
        self._file = Unpacked(path)
        self._text = text_stream(self._file, KEEP_BYTES, newline="")
        self._buffer = b""
        self._at = 0
        self._lines_dropped = 0
        self._is_last = False
        self._unyielded = 0

    def __enter__(self) -> "JsonStream":
        try:
            if not self.peek():
                raise InputError("the file is empty")
        except BaseException:
            self._file.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def share(self) -> float:
        """How much of the file has been yielded, from 0 to 1."""
        return self._file.share(len(self._buffer) - self._at + self._unyielded)

    def peek(self) -> bytes:
        """The next character that isn't space; empty at the end of the file."""
        while True:
            self._at = _end_of_space(self._buffer, self._at)
            if self._at < len(self._buffer) or not self._refill():
                return self._buffer[self._at : self._at + 1]

    def value(self) -> bytes:
        """The next value, whole."""
        self.peek()
        while (end := self._end_of_value()) is None:
            self._refill()
        start, self._at = self._at, end
        return self._buffer[start:end]

    def members(self, key: str = "") -> Iterator[Json]:
        """Each member of the list that comes next. `key` is the field that holds it, for a message."""
        unbatched = None  # a buffer in which the guess failed, and would fail again
        for _ in self._entries(b"[", b"]", key):
            if self._buffer is unbatched or not (batch := self._batch()):
                unbatched = self._buffer
                yield self.value()
                continue
            self._unyielded = sum(map(len, batch))
            for member in batch:
                self._unyielded -= len(member)
                yield member

    def fields(self) -> Iterator[str]:
        """Each key of the object that comes next. The caller takes or skips its value."""
        for _ in self._entries(b"{", b"}"):
            if self.peek() != b'"':
                raise self._fault("object keys must be strings")
            key = self.value()
            if self.peek() != b":":
                raise self._fault("expected ':'")
            self._at += 1
            try:
                name = msgspec.json.decode(key, type=str)
            except msgspec.DecodeError:
                raise self._fault("invalid escape in a key") from None
            yield name

    def skip(self) -> None:
        """Pass over the next value, which may be a list too long to hold."""
        if self.peek() == b"[":
            for _ in self.members():
                pass
        else:
            self.value()

    def finish(self) -> None:
        if self.peek():
            raise self._fault("trailing characters")

    def _entries(self, opening: bytes, closing: bytes, key: str = "") -> Iterator[None]:
        """Stops before each entry of a list or an object."""
        kind = "array" if opening == b"[" else "object"
        if self.peek() != opening:
            found = _KINDS.get(self.value()[:1], "number")
            raise InputError(f"expected `{kind}`, got `{found}`" + (f" in `{key}`" if key else ""))
        self._at += 1
        while self.peek() != closing:
            yield
            if (mark := self.peek()) == b",":
                self._at += 1
                if self.peek() == closing:
                    raise self._fault(f"trailing comma in {kind}")
            elif mark != closing:
                raise self._fault(f"expected ',' or '{closing.decode()}'")
        self._at += 1

    def _batch(self) -> list[msgspec.Raw]:
        """The members up to the last in the buffer that opens as the next one does, or none.

        The cut is a guess, but what comes before it parses as a list only if the guess is right.
        """
        if not (opening := _OPENING.match(self._buffer, self._at)):
            return []
        last = self._buffer.rfind(opening[0], self._at + 1)
        comma = self._buffer.rfind(b",", self._at, max(last, self._at))
        if comma < 0:
            return []
        try:
            batch = _VALUES.decode(b"".join((b"[", memoryview(self._buffer)[self._at : comma], b"]")))
        except msgspec.DecodeError:
            return []
        self._at = comma
        return batch

    def _end_of_value(self) -> int | None:
        """None if the value may go on beyond the buffer."""
        try:
            _VALUE.decode(memoryview(self._buffer)[self._at :])
        except msgspec.DecodeError as error:
            cause, offset = json_complaint(error) or (CUT_OFF, len(self._buffer))
            offset += self._at
            if cause == "trailing characters":
                return offset - 1
            if self._is_last or offset < len(self._buffer) - _LONGEST_TOKEN:
                raise json_fault(self._buffer, cause, offset, self._lines_dropped) from None
            return None
        return len(self._buffer) if self._is_last else None

    def _refill(self) -> bool:
        """Drop what was used, and at least double the rest, so that a long value isn't parsed too often."""
        rest = self._buffer[self._at :]
        if len(rest) > limits.MAX_RECORD_BYTES:
            raise InputError(limits.TOO_LARGE)
        size = max(CHUNK, min(len(rest), limits.MAX_RECORD_BYTES + 1 - len(rest)))
        more = self._text.read(size).encode(errors=KEEP_BYTES)
        self._is_last = not more
        if more:
            self._lines_dropped += self._buffer.count(b"\n", 0, self._at)
            self._buffer, self._at = rest + more, 0
        return bool(more)

    def _fault(self, cause: str) -> InputError:
        return json_fault(self._buffer, cause if self.peek() else CUT_OFF, self._at, self._lines_dropped)


def _end_of_space(buffer: bytes, start: int) -> int:
    space = _SPACE.match(buffer, start)
    return space.end() if space else start


def records(stream: JsonStream, key: str | None = None) -> Iterator[Json]:
    """The members of the list that comes next, or of an object's list under `key`, or else the object."""
    if stream.peek() == b"[":
        yield from stream.members()
        return
    fields, has_list = {}, False
    for name in stream.fields():
        if name == key:
            has_list = True
            yield from stream.members(name)
        else:
            fields[name] = stream.value()
    if not has_list:
        yield joined(fields)


def heading_of(path: Path) -> bytes:
    """A file's top object without its lists, which may come first. It is empty if the file is a list."""
    fields = {}
    with JsonStream(path) as stream:
        for key in stream.fields() if stream.peek() == b"{" else ():
            if stream.peek() == b"[":
                stream.skip()
            else:
                fields[key] = stream.value()
    return joined(fields)


def joined(fields: dict[str, bytes]) -> bytes:
    """The JSON object with these fields."""
    return msgspec.json.encode({key: msgspec.Raw(value) for key, value in fields.items()})
