"""What rooms are furnished with, under the names that scans give."""

from typing import NamedTuple

_COLOURS = {
    "wood": "brown brown brown white black beige",
    "cloth": "gray blue red green beige white black brown yellow",
    "metal": "black black gray white",
    "white": "white",
    "plastic": "black gray blue white red green",
    "leaf": "green",
}

# Width, depth and height in metres; what it is made of; and whether it has a front.
_TABLE = """
armchair               0.85 0.85 0.90 cloth   front
backpack               0.32 0.24 0.45 cloth   -
bag                    0.38 0.20 0.32 cloth   -
bathroom cabinet       0.60 0.32 0.70 wood    front
bathroom vanity        1.30 0.55 0.85 wood    front
bathtub                1.65 0.75 0.55 white   -
bed                    1.45 2.05 0.60 cloth   front
blanket                0.80 0.50 0.08 cloth   -
book                   0.17 0.24 0.04 plastic -
books                  0.36 0.20 0.22 plastic -
bookshelf              0.90 0.32 1.80 wood    front
bottle                 0.08 0.08 0.25 plastic -
bowl                   0.20 0.20 0.08 plastic -
box                    0.42 0.34 0.30 wood    -
cabinet                0.85 0.45 0.95 wood    front
chair                  0.47 0.50 0.88 wood    front
clock                  0.30 0.05 0.30 metal   front
clothes                0.50 0.40 0.15 cloth   -
coffee maker           0.22 0.26 0.34 metal   front
coffee table           1.05 0.58 0.42 wood    -
computer tower         0.20 0.44 0.44 metal   front
couch                  2.05 0.92 0.85 cloth   front
cup                    0.09 0.09 0.11 plastic -
curtains               0.45 0.12 2.10 cloth   -
desk                   1.40 0.70 0.75 wood    front
dining table           1.55 0.90 0.75 wood    -
dishwasher             0.60 0.60 0.86 metal   front
door                   0.88 0.08 2.03 wood    -
dresser                1.10 0.48 0.90 wood    front
end table              0.48 0.48 0.55 wood    -
file cabinet           0.44 0.58 0.95 metal   front
keyboard               0.44 0.15 0.03 metal   -
kitchen cabinet        0.70 0.35 0.70 wood    front
kitchen cabinets       1.50 0.60 0.86 wood    front
kitchen counter        1.50 0.62 0.05 wood    -
lamp                   0.27 0.27 0.48 cloth   -
laptop                 0.34 0.25 0.22 metal   front
laundry hamper         0.44 0.38 0.60 plastic -
light                  0.40 0.40 0.14 white   -
microwave              0.50 0.37 0.30 metal   front
mirror                 0.60 0.04 0.80 metal   -
monitor                0.54 0.18 0.44 metal   front
nightstand             0.46 0.42 0.55 wood    front
object                 0.24 0.20 0.20 plastic -
office chair           0.62 0.62 1.00 cloth   front
ottoman                0.58 0.52 0.42 cloth   -
picture                0.60 0.04 0.48 cloth   -
pillow                 0.50 0.32 0.20 cloth   -
plant                  0.45 0.45 0.95 leaf    -
printer                0.46 0.40 0.30 metal   front
radiator               0.90 0.12 0.58 white   -
recycling bin          0.36 0.30 0.50 plastic -
refrigerator           0.75 0.70 1.78 metal   front
rug                    1.70 1.20 0.02 cloth   -
shelf                  0.85 0.25 0.06 wood    -
shoes                  0.24 0.29 0.11 cloth   -
shower curtain         1.00 0.08 1.50 cloth   -
sink                   0.48 0.40 0.18 white   -
soap dish              0.13 0.09 0.04 plastic -
stool                  0.36 0.36 0.62 wood    -
stove                  0.72 0.62 0.92 metal   front
suitcase               0.45 0.27 0.66 cloth   -
table                  1.15 0.75 0.74 wood    -
telephone              0.20 0.20 0.09 metal   -
toaster                0.28 0.18 0.19 metal   -
toilet                 0.42 0.70 0.76 white   front
toilet paper           0.12 0.12 0.11 white   -
towel                  0.42 0.07 0.65 cloth   -
trash can              0.30 0.30 0.42 plastic -
tv                     1.05 0.12 0.64 metal   front
tv stand               1.40 0.44 0.50 wood    front
wardrobe closet        1.20 0.60 2.00 wood    front
whiteboard             1.60 0.04 1.00 white   -
window                 1.10 0.10 1.20 white   -
"""


class Model(NamedTuple):
    width: float
    depth: float
    height: float
    colours: list[str]
    has_front: bool


def _models() -> dict[str, Model]:
    rows = (line.rsplit(maxsplit=5) for line in _TABLE.strip().splitlines())
    return {
        name: Model(float(width), float(depth), float(height), _COLOURS[stuff].split(), front == "front")
        for name, width, depth, height, stuff, front in rows
    }


MODELS = _models()
PLURAL = frozenset({"books", "clothes", "curtains", "kitchen cabinets", "shoes"})
SCENERY = frozenset({"wall", "floor", "object"})
SEATS = {"couch": 0.52, "armchair": 0.5, "chair": 0.52, "office chair": 0.48, "bookshelf": 0.55}
"""Things rest at this share of its height, and so lie inside its box."""
