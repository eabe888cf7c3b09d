"""People's words in pictures."""

import json
import random

import pytest
from scenes import picture, random_picture, thing

import deixis
from deixis import InputError, Scene, SceneObject
from deixis.listening.hearing import LONGEST_TEXT

DESK = picture(
    thing("cup", 80, 250, id="left"),
    thing("cup", 300, 255, id="middle"),
    thing("cup", 590, 265, id="right"),
    thing("laptop", 410, 240, 140, 160, id="laptop"),
    thing("person", 180, 200, 130, 380, id="person"),
    thing("couch", 320, 420, 600, 110, id="couch"),
)


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("grab the left cup", "left"),
        ("Could you please bring me the leftmost cup? Thanks!", "left"),
        ("THE LFET CUP", "left"),
        ("cup 2nd from right", "middle"),
        ("second from left cup", "middle"),
        ("the sofa", "couch"),
        ("the lap top", "laptop"),
        ("There are three cups. Take the one in the middle.", "middle"),
        ("of the three cups, the rightmost", "right"),
        ("cup right of laptop", "right"),
        ("the cup on the laptop's right", "right"),
        ("the closest cup to the laptop", "middle"),
        ("find the cup that is between the person and the laptop", "middle"),
        ("the laptop next to the cup", "laptop"),
    ],
)
def test_what_is_proved(text, best):
    found = deixis.ground(DESK, text)
    assert (found.status, found.best, found.unchecked) == ("unique", best, [])
    assert deixis.resolve(DESK, found.reading) == deixis.Matches([best], [best])


@pytest.mark.parametrize(
    ("text", "best", "unchecked"),
    [
        ("the guy", "person", ["guy"]),
        ("the lady in the blue shirt", "person", ["lady", "in the blue shirt"]),
        ("grab the left mug", "left", ["mug"]),
        ("the chipped cup on the far right", "right", ["chipped"]),
        ("the left cup with a spoon in it", "left", ["with a spoon in it"]),
        ("the laptop facing the camera", "laptop", ["facing the camera"]),
        ("the red laptop", "laptop", ["red"]),
        ("the laptop that isn't open", "laptop", ["isn't open"]),
        ("the cup farthest from the person", "right", []),
        ("the cup closest to the guy", "left", ["guy"]),
    ],
)
def test_what_is_only_likely(text, best, unchecked):
    found = deixis.ground(DESK, text)
    assert (found.best, found.unchecked) == (best, unchecked)
    assert found.status == "likely"


@pytest.mark.parametrize("text", ["the cup", "the red cup", "the cups", "not the left cup", "noun:cup(z0)"])
def test_what_fits_several(text):
    found = deixis.ground(DESK, text)
    assert found.status == "ambiguous"
    assert found.probabilities["middle"] + found.probabilities["right"] > 0.5


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "   ",
            "?!",
            "the",
            "asdfgh qwerty",
            "la taza de la izquierda",
            "die linke Tasse",
            "左边的杯子",
            "🙂",
            "\0\x1b[2J",
        ),
        *("the zebra", "grab the stapler", "the fourth cup from the left", "the laptop left of the person"),
    ],
)
def test_what_fits_nothing(text):
    found = deixis.ground(DESK, text)
    assert (found.status, found.best) == ("no_match", None)


@pytest.mark.parametrize(
    ("text", "best", "unchecked"),
    [
        ("put the left cup on the couch", "left", ["on the couch"]),
        ("place the cup on the right next to the person", "right", ["next to the person"]),
        ("move the left cup to the right of the laptop", "left", ["to the right of the laptop"]),
        ("pick up the left cup and take it to the laptop", "left", ["to the laptop"]),
        ("give the person the laptop", "laptop", ["the person"]),
        ("the right cup, sorry, I mean the left one", "left", ["right"]),
        ("the couch, no wait, the laptop", "laptop", ["couch"]),
        ("I left my laptop", "laptop", ["left my"]),
        ("the laptop's screen", "laptop", ["'s screen"]),
        ("a photo of a laptop", "laptop", ["photo"]),
        ("person 5", "person", ["5"]),
        ("the laptop and the couch", "laptop", ["couch"]),
        ("the laptop that is yours", "laptop", ["yours"]),
        ("the laptop behind you", "laptop", ["behind you"]),
        ("the top of the laptop", "laptop", []),
        ("the laptop slightly to the right", "laptop", ["slightly"]),
        ("the cup furthest from the left", "right", []),
        ("not the couch, the laptop", "laptop", []),
        ("not the left cup, the laptop", "laptop", ["not the left cup"]),
        ("the laptop instead of the couch", "laptop", []),
    ],
)
def test_words_that_dont_describe_the_object_prove_nothing(text, best, unchecked):
    found = deixis.ground(DESK, text)
    assert (found.status, found.best, found.unchecked) == ("likely", best, unchecked)


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("bring the cup to the right of the laptop", "right"),
        ("take the closest cup to the laptop", "middle"),
        ("bring the left cup to me", "left"),
        ("look at the left cup", "left"),
        ("the cup on my left", "left"),
        ("all right, get the left cup right away", "left"),
    ],
)
def test_what_only_looks_like_an_aside(text, best):
    found = deixis.ground(DESK, text)
    assert (found.status, found.best) == ("unique", best)


@pytest.mark.parametrize(
    "text",
    [
        "the cup right there",
        "the cup, right?",
        "get the cup right now",
        "move the cup to the left",
        "bring back the cup",
    ],
)
def test_a_place_that_isnt_the_objects(text):
    found = deixis.ground(DESK, text)
    assert (found.status, found.reading) == ("ambiguous", "noun:cup(z0)")


@pytest.mark.parametrize(
    "text",
    [
        "not the laptop",
        "anything but the laptop",
        "don't grab the laptop",
        "the thing that isn't a couch or a laptop",
        "left of the laptop",
    ],
)
def test_the_noun_that_isnt_meant(text):
    found = deixis.ground(DESK, text)
    assert found.status != "unique"
    assert found.probabilities["laptop"] < 0.02


def test_sizes_are_compared_with_a_landmark():
    scene = picture(
        thing("cup", 100, 240, 80, 80, attributes=["red"]),
        thing("cup", 300, 240, 55, 55, attributes=["blue"]),
        thing("cup", 500, 240, 120, 120, attributes=["blue"]),
    )
    assert deixis.ground(scene, "the cup smaller than the red one").best == "1"
    assert deixis.ground(scene, "the cup that is bigger than the red cup").best == "2"
    assert deixis.ground(scene, "the smallest mug").best == "1"
    found = deixis.ground(scene, "the smaller of the two blue cups")
    assert (found.status, found.best) == ("unique", "1")


@pytest.mark.parametrize(
    ("names", "text", "best"),
    [
        (["white-king", "black-king", "black-knight"], "the king that isn't white", "1"),
        (["white-king", "black-king", "black-knight"], "the white knight", None),
        (["small-vehicle", "ship", "plane"], "the small vehicle", "0"),
        (["Pepsi 500ml", "cola_330ml", "cola_330ml"], "the pepsi", "0"),
        (["cola_zero_330ml", "cola_330ml", "cola_330ml"], "cola zero", "0"),
        (["cola_330ml", "cola_zero_330ml"], "a cola", "0"),
        (["Lay's Classic", "cola_330ml", "cola_330ml"], "the lays", "0"),
        (["head & shoulders", "cola_330ml", "cola_330ml"], "head and shoulders", "0"),
        (["M&M's", "cola_330ml", "cola_330ml"], "get the M&M's please", "0"),
        (["Safety Vest", "Safety Vest", "NO-Safety Vest"], "the right vest", "1"),
    ],
)
def test_names_of_several_words(names, text, best):
    scene = picture(*[thing(name, 120 + 200 * at) for at, name in enumerate(names)])
    assert deixis.ground(scene, text).best == best


def test_who_lacks_something():
    people = [thing("Person", x, 260, 120, 380) for x in (100, 320, 530)]
    names = zip(["NO-Hardhat", "Hardhat", "Hardhat"], (100, 320, 530), strict=True)
    scene = picture(*people, *[thing(name, x, 90, 50, 40) for name, x in names])
    for text in ("the worker without a hard hat", "the person not wearing a helmet"):
        assert deixis.ground(scene, text).probabilities["0"] > 0.6


def test_materials():
    scene = picture(thing("cube", 100, attributes=["metal"]), thing("cube", 300, attributes=["rubber"]))
    assert deixis.ground(scene, "the cube made of metal").status == "unique"
    found = deixis.ground(scene, "the shiny cube")
    assert (found.best, found.unchecked) == ("0", ["shiny"])


def test_labels_confirm_and_deny():
    scene = picture(thing("cup", 100, attributes=["blue"]), thing("cup", 300, attributes=["green"]))
    assert deixis.ground(scene, "hand me the green one").best == "1"
    assert deixis.ground(scene, "the cup that is not green").best == "0"
    with_oven = scene.replace(objects=[*scene.objects, thing("oven", 500, 200, 200, 200, id="oven")])
    assert deixis.ground(with_oven, "the red cup").status == "no_match"


def test_a_place_counts_among_those_that_fit():
    colours = ["blue", "red", "red"]
    scene = picture(*[thing("cup", 100 + 200 * at, attributes=[colour]) for at, colour in enumerate(colours)])
    assert deixis.ground(scene, "get the red mug on the left").best == "1"
    assert deixis.ground(scene, "the non-blue cup on the left").best == "1"


def test_listed_relations_are_used():
    people = [thing("man", 150, 240, 100, 300), thing("man", 250, 240, 100, 300), thing("hat", 200, 100)]
    for wearer in "01":
        found = deixis.ground(picture(*people, relations=[(wearer, "wearing", 2)]), "guy wearing a hat")
        assert (found.best, found.unchecked) == (wearer, [])


def test_a_scene_of_listed_facts_alone():
    scene = Scene(
        [SceneObject("cube"), SceneObject("cube"), SceneObject("sphere")], [(1, "left", 2)], closed_world=True
    )
    assert deixis.ground(scene, "pick up the shiny block left of the ball").best == "1"


def test_a_users_own_names():
    scene = picture(thing("plt", 100), thing("plt", 500), thing("Reach_Truck", 300), thing("tote", 400))
    config = {"nouns": {"readable": {"plt": "pallet"}, "synonyms": [["tote", "skep"]]}}
    for text, best in [
        ("fetch the right palet", "1"),
        ("the reach truck", "2"),
        ("the pallet by the skep", "1"),
    ]:
        assert deixis.ground(scene, text, config=config).best == best


def test_a_place_on_a_shelf():
    scene = picture(*[thing("can", 40 + 70 * x, 100 + 140 * y, 50, 90) for y in range(3) for x in range(8)])
    assert deixis.ground(scene, "top row, sixth dented can from the left").best == "5"


def test_a_rival_that_isnt_labelled_spoils_the_proof():
    assert deixis.ground(DESK, "grab the laptop", incomplete="laptop").status == "likely"


def test_limits():
    assert deixis.ground(picture(), "the cup").status == "no_match"
    with pytest.raises(InputError, match="the limit is 2,000"):
        deixis.ground(DESK, "cup " * LONGEST_TEXT)
    assert sum(deixis.ground(DESK, "left " * 390).probabilities.values()) < 1
    with pytest.raises(TypeError, match="expected a text"):
        deixis.ground(DESK, None)


NAMES, COLOURS = ["cup", "man", "person", "table", "left hand"], ["red", "blue", "small"]
WORDS = """
    the a cup cups man guy table one it its them left right top middle big smaller corner row second last
    two of from to on in with without not and that is 's , . ? next near nearest farthest between behind
    facing standing me picture red blue wearing grab there if far side front 7 xqzv
""".split()


@pytest.mark.parametrize(
    "options", [{}, {"style": "plain"}, {"register": "terse"}, {"wording": "paper"}, {"language": "paper"}]
)
def test_our_own_sentences_ground_to_their_targets(options):
    chance, count = random.Random(0), 0
    for _ in range(12):
        scene = random_picture(chance, NAMES, COLOURS, ["on"], 6)
        for record in deixis.describe_all(scene, variants=2, **options):
            if record.status == "unique":
                found = deixis.ground(scene, record.text, language=options.get("language", "natural"))
                assert (found.status, found.best) == ("unique", record.target), record.text
                count += 1
    assert count > 30


def test_any_words_give_chances_and_every_proof_holds():
    chance, proved = random.Random(1), 0
    for _ in range(25):
        scene = random_picture(chance, NAMES, COLOURS, ["on"] * chance.randrange(2), chance.randint(1, 7))
        for _ in range(50):
            text = " ".join(chance.choices(WORDS, k=chance.choice([1, 2, 2, 3, 3, 5, 8, 14])))
            found = deixis.ground(scene, text)
            assert all(0 <= one <= 1 for one in found.probabilities.values()), text
            assert sum(found.probabilities.values()) < 1
            assert "xqzv" not in text or "xqzv" in " ".join(found.unchecked), text
            if found.status == "unique":
                assert deixis.resolve(scene, found.reading) == deixis.Matches([found.best], [found.best]), (
                    text
                )
                proved += 1
    assert proved > 10


def test_peoples_sentences(data):
    """Not blind. It shows weights that no longer suit the words or the features."""
    scenes = {scene.id: scene for scene in deixis.load(data / "refcoco/instances.json")}
    rows = [json.loads(line) for line in (data / "refcoco/refcoco_val.jsonl").read_text().splitlines()[:400]]
    right = [deixis.ground(scenes[row["scene"]], row["text"]).best == row["target"] for row in rows]
    assert sum(right) / len(right) > 0.72


@pytest.mark.parametrize(
    "landmark",
    [
        "next to the leftmost",
        "next to the one on the left",
        "beside the first from the left",
        "next to the one that is closest to the lamp",
        "after the left one",
    ],
)
def test_a_landmark_without_a_noun_keeps_its_own_place(landmark):
    cups = [thing("cup", 80 + 140 * at, 250, 80, 100, id=f"cup{at}") for at in range(4)]
    assert deixis.ground(picture(*cups, thing("lamp", 40, 60)), f"the cup {landmark}").best == "cup1"
