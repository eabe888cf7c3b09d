"""Which way things most likely face, where the scene doesn't say. People go by fronts; scans lack them."""

import numpy as np

from deixis.language.rooms.scenery import of_kind, room_names, things
from deixis.language.rooms.space import space
from deixis.language.view import View, derived
from deixis.logic.worlds import Flags, Floats, Indices

_AGAINST, _AT_TABLE = 0.45, 0.4  # metres
_THICKEST_WALL = 0.9  # metres
_SAT_AT = ("desk", "piano")
_END_ON = ("bed", "toilet")  # they stand with a short side to the wall


@derived
def walls_of(view: View) -> Indices:
    """A scan may give one box to two walls that meet, and that box says nothing of where either is."""
    return np.flatnonzero(of_kind(view, ("wall",)) & (space(view).depths < _THICKEST_WALL))


@derived
def loads(view: View) -> Floats:
    """How many things lie on each."""
    return np.asarray(_carried(view).sum(0), float)


def _carried(view: View) -> Flags:
    room = space(view)
    rests = (room.over > 0.6) & (room.rises < 0.1) & (room.areas[:, None] < room.areas) & things(view)
    return np.asarray(rests & (room.bottoms[:, None] > room.bottoms + 0.2))


@derived
def middles(view: View) -> Floats:
    """For each object, the middle of its room, from above."""
    places, rooms = space(view).centres[:, :2], np.array([name or "" for name in room_names(view)])
    found = np.zeros_like(places)
    for room in set(rooms.tolist()):
        if len(own := places[(rooms == room) & ~np.isnan(places[:, 0])]):
            found[rooms == room] = own.mean(0)
        if (is_floor := (rooms == room) & of_kind(view, ("floor",)) & space(view).has_box).any():
            found[rooms == room] = np.average(places[is_floor], 0, space(view).areas[is_floor])
    return found


@derived
def fronts(view: View) -> Floats:
    """A chair and its desk face each other, a thing faces as what it is on, and the rest away from walls."""
    room, everyone = space(view), np.arange(view.worlds.size)
    inward = np.nan_to_num(middles(view) - room.centres[:, :2])
    thin = room.axes[everyone, room.halves[:, :2].argmin(1)]
    wanted = np.where(of_kind(view, _END_ON)[:, None], thin[:, ::-1] * (-1, 1), thin)
    found = _toward(wanted, inward)
    if (chairs := np.flatnonzero(of_kind(view, ("chair",)))).size:
        gaps = np.nan_to_num(room.floor_gaps[:, chairs], nan=np.inf)
        way = np.nan_to_num(room.centres[chairs[gaps.argmin(1)], :2] - room.centres[:, :2])
        is_sat_at = of_kind(view, _SAT_AT) & (gaps.min(1) < 3 * _AT_TABLE)
        found[is_sat_at] = _toward(thin, way)[is_sat_at]
    if (walls := walls_of(view)).size:
        gaps = np.nan_to_num(room.floor_gaps[:, walls], nan=np.inf)
        best = (gaps + _AGAINST * (1 - abs(wanted @ thin[walls].T))).argmin(1)
        is_against = (gaps[everyone, best] < _AGAINST) & ~of_kind(view, ("wall",))
        found[is_against] = _toward(thin[walls[best]], inward)[is_against]
    if (tables := np.flatnonzero(of_kind(view, ("table",)))).size:
        gaps = np.nan_to_num(room.floor_gaps[:, tables], nan=np.inf)
        way = room.centres[tables[gaps.argmin(1)], :2] - room.centres[:, :2]
        is_drawn_up = of_kind(view, ("chair", "stool")) & (gaps.min(1) < _AT_TABLE)
        found[is_drawn_up] = unit(way)[is_drawn_up]
    is_given = ~np.isnan(room.fronts[:, 0])
    found[is_given] = room.fronts[is_given]
    rests = _carried(view)
    is_carried = rests.any(1) & ~is_given
    found[is_carried] = found[rests.argmax(1)][is_carried]
    return np.asarray(found)


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def _toward(lines: Floats, ways: Floats) -> Floats:
    return np.asarray(lines * np.where((lines * ways).sum(1, keepdims=True) < 0, -1, 1))
