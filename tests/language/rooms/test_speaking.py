"""What a room's sentences mean, and which are said."""

import math

import pytest

import deixis
from deixis import ExpressionError, InputError, Scene, SceneObject
from deixis.language.families import FAMILIES
from deixis.language.rooms.families import ROOM_FAMILIES

NORTH = {"position": (0, 0, 1.5), "facing": (0, 1, 0)}


def thing(id, x, y, size=(0.5, 0.5, 1), bottom=0.0, **fields):
    """Its name is its id without the number."""
    position = (x, y, bottom + size[2] / 2)
    return SceneObject(id.rstrip("0123456789"), id=id, position=position, size=size, **fields)


def cup(id, x, y, bottom=0.75):
    return thing(id, x, y, (0.1, 0.1, 0.1), bottom)


def fits(scene, text, **options):
    """The certain matches, and after them the others, each with a question mark."""
    found = deixis.resolve(scene, text, **options)
    return " ".join([*found.certain, *[f"{id}?" for id in found.possible if id not in found.certain]])


def said(scene, **options):
    return {one.target: one.text or one.status for one in deixis.describe_all(scene, **options)}


STUDY = Scene(
    [
        thing("floor", 3, 2, (6, 4, 0.1), -0.1),
        thing("wall1", 3, -0.05, (6, 0.1, 3)),
        thing("wall2", -0.05, 2, (4, 0.1, 3), heading=math.pi / 2),
        thing("desk", 3, 0.4, (1.6, 0.8, 0.75), facing=(0, 1, 0)),
        thing("sofa", 3, 3.5, (2, 0.9, 0.8)),
        thing("basket", 5.5, 2, (0.5, 0.5, 0.4)),
        thing("chair1", 3, 1.3),
        thing("chair2", 4.3, 0.6),
        thing("chair3", 0.3, 0.3),
        cup("cup1", 2.6, 0.4),
        cup("cup2", 3, 0.4, 0),
        cup("cup3", 5.5, 2, 0.02),
        cup("cup4", 3, 3.5, 0.4),
        thing("picture1", 3, 0.02, (1, 0.04, 0.6), 1.4),
        thing("picture2", 0.02, 3, (0.04, 0.5, 0.3), 1.5),
    ]
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the cup on the desk", "cup1"),
        ("the cup on top of the sofa", "cup4"),
        ("the cup under the desk", "cup2"),
        ("the cup inside the basket", "cup3"),
        ("the object supporting a cup and next to a chair", "desk floor?"),
        ("the desk with a cup on top", "desk"),
        ("the picture above the desk", "picture1"),
        ("the desk below a picture", "desk"),
        ("the picture on the wall", "picture1 picture2"),
        ("the chair next to the desk", "chair1 chair2"),
        ("the chair between the desk and the sofa", "chair1 chair2?"),
        ("the chair nearest to the basket", "chair2"),
        ("the chair second closest to the basket", "chair1"),
        ("the chair farthest from the basket", "chair3"),
        ("the chair nearest to the desk", "chair1? chair2?"),
        ("the chair in the corner", "chair3"),
        ("the chair against the wall", "chair3 chair2?"),
        ("the largest picture", "picture1"),
        ("the shorter picture", "picture2"),
        ("the highest cup", "cup1"),
        ("the chair in front of the desk", "chair1"),
        ("the chair to the left of the desk as seen from the front", "chair2 chair1?"),
        ("facing the desk, the chair on the right", "chair3 chair1?"),
        ("Facing the front of the desk, the chair that is on the left of it.", "chair2 chair1?"),
        ("the chair behind the sofa", "chair1? chair2? chair3?"),
        ("the leftmost chair", "chair1? chair2? chair3?"),
        ("the chair in front of me", "chair1? chair2? chair3?"),
        ("chair(z0) & distance:far:1:chair(z0, z1) & basket(z1)", "chair3"),
    ],
)
def test_meanings_with_no_viewer(text, expected):
    assert fits(STUDY, text) == expected


def test_what_is_said_with_no_viewer():
    sentences = said(STUDY)
    assert [sentences[id] for id in ("cup1", "cup2", "cup3", "cup4", "chair3", "wall1", "floor")] == [
        "the cup on the desk",
        "the cup under the desk",
        "the cup in the basket",
        "the cup on the sofa",
        "the chair in the corner",
        "skipped",
        "skipped",
    ]


def test_nearest_goes_by_the_gap_and_not_the_centres():
    scene = Scene([thing("table", 0, 0, (4, 1, 1)), thing("chair1", 2.4, 0), thing("chair2", 0, 1.5)])
    assert fits(scene, "the chair nearest to the table") == "chair1"
    assert not any("nearest" in (one.text or "") for one in deixis.describe_all(scene, variants=9))


def test_small_things_need_a_smaller_lead():
    scene = Scene([cup("jar", 0, 0), cup("cup1", 0.15, 0), cup("cup2", -0.27, 0)])
    assert fits(scene, "the cup nearest to the jar") == "cup1"


def test_left_and_right_go_by_bearing():
    scene = Scene([cup("cup1", 1, 1), cup("cup2", 2, 10), cup("cup3", 0, -2)], viewer=NORTH)
    front = scene.replace(objects=scene.objects[:2])
    assert (fits(front, "the leftmost cup"), fits(front, "the right cup")) == ("cup2", "cup1")
    assert fits(scene, "the leftmost cup") == "cup2? cup3?"
    assert fits(scene, "the cup behind the robot") == "cup3"
    assert fits(scene, "the cup in front of me") == "cup2 cup1?"
    assert fits(scene, "the cup nearest to you") == "cup1"


def test_directions_go_by_the_axes_where_there_is_no_viewer():
    objects = [cup("cup1", 1, 1), cup("cup2", 2, 10), cup("jar", 1.5, 1)]
    scene = Scene(objects, directions={"right": (1, 0, 0), "front": (0, -1, 0)})
    assert (said(scene)["cup1"], fits(scene, "the rearmost cup")) == ("the left cup", "cup2")
    assert fits(scene, "the cup to the left of the jar") == "cup1"


def test_the_viewer_is_a_landmark_like_any_other():
    scene = Scene(
        [thing("door", 0, 4), thing("box1", 0, 2), thing("box2", 0.8, -0.1), thing("box3", 0, 6)],
        viewer=NORTH,
    )
    assert fits(scene, "the box between me and the door") == "box1"
    assert fits(scene, "the box between the door and the robot") == "box1"
    assert said(scene, without="rank,nearest")["box1"] == "the box between you and the door"
    assert fits(scene, "the box beside me") == "box2 box1?"


def test_a_flat_thing_is_not_taller():
    books = [thing("book1", 0, 0, (0.3, 0.2, 0.02)), thing("book2", 1, 0, (0.3, 0.2, 0.1))]
    assert fits(Scene(books), "the taller book") == "book1? book2?"


def test_a_point_is_not_higher_for_being_a_taller_things_centre():
    points = [SceneObject("can", position=(x, 0, z)) for x, z in ((0, 0.35), (3, 0.7))]
    assert fits(Scene(points, up=(0, 0, 1)), "the highest can") == "0? 1?"


def test_a_robot_in_the_scene_is_the_robot():
    scene = Scene(
        [cup("cup1", 0, 3), cup("cup2", 0, 1), thing("robot", 0, 2, facing=(0, 1, 0))], viewer=NORTH
    )
    assert fits(scene, "the cup in front of the robot") == "cup1"


def test_a_frame_is_named_where_two_disagree():
    boxes = [thing("box1", 0, 5), thing("box2", 0, 3)]
    away = Scene([*boxes, thing("cart", 0, 4, facing=(0, 1, 0))], viewer=NORTH)
    assert fits(away, "the box in front of the cart") == "box1"
    assert fits(away, "the box in front of the cart from where you are") == "box2"

    def by_sides(scene, **options):
        records = deixis.describe_all(scene, variants=9, without="rank,nearest,between", **options)
        return {one.text for one in records if one.target == "box2" and one.relation_count == 1} - {
            "the box in front of another box"
        }

    assert by_sides(away) == {
        "the box at the back of the cart",
        "the box in front of the cart from where you are",
    }
    assert by_sides(away, viewer="none") == {"the box behind the cart"}
    assert by_sides(away.replace(objects=[*boxes, thing("cart", 0, 4, facing=(0, -1, 0))])) == {
        "the box in front of the cart"
    }


def test_what_a_wall_hides_is_not_counted():
    cups = [cup("cup1", -3, 6), cup("cup2", 0, 2), cup("cup3", 1, 2)]
    assert fits(Scene(cups, viewer=NORTH), "the second cup from the left") == "cup2"
    assert fits(Scene(cups, viewer=NORTH), "the middle cup") == "cup2"
    walled = Scene([*cups, thing("wall", 0, 4, (10, 0.1, 3))], viewer=NORTH)
    assert fits(walled, "the second cup from the left") == "cup2? cup3?"


def test_a_class_is_counted_within_a_room():
    vases = [
        thing(f"vase{number}", 5 * number, 0, (0.2, 0.2, height), room=room)
        for number, (height, room) in enumerate(
            [(2, "hall"), (1, "Room 12"), (0.3, "Room 12"), (0.1, "hall")]
        )
    ]
    scene = Scene([*vases, thing("vase4", 30, 0, room="master bedroom")])
    record = deixis.describe(scene, "vase1")
    assert record.text.lower() == "the bigger vase in room 12"
    assert fits(scene, record.program) == "vase1"
    assert fits(scene, "the vase that is in the hall") == "vase0 vase3"
    assert (
        fits(scene.replace(objects=[*vases, thing("vase4", 30, 0)]), "vase in the hall")
        == "vase0 vase3 vase4?"
    )


def test_scenery_plurals_and_names_that_hold_another():
    names = ["object", "office chair", "chair", "kitchen cabinets", "lamp", "stairs"]
    scene = Scene([thing(name, 2 * place, 0) for place, name in enumerate(names)])
    sentences = said(scene)
    assert fits(scene, "the chair") == "office chair chair"
    assert deixis.describe(scene, "object").same_name_rivals == 0
    assert [sentences[name] for name in ("object", "chair", "kitchen cabinets", "lamp")] == [
        "skipped",
        "the chair nearest to the kitchen cabinets",
        "the kitchen cabinets",
        "the lamp",
    ]


def test_a_pile_may_hold_a_rival_anywhere_in_its_box():
    others = [thing("door", 0, 0), cup("book1", 1, 0), cup("book2", 5, 0)]
    scene = Scene([*others, thing("book3", 4.4, 0, (2, 0.3, 0.3), crowd=True)])
    assert fits(scene, "the book nearest to the door") == "book1"
    assert fits(scene, "the book farthest from the door") == "book2? book3?"


def test_a_plural_name_is_one_thing_and_a_rival_of_its_singular():
    scene = Scene([thing("door", 0, 0), cup("book", 1.5, 0), thing("books", 4, 0, (0.5, 0.3, 0.3), 0.75)])
    assert fits(scene, "the book") == "book books?"
    assert said(scene, without="size,comparative")["books"] == "the books farthest from the door"


def test_what_has_no_box_or_no_place_may_be_anywhere():
    more = [SceneObject("cup", id="point", position=(5, 3, 1)), SceneObject("cup", id="lost")]
    scene = STUDY.replace(objects=[*STUDY.objects, *more])
    assert fits(scene, "the cup on the desk") == "cup1 point? lost?"
    assert fits(scene, "the cup next to the desk") == "cup1? cup2? lost?"
    assert (
        fits(scene.replace(relations=[("lost", "on top of", "desk")]), "cup on the desk")
        == "cup1 lost point?"
    )


def test_a_record_keeps_its_viewer():
    scene = Scene([cup("cup1", -1, 2), cup("cup2", 1, 2)])
    records = deixis.describe_all(scene, viewer="0,0,1:0,1,0")
    assert [one.text for one in records] == ["the cup on your left", "the cup on your right"]
    assert {one.outcome for one in deixis.check(records, [scene])} == {"ok"}
    assert {one.outcome for one in deixis.check(records, [scene], viewer="0,4,1:0,-1,0")} == {"wrong"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"viewer": "1,2"}, "as 1,2,1.5:0,1,0"),
        ({"viewer": "1,2,3:1,0,0:4,5,6"}, "as 1,2,1.5:0,1,0"),
        ({"viewer": "1,2,nan"}, "as 1,2,1.5:0,1,0"),
        ({"viewer": "1,2,3:0,0,0"}, "facing has no length"),
        ({"viewer": "1,2,3:0,0,1"}, "no left or right"),
        ({"viewer": NORTH, "language": "paper"}, "natural language only"),
        ({"confidence": 0.9}, "--confidence is for pictures"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        deixis.describe_all(Scene([thing("cup", 0, 0, score=0.9)]), **options)


def test_a_picture_has_no_viewer_and_none_of_a_rooms_words():
    picture = Scene.from_boxes([[0, 0, 90, 90]], ["cup"])
    with pytest.raises(InputError, match="no object here has a 3D position"):
        deixis.describe(picture, 0, viewer=NORTH)
    with pytest.raises(ExpressionError):
        deixis.resolve(picture, "the cup on your left")
    assert "contact" not in deixis.describe(picture, 0).settings["config"]["margins"]
    assert "contact" in deixis.describe(STUDY, "desk").settings["config"]["margins"]


def test_too_large_a_room_is_refused():
    with pytest.raises(InputError, match="limit in 3D is 2,500"):
        deixis.describe(Scene([cup(f"cup{number}", number, 0) for number in range(2501)]), "cup0")


def test_the_loft(data):
    (loft,) = deixis.load(data / "rooms/loft")
    records = deixis.describe_all(loft)
    hard = [one for one in records if one.same_name_rivals and one.status != "skipped"]
    assert sum(one.status == "unique" for one in hard) >= 0.8 * len(hard)
    assert {one.outcome for one in deixis.check(records, [loft])} == {"ok"}
    assert records[111].text == "the painting above the TV"


def test_no_cost_or_margin_has_two_defaults():
    for table in ("costs", "margins"):
        entries = {entry for one in (*FAMILIES, *ROOM_FAMILIES) for entry in getattr(one, table).items()}
        assert len(entries) == len(dict(entries))


def test_repeated_detections_are_one_object():
    """The third has the same box in the picture, but stands behind."""
    seen = {"box": (10, 10, 50, 90)}
    first, again = thing("bin1", 0, 2, score=0.7, **seen), thing("bin2", 0.01, 2.01, score=0.9, **seen)
    scene = Scene([first, again, thing("bin3", 0, 4, score=0.8, **seen)], viewer=NORTH)
    assert fits(scene, "the bin") == "bin2 bin3"
    assert deixis.describe(scene, "bin1").reason == "the same as object bin2"
    assert fits(Scene([thing("bin1", 0, 2), thing("bin2", 0, 2)]), "the bin") == "bin1 bin2"


def test_a_negative_swaps_a_listed_relation_only_for_another_that_is_said():
    robots = [(0, "red"), (0.6, "blue"), (4, "red"), (2.4, "blue")]
    things = [thing(f"robot{at}", x, 0, attributes=[color]) for at, (x, color) in enumerate(robots)]
    relations = [("robot2", "holding", "robot0"), ("robot3", "on", "robot2")]
    room = Scene(things, relations=relations, up=(0, 0, 1))
    records = deixis.describe_all(room, variants=8, negatives=8, closed_world=True)
    assert any("holding" in (one.text or "") for one in records)
    assert {verdict.outcome for verdict in deixis.check(records, [room])} == {"ok"}
