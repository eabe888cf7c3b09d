"""Which scene and which object a row is taken to mean."""

import pytest
from scenes import picture, thing

from deixis import InputError, Scene, SceneObject
from deixis.auditing.finding import SceneFinder
from deixis.auditing.targets import conventions, targets_of
from deixis.formats.sentences.sentence import Sentence

FINDER = SceneFinder(
    Scene([], id=id, image=image)
    for id, image in [
        ("309", "000000000309.jpg"),
        ("a", "train/desk.png"),
        ("b", "val/desk.png"),
        ("c", "train/Café.JPG"),
        ("0007", None),
        ("1", "2.jpg"),
        ("2", "1.jpg"),
    ]
)


@pytest.mark.parametrize(
    ("id", "image", "found"),
    [
        ("309", None, "309"),
        (None, "309", "309"),
        (None, "train2014/COCO_train2014_000000000309.jpg", "309"),
        ("309", "COCO_train2014_000000000309_4.jpg", "309"),
        ("val/desk.png", None, "b"),
        (None, "C:\\data\\val\\desk.jpg", "b"),
        (None, "cafe\u0301.jpg", "c"),
        ("7", None, "0007"),
        (None, "0007.png", "0007"),
        ("1", None, "1"),
        (None, "1.jpg", "2"),
        ("1", "1.jpg", "2"),
        ("a", "000000000309.jpg", "309"),
        ("a", "val/desk.png", "b"),
        ("99", "val/desk.png", "b"),
    ],
)
def test_a_scene_by_its_id_or_its_picture(id, image, found):
    assert FINDER.find(id, image) == found


@pytest.mark.parametrize(
    ("id", "image", "message"),
    [
        (None, None, "names no scene"),
        ("310", None, "no scene 310 .their first scene is 309, of 000000000309.jpg"),
        (None, "desk.png", "may be scene a or b"),
        (None, "val/Café.JPG", "no picture"),
        ("309", "other.jpg", "but that of scene 309 is"),
    ],
)
def test_no_scene_is_guessed(id, image, message):
    with pytest.raises(InputError, match=message):
        FINDER.find(id, image)


def test_the_only_scene_needs_no_name():
    assert SceneFinder([Scene([], id="only")]).find(None, None) == "only"


CUPS = picture(thing("cup", 96, 144, 64, 96), thing("cup", 320, 240, 64, 96), thing("cup", 330, 240, 64, 96))
NORMALIZED = Scene([SceneObject("cup", box=(0.1, 0.2, 0.2, 0.4))], normalized=True)


def meant(scene=CUPS, **fields):
    sentence = Sentence("line 1", **fields)
    found = conventions([(sentence, scene)] if sentence.boxes else [])
    return targets_of(sentence, scene, found.get(sentence.forms))


@pytest.mark.parametrize(
    "box",
    [
        (64, 96, 128, 192),
        (60, 100, 131, 188),
        (64, 96, 64, 96),
        (96, 144, 64, 96),
        (0.1, 0.2, 0.2, 0.4),
        (0.15, 0.3, 0.1, 0.2),
        (100, 200, 200, 400),
        (200, 100, 400, 200),
        (10, 20, 10, 20),
    ],
)
def test_a_box_in_any_convention(box):
    assert meant(boxes=[box]) == ["0"]


def test_a_box_on_a_picture_of_another_size():
    assert meant(boxes=[(576, 384, 704, 576)], size=(1280, 960)) == ["1"]
    assert meant(NORMALIZED, boxes=[(64, 96, 128, 192)], size=(640, 480)) == ["0"]


def test_one_convention_holds_for_the_whole_file():
    corners, stray = Sentence("", boxes=[(64, 96, 128, 192)]), Sentence("", boxes=[(288, 192, 64, 96)])
    found = conventions((each, CUPS) for each in (corners, corners, stray))
    with pytest.raises(InputError, match=r"no object of scene 0 has the box .* xyxy in pixels"):
        targets_of(stray, CUPS, found[()])


def test_an_id_holds_unless_the_box_is_clearly_anothers():
    assert meant(targets=["2"], boxes=[(286, 186, 354, 292)], forms=("xyxy",)) == ["2"]
    assert meant(targets=["2"], boxes=[(500, 400, 510, 410)], forms=("xyxy",)) == ["2"]
    assert meant(targets=["2"], boxes=[(288, 192, 352, 288)]) == ["1"]
    assert meant(targets=["9"], boxes=[(288, 192, 352, 288)]) == ["1"]


def test_several_ids_and_a_missing_one():
    assert meant(targets=["0, 2"]) == ["0", "2"]
    with pytest.raises(InputError, match="scene 0 has no object 9"):
        meant(targets=["0", "9"])
