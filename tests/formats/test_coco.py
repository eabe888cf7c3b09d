import pytest

CATEGORIES = [{"id": 1, "name": "person"}, {"id": 62, "name": "chair"}]
IMAGES = [{"id": 7, "file_name": "room.jpg", "width": 200, "height": 100}]
CHAIR = {"id": 900100000007, "image_id": 7, "category_id": 62, "bbox": [10.1, 20, 30.2, 40]}


def coco(*annotations, **changes):
    return {"images": IMAGES, "categories": CATEGORIES, "annotations": annotations} | changes


def test_instances(write, read):
    crowd = {"id": 2, "image_id": "7", "category_id": 1, "bbox": [0, 0, 9, 9], "iscrowd": 1.0, "score": 0.5}
    (scene,), warning = read(write("a.json", coco(CHAIR, crowd)))
    assert (scene.id, scene.image, scene.width, scene.height, warning) == ("7", "room.jpg", 200, 100, "")
    assert [(o.id, o.name, o.category_id, o.box, o.crowd, o.score) for o in scene.objects] == [
        ("900100000007", "chair", 62, (10.1, 20, 40.3, 60), False, None),
        ("2", "person", 1, (0, 0, 9, 9), True, 0.5),
    ]
    assert not scene.free_form
    assert not scene.closed_world


def test_lvis(write, read, picture):
    image = {"id": 7, "coco_url": "host/val2017/7.jpg", "not_exhaustive_category_ids": [62]}
    photo = picture("val2017/7.jpg")
    (scene,), _ = read(write("annotations/lvis_v1_val.json", coco(CHAIR, images=[image])))
    assert (scene.incomplete, scene.image, scene.image_path) == (("chair",), "val2017/7.jpg", str(photo))


def test_a_missing_box_comes_from_the_polygons(write, read):
    outlined = CHAIR | {"bbox": [], "segmentation": [["5", 9, 20, 6, 8, 30], [40, 7, 41, 8, 40, 9]]}
    (scene,), _ = read(write("a.json", coco(outlined)))
    assert scene.objects[0].box == (5, 6, 41, 30)


def test_only_looks_become_attributes(write, read):
    fields = {"occluded": True, "Color": "red", "striped": True, "folded": False, "annotator": "kim"}
    (scene,), warning = read(write("a.json", coco(CHAIR | {"attributes": fields})))
    assert scene.objects[0].attributes == ("red", "striped")
    assert "'annotator' isn't known to describe looks" in warning


def test_odd_records_share_one_warning(write, read):
    shapes = [[5, 5, 10, 0], [190, 5, 30, 10], [-8, 5, 10, 10], [50, 50, -10, 10]]
    annotations = [CHAIR | {"bbox": box} for box in shapes] + [CHAIR | {"image_id": 99}]
    (scene, empty), warning = read(write("a.json", coco(*annotations, images=[*IMAGES, {"id": 8}])))
    assert [o.id for o in scene.objects] == ["0", "1", "2", "3"]
    assert scene.objects[3].box == (40, 50, 50, 60)
    assert empty.objects == ()
    for part in (
        "annotations of an undeclared image, left out: 1 (image 99)",
        "repeated or missing object ids, numbered from 0: 1 (scene 7)",
        "zero width or height, kept: 1 (scene 7, object 0)",
        "outside the image, kept: 2 (first: scene 7, object 1)",
        "turned round: 1 (scene 7, object 3)",
        "images without objects, kept: 1 (scene 8)",
    ):
        assert part in warning


def test_boxes_in_fractions_are_pointed_out(write, read):
    assert "look like fractions" in read(write("a.json", coco(CHAIR | {"bbox": [0.1, 0.1, 0.5, 0.5]})))[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"images": IMAGES, "annotations": [CHAIR]}, "missing required field `categories`"),
        (coco(CHAIR | {"category_id": 5}), "image 7, annotation 900100000007: category 5 isn't declared"),
        (coco(CHAIR | {"bbox": [1, 2, 3]}), "bbox must be [x, y, width, height]"),
        (coco(CHAIR | {"bbox": None, "segmentation": {"counts": [4], "size": [2, 2]}}), "has no bbox"),
        (
            coco(CHAIR | {"bbox": None, "segmentation": {"counts": [4, 1], "size": [2, 2]}}),
            "don't fit the size",
        ),
        (coco(CHAIR | {"bbox": None, "segmentation": {"counts": "é", "size": [2, 2]}}), "compressed text"),
        (coco(CHAIR | {"bbox": [1, 2, 3, "wide"]}), "annotations[0].bbox[3]"),
        (coco(CHAIR | {"score": 87}), "score must be from 0 to 1"),
        (coco(CHAIR, categories=[{"id": 1}]), "missing required field `name` in `categories[0]`"),
        (coco(CHAIR | {"bbox": [1, 2, 3, "nan"]}), "bbox must be 4 finite numbers"),
        (coco(CHAIR | {"score": "inf"}), "score must be from 0 to 1"),
        (coco(CHAIR, images=IMAGES * 2), "two images have the id 7"),
        (coco(CHAIR, categories=[*CATEGORIES, {"id": 1, "name": "cat"}]), "as 'person' and as 'cat'"),
    ],
)
def test_broken_instances(write, refusal, content, cause):
    assert cause in refusal(write("a.json", content))


def test_results_take_names_and_sizes_from_their_annotations(write, read, refusal):
    found = {"image_id": 7, "category_id": 1, "bbox": [1, 2, 3, 4], "score": 0.25}
    results, truth = write("results.json", [found]), write("truth.json", coco(CHAIR))
    (scene,), _ = read(results, annotations=truth)
    assert [(o.id, o.name, o.box, o.score) for o in scene.objects] == [("0", "person", (1, 2, 4, 6), 0.25)]
    assert scene.width == 200
    assert "--annotations" in refusal(results)
    other = write("other.json", coco(images=[{"id": 1}]))
    assert "is among the images of other.json" in refusal(results, annotations=other)
