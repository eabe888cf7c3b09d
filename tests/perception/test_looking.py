import numpy as np
import pytest
from perception.looked import LEFT, MIDDLE, RIGHT
from PIL import Image

import deixis
from deixis import InputError, InputWarning, SceneObject
from deixis.formats.bounds import OutsidePath
from deixis.perception import CropScorer, look
from deixis.perception.photos.pixels import COLORS


def seen(scene, **options):
    [looked] = look(scene, **options)
    return looked


def said(scene, **options):
    return [record.text or record.status for record in deixis.describe_all(scene, **options)]


def added(scene):
    return [(member.name, member.box) for member in scene.objects if member.doubt == "unlabelled"]


def test_an_unlabelled_namesake_is_a_rival_and_never_a_target(models):
    scene = models.scene(("dog", LEFT, "brown"), found=[("dog", RIGHT, 0.9)])
    looked = seen(scene, colors=None)
    assert (said(scene), said(looked)) == (["the dog"], ["the left dog", "skipped"])
    assert looked.objects[0] == scene.objects[0]
    assert deixis.resolve(looked, "the dog") == deixis.Matches(["0"], ["0", "unlabelled-1"])
    assert looked.looked == ("facebook/detr-resnet-50",)


@pytest.mark.parametrize(
    ("found", "is_rival"),
    [
        (("dog", (44, 204, 204, 364), 0.9), False),  # a duplicate
        (("dog", (40, 200, 110, 270), 0.3), False),  # a part
        (("dog", (20, 100, 330, 400), 0.3), False),  # a box around it and its surroundings
        (("dog", MIDDLE, 0.9), False),  # another name for the couch
        (("car", RIGHT, 0.9), False),  # no car is labelled anywhere
        (("dog", (500, 20, 520, 40), 0.15), False),  # a doubtful speck
        (("dog", RIGHT, 0.15), True),  # as doubtful, but large
        (("dog", (100, 280, 190, 360), 0.9), True),  # surely a second one, in front of it
        (("truck", RIGHT, 0.9, ("dog", 0.1)), True),
    ],
)
def test_which_detections_are_new_rivals(models, found, is_rival):
    scene = models.scene(("dog", LEFT, "brown"), ("couch", MIDDLE, "blue"), found=[found])
    assert added(seen(scene, colors=None)) == [("dog", found[1])] * is_rival


def test_a_crowd_or_a_point_accounts_for_a_detection(models):
    scene = models.scene(("dog", LEFT, "brown"), found=[("dog", MIDDLE, 0.9), ("dog", RIGHT, 0.9)])
    more = [SceneObject("dog", box=(230, 0, 420, 480), crowd=True), SceneObject("dog", point=(500, 300))]
    assert added(seen(scene.replace(objects=[*scene.objects, *more]))) == []


def test_names_are_sought_by_the_detector_that_knows_them(models):
    scene = models.scene(("sofa", LEFT, "red"), ("Fork_Lift", MIDDLE, "blue"), ("c07", (0, 0, 90, 90), None))
    models.recorded = [("couch", LEFT, 0.9), ("couch", RIGHT, 0.8), ("fork lift", (300, 20, 400, 120), 0.7)]
    with pytest.warns(InputWarning, match="aren't names to look for: c07"):
        looked = seen(scene, colors=None)
    assert added(looked) == [("sofa", RIGHT), ("Fork_Lift", (300, 20, 400, 120))]
    assert models.calls == [("find", []), ("find", ["fork lift"])]
    assert looked.objects[2].doubt is None


def test_what_cannot_be_made_out_stays_a_rival_and_is_no_landmark(models):
    dogs = [("dog", LEFT, "brown"), ("dog", RIGHT, "brown")]
    scene = models.scene(*dogs, ("car", (600, 300, 640, 360), None), ("car", (240, 20, 400, 180), "red"))
    looked = seen(scene, colors=None)
    unclear = deixis.describe(looked, 2)
    assert (unclear.status, unclear.look.doubt) == ("skipped", "cut off")
    assert deixis.resolve(looked, "the car").possible == ["2", "3"]
    for source, is_landmark in (scene, True), (looked, False):
        records = deixis.describe_all(source, variants=30)
        assert any("2" in record.witness[1:] for record in records if record.text) == is_landmark


def test_a_color_is_said_only_if_it_is_ruled_out_for_every_rival(models):
    cars = [("car", LEFT, "red"), ("car", MIDDLE, "blue"), ("car", RIGHT, "blue")]
    looked = seen(models.scene(*cars))
    assert said(looked)[0] == "the red car"
    assert "the blue car" not in said(looked, variants=10)
    # Of a rival with no box nothing is seen, whatever the labels' own world is.
    unseen = looked.replace(objects=[*looked.objects, SceneObject("car", id="x", point=(320, 20))])
    for is_closed in False, True:
        assert "the red car" not in said(unseen, variants=10, closed_world=is_closed)


def test_a_label_s_own_color_stands_and_a_lone_object_is_not_cropped(models):
    scene = models.scene(("car", LEFT, "red"), ("car", MIDDLE, "blue"), ("dog", RIGHT, "red"))
    scene = scene.replace(objects=[scene.objects[0].replace(attributes=["maroon"]), *scene.objects[1:]])
    assert [one.attributes for one in seen(scene).objects] == [("maroon",), ("blue",), ()]
    assert ("crops", 2) in models.calls


def test_people_have_clothing_and_no_color_gender_or_age(models):
    scene = models.scene(("person", LEFT, "red"), ("person", RIGHT, "blue"))
    with pytest.warns(InputWarning, match="aren't guessed: young, female, black"):
        looked = seen(scene, attributes="young, female, black")
    assert said(looked) == ["the person in a red top", "the person in a blue top"]
    assert {kind for one in looked.objects for kind, _ in one.attribute_scores} == {"clothing"}
    assert deixis.resolve(looked, "person wearing a red shirt").possible == ["0"]
    assert said(looked, without="clothing") == ["the left person", "the right person"]


def test_the_user_s_own_attributes(models):
    things = [("person", LEFT, "red"), ("person", RIGHT, "blue")]
    things += [("car", (40, 20, 200, 180), "red"), ("car", (440, 20, 600, 180), "blue")]
    looked = seen(models.scene(*things), attributes=["car: rusty", "wearing a hat"])
    assert {"the person wearing a hat", "the rusty car"} <= set(said(looked, variants=10))
    assert [one.attributes for one in looked.objects[::2]] == [
        ("in a red top", "wearing a hat"),
        ("red", "rusty"),
    ]
    with pytest.raises(InputError, match="--attributes takes words"):
        look(looked, attributes="car: ")


def test_a_plant_is_not_given_its_pot_s_color(models):
    looked = seen(models.scene(("pottedplant", LEFT, "black"), ("pottedplant", RIGHT, "red")))
    assert said(looked) == ["the left potted plant", "the right potted plant"]


def test_steel_is_not_called_white(models):
    looked = seen(models.scene(("spoon", LEFT, "white"), ("spoon", RIGHT, "red")))
    assert [member.attributes for member in looked.objects] == [(), ("red",)]


def test_a_gray_photo_gives_no_colors(models):
    scene = models.scene(("car", LEFT, "black"), ("car", RIGHT, "white"))
    Image.open(scene.image_path).convert("L").save(scene.image_path)
    assert not any(member.attribute_scores for member in seen(scene).objects)


def test_the_cache_goes_by_a_picture_s_content(models, tmp_path):
    scene = models.scene(("car", LEFT, "red"), ("car", RIGHT, "blue"))
    first = seen(scene)
    assert [call for call, _ in models.calls] == ["find", "crops", "texts"]
    models.calls.clear()
    Image.open(scene.image_path).save(moved := str(tmp_path / "moved.bmp"))
    assert seen(scene.replace(image_path=moved)).objects == first.objects
    assert models.calls == []
    Image.open(moved).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(moved)
    assert seen(scene.replace(image_path=moved)).objects[0].attributes == ("blue",)


def test_a_cache_that_cannot_be_used_is_named(models, tmp_path):
    (tmp_path / "looks-1.sqlite").write_text("not a database, but longer than its header would be" * 9)
    with pytest.raises(InputError, match=r"looks-1\.sqlite: the cache can't be used"):
        seen(models.scene(("car", LEFT, "red")), cache=tmp_path)


def test_scaled_and_turned_pictures_and_fractions_give_the_same(models, tmp_path):
    scene = models.scene(("dog", LEFT, "brown"), found=[("dog", RIGHT, 0.9)])
    for scale, frame in (
        (0.5, {"width": 320, "height": 240}),
        (1 / np.array([640, 480] * 2), {"normalized": True}),
    ):
        smaller = scene.replace(objects=[scene.objects[0].replace(box=np.multiply(LEFT, scale))], **frame)
        [(_, box)] = added(seen(smaller))
        assert box == pytest.approx(np.multiply(RIGHT, scale), abs=1e-5)
    exif = Image.Exif()
    exif[0x0112] = 6
    upright = Image.open(scene.image_path)
    for number, stored in enumerate([upright.transpose(Image.Transpose.ROTATE_90), upright]):
        stored.save(path := str(tmp_path / f"turned{number}.png"), exif=exif)
        assert seen(scene.replace(image_path=path)).objects == seen(scene).objects
    assert [call for call, _ in models.calls].count("find") == 1


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"image_path": None}, "wasn't found"),
        ({"image_path": __file__}, "isn't an image"),
        ({"image_path": OutsidePath("/elsewhere.png")}, "outside the data set"),
        ({"height": 640}, "is 640 by 480, but its labels say 640 by 640"),
    ],
)
def test_a_scene_without_its_picture_never_passes_as_looked_at(models, changes, cause):
    good = models.scene(("dog", LEFT, "brown"))
    bad = good.replace(id="bad", **changes)
    with pytest.warns(InputWarning, match=f"weren't looked at, kept as labelled: 1 .*scene bad.*{cause}"):
        kept, looked = look([bad, good])
    assert kept == bad
    assert ["look" in deixis.describe(one, 0).to_dict() for one in (kept, looked)] == [False, True]
    with pytest.raises(InputError, match=f"no picture can be looked at.*{cause}"):
        seen(bad)


def test_a_scene_is_looked_at_once_and_in_the_natural_language(models):
    looked = seen(models.scene(("dog", LEFT, "brown")))
    with pytest.raises(InputError, match="looked at already"):
        seen(looked)
    with pytest.raises(InputError, match="needs the natural language"):
        deixis.describe(looked, 0, language="paper")


def test_records_hold_of_the_plain_labels_until_those_change(models):
    scene = models.scene(("car", LEFT, "red"), ("car", RIGHT, "blue"), ("person", MIDDLE, "green"))
    records = deixis.describe_all(seen(scene), variants=10, negatives=2)
    assert [(one.id, one.holds) for one in records[0].look.seen] == [("0", True), ("1", False)]
    assert any(record.status == "no_target" and record.look.seen for record in records)
    assert {verdict.outcome for verdict in deixis.check(records, [scene])} == {"ok"}

    def outcome(*objects):
        return next(deixis.check(records[:1], [scene.replace(objects=objects)])).outcome

    red, blue, _ = scene.objects
    assert outcome(red, blue, SceneObject("car", id="new", box=(0, 0, 50, 50))) == "ambiguous"
    assert outcome(red, blue.replace(box=MIDDLE)) == "ambiguous"
    assert outcome(red.replace(attributes=["green"]), blue) == "wrong"


def test_unchecked_words_are_weighed_against_the_crops(models):
    for paints, rusty in (("red", "blue"), "0"), (("blue", "red"), "1"):
        looked = seen(models.scene(("car", LEFT, paints[0]), ("car", RIGHT, paints[1])))
        assert deixis.ground(looked, "the rusty car").status == "ambiguous"
        found = deixis.ground(looked, "the rusty car", crops=CropScorer())
        assert (found.best, found.status, found.unchecked) == (rusty, "likely", ["rusty"])


def test_a_confidence_keeps_an_unlabelled_rival(models, face_value):
    scene = models.scene(("dog", LEFT, "brown"), found=[("dog", RIGHT, 0.9)])
    scene = scene.replace(objects=[scene.objects[0].replace(score=0.99)])
    options = {"confidence": 0.9, "calibration": face_value()}
    assert said(scene, **options) == ["the dog"]
    assert said(seen(scene, colors=None), **options) == ["the leftmost dog", "skipped"]


def test_a_confidence_doubts_a_color_that_was_ruled_out(models, face_value):
    scene = models.scene(("car", LEFT, "red"), ("car", RIGHT, "blue"))
    scores = [{"red": 0.99, "blue": 0.01}, {"red": 0.2, "blue": 0.8}]
    cars = [
        one.replace(score=0.999, attribute_scores={"color": own}, not_attributes=[min(own, key=own.get)])
        for one, own in zip(scene.objects, scores, strict=True)
    ]
    record = deixis.describe(scene.replace(objects=cars), 0, confidence=0.6, calibration=face_value())
    assert (record.text, record.confidence) == ("the red car", pytest.approx(0.79, abs=0.06))


def test_nothing_is_counted_by_a_model_s_word_or_called_small(models):
    cars = [("car", LEFT, "blue"), ("car", MIDDLE, "red"), ("car", RIGHT, "red")]
    looked = seen(models.scene(*cars))
    small = [
        SceneObject("car", id=left, box=(left, 20, left + 60, 80), not_attributes=["red"])
        for left in (100, 300)
    ]
    looked = looked.replace(objects=[*looked.objects, *small])
    wordings = {"the leftmost red car", "the small car to the left", "the big car second from the left"}
    assert wordings <= set(said(looked.replace(looked=()), variants=40, max_vars=1))
    assert wordings.isdisjoint(said(looked, variants=40, max_vars=1))


@pytest.mark.parametrize(
    ("name", "both"), [("car", "the left red car"), ("person", "the left person in a red top")]
)
def test_a_look_that_some_rival_shares_is_said_beside_a_place(models, name, both):
    scene = models.scene((name, LEFT, "red"), (name, MIDDLE, "red"), (name, RIGHT, "blue"))
    looked = seen(scene)
    records = deixis.describe_all(looked, variants=2)
    assert [record.text for record in records[:2]] == [f"the left {name}", both]
    assert (records[1].status, records[1].optimal) == ("unique", False)
    assert {verdict.outcome for verdict in deixis.check(records, [scene])} == {"ok"}
    assert deixis.resolve(looked, both) == deixis.resolve(looked, records[1].program)
    assert (deixis.ground(looked, both).best, deixis.ground(looked, both).status) == ("0", "unique")
    assert both not in said(looked, variants=10, without="attribute")
    alike = seen(models.scene((name, LEFT, "red"), (name, RIGHT, "red")))
    assert not any("red" in text for text in said(alike, variants=10))


def test_a_model_s_word_finds_no_landmark(models):
    things = [("person", LEFT, "red"), ("person", RIGHT, "blue")]
    things += [("dog", (40, 20, 200, 180), "brown"), ("dog", (440, 20, 600, 180), "brown")]
    records = deixis.describe_all(seen(models.scene(*things)), variants=30)
    of_dogs = [record.text for record in records if record.name == "dog"]
    assert any("person" in text for text in of_dogs)
    assert not any(" top" in text.partition("person")[2] for text in of_dogs)


@pytest.mark.parametrize(("other", "is_ruled_out"), [("orange", False), ("blue", True)])
def test_a_close_color_is_harder_to_rule_out(models, monkeypatch, other, is_ruled_out):
    chances = np.array([{other: 0.7, "red": 0.2}.get(color, 0.01) for color in COLORS])
    monkeypatch.setattr("deixis.perception.photos.looks.chances", lambda *_: chances)
    looked = seen(models.scene(("car", LEFT, other), ("car", RIGHT, other)))
    assert ("red" in looked.objects[0].not_attributes) == is_ruled_out


def test_the_paper_s_wording_adds_no_color_of_a_model_s(models):
    scene = models.scene(("car", LEFT, "red"), ("car", RIGHT, "blue"))
    records = deixis.describe_all(seen(scene), variants=10, wording="paper")
    assert "The target object is a car. The target object is on the left." in [one.text for one in records]
    assert {verdict.outcome for verdict in deixis.check(records, [scene])} == {"ok"}


def labelled(scene, word):
    return scene.replace(objects=[scene.objects[0].replace(attributes=[word]), *scene.objects[1:]])


@pytest.mark.parametrize(("word", "is_told_apart"), [("white", False), ("in a green top", True)])
def test_a_top_s_color_says_nothing_of_its_wearer_s(models, word, is_told_apart):
    looked = seen(labelled(models.scene(("person", LEFT, "red"), ("person", RIGHT, "blue")), word))
    assert ("the person in a blue top" in said(looked, variants=10)) == is_told_apart
    assert deixis.resolve(looked, "the white person").possible == ["0", "1"]


def test_a_record_keeps_the_color_that_rules_out_a_label_s_word(models):
    scene = labelled(models.scene(("car", LEFT, "gray"), ("car", RIGHT, "red")), "silver")
    record = deixis.describe(seen(scene), 0)
    assert (record.text, [(one.id, one.word) for one in record.look.seen]) == (
        "the silver car",
        [("1", "red")],
    )
    assert next(deixis.check([record], [scene])).outcome == "ok"


def test_a_look_is_checked_under_a_class_s_code(models):
    scene = models.scene(("/m/0k4j", LEFT, "red"), ("/m/0k4j", RIGHT, "blue"))
    with pytest.warns(InputWarning, match="aren't names"):
        record = deixis.describe(seen(scene), 0)
    named = scene.replace(objects=[one.replace(name="car", category_id=one.name) for one in scene.objects])
    assert "red" in record.text
    assert next(deixis.check([record], [named])).outcome == "ok"


def test_lists_of_attributes_as_people_type_them(models):
    scene = models.scene(("car", LEFT, "red"), ("car", RIGHT, "blue"))
    for typed in "Car: Rusty; wearing a hat;", "wearing a hat\r\n\r\ncars : rusty,\r\n", "car: rusty, old":
        assert seen(scene, attributes=typed).objects[0].attributes == ("red", "rusty")
    with pytest.warns(InputWarning, match="names that no label has: dor"):
        look(scene, attributes="dor: open")
    with pytest.warns(InputWarning, match="aren't guessed: grey, dark, toddler$"):
        look(scene, attributes="grey, dark, toddler, wearing dark glasses")


def test_a_listener_takes_a_color_that_was_ruled_out_as_it_would_a_label_s(models):
    scene = models.scene(("car", LEFT, "red"), ("car", RIGHT, "blue"))
    scores = {"color": {"white": 0.2}}
    cars = [one.replace(attribute_scores=scores, not_attributes=["white"]) for one in scene.objects]
    assert (
        deixis.ground(scene.replace(objects=cars, looked=["a model"]), "the white car").status == "no_match"
    )
