"""Five kinds of room, furnished as people furnish them, and then measured as a scan would measure them."""

import math
from dataclasses import replace
from random import Random

from furnishing import Room
from solids import Solid


def bedroom(room: Room) -> None:
    bed = room.at_wall("bed", clear=0.6)
    if room.maybe(0.35):
        room.beside(room.beside(bed, "nightstand"), "bed") or room.at_wall("bed", clear=0.5)
    for side in (-1, 1):
        stand = room.beside(bed, "nightstand", side) if room.maybe(0.8) else None
        room.on(stand, room.random.choice(["lamp", "lamp", "lamp", "telephone", "book"]))
    for each in room.named("bed"):
        for _ in room.some(1, 2):
            room.on(each, "pillow", -0.95)
    room.on(bed, room.random.choice(["blanket", "clothes", "backpack"]), 0.6)
    room.above(bed, "picture", 0.6, 0.9)
    room.at_wall("wardrobe closet", clear=0.6)
    for _ in room.some(1, 2):
        dresser = room.at_wall("dresser", clear=0.5)
        room.on(dresser, room.random.choice(["tv", "lamp", "box", "books"]), -0.3)
    room.above(room.any_of("dresser"), "mirror", 0.2, 0.4)
    if room.maybe(0.7):
        _workplace(room, room.random.choice(["chair", "office chair"]))
    _strew(room, ["chair", "shoes", "shoes", "suitcase", "laundry hamper", "bag", "box", "backpack"], 3, 5)


def office(room: Room) -> None:
    for _ in room.some(1, 4):
        _workplace(room, "office chair")
    table = room.anywhere("table", 1.5, square=True)
    room.around(table, "chair", room.random.randint(2, 4))
    room.on(table, room.random.choice(["laptop", "box", "book", "cup"]))
    cabinet = room.at_wall("file cabinet", clear=0.5)
    for _ in room.some(0, 2):
        room.beside(cabinet, "file cabinet", space=0.03) or room.in_corner("file cabinet")
    room.on(room.at_wall("cabinet", clear=0.5) or cabinet, "printer", 0)
    for _ in room.some(1, 2):
        room.on(room.at_wall("bookshelf", clear=0.5), "books", 0)
    for _ in room.some(1, 2):
        room.at_wall("whiteboard", 1.0)
    room.beside(room.at_wall("trash can"), "recycling bin")
    _strew(room, ["box", "box", "backpack", "plant", "trash can", "couch"], 2, 4)


def kitchen(room: Room) -> None:
    units = room.at_wall("kitchen cabinets", clear=0.9)
    stove = room.beside(units, "stove", space=0.02) or room.at_wall("stove", clear=0.8)
    room.beside(stove, "kitchen cabinets", space=0.02) or room.at_wall("kitchen cabinets", clear=0.8)
    room.beside(units, "dishwasher", space=0.02)
    room.in_corner("refrigerator") or room.at_wall("refrigerator", clear=0.7)
    counters = [room.lay("kitchen counter", each, each.top) for each in room.named("kitchen cabinets")]
    room.set_into(counters[0] if counters else None, "sink")
    for host in [*counters, *counters, stove]:
        room.above(host, "kitchen cabinet", 0.55, 0.6)
    for name in ("microwave", "coffee maker", "toaster"):
        room.on(room.any_of("kitchen counter"), name, -0.6)
    table = room.anywhere(room.random.choice(["dining table", "table"]), 1.4, square=True)
    room.around(table, "chair", room.random.randint(2, 6))
    room.from_ceiling("light", table)
    for name in ("cup", "bottle", "bowl"):
        for _ in room.some(0, 3):
            room.on(room.any_of("kitchen counter", "table", "dining table"), name)
    _strew(room, ["trash can", "trash can", "recycling bin", "stool", "stool", "cabinet", "plant"], 3, 5)


def living_room(room: Room) -> None:
    couch = room.at_wall("couch", clear=1.8)
    table = room.before(couch, "coffee table", 0.35, 0.55)
    room.lay("rug", table, 0)
    opposite = couch and room.walls[(round(couch.turn / (math.pi / 2)) + 2) % 4]
    room.on(room.at_wall("tv stand", wall=opposite, clear=0.6), "tv", -0.3)
    for side in (-1, 1):
        end = room.beside(couch, "end table", side) if room.maybe(0.75) else None
        room.on(end, room.random.choice(["lamp", "lamp", "telephone", "cup"]))
    if room.maybe(0.4):
        room.at_wall("couch", clear=0.8)
    for _ in room.some(1, 3):
        chair = room.beside(table, "armchair", space=0.9) if room.maybe(0.5) else room.in_corner("armchair")
        if room.maybe(0.35):
            room.before(chair, "ottoman", 0.1, 0.3)
    for _ in room.some(2, 5):
        room.on(room.any_of("couch", "armchair"), "pillow", -0.3)
    for _ in room.some(1, 2):
        room.above(couch, "picture", 0.4, 0.7)
    for _ in room.some(1, 2):
        room.on(room.at_wall("bookshelf", clear=0.5), "books", 0)
    for name in ("book", "book", "cup"):
        room.on(room.any_of("coffee table", "end table", "tv stand"), name)
    if room.maybe(0.5):
        room.around(room.anywhere("table", 1.2, square=True), "chair", room.random.randint(2, 4))
    for _ in room.some(1, 3):
        room.in_corner("plant") or room.at_wall("plant")
    _strew(room, ["cabinet", "box", "shoes", "bag", "stool"], 1, 3)


def bathroom(room: Room) -> None:
    tub = room.in_corner("bathtub")
    if curtain := room.on(tub, "shower curtain", 1):
        curtain.bottom -= 0.1
    vanity = room.at_wall("bathroom vanity", clear=0.6)
    toilet = room.at_wall("toilet", clear=0.5)
    for _ in room.some(1, 2):
        room.set_into(vanity, "sink")
        room.above(vanity, "mirror", 0.25, 0.3)
    room.above(toilet, "bathroom cabinet", 0.5, 0.7)
    room.on(toilet, "toilet paper", -0.9)
    for _ in room.some(1, 2):
        room.at_wall("toilet paper", room.random.uniform(0.5, 0.8))
    for _ in room.some(2, 4):
        room.at_wall("towel", room.random.uniform(0.7, 1.2))
    shelf = room.at_wall("shelf", room.random.uniform(1.2, 1.5))
    for name in ("bottle", "bottle", "bottle", "soap dish", "soap dish", "cup"):
        room.on(room.random.choice([vanity, tub, shelf]), name, -0.9)
    room.beside(toilet, "trash can")
    _strew(room, ["trash can", "laundry hamper", "stool", "cabinet", "clothes"], 1, 3)


def _workplace(room: Room, seat: str) -> None:
    desk = room.at_wall("desk", clear=0.9)
    room.before(desk, seat, -0.25, 0.3)
    for _ in room.some(0, 2):
        room.on(desk, "monitor", -0.8)
    room.on(desk, room.random.choice(["keyboard", "keyboard", "laptop"]), 0.7)
    room.on(desk, room.random.choice(["lamp", "telephone", "cup", "book", "bottle"]))
    room.under(desk, room.random.choice(["computer tower", "trash can", "box", "backpack"]))
    if room.maybe(0.4):
        room.on(room.above(desk, "shelf", 0.7, 0.9), "books", 0)


def _strew(room: Room, names: list[str], least: int, most: int) -> None:
    for name in room.random.sample(names, room.random.randint(least, most)):
        is_loose = name in ("shoes", "bag", "box", "backpack", "chair", "stool", "clothes") and room.maybe(
            0.5
        )
        room.anywhere(name) if is_loose else room.at_wall(name, clear=0.3)


# How each kind is furnished, and the least and most length of its walls.
KINDS = {
    "bedroom": (bedroom, 4.0, 5.8),
    "office": (office, 4.8, 7.0),
    "kitchen": (kitchen, 4.2, 5.6),
    "living room": (living_room, 4.6, 6.6),
    "bathroom": (bathroom, 2.6, 3.6),
}


def furnished(kind: str, random: Random) -> list[Solid]:
    furnish, least, most = KINDS[kind]
    room = Room(random, random.uniform(least, most), random.uniform(least, most))
    for _ in range(1 + room.maybe(0.3)):
        room.door()
    for _ in room.some(0, 1) if kind == "bathroom" else room.some(1, 3):
        room.window()
    furnish(room)
    for window in room.named("window"):
        if room.maybe(0.3):
            room.beside(window, "curtains", space=0.03)
    if room.maybe(0.5):
        room.at_wall("radiator", 0.12)
    for _ in room.some(0, 2) if kind != "bathroom" else ():
        room.at_wall(random.choice(["picture", "picture", "clock"]), random.uniform(1.3, 1.8))
    for _ in room.some(0, 2):
        room.from_ceiling("light")
    tops = ("desk", "table", "dresser", "cabinet", "kitchen counter", "bathroom vanity", "shelf", "tv stand")
    for _ in room.some(2, 6):
        room.on(room.any_of(*tops), "object") or room.anywhere("object")
    return [room.floor, *room.walls, *room.things]


def scanned(solids: list[Solid], random: Random) -> list[Solid]:
    """In a frame and an order of the scanner's own, with every measure a little off."""
    frame = Solid("", random.uniform(-5, 1), random.uniform(-5, 1), 0, 0, 0, 0)
    frame.turn = random.uniform(0, math.tau) if random.random() < 0.5 else 0

    def measured(solid: Solid) -> Solid:
        error = min(0.02, 0.05 * max(solid.width, solid.depth, solid.height))
        x, y = frame.point(solid.x + random.gauss(0, error), solid.y + random.gauss(0, error))
        width, depth, height = (
            max(0.01, side + random.gauss(0, error)) for side in (solid.width, solid.depth, solid.height)
        )
        return replace(
            solid,
            x=x,
            y=y,
            bottom=solid.bottom + random.gauss(0, error / 2),
            width=width,
            depth=depth,
            height=height,
            turn=solid.turn + frame.turn + random.gauss(0, 0.03 / max(1, solid.width, solid.depth)),
            has_front=solid.has_front and random.random() < 0.8,
        )

    return [measured(solid) for solid in random.sample(solids, len(solids))]
