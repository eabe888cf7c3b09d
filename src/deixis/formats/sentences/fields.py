"""What the keys or columns of a row mean, by the names that people give them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from deixis.errors import InputError

# Names are compared in lower case, without spaces, punctuation or a unit. Earlier ones are preferred.
_NAMES = {
    "text": "text sentence expression referringexpression refexp refexpression expr exp utterance phrase raw "
    "sent sentences expressions referringexpressions caption captions description query ref instruction "
    "prompt answer",
    "scene": "scene sceneid imageid imgid scanid pictureid photoid frameid frame",
    "image": "filename imagename imagefile imagefilename imagepath imgname imgpath filepath image img "
    "picture photo images file path imageurl cocourl url",
    "target": "targets targetids targetid objectid objid target annid annotationid instanceid boxid object",
    "box": "boxes box bbox targetbox targetbbox boundingbox gtbox gtbbox bbox2d box2d bboxes",
    "id": "record sentid sentenceid id uid questionid refid",
    "status": "status",
    "no_target": "notarget",
    "left": "xmin x1 left xtl minx bboxx boxx",
    "top": "ymin y1 top ytl miny bboxy boxy",
    "right": "xmax x2 right xbr maxx",
    "bottom": "ymax y2 bottom ybr maxy",
    "x": "x",
    "y": "y",
    "centre_x": "xcenter xcentre centerx centrex cx",
    "centre_y": "ycenter ycentre centery centrey cy",
    "box_width": "bboxwidth bboxw boxwidth boxw w width",
    "box_height": "bboxheight bboxh boxheight boxh h height",
    "width": "imagewidth imgwidth width",
    "height": "imageheight imgheight height",
}
CHOOSABLE = ("text", "scene", "image", "target", "box", "id")
BOX_COLUMNS: dict[tuple[str, ...], tuple[str, ...]] = {
    ("left", "top", "right", "bottom"): ("xyxy",),
    ("left", "top", "box_width", "box_height"): ("xywh",),
    ("centre_x", "centre_y", "box_width", "box_height"): ("cxcywh",),
    ("x", "y", "box_width", "box_height"): ("xywh", "cxcywh"),
}
"""The fields that make a box together, and how their numbers may be meant."""

Chosen = tuple[tuple[str, str], ...]
"""The user's own name for some meanings."""
Meanings = dict[str, list[str]]
"""For each meaning, the names that may have it, likeliest first."""


def chosen_fields(given: str | Mapping[str, str] | None) -> Chosen:
    """From a mapping, or from text such as `text=utterance,target=obj`."""
    if isinstance(given, str):
        given = dict(part.partition("=")[::2] for part in given.split(",") if part.strip())
    chosen = tuple((meaning.strip().lower(), name.strip()) for meaning, name in (given or {}).items())
    for meaning, name in chosen:
        if meaning not in CHOOSABLE or not name:
            raise InputError(
                f"--fields takes pairs such as text=utterance, for {', '.join(CHOOSABLE)}: not {meaning!r}"
            )
    return chosen


@lru_cache(maxsize=256)
def meanings_of(names: tuple[str, ...], chosen: Chosen = ()) -> Meanings:
    taken = {_key(name) for _, name in chosen}
    wanted = {meaning: [key for key in keys.split() if key not in taken] for meaning, keys in _NAMES.items()}
    wanted |= {meaning: [_key(name)] for meaning, name in chosen}
    keyed = [(_key(name), name) for name in names]
    found = {
        meaning: own
        for meaning, keys in wanted.items()
        if (own := [name for key in keys for its_key, name in keyed if its_key == key])
    }
    if (columns := box_columns(found)) and "box_width" in columns:  # then `width` may not be the picture's
        for side in ("width", "height"):
            found[side] = [name for name in found.get(side, ()) if name != found[f"box_{side}"][0]]
    return found


def box_columns(meanings: Meanings) -> tuple[str, ...] | None:
    return next((columns for columns in BOX_COLUMNS if meanings.keys() >= set(columns)), None)


def lack_in(names: Iterable[str], chosen: Chosen) -> str | None:
    """Why rows with these fields can't be audited."""
    meanings = meanings_of(listed := tuple(names), chosen)
    own = f"(its fields: {', '.join(name[:40] for name in listed[:30]) or 'none'})"
    if missing := [name for meaning, name in chosen if meaning not in meanings]:
        return f"has no field {missing[0]!r}, which --fields names {own}"
    if "text" not in meanings:
        return f"no field holds the sentence: call it 'text', or give --fields text=NAME {own}"
    if not (meanings.keys() & {"target", "box"} or box_columns(meanings)):
        return (
            f"no field says which object is meant: add 'target' or 'box', or give --fields target=NAME {own}"
        )
    return None


def _key(name: str) -> str:
    return re.sub(r"(?<=.)[(\[].*|[\W_]", "", name.lower())
