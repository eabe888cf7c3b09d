"""An empty room, and the ways to put a thing in it. Each gives the thing, or None where it doesn't fit."""

import math
from collections.abc import Callable
from dataclasses import replace
from random import Random

from catalogue import MODELS, SEATS
from solids import Solid, shared_area, shared_height

_TRIES = 30
_WALL = 0.12
_SWING = 0.8  # the floor kept clear before a door


class Room:
    """Its floor runs from the origin to (`length`, `breadth`)."""

    def __init__(self, random: Random, length: float, breadth: float) -> None:
        self.random, self.length, self.breadth = random, length, breadth
        self.height = random.uniform(2.5, 2.9)
        self.things: list[Solid] = []
        self._kept_clear: list[Solid] = []
        self._last: dict[str, Solid] = {}
        self.floor = Solid("floor", length / 2, breadth / 2, -0.05, breadth, length, 0.05)
        self.walls = [
            Solid("wall", x, y, 0, span, _WALL, self.height, quarters * math.pi / 2)
            for quarters, (x, y, span) in enumerate(
                [
                    (-_WALL / 2, breadth / 2, breadth),
                    (length / 2, -_WALL / 2, length),
                    (length + _WALL / 2, breadth / 2, breadth),
                    (length / 2, breadth + _WALL / 2, length),
                ]
            )
        ]

    def some(self, least: int, most: int) -> range:
        return range(self.random.randint(least, most))

    def maybe(self, chance: float) -> bool:
        return self.random.random() < chance

    def named(self, *names: str) -> list[Solid]:
        return [thing for thing in self.things if thing.name in names]

    def any_of(self, *names: str) -> Solid | None:
        return self.random.choice(self.named(*names) or [None])

    def door(self) -> None:
        if door := self.at_wall("door", clear=0.9):
            self._kept_clear.append(replace(door, depth=2 * _SWING))

    def window(self) -> Solid | None:
        if window := self.at_wall("window", bottom=self.random.uniform(0.95, 1.1)):
            self._kept_clear.append(replace(window, depth=0.7, bottom=window.bottom + 0.3))
        return window

    def at_wall(
        self, name: str, bottom: float = 0.0, wall: Solid | None = None, clear: float = 0.0
    ) -> Solid | None:
        """With its back to a wall, and `clear` metres free before it."""

        def move(thing: Solid) -> None:
            chosen = wall or self.random.choice(self.walls)
            reach = (chosen.width - thing.width) / 2 - 0.02
            _set(thing, chosen, (_WALL + thing.depth) / 2 + 0.01, self.random.uniform(-reach, reach), bottom)

        return self._place(name, move, clear=clear)

    def in_corner(self, name: str) -> Solid | None:
        def move(thing: Solid) -> None:
            wall, slack = self.random.choice(self.walls), self.random.uniform(0.02, 0.15)
            aside = self.random.choice((-1, 1)) * ((wall.width - thing.width) / 2 - slack)
            _set(thing, wall, (_WALL + thing.depth) / 2 + slack, aside, 0)

        return self._place(name, move)

    def anywhere(self, name: str, margin: float = 0.3, *, square: bool = False) -> Solid | None:
        """On the floor, with its centre `margin` from the walls. A `square` thing is turned as they are."""

        def move(thing: Solid) -> None:
            thing.x = self.random.uniform(margin, self.length - margin)
            thing.y = self.random.uniform(margin, self.breadth - margin)
            thing.turn = self.random.choice(self.walls).turn if square else self.random.uniform(0, math.tau)

        return self._place(name, move, margin=0.45 if square else 0.0)

    def beside(self, host: Solid | None, name: str, side: int = 0, space: float = 0.15) -> Solid | None:
        """With their backs in line."""

        def move(thing: Solid) -> None:
            aside = (host.width + thing.width) / 2 + self.random.uniform(0.01, space)
            ahead = (thing.depth - host.depth) / 2
            _set(thing, host, ahead, aside * (side or self.random.choice((-1, 1))), 0)

        return host and self._place(name, move)

    def before(self, host: Solid | None, name: str, least: float, most: float) -> Solid | None:
        """Facing the host's front, that far from it. Below 0, it is pushed in, as a chair is."""

        def move(thing: Solid) -> None:
            ahead = (host.depth + thing.depth) / 2 + self.random.uniform(least, most)
            _set(thing, host, ahead, self.random.uniform(-0.2, 0.2) * host.width, 0)
            thing.turn += math.pi + (self.random.gauss(0, 0.3) if "chair" in name else 0)

        return host and self._place(name, move, host)

    def around(self, table: Solid | None, name: str, count: int) -> None:
        """Seats that face a table: two at each long side and one at each end, some of them missing."""
        places = [(0, -0.24), (0, 0.24), (2, -0.24), (2, 0.24), (1, 0), (3, 0)]
        for quarters, along in self.random.sample(places, count) if table else ():
            side = replace(table, turn=table.turn + quarters * math.pi / 2)
            reach = (table.width if quarters % 2 else table.depth) / 2

            def move(thing: Solid, side: Solid = side, reach: float = reach, along: float = along) -> None:
                _set(thing, side, reach + self.random.uniform(0.08, 0.4), along * table.width, 0)
                thing.turn += math.pi + self.random.gauss(0, 0.15)

            self._place(name, move, table, alike=0.85)

    def on(self, host: Solid | None, name: str, ahead: float | None = None) -> Solid | None:
        """`ahead` runs from -1 at the host's back to 1 at its front. A thing so placed is turned with it."""
        return host and self._within(host, name, host.bottom + host.height * SEATS.get(host.name, 1), ahead)

    def under(self, host: Solid | None, name: str) -> Solid | None:
        return host and self._within(host, name, 0, None)

    def set_into(self, host: Solid | None, name: str) -> Solid | None:
        """As a sink is, with its rim just proud of the top."""
        return host and self._within(host, name, host.top + 0.02 - MODELS[name].height, 0)

    def above(self, host: Solid | None, name: str, least: float, most: float) -> Solid | None:
        """On the wall behind the host."""

        def move(thing: Solid) -> None:
            aside = self.random.uniform(-0.35, 0.35) * host.width
            bottom = host.top + self.random.uniform(least, most)
            _set(thing, host, (thing.depth - host.depth) / 2, aside, bottom)

        return host and self._place(name, move)

    def from_ceiling(self, name: str, over: Solid | None = None) -> Solid | None:
        def move(thing: Solid) -> None:
            thing.x = over.x if over else self.random.uniform(0.8, self.length - 0.8)
            thing.y = over.y if over else self.random.uniform(0.8, self.breadth - 0.8)
            thing.bottom = self.height - thing.height - (0.5 if over else 0.01)

        return self._place(name, move)

    def lay(self, name: str, host: Solid | None, bottom: float) -> Solid | None:
        """Centred on the host, whatever else is there: a rug, or a counter that covers its cabinets."""
        if host:
            thing = self._made(name, 0)
            _set(thing, host, 0, 0, bottom)
            if bottom:
                thing.width, thing.depth = host.width, host.depth
            if self._is_indoors(thing):
                self.things.append(thing)
                return thing
        return None

    def _within(self, host: Solid, name: str, bottom: float, ahead: float | None) -> Solid | None:
        def move(thing: Solid) -> None:
            spare_depth = max(0, host.depth - thing.depth) / 2
            spare_width = max(0, host.width - thing.width) / 2
            along = self.random.uniform(-1, 1) if ahead is None else ahead
            _set(thing, host, along * spare_depth, self.random.uniform(-1, 1) * spare_width, bottom)
            thing.turn += self.random.gauss(0, 0.5 if ahead is None else 0.04)

        return self._place(name, move, host, *self._below(host))

    def _below(self, host: Solid) -> list[Solid]:
        return [each for each in self.named("kitchen cabinets") if (each.x, each.y) == (host.x, host.y)]

    def _made(self, name: str, alike: float) -> Solid:
        """With the chance `alike`, it is a twin of the last of its name."""
        if name in self._last and self.maybe(alike):
            return replace(self._last[name], bottom=0)
        model = MODELS[name]
        scale = self.random.uniform(0.82, 1.2) if model.height < 1.7 else 1
        width, depth = (side * scale * self.random.uniform(0.9, 1.1) for side in model[:2])
        # Seats and work tops are made for people, so their heights vary little.
        height = model.height * (self.random.uniform(0.96, 1.04) if model.depth >= 0.5 else scale)
        return Solid(
            name, 0, 0, 0, width, depth, height, 0, model.has_front, self.random.choice(model.colours)
        )

    def _place(
        self,
        name: str,
        move: Callable[[Solid], None],
        *hosts: Solid,
        alike: float = 0.4,
        clear: float = 0.0,
        margin: float = 0.0,
    ) -> Solid | None:
        thing = self._made(name, alike)
        others = [each for each in self.things + self._kept_clear if each not in hosts and each.name != "rug"]
        for _ in range(_TRIES):
            move(thing)
            x, y = thing.point(clear / 2, 0)
            needed = replace(thing, x=x, y=y, depth=thing.depth + clear)
            if self._is_indoors(needed) and not any(_meet(needed, other, margin) for other in others):
                self.things.append(thing)
                self._last[name] = thing
                return thing
        return None

    def _is_indoors(self, thing: Solid) -> bool:
        corners = thing.footprint()
        inside = all(
            -0.01 <= x <= self.length + 0.01 and -0.01 <= y <= self.breadth + 0.01 for x, y in corners
        )
        return inside and thing.top <= self.height


def _set(thing: Solid, host: Solid, ahead: float, aside: float, bottom: float) -> None:
    (thing.x, thing.y), thing.turn, thing.bottom = host.point(ahead, aside), host.turn, bottom


def _meet(one: Solid, other: Solid, margin: float) -> bool:
    return shared_height(one, other) > 0.005 and shared_area(one.footprint(margin), other.footprint()) > 1e-4
