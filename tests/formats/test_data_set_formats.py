"""BDD100K, DOTA, MOT, Open Images, Create ML, LabelMe's XML, and COCO with masks alone."""

import numpy as np
import pytest

BOX = (20, 10, 60, 40)
BOX2D = {"box2d": {"x1": 20, "y1": 10, "x2": 60, "y2": 40}}


def test_bdd100k_leaves_out_the_road_and_reads_the_lights(write, picture, read):
    path = picture("images/100k/val/b.jpg")
    line = {"vertices": [[0, 0], [9, 9], [0, 9]], "types": "LLL", "closed": False}
    labels = [
        {
            "id": "1",
            "category": "traffic light",
            "attributes": {"trafficLightColor": "G", "occluded": True},
            **BOX2D,
        },
        {"id": "2", "category": "lane", "poly2d": [line]},
        {"id": "3", "category": "drivable area", "poly2d": [line | {"closed": True}]},
        {
            "id": "4",
            "category": "crosswalk",
            "attributes": {"laneStyle": "solid"},
            "poly2d": [line | {"closed": True}],
        },
        {"id": "5", "category": "car", "attributes": {"trafficLightColor": "NA", "crowd": True}, **BOX2D},
        {"id": "6", "category": "other person", **BOX2D},
        {"id": "7", "category": "bus", "box3d": {}},
    ]
    write(
        "labels/det_20/det_val.json",
        [{"name": "a.jpg", "timestamp": 10000}, {"name": "b.jpg", "labels": labels}],
    )
    (_, scene), warning = read(path.parents[3])
    assert [(each.id, each.name, each.attributes, each.crowd) for each in scene.objects] == [
        ("1", "traffic light", ("green",), False),
        ("5", "car", (), True),
        ("6", "pedestrian", (), True),
    ]
    assert (scene.image_path, scene.split, scene.incomplete) == (str(path), "val", ("bus",))
    assert "lanes, drivable areas and other lines, left out: 3" in warning


def test_bdd100k_in_its_first_release_and_as_a_scalabel_data_set(write, read, boxes):
    objects = [
        {"category": "car", **BOX2D},
        {"category": "lane/road curb", "poly2d": [[0, 0, "L"], [9, 9, "L"]]},
    ]
    [scene], _ = read(write("a.json", {"frames": [{"timestamp": 10000, "objects": objects}], "name": "a"}))
    assert (scene.id, scene.image, boxes(scene)) == ("a", "a.jpg", [("car", BOX)])
    frames = [{"name": "1.jpg", "videoName": video, "labels": objects[:1]} for video in ("north", "south")]
    scenes, _ = read(
        write("b.json", {"frames": frames, "config": {"imageSize": {"width": 90, "height": 50}}})
    )
    assert [(each.id, each.video, each.width) for each in scenes] == [
        ("north/1.jpg", "north", 90),
        ("south/1.jpg", "south", 90),
    ]


def test_a_bezier_curve_stays_short_of_its_control_points(write, read, boxes):
    arch = {"vertices": [[20, 10], [20, 50], [60, 50], [60, 10]], "types": "LCCL", "closed": True}
    [scene], _ = read(write("a.json", [{"name": "a.jpg", "labels": [{"category": "car", "poly2d": [arch]}]}]))
    assert boxes(scene) == [("car", BOX)]


def test_dota(write, picture, read, boxes):
    path = picture("val/images/a.png")
    rows = [
        "20 25 40 10 60 25 40 40 small-vehicle 1",
        "1 1 9 1 9 9 1 9 Boeing 747 0",
        "2 2 9 2 9 9 2 9 ship 2",
    ]
    write("val/labelTxt/a.txt", "\n".join(["imagesource:GoogleEarth", "gsd:null", *rows, rows[0]]))
    write("val/labelTxt/empty.txt", "")
    (scene, empty), warning = read(write("data.yaml", "val: val/images\nnames: [ship]").parent)
    assert boxes(scene) == [("small-vehicle", BOX), ("Boeing 747", (1, 1, 9, 9)), ("ship", (2, 2, 9, 9))]
    assert [member.crowd for member in scene.objects] == [False, False, True]
    assert (scene.image_path, scene.split, empty.objects) == (str(path), "val", ())
    assert "repeated rows, read as one object: 1" in warning


def test_mot_challenge(write, picture, read):
    rows = ["2,7,20,10,40,30,1,1,0.8", "1,7,20,10,40,30,1,1,1", "2,8,0,0,9,9,0,3,1", "2,9,5,5,9,9,1,1,0"]
    for name in ("MOT17-02-DPM", "MOT17-02-SDP"):
        write(f"train/{name}/gt/gt.txt", "\n".join([*rows, "2,10,7,7,9,9,0,13,1"]))
        write(f"train/{name}/gt/gt_val_half.txt", rows[0])
        root = write(f"train/{name}/det/det.txt", "1,-1,20,10,40,30,2.3,-1,-1,-1").parents[3]
        path = picture(f"train/{name}/img1/000002.jpg")
    for options in ({}, {"images": root}):
        scenes, warning = read(root, **options)
        assert [each.id for each in scenes] == [
            f"MOT17-02-{by}/{at}" for by in ("DPM", "SDP") for at in (1, 2)
        ]
        assert {(each.split, each.video) for each in scenes} == {("train", "MOT17-02")}
        assert (scenes[2].image_path, scenes[3].image_path) == (None, str(path))
    assert [(each.id, each.name, each.crowd) for each in scenes[3].objects] == [
        ("7", "pedestrian", False),
        ("8", "car", True),
        ("9", "pedestrian", True),
        ("10", "pedestrian", True),
    ]
    assert "detections beside the ground truth, left out: 2" in warning
    _, alone = read(root / "train" / name / "gt" / "gt.txt")[0]
    assert alone == scenes[3].replace(image="img1/000002.jpg")


@pytest.mark.parametrize(
    ("row", "labels", "name", "score"),
    [
        ("1,3,20,10,40,30,1,4.48,5.5,0", None, "pedestrian", None),
        ('"1","3","20","10","40","30","1","1","1"', None, "pedestrian", None),
        ("1,-1,20,10,40,30,0.7,-1,-1,-1", None, "pedestrian", 0.7),
        ("1 3 20 10 40 30 31.5 -1 -1 -1", "fish", "fish", None),
        ("1, 3, 20, 10, 40, 30, 1, 2, 1.0", "fish\ncrab", "crab", None),
        ("frame,id,x,y,w,h,conf,class,z\n1,3,20,10,40,30,0.5,0,-1", "fish\ncrab", "fish", 0.5),
    ],
)
def test_the_later_columns_of_mot(row, labels, name, score, write, read):
    [scene], _ = read(write("run.txt", row), names=labels and write("mine.txt", labels))
    assert [(each.name, each.box, each.score) for each in scene.objects] == [(name, BOX, score)]


def test_other_classes_are_not_named_as_mot_challenges(write, refusal):
    assert "--names" in refusal(write("drone.txt", "1,3,20,10,40,30,1,4,0,0"))


def test_other_lists_of_numbers_are_not_taken_for_mot(write, read, refusal, boxes):
    folder = write("a.txt", "20,10,40,30,1,4,0,0").parent
    assert "--columns" in refusal(folder)
    [scene], _ = read(folder, columns="x,y,w,h,-,class,-,-", names=write("n.names", "a\nb\nc\nd\ncar"))
    assert (scene.id, boxes(scene)) == ("a", [("car", BOX)])


OPEN_IMAGES = """ImageID,Source,LabelName,Confidence,XMin,XMax,YMin,YMax,IsGroupOf,IsDepiction,XClick1X
0a,xclick,/m/02p,1,0.1,0.3,0.1,0.4,0,0,0.1
0a,activemil,/m/02p,1,0.5,0.9,0.1,0.4,1,-1,-1
"""


@pytest.mark.parametrize(
    ("labels", "listing", "stored"),
    [
        ("validation-annotations-bbox.csv", "oidv7-class-descriptions-boxable.csv", "validation/0a.jpg"),
        ("validation/labels/detections.csv", "validation/metadata/classes.csv", "validation/data/0a.jpg"),
    ],
)
def test_open_images(labels, listing, stored, write, picture, read, tmp_path):
    path = picture(stored)
    assert "--names gives a file of names" in read(write(labels, OPEN_IMAGES))[1]
    write(listing, 'LabelName,DisplayName\n/m/01,"Salt, pepper"\n/m/02p,Coffee cup')
    for given in (tmp_path, tmp_path / labels):
        [scene], warning = read(given)
        assert (scene.image_path, scene.split, scene.objects[0].box, warning) == (str(path), "val", BOX, "")
        assert [(each.name, each.category_id, each.crowd) for each in scene.objects] == [
            ("Coffee cup", "/m/02p", False),
            ("Coffee cup", "/m/02p", True),
        ]


def test_open_images_masks_are_read_only_without_its_boxes(write, read, tmp_path):
    heading = "MaskPath,ImageID,LabelName,BoxID,BoxXMin,BoxXMax,BoxYMin,BoxYMax"
    write("a-segmentation.csv", f"{heading}\n0a_m02p.png,0a,/m/02p,1f,0.1,0.3,0.1,0.4")
    assert [(each.id, len(each.objects)) for each in read(tmp_path)[0]] == [("0a", 1)]
    write("b-bbox.csv", OPEN_IMAGES)
    scenes, warning = read(tmp_path)
    assert [(each.id, len(each.objects)) for each in scenes] == [("0a", 2)]
    assert "masks beside those of boxes, left out: 1 (a-segmentation.csv)" in warning


def test_a_flag_that_pandas_left_empty_is_unset(write, read):
    [scene], _ = read(write("a.csv", "label,x,y,w,h,ignore,iscrowd\ncup,2,2,9,9,nan,NA\ncup,5,5,9,9,1.0,"))
    assert [each.crowd for each in scene.objects] == [False, True]


def test_unknown_json_in_a_folder_isnt_taken_for_a_table(write, refusal):
    found = [{"name": "a.jpg", "category": "car", "bbox": [1, 2, 30, 40], "more": [1, 2, 3, 4, 5, 6]}]
    assert "found.json fits none" in refusal(write("found.json", found).parent)


def test_scalabels_own_name_for_a_lights_color(write, read):
    label = {"category": "traffic light", "attributes": {"Traffic Light Color": "R"}, **BOX2D}
    [scene], warning = read(write("a.json", {"frames": [{"name": "a.jpg", "labels": [label]}]}))
    assert (scene.objects[0].attributes, warning) == (("red",), "")


@pytest.mark.parametrize(
    ("keys", "centre_and_size"),
    [(("imagefilename", "annotation"), (40, 25, 40, 30)), (("image", "annotations"), (0.2, 0.25, 0.2, 0.3))],
)
def test_create_ml(keys, centre_and_size, write, picture, read, boxes):
    picture("a.png")
    coordinates = dict(zip(("x", "y", "width", "height"), centre_and_size, strict=True))
    listed = [
        ("b.png", []),
        *(("a.png", [{"label": name, "coordinates": coordinates}]) for name in ("cup", "mug")),
    ]
    scenes, _ = read(write("a.json", [dict(zip(keys, each, strict=True)) for each in listed]))
    assert list(map(boxes, scenes)) == [[], [("cup", BOX), ("mug", BOX)]]


def test_labelme_xml(write, picture, read, boxes):
    path = picture("Images/street/a.jpg")
    polygon = (
        "<polygon><username>x</username><pt><x>20</x><y>40</y></pt><pt><x>60</x><y>10</y></pt></polygon>"
    )
    corners = "<xmin>20</xmin><ymin>10</ymin><xmax>60</xmax><ymax>40</ymax>"
    objects = [
        f"<name>ghost</name><deleted>1</deleted>{polygon}",
        f"<name>\ncar\n</name><attributes>parked, color=red, occluded</attributes>{polygon}",
        f"<name>tree</name><segm><box>{corners}</box><mask>a_mask_0.png</mask></segm>",
        "<name>car</name><polygon><username>x</username></polygon>",
        "<name>ship</name><robndbox><cx>40</cx><cy>25</cy><w>30</w><h>40</h>"
        "<angle>1.5707963268</angle></robndbox>",
    ]
    heading = "<filename>a.jpg</filename><imagesize><nrows>50</nrows><ncols>90</ncols></imagesize>"
    body = "".join(f"<object>{each}</object>" for each in objects)
    write("Annotations/street/a.xml", f"<annotation>{heading}{body}</annotation>")
    for options in ({}, {"format": "labelme-xml"}):
        [scene], _ = read(path.parents[2], **options)
        assert boxes(scene) == [("car", BOX), ("tree", BOX), ("ship", BOX)]
    assert (scene.objects[0].attributes, scene.incomplete) == (("parked", "red"), ("car",))
    assert (scene.image_path, scene.width, scene.height) == (str(path), 90, 50)


def test_masks_give_the_boxes_that_pycocotools_finds(write, read):
    masks = pytest.importorskip("pycocotools.mask")
    random = np.random.default_rng(0)
    encoded = []
    for _ in range(100):
        pixels = np.zeros((90, 70), np.uint8, order="F")
        for _ in range(random.integers(1, 4)):
            top, left, height, width = random.integers([0, 0, 1, 1], [90, 70, 120, 40]) * [
                random.integers(2),
                1,
                1,
                1,
            ]
            pixels[top : top + height, left : left + width] = 1
        encoded.append(masks.encode(pixels))
    annotations = [
        {
            "id": id,
            "image_id": 1,
            "category_id": 1,
            "segmentation": each | {"counts": each["counts"].decode()},
        }
        for id, each in enumerate(encoded)
    ]
    annotations[0]["bbox"], annotations[1]["bbox"] = [0, 0, 0, 0], []
    catalog = {"images": [{"id": 1}], "categories": [{"id": 1, "name": "cup"}]}
    [scene], _ = read(write("a.json", catalog | {"annotations": annotations}))
    expected = [(x, y, x + width, y + height) for x, y, width, height in masks.toBbox(encoded)]
    assert [member.box for member in scene.objects] == expected
