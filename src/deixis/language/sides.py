"""Left and right: the words that a flip of the picture makes false."""

import re

SIDES = "left-right"
"""Its name in `--without`."""

_SIDE = re.compile(r"(?<![^\W_])(?:left|right)(?:most|hand|wards?)?(?![^\W_])", re.IGNORECASE)


def names_a_side(words: str) -> bool:
    """Of a sentence, a program or a predicate. A label counts too: a left shoe, flipped, is a right one."""
    return _SIDE.search(words) is not None
