import math

import pytest
from formats.samples import as_table

RECT = {"name": "rect", "x": 20, "y": 10, "width": 40, "height": 30}
BOX = (20, 10, 60, 40)


def image(*regions, name="a.png"):
    listed = [{"shape_attributes": shape, "region_attributes": fields} for shape, fields in regions]
    return {"filename": name, "size": 9, "regions": listed, "file_attributes": {}}


@pytest.mark.parametrize(
    ("shape", "box"),
    [
        (RECT, BOX),
        ({"name": "circle", "cx": 50, "cy": 40, "r": 10}, (40, 30, 60, 50)),
        ({"name": "ellipse", "cx": 50, "cy": 40, "rx": 20, "ry": 5}, (30, 35, 70, 45)),
        ({"name": "ellipse", "cx": 50, "cy": 40, "rx": 20, "ry": 5, "theta": math.pi / 2}, (45, 20, 55, 60)),
        ({"name": "polygon", "all_points_x": [20, 60, 30], "all_points_y": [10, 20, 40]}, BOX),
        ({"name": "polyline", "all_points_x": [20, 60], "all_points_y": [40, 10]}, BOX),
        ({"name": "point", "cx": 50, "cy": 40}, (50, 40, 50, 40)),
    ],
)
def test_shapes(shape, box, write, read, boxes):
    [scene], _ = read(write("a.json", {"a.png9": image((shape, {"type": "cup"}))}))
    assert boxes(scene) == [("cup", box)]


DEFAULTS = {"name": "not_defined", "type": "unknown", "image_quality": {"good": True}}


@pytest.mark.parametrize(
    ("first", "second", "names", "said"),
    [
        ({"Tier": "cat"}, {"Tier": "dog\n"}, ["cat", "dog"], ""),
        (
            {"name": "Tom", "Class": "cat"},
            {"name": "Rex", "Class": "dog"},
            ["cat", "dog"],
            "attribute 'Class'",
        ),
        (DEFAULTS | {"pet": "cat"}, DEFAULTS | {"pet": "dog"}, ["cat", "dog"], ""),
        ({"pet": {"cat": True}}, {"pet": {"cat": False, "dog": True}}, ["cat", "dog"], ""),
        ({"cat": "1", "dog": ""}, {"cat": "", "dog": "yes"}, ["cat", "dog"], ""),
        ({"class": "1"}, {"class": 1}, ["1", "1"], ""),
        ({"label": "cat", "note": "asleep"}, {"label": "", "note": "far"}, ["cat", None], "without a name"),
        ({"color": "red"}, {}, [None, None], "no attribute names the regions"),
    ],
)
def test_which_attribute_is_the_name(first, second, names, said, write, read):
    [scene], warning = read(write("a.json", {"a": image((RECT, first), (RECT | {"x": 90}, second))}))
    assert [member.name for member in scene.objects] == names
    assert said in warning if said else not warning


CUP = {"object": "cup", "color": "red"}
ATTRIBUTES_3 = {
    "1": {"aname": "object", "type": "4", "options": {"0": "cup"}},
    "2": {"aname": "color", "type": 1},
}
HEADER_3 = "# CSV_HEADER = metadata_id,file_list,flags,temporal_coordinates,spatial_coordinates,metadata"
FORMS = {
    "1.json": {"a.png9": image() | {"fileref": "", "regions": {"0": image((RECT, CUP))["regions"][0]}}},
    "list.json": [image((RECT, CUP))],
    "project.json": {
        "_via_settings": {"ui": {}},
        "_via_img_metadata": {"a.png9": image((RECT, CUP | {"object": "3"}))},
        "_via_attributes": {"region": {"object": {"type": "dropdown", "options": {"3": "cup"}}}, "file": {}},
    },
    "2.csv": as_table(
        [
            ["#filename", "file_size", "region_id", "region_shape_attributes", "region_attributes"],
            ["a.png", 9, 0, RECT, CUP],
        ]
    ),
    "3.json": {
        "project": {"pid": "x", "vid_list": ["4"]},
        "attribute": ATTRIBUTES_3,
        "file": {"7": {"fid": "7", "fname": "a.png", "type": 2}},
        "metadata": {
            "4_a": {"vid": "4", "z": [], "xy": [2, 20, 10, 40, 30], "av": {"1": "0", "2": "red"}},
            "4_b": {"vid": "4", "z": [], "xy": [], "av": {"2": "blue"}},
        },
        "view": {"4": {"fid_list": ["7"]}},
    },
    "3.csv": f"# ATTRIBUTE = {ATTRIBUTES_3}\n".replace("'", '"')
    + f"{HEADER_3}\n"
    + as_table([["4_a", ["a.png"], 0, [], [8, 20, 15, 30, 10, 60, 20, 40, 40], {"1": "0", "2": "red"}]]),
    "3 resaved.csv": f'# ATTRIBUTES = {{"1":"object","2":"color"}},,\n{HEADER_3},,\n'
    + as_table([["4_a", "a.png", 0, [], [2, 20, 10, 40, 30], {"1": "cup", "2": "red"}, "", ""]]),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_kind_of_file(name, write, picture, read, boxes):
    path = picture("a.png")
    [scene], warning = read(write(name, FORMS[name]).parent)
    assert (scene.id, scene.image_path, boxes(scene), warning) == ("a.png", str(path), [("cup", BOX)], "")
    assert scene.objects[0].attributes == ("red",)


def test_frames_of_a_video_and_a_circle_by_three_points(write, read, boxes):
    rows = [["a", ["v.mp4"], 0, [time], [9, 40, 40, 60, 40, 50, 50], {"1": "cup"}] for time in (2.5, 1)]
    scenes, _ = read(write("a.csv", f"{HEADER_3}\n{as_table(rows)}"))
    assert [(each.id, each.video) for each in scenes] == [("v.mp4/1", "v.mp4"), ("v.mp4/2.5", "v.mp4")]
    assert boxes(scenes[0]) == [("cup", (40, 30, 60, 50))]


def test_a_table_may_hold_two_pictures_of_one_name(write, read):
    rows = [
        ["a.png", 9, 0, RECT],
        ["a.png", "", 1, RECT | {"x": 1}],
        ["a.png", 7, 0, RECT],
        ["Total", 16, "", ""],
    ]
    scenes, _ = read(
        write("a.csv", as_table([["filename", "file_size", "region_id", "region_shape_attributes"], *rows]))
    )
    assert [(each.id, len(each.objects)) for each in scenes] == [("a.png", 2), ("a.png/2", 1)]


def test_a_long_outline_fits_in_a_cell(write, read, boxes):
    long = {"name": "polygon", "all_points_x": [20, 60] * 30_000, "all_points_y": [10, 40] * 30_000}
    rows = [
        ["filename", "region_shape_attributes", "region_attributes"],
        ["b.png", {}, {}],
        ["a.png", long, CUP],
    ]
    assert list(map(boxes, read(write("a.csv", as_table(rows)))[0])) == [[], [("cup", BOX)]]
