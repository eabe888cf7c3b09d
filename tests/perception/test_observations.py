"""Words and answers as observations, against every world of a small scene written out by hand."""

import itertools
import math
import re

import pytest

import deixis
from deixis import Dialogue, Scene, SceneObject

SLIP, STRAY, UNMET, MISSAID = 0.08, 0.15, 0.02, 0.02  # as the manual gives them
CUPS = {"a": (50, 0.9, 0.45), "b": (250, 0.55, 0.8), "c": (450, 1.0, 0.25)}
"""Where each is, and the chances that it is real and that it is red, not blue."""


def cup(id, x, **fields):
    return SceneObject("cup", id=id, box=(x, 100, x + 50, 150), **fields)


def table(objects):
    return Scene(objects, width=600, height=400)


def detected(cups=CUPS):
    return table(
        [
            cup(id, x, score=real, attribute_scores={"color": {"red": red, "blue": 1 - red}})
            for id, (x, real, red) in cups.items()
        ]
    )


class Enumeration:
    """A weight for each world and target. A world gives each cup a color, or None if it isn't there."""

    def __init__(self, request):
        self.weights, self.scenes = {}, {}
        for world in itertools.product([None, "red", "blue"], repeat=len(CUPS)):
            own = list(zip(CUPS.items(), world, strict=True))
            prior = math.prod(
                real * (red if color == "red" else 1 - red) if color else 1 - real
                for (_, (_, real, red)), color in own
            )
            scene = table([cup(id, x, attributes=[color]) for (id, (x, *_)), color in own if color])
            self.scenes[world], self.weights[world, None] = scene, prior * UNMET
            said = re.findall("red|blue", request)
            for id, chance in deixis.ground(scene, request).probabilities.items():
                is_true = set(said) <= set(scene.objects[scene.index(id)].attributes)
                self.weights[world, id] = prior * chance * (1 if is_true else MISSAID)

    def answer(self, turn, said):
        count, place = len(turn.programs), list(turn.answers).index(said)
        for world, target in self.weights:
            truths = [STRAY] * count + [1 - STRAY * count]
            if target:
                found = [deixis.resolve(self.scenes[world], program) for program in turn.programs]
                truths = [target in one.certain for one in found] + [False]
                truths = truths if any(truths) else [target in one.possible for one in found] + [True]
            true = truths[place] / sum(truths)
            self.weights[world, target] *= true * (1 - SLIP) + (1 - true) * SLIP / count

    def chance(self, holds):
        return sum(weight for key, weight in self.weights.items() if holds(*key)) / sum(self.weights.values())

    def meant(self):
        return {id: self.chance(lambda _, target, id=id: target == id) for id in CUPS}

    def of_cup(self, place):
        real = self.chance(lambda world, _: world[place])
        return real, self.chance(lambda world, _: world[place] == "red") / real


@pytest.mark.parametrize(
    ("request_", "choices", "places"),
    [
        ("the cup", False, [1, 0]),
        ("the red cup", False, [1, 0]),
        ("the red one", True, [0]),
        ("the left cup", True, [-1]),
    ],
)
def test_the_belief_matches_exact_enumeration(face_value, request_, choices, places):
    dialogue = Dialogue(detected(), calibration=face_value(), choices=choices, confidence=0.99)
    exact, turn = Enumeration(request_), dialogue.say(request_)
    for place in (*places, None):
        # Three standard errors of 2,000 worlds, with some to spare for uneven weights.
        assert turn.probabilities == pytest.approx(exact.meant(), abs=0.04)
        for at, id in enumerate(CUPS):
            assert (dialogue.chance(id), dialogue.chance(id, "red")) == pytest.approx(
                exact.of_cup(at), abs=0.05
            )
        if place is not None:
            exact.answer(turn, said := list(turn.answers)[place])
            turn = dialogue.say(said)


def test_ground_goes_through_the_same_worlds(face_value):
    found = deixis.ground(detected(), "the left red cup", calibration=face_value())
    assert found.probabilities == pytest.approx(Enumeration("the left red cup").meant(), abs=0.04)
    assert (
        found.probabilities
        == Dialogue(detected(), calibration=face_value()).say("the left red cup").probabilities
    )
    assert found.status == "ambiguous"


@pytest.mark.parametrize("lines", [["the red one"], ["the cup", "it's red"]])
def test_the_red_one_raises_the_chance_that_a_doubtful_cup_is_red(face_value, lines):
    dialogue = Dialogue(detected({"a": (50, 1.0, 0.4), "b": (450, 1.0, 0.01)}), calibration=face_value())
    assert dialogue.chance("a", "red") == pytest.approx(0.4, abs=0.04)
    turn = [dialogue.say(line) for line in lines][-1]
    assert turn.best == "a"
    assert dialogue.chance("a", "red") > 0.7


def test_what_was_learnt_of_the_scene_serves_the_next_request(face_value):
    dialogue = Dialogue(detected({"a": (50, 1.0, 0.4), "b": (450, 1.0, 0.01)}), calibration=face_value())
    before = dialogue.say("the blue cup").probabilities["a"]
    dialogue.say("start over, the red cup")
    assert dialogue.say("never mind, the blue cup").probabilities["a"] < before * 0.8


def test_a_weak_detection_that_is_asked_for_becomes_real(face_value):
    scene = table([cup("a", 50, score=0.99), SceneObject("book", id="b", box=(300, 90, 400, 200), score=0.2)])
    dialogue = Dialogue(scene, calibration=face_value())
    turn = dialogue.say("the book")
    assert (turn.best, dialogue.chance("b") > 0.8) == ("b", True)


def test_what_is_meant_may_have_been_missed(face_value):
    """With n missed cups, each of the 1 + n is as likely."""
    found = deixis.ground(table([cup("a", 50, score=1.0)]), "the cup", calibration=face_value(missed=1.0))
    assert found.probabilities["a"] == pytest.approx(1 - math.exp(-1), abs=0.05)


def test_a_sentence_of_ours_finds_its_object_however_doubtful_the_rest(face_value):
    """In most worlds another cup is the third."""
    scene = table([cup(id, 20 + 70 * id, score=0.55 if id < 3 else 1.0) for id in range(8)])
    said = deixis.describe(scene, 2)
    found = deixis.ground(scene, said.text, calibration=face_value())
    assert (said.text, found.best, found.status) == ("the third cup from the left", "2", "unique")
