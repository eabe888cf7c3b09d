"""A pickled list, read as plain data a member at a time. `pickle` itself never sees the file.

Only the instructions that build numbers, text, lists, tuples and dicts are known here, so nothing can be
imported or called. Python 2's byte strings are taken for UTF-8.
"""

import codecs
import pickletools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from deixis.errors import InputError
from deixis.formats.packing import Unpacked

_OPCODES = {opcode.code.encode("latin-1"): opcode for opcode in pickletools.opcodes}
_VALUES = frozenset(
    "INT BININT BININT1 BININT2 LONG LONG1 LONG4 FLOAT BINFLOAT UNICODE SHORT_BINUNICODE BINUNICODE "
    "BINUNICODE8 STRING BINSTRING SHORT_BINSTRING NONE".split()
)
_FLAGS = {"NEWTRUE": True, "NEWFALSE": False}
_PUTS = frozenset(["PUT", "BINPUT", "LONG_BINPUT", "MEMOIZE"])
_GETS = frozenset(["GET", "BINGET", "LONG_BINGET"])
# How many values each takes from the stack. None is all since the last mark.
_TAKEN: dict[str, int | None] = {
    **dict.fromkeys(["EMPTY_LIST", "EMPTY_DICT", "EMPTY_TUPLE"], 0),
    **{"APPEND": 1, "SETITEM": 2, "TUPLE1": 1, "TUPLE2": 2, "TUPLE3": 3},
    **dict.fromkeys(["LIST", "DICT", "TUPLE", "APPENDS", "SETITEMS"]),
}
_PLAIN = _VALUES | _PUTS | _GETS | {*_FLAGS, *_TAKEN, "MARK", "PROTO", "FRAME"}
_DAMAGED = "isn't a whole pickle of a list: it is cut off or damaged"


def members(path: Path) -> Iterator[Any]:
    try:
        yield from _built(path)
    except InputError:
        raise
    except (ValueError, LookupError, AttributeError, TypeError, MemoryError, OverflowError):
        raise InputError(_DAMAGED) from None


def _built(path: Path) -> Iterator[Any]:
    """A first pass refuses all but plain data, and finds the few values that are used again."""
    reused = {argument for name, argument in _instructions(path) if name in _GETS}
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[int, Any] = {}
    puts = 0
    for name, argument in _instructions(path):
        if name in _PUTS:
            index, puts = puts if argument is None else argument, puts + 1
            if index in reused:
                memo[index] = stack[-1]
        elif name in _VALUES or name in _FLAGS:
            stack.append(_FLAGS.get(name, argument))
        elif name in _GETS:
            stack.append(memo[argument])
        elif name == "MARK":
            marks.append(len(stack))
        elif name in _TAKEN:
            start = marks.pop() if (count := _TAKEN[name]) is None else len(stack) - count
            stack[start:], taken = [], stack[start:]
            if name.startswith("APPEND") and len(stack) == 1:
                yield from taken
            else:
                _apply(name, taken, stack)
    if len(stack) != 1 or not isinstance(stack[0], list):
        raise InputError("is a pickle, but not of a list of references")
    yield from stack[0]


def _apply(name: str, taken: list[Any], stack: list[Any]) -> None:
    if name.startswith("APPEND"):
        stack[-1].extend(taken)
    elif "LIST" in name or "TUPLE" in name:
        stack.append(taken)  # a list for a tuple too, so that none can be a key: hashing one may never end
    elif "DICT" in name:
        stack.append(dict(zip(taken[::2], taken[1::2], strict=True)))
    else:
        stack[-1].update(zip(taken[::2], taken[1::2], strict=True))


def _instructions(path: Path) -> Iterator[tuple[str, Any]]:
    with Unpacked(path) as file:
        while (opcode := _OPCODES[file.read(1)]).name != "STOP":
            name = opcode.name
            if name not in _PLAIN:
                raise InputError(
                    f"holds more than plain data ({name}), and is never run: "
                    "save it with only lists, dicts, numbers and text, or as JSON"
                )
            if name == "STRING":  # pickletools takes it for ASCII
                yield name, _text(codecs.escape_decode(file.readline().rstrip(b"\r\n")[1:-1])[0])
            elif name.endswith("STRING") and opcode.arg:
                yield name, _text(opcode.arg.reader(file).encode("latin-1"))
            else:
                yield name, opcode.arg and opcode.arg.reader(file)


def _text(content: Any) -> str:
    return bytes(content).decode(errors="replace")
