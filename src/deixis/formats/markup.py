"""XML files to elements, with entities refused."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from deixis.errors import InputError
from deixis.formats import limits
from deixis.formats.files import number
from deixis.formats.packing import Unpacked
from deixis.text import ENCODING, UTF_8, text_stream

_ENCODING_FAULTS = (4, 18, 19)  # Expat's codes for an invalid token, and an unknown or wrong encoding


def read_xml(path: Path, root: str) -> Element:
    """The root element. Names of tags and attributes are put in lower case, without their namespace."""
    with Unpacked(path) as file:
        return deque(_closed(file, root), maxlen=1)[0][1]


def pieces(file: Unpacked, root: str, opened: str) -> Iterator[tuple[Element, Element]]:
    """Each child of the root with its parent, as soon as it is whole, and then forgotten.

    An element whose tag is `opened` may be too long to hold, so its children come first, in the same way.
    """
    for ancestors, element in _closed(file, root):
        if len(ancestors) == 1 or (len(ancestors) == 2 and ancestors[1].tag == opened):
            yield ancestors[-1], element
            ancestors[-1].remove(element)


def root_tag(path: Path) -> str:
    with Unpacked(path) as file:
        return _plain(next(_events(file))[1].tag)


def text_of(element: Element, path: str) -> str | None:
    return (element.findtext(path) or "").strip() or None


def optional_number(text: str | None, field: str) -> float | None:
    return number(text, field) if text and text.strip() else None


@lru_cache(maxsize=256)
def _plain(name: str) -> str:
    return name.rpartition("}")[2].lower()


def _closed(file: Unpacked, root: str) -> Iterator[tuple[list[Element], Element]]:
    """Each element as it ends, with those that it is inside."""
    ancestors: list[Element] = []
    for event, element in _events(file):
        if event == "end":
            ancestors.pop()
            yield ancestors, element
            continue
        element.tag = _plain(element.tag)
        if element.attrib:
            element.attrib = {_plain(key): value for key, value in element.attrib.items()}
        if not ancestors and element.tag != root:
            raise InputError(f"its root element must be <{root}>, not <{element.tag}>")
        if len(ancestors) == limits.MAX_NESTING:
            raise InputError(limits.TOO_DEEP)
        ancestors.append(element)


def _events(file: Unpacked) -> Iterator[tuple[str, Element]]:
    from defusedxml import DefusedXmlException, ElementTree  # slow to load, and any input may be asked

    start = file.peek()
    content = file if ENCODING.get() == UTF_8 else text_stream(file)  # --encoding overrules a declaration
    try:
        yield from ElementTree.iterparse(content, events=["start", "end"])
    except (InputError, UnicodeError):
        raise
    except DefusedXmlException:
        raise InputError(
            "declares XML entities, which are never expanded: write their text in place"
        ) from None
    except (ParseError, ValueError, LookupError) as error:  # the last two are for encodings that Expat lacks
        may_be_encoding = not isinstance(error, ParseError) or error.code in _ENCODING_FAULTS
        hint = "; if it isn't UTF-8, name its encoding with --encoding" * may_be_encoding
        raise InputError(
            f"isn't valid XML: {error}{hint}" if start.strip() else "the file is empty"
        ) from None
