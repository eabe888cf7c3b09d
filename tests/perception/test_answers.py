"""Answers to the question of a record that isn't sure enough."""

import math

import pytest

import deixis
from deixis import InputError, Scene, SceneObject


def cup(id, x, score=1.0, **colors):
    scores = {"color": colors} if colors else {}
    return SceneObject("cup", id=id, box=(x, 100, x + 50, 150), score=score, attribute_scores=scores)


def interview(objects, replies, calibration, level=0.9):
    """The questions that were asked, and the last record."""
    scene, answers = Scene(objects, width=600, height=400), {}
    for reply in (*replies, None):
        record = deixis.describe(scene, "a", confidence=level, calibration=calibration, answers=answers)
        answers = answers if reply is None else answers | {record.question: reply}
    return list(answers), record


@pytest.mark.parametrize(
    ("objects", "replies", "text"),
    [
        ([cup("a", 50, 0.7)], ["yes"], "the cup"),
        ([cup("a", 50, 0.7)], [True], "the cup"),
        ([cup("a", 50, red=0.6, blue=0.4), cup("b", 54, blue=1.0)], ["Yep."], "the red cup"),
        ([cup("a", 50, red=0.6, green=0.4), cup("b", 54, blue=1.0)], ["nope"], "the green cup"),
        ([cup("a", 50), cup("b", 54, 0.4)], ["yes"], "the cup"),
        ([cup("a", 50), cup("b", 54)], ["yes", "red", "it's blue"], "the red cup"),
    ],
)
def test_an_answer_gives_the_sentence(face_value, objects, replies, text):
    asked, record = interview(objects, replies, face_value())
    assert None not in asked
    assert (record.status, record.text) == ("likely", text)


def test_an_answer_may_take_the_object_away(face_value):
    _, record = interview([cup("a", 50, 0.7)], [False], face_value())
    assert (record.status, record.reason) == ("skipped", "too weak: the chance that it is real is 0%")


@pytest.mark.parametrize(
    ("objects", "reply"), [([cup("a", 50, 0.7)], "I don't know"), ([cup("a", 50), cup("b", 54)], "no")]
)
def test_no_question_is_asked_twice(face_value, objects, reply):
    _, record = interview(objects, [reply], face_value())
    assert (record.status, record.question) == ("not_found", None)


def test_an_answer_bears_on_the_other_detections_by_bayes_rule(face_value):
    """A weaker box is seldom real where a stronger one is, so to vouch for it casts doubt on that one."""
    scene = Scene([cup("a", 50, 0.8), cup("b", 60, 0.5)], width=600, height=400)
    overlap = 40 / 60
    both, weaker_alone = 0.8 / (1 + math.exp(4 * overlap)), 0.2 * 0.5
    options = {"confidence": 0.99, "calibration": face_value(repeat=-4)}
    stronger = deixis.describe(scene, "a", answers={"Is object b really there": "yes"}, **options)
    assert stronger.status == "skipped"
    assert int(stronger.reason[-3:-1]) / 100 == pytest.approx(both / (both + weaker_alone), abs=0.04)


def test_a_missed_object_can_be_ruled_out(face_value):
    asked, record = interview([cup("a", 50)], ["no"], face_value(missed=1.0))
    assert (asked, record.text) == (["did the detector miss a cup?"], "the cup")


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"is the bowl red?": "yes"}, "isn't one of its questions"),
        ({"is the cup really there?": "purple"}, "must be yes, no or"),
        ({"what color is the cup?": "yes"}, "must be a color"),
        ({"is the cup really there?": "yes", "is the cup really a cup?": "no"}, "can't be 'no'"),
        (["yes"], "must map each question"),
    ],
)
def test_answers_that_cannot_be_used(face_value, answers, message):
    calibration = face_value()
    with pytest.raises(InputError, match=message):
        deixis.describe(
            Scene([cup("a", 50, 0.7)]), "a", confidence=0.9, calibration=calibration, answers=answers
        )


def test_the_command_takes_answers(command, face_value, tmp_path):
    deixis.save(Scene([cup("a", 50, 0.7)]), tmp_path / "seen.json")
    line = "describe", tmp_path / "seen.json", "--confidence", 0.9, "--calibration", face_value()
    assert "is the cup really there?" in command(*line)[1]
    assert "the cup (99% sure)" in command(*line, "--answer", "is the cup really there? yes")[1]
    assert "a question and its answer" in command(*line, "--answer", "yes")[2]
    assert "--answer is for --confidence" in command(*line[:2], "--answer", "is it? yes")[2]
