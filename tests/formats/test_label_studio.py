import pytest
from formats.samples import as_table

SIZE = {"original_width": 200, "original_height": 100}
CUP, MUG = ("cup", (20, 10, 60, 50)), ("mug", (100, 10, 140, 50))


def box(name, x=10, **more):
    return {"x": x, "y": 10, "width": 20, "height": 40, "rotation": 0, "rectanglelabels": [name]} | more


def result(value, id=None, **more):
    return {"id": id, "from_name": "label", "to_name": "image", "value": value, **SIZE} | more


def annotation(*values, **more):
    return {"result": [value if "from_name" in value else result(value) for value in values]} | more


def task(id, *annotations, image="/data/upload/7/0a1b2c3d-desk.png", **more):
    return {"id": id, "data": {"image": image}, "annotations": annotations} | more


@pytest.fixture
def scene(write, read):
    return lambda *values: read(write("a.json", [task(1, annotation(*values))]))[0][0]


def brush(runs):
    """Runs of RGBA values, packed as the editor packs them: a length of 16 bits, then a byte."""
    bits = f"{sum(length for length, _ in runs):032b}{7:05b}" + "".join(f"{n - 1:04b}" for n in (3, 4, 8, 16))
    bits += "".join(f"111{length - 1:016b}{value:08b}" for length, value in runs)
    return [int(bits[at : at + 8].ljust(8, "0"), 2) for at in range(0, len(bits), 8)]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (box("cup"), (20, 10, 60, 50)),
        # 40 by 10 pixels, hanging down from its corner after a quarter turn.
        (box("cup", 50, height=10, rotation=90), (90, 10, 100, 50)),
        ({"points": [[10, 10], [30, 20], [20, 50]], "polygonlabels": ["cup"]}, (20, 10, 60, 50)),
        ({"vertices": [{"x": 10, "y": 50}, {"x": 30, "y": 10}], "vectorlabels": ["cup"]}, (20, 10, 60, 50)),
        ({"x": 50, "y": 50, "radiusX": 10, "radiusY": 5, "ellipselabels": ["cup"]}, (80, 45, 120, 55)),
        (
            {"x": 50, "y": 50, "radiusX": 10, "radiusY": 5, "rotation": 90, "labels": ["cup"]},
            (95, 30, 105, 70),
        ),
        ({"x": 50, "y": 50, "width": 0.4, "keypointlabels": ["cup"]}, (100, 50, 100, 50)),
        (
            {"rle": brush([(4 * 2005, 0), (12, 255), (4 * 16000, 0), (4 * 1992, 0)]), "brushlabels": ["cup"]},
            (5, 10, 8, 11),
        ),
    ],
)
def test_shapes(value, expected, scene, boxes):
    assert boxes(scene(value)) == [("cup", expected)]


def test_results_with_one_id_are_one_region(scene):
    shape = {"x": 10, "y": 10, "width": 20, "height": 40}
    found = scene(
        result(shape, "a", from_name="box"),
        result(shape | {"labels": ["cup", "mug"]}, "a"),
        result(shape | {"choices": ["red"]}, "a", from_name="color"),
        result(box("table", 50), "b"),
        result({"x": 1, "y": 2, "width": 0.3, "keypointlabels": ["rim"]}, "c", parentID="a"),
        result({"choices": ["indoors"]}, "d", from_name="place"),
        {
            "from_name": "",
            "type": "relation",
            "from_id": "b",
            "to_id": "a",
            "direction": "left",
            "labels": ["on"],
        },
    )
    cup, table = found.objects
    assert (cup.id, cup.name, cup.maybe_names, cup.attributes) == ("a", "cup", ("mug",), ("red",))
    assert (table.name, found.relations) == ("table", (("a", "on", "b"),))


def test_a_choice_names_a_region_without_a_label(scene):
    shape = {"x": 10, "y": 10, "width": 20, "height": 40}
    [cup] = scene(
        result(shape | {"choices": ["red"]}, "a", from_name="color"),
        result(shape | {"taxonomy": [["tableware", "cup"]]}, "a", from_name="kind"),
    ).objects
    assert (cup.name, cup.attributes) == ("cup", ("red",))


def test_a_shape_that_gives_no_box_leaves_its_name_incomplete(scene, boxes):
    found = scene(box("cup"), {"imageDataURL": "data:image/png;base64,", "bitmasklabels": ["cup"]})
    assert (boxes(found), found.incomplete) == ([CUP], ("cup",))


def test_one_annotation_of_each_task_that_has_any(write, read, boxes):
    early, late = (
        annotation(box("cup"), updated_at="2024-01-01"),
        annotation(box("mug", 50), updated_at="2024-02"),
    )
    tasks = [
        task(1, annotation(box("cup"), was_cancelled=True)),
        task(2, predictions=[early]),
        task(3),
        task(4, late, early, annotation(was_cancelled=True, updated_at="2025"), predictions=[17]),
        task(5, early | {"ground_truth": True}, late),
        task(6, annotation()),
    ]
    scenes, warning = read(write("a.json", tasks))
    assert {each.id: boxes(each) for each in scenes} == {"4": [MUG], "5": [CUP], "6": []}
    for said in ("skipped tasks, left out: 1", "only predictions", "no annotation", "or else the latest: 2"):
        assert said in warning


def test_predictions_alone_are_read_with_their_scores(write, read):
    predicted = annotation(result(box("cup"), "same", score=0.9), result(box("cup", 50), "same", score=0.4))
    [scene], warning = read(write("a.json", [{"data": {"image": "a.png"}, "predictions": [predicted]}]))
    assert [member.score for member in scene.objects] == [0.9, 0.4]
    assert "the predictions are read" in warning


def test_only_skipped_tasks_say_so(write, refusal):
    assert "skipped tasks, left out: 1" in refusal(write("a.json", [task(1, annotation(was_cancelled=True))]))


@pytest.mark.parametrize("name", ["a.json", "a.csv"])
def test_the_minimal_forms(name, write, read, boxes):
    shape = {"x": 10, "y": 10, "width": 20, "height": 40, **SIZE}
    headings = ["annotation_id", "annotator", "bbox", "id", "image", "label", "lead_time", "updated_at"]
    rows = [
        ["", "", "", 1, "z.png", "", "", ""],
        [8, 2, [shape], 2, "a.png", [shape | {"labels": ["cup"]}], 1.5, "2024-02"],
        [9, 1, "", 3, "b.png", [box("mug", 50) | SIZE], 1.5, "2024-03"],
        [7, 1, "", 2, "a.png", [box("mug", 50) | SIZE], 1.5, "2024-01"],
    ]
    records = [{key: cell or None for key, cell in zip(headings, row, strict=True)} for row in rows]
    scenes, _ = read(write(name, records if name == "a.json" else as_table([headings, *rows])).parent)
    assert [(each.id, each.image, boxes(each)) for each in scenes] == [
        ("2", "a.png", [CUP]),
        ("3", "b.png", [MUG]),
    ]


def test_single_tasks_and_single_annotations(write, read, boxes):
    write("1.json", {"id": 1, "data": {"image": "a.png"}, "completions": [annotation(box("cup"))]})
    saved = annotation(box("mug", 50), id=9, was_cancelled=False, task={"id": 2, "data": {"image": "b.png"}})
    scenes, _ = read(write("9.json", saved).parent)
    assert [(each.id, each.image, boxes(each)) for each in scenes] == [
        ("1", "a.png", [CUP]),
        ("2", "b.png", [MUG]),
    ]


@pytest.mark.parametrize(
    ("written", "stored", "image"),
    [
        ("/data/upload/7/0a1b2c3d-desk.png", "images/0a1b2c3d-desk.png", "desk.png"),
        ("/data/upload/7/0a1b2c3d-my_desk.png", "my desk.png", "my_desk.png"),
        ("/data/local-files/?d=set%5Cmy%20desk.png", "set/my desk.png", "set/my desk.png"),
        ("https://example.com/a/desk.png?key=1", "images/desk.png", "a/desk.png"),
        ("s3://bucket/desk.png", "desk.png", "desk.png"),
    ],
)
def test_pictures(written, stored, image, write, picture, read, boxes):
    path = picture(stored)
    unsized = annotation(result(box("cup"), original_width=1, original_height=1))
    [scene], _ = read(write("a.json", [task(1, unsized, image=written)]))
    assert (scene.image, scene.image_path, boxes(scene)) == (image, str(path), [CUP])


def test_a_task_of_two_pictures_is_two_scenes(write, read, boxes):
    both = annotation(result(box("cup"), item_index=0), result(box("mug", 50), item_index=1))
    scenes, _ = read(write("a.json", [task(1, both, image=["a.png", "b.png"])]))
    assert [(each.id, each.image, boxes(each)) for each in scenes] == [
        ("1/image/0", "a.png", [CUP]),
        ("1/image/1", "b.png", [MUG]),
    ]


def test_a_video_gives_its_key_frames(write, read):
    def track(name, *keys):
        size = {"y": 0, "width": 10, "height": 10}
        return {
            "labels": [name],
            "sequence": [{"frame": at, "x": x, "enabled": on, **size} for at, x, on in keys],
        }

    tracks = annotation(
        track("car", (1, 0, True), (5, 40, False)), track("bus", (2, 70, True), (9, 70, True))
    )
    scenes, _ = read(
        write("a.json", [task(1, tracks) | {"data": {"video": "/data/upload/1/0a1b2c3d-road.mp4"}}])
    )
    assert {each.id: [member.box[0] for member in each.objects] for each in scenes} == {
        "1/1": [0],
        "1/2": [0.1, 0.7],
        "1/5": [0.4, 0.7],
        "1/9": [0.7],
    }
    assert {(each.video, each.normalized) for each in scenes} == {("road.mp4", True)}
