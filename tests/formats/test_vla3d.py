import csv
import gzip
import json

import numpy as np
import pytest

from deixis.formats.opening import open_input
from deixis.language.rooms.space import Space

OBJECTS = """\
object_id,region_id,raw_label,nyu_label,object_bbox_cx,object_bbox_cy,object_bbox_cz,object_bbox_xlength,\
object_bbox_ylength,object_bbox_zlength,object_bbox_heading,object_front_heading,object_color_scheme1,\
object_color_scheme_percentage1,object_color_scheme2,object_color_scheme_percentage2
4,0,arm chair,chair,1.5,2.25,0.4,0.8,0.7,0.8,0.25,3.14159265,red,0.7,gray,0.2
9,-1,lamp,lamp,0.5,0.5,2.5,0.3,0.3,0.2,0.0,_,gray,0.45
"""
REGIONS = "region_id,region_label,region_bbox_xlength\n0,livingroom,5.5\n"


@pytest.fixture
def flat(write):
    write("flat/flat_region_result.csv", REGIONS)
    write("flat/flat_scene_graph.json", {"scene_name": "flat", "regions": {}})
    return write("flat/flat_object_result.csv", OBJECTS).parent


def test_a_flat(flat, read):
    (scene,), warning = read(flat)
    chair, lamp = scene.objects
    assert (scene.id, scene.up, scene.viewer, warning) == ("flat", (0, 0, 1), None, "")
    assert (chair.id, chair.name, chair.room) == ("4", "arm chair", "living room")
    assert (chair.position, chair.size, chair.heading) == ((1.5, 2.25, 0.4), (0.8, 0.7, 0.8), 0.25)
    assert chair.facing == pytest.approx((-1, 0, 0), abs=1e-6)
    assert (chair.attributes, chair.maybe_attributes) == (("red",), ("gray",))
    assert (lamp.room, lamp.facing, lamp.attributes, lamp.maybe_attributes) == (None, None, (), ("gray",))


def test_any_of_its_files_stands_for_the_scene(flat, read, refusal):
    assert [read(path)[0] for path in flat.iterdir()] == [read(flat)[0]] * 3
    (flat / "flat_object_result.csv").unlink()
    assert "needs the table flat_object_result.csv" in refusal(flat / "flat_scene_graph.json")


def test_its_regions_are_part_of_the_input(flat, write, read):
    table = flat / "flat_object_result.csv"
    before = open_input(table).fingerprint()
    write("flat/flat_region_result.csv", REGIONS.replace("livingroom", "den"))
    assert open_input(table).fingerprint() != before
    (flat / "flat_region_result.csv").unlink()
    assert "read without rooms" in read(table)[1]


def test_as_a_spreadsheet_saves_it(flat, write, read):
    clean = read(flat)
    saved = "\ufeffMy flat;;\n\n" + OBJECTS.replace(",", ";").replace(".", ",") + "Total;;;;2\n"
    write("flat/flat_object_result.csv.gz", gzip.compress(saved.replace("\n", "\r\n").encode()))
    (flat / "flat_object_result.csv").unlink()
    assert read(flat) == (clean[0], f"{flat}: rows of totals or notes, left out: 1 (line 6)")


def test_ids_that_became_floats(flat, write, read):
    clean = read(flat)
    write("flat/flat_object_result.csv", OBJECTS.replace("4,0,", "4.0,0.0,"))
    assert read(flat) == clean


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("2.25", "_", "line 2: object_bbox_cy is missing"),
        ("0.3,0.3", "0.3,-0.3", "line 3: size must be"),
        ("raw_label", "label", "has no column raw_label"),
    ],
)
def test_broken_tables(write, refusal, old, new, cause):
    assert cause in refusal(write("a_object_result.csv", OBJECTS.replace(old, new)))


def test_the_loft_has_the_corners_of_its_own_scene_graph(data, read):
    folder = data / "rooms/loft"
    (loft,), warning = read(folder)
    space = Space(loft)
    regions = json.loads((folder / "loft_scene_graph.json").read_text())["regions"].values()
    listed = [(region["region_name"], each) for region in regions for each in region["objects"]]
    for room, each in listed:
        at, theirs = loft.index(each["object_id"]), np.array(each["bbox"])
        ours = [[*corner, z] for corner in space.corners[at] for z in (space.bottoms[at], space.tops[at])]
        assert np.linalg.norm(theirs[:, None] - ours, axis=-1).min(1).max() < 1e-3
        assert loft.objects[at].room.replace(" ", "") == room
    with (folder / "loft_object_result.csv").open() as table:
        assert len(loft.objects) == len(list(csv.DictReader(table))) == 115
    assert (len(listed), warning) == (101, "")
