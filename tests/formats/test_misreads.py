"""Labels that pass for something else: keypoints, track ids, turned boxes, and what is to be ignored."""

import pytest
from formats import samples

import deixis

BOX = "0 .5 .5 .2 .4"
CUP = (80, 30, 120, 70)


@pytest.fixture
def yolo(write, picture, read):
    def yolo(rows, shape=None, **options):
        picture("set/images/a.png")
        write("set/data.yaml", "names: [cup]" + f"\nkpt_shape: {shape}" * bool(shape))
        [scene], warning = read(write("set/labels/a.txt", rows).parents[1], **options)
        return [(member.box, member.score) for member in scene.objects], warning

    return yolo


@pytest.mark.parametrize(
    ("tail", "score"), [("", None), (".8", 0.8), (".8 1", 0.8), (".8 31", 0.8), ("4", None)]
)
@pytest.mark.parametrize(("shape", "points"), [([3, 2], ".1 .1 .9 .9 .1 .8"), ([2, 3], ".1 .1 1 .9 .9 2")])
def test_declared_keypoints(shape, points, tail, score, yolo, write):
    row = f"{BOX} {points} {tail}"
    assert yolo(row, shape) == yolo(row, shape, names=write("mine.txt", "mug")) == ([(CUP, score)], "")


@pytest.mark.parametrize(
    "rows",
    [
        ["0 .8 .5 .2 .4 .75 .4 2"],
        ["0 .8 .5 .2 .4 .75 .4 1 0 0 0 .85 .6 1"],
        ["0 .8 .5 .2 .4 .75 .4 .85 .4 0 0 .8 .6"],
        [f"0 .8 .5 .2 .4 .75 .4 .97 .85 .4 .88 .8 .6 {last}" for last in (".31", ".32")],
    ],
)
def test_keypoints_without_their_yaml(rows, yolo):
    found, warning = yolo("\n".join(rows))
    assert found == [((140, 30, 180, 70), None)] * len(rows)
    assert "keypoints, not as polygons" in warning


@pytest.mark.parametrize(
    ("rows", "scores"),
    [
        ([".9 1"], [0.9]),
        ([".9 1", ".8 2"], [0.9, 0.8]),
        ([".9 1", ".7"], [0.9, 0.7]),
        (["1", "2"], [None, None]),
    ],
)
def test_track_ids(rows, scores, yolo):
    found, warning = yolo("\n".join(f"{BOX} {row}" for row in rows))
    assert found == [(CUP, score) for score in scores]
    assert "track id" in warning


@pytest.mark.parametrize(
    ("rows", "box"),
    [
        ("0 .4 .3 .6 .3 .5 1.0", (80, 30, 120, 100)),
        ("0 .4 .3 .6 .3 .5 1\n0 .1 .1 .2 .1 .2 .2", (80, 30, 120, 100)),
        ("0 .4 .3 .6 .3 .6 .7 .4 .7", CUP),
        ("0 .5 .3 .6 .4 .6 .6 .5 .7 .4 .6 .4 .4", CUP),
    ],
)
def test_polygons_stay_polygons(rows, box, yolo):
    found, warning = yolo(rows)
    assert (found[0], warning) == ((box, None), "")


def coco(name="cup", **fields):
    return {
        "images": [{"id": 1}],
        "categories": [{"id": 1, "name": name}],
        "annotations": [{"id": 0, "image_id": 1, "category_id": 1, "bbox": [80, 30, 40, 40]} | fields],
    }


@pytest.mark.parametrize(
    ("degrees", "box"),
    [(0, (0, 40, 100, 60)), (90, (40, 0, 60, 100)), ("270", (40, 0, 60, 100)), ("upright", (0, 40, 100, 60))],
)
def test_cvats_rotation_in_coco(degrees, box, write, read):
    path = write("a.json", coco(bbox=[0, 40, 100, 20], attributes={"rotation": degrees}))
    assert read(path)[0][0].objects[0].box == box


@pytest.mark.parametrize("name", ["", " ", "\u200b", None])
def test_a_blank_name_is_none(name, write, read):
    for content in (coco(name), labelme(name)):
        [scene], warning = read(write("a.json", content))
        assert (scene.objects[0].name, "without a name, kept: 1" in warning) == (None, True)


def voc(name="cup", more=""):
    box = "<bndbox><xmin>80</xmin><ymin>30</ymin><xmax>120</xmax><ymax>70</ymax></bndbox>"
    return f"<annotation><object><name>{name}</name>{box}{more}</object></annotation>"


def cvat(name="cup", more=""):
    box = f'<box label="{name}" xtl="80" ytl="30" xbr="120" ybr="70">{more}</box>'
    return f'<annotations><image id="1">{box}</image></annotations>'


def labelme(name="cup", **fields):
    return {"shapes": [{"label": name, "points": [[80, 30], [120, 70]]} | fields]}


def table(name="cup", ignore=0):
    return f"image,label,xmin,ymin,xmax,ymax,ignore\na.png,{name},80,30,120,70,{ignore}"


def gqa(name):
    return {"1": {"objects": {"0": {"name": name, "x": 80, "y": 30, "w": 40, "h": 40}}}}


@pytest.mark.parametrize(
    "name", ["ignored regions", "ignored-region", "DontCare", "don't care", "__ignore__"]
)
def test_ignored_regions(name, write, read, picture):
    picture("yolo/a.png"), write("yolo/classes.txt", name)
    files = {"a.json": coco(name), "b.xml": voc(name), "c.xml": cvat(name), "d.json": labelme(name)}
    for file, content in (files | {"e.csv": table(name), "f.json": gqa(name), "yolo/a.txt": BOX}).items():
        [scene], warning = read(write(file, content))
        [region] = scene.objects
        assert (region.name, region.category_id, region.crowd, region.box) == (None, None, True, CUP)
        assert "ignored regions, kept only as rivals: 1" in warning


@pytest.mark.parametrize(
    ("name", "flag", "is_used"), [("lamp", 0, True), ("lamp", 1, False), ("DontCare", 0, False)]
)
def test_what_is_ignored_is_no_target_or_landmark(name, flag, is_used, write, read):
    rows = ["label,xmin,ymin,xmax,ymax,ignore", "cup,0,0,40,40,0", "cup,200,0,240,40,0"]
    [scene], _ = read(write("a.csv", "\n".join([*rows, f"{name},100,0,140,40,{flag}"])))
    said = [record for record in deixis.describe_all(scene, variants=8) if record.text]
    targets = {record.target for record in said}
    landmarks = {landmark.id for record in said for landmark in record.landmarks}
    assert ({"0", "1"} <= targets, "2" in targets, "2" in landmarks) == (True, is_used, is_used)


@pytest.mark.parametrize("flag", [True, False])
def test_ignore_flags(flag, write, read):
    attribute = f"<attributes><attribute><name>ignore</name><value>{flag}</value></attribute></attributes>"
    for file, content in (
        ("a.json", coco(ignore=int(flag))),
        ("a.json", coco(attributes={"ignore": flag})),
        ("a.xml", voc(more=f"<ignore>{int(flag)}</ignore>")),
        ("a.xml", voc(more=attribute)),
        ("a.xml", cvat(more=f'<attribute name="Ignore">{str(flag).lower()}</attribute>')),
        ("a.json", labelme(flags={"ignore": flag})),
        ("a.csv", table(ignore=flag)),
    ):
        [scene], warning = read(write(file, content))
        assert [(each.name, each.crowd, each.attributes) for each in scene.objects] == [("cup", flag, ())]
        assert ("flagged to be ignored" in warning) == flag


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("kind", ["label studio table", "via table", "csv"])
def test_a_title_above_a_tools_table_costs_no_row(kind, line_end, write, read):
    [text] = samples.files(kind, 2).values()
    clean, _ = read(write("clean/a.csv", text))
    saved, _ = read(write("saved/a.csv", line_end.join(["My labels", "", *text.splitlines()])))
    assert (len(clean), saved) == (2, clean)


def test_a_tables_rows_of_one_image_stay_together_however_its_accents_are_stored(write, read):
    names = ["caf\u00e9.png", "cafe\u0301.png", "CAF\u00c9.png"]
    rows = [f"{name},cup,{at},2,9,9" for at, name in enumerate(names, start=2)]
    scenes, warning = read(write("a.csv", "\n".join(["image,label,x,y,w,h", *rows])))
    assert [(each.id, len(each.objects)) for each in scenes] == [(names[0], 2), (names[2], 1)]
    assert f"differ only in letter case, kept apart: 1 ({names[2]})" in warning
