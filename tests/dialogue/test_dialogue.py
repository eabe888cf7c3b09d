import io
import json
import math
import random

import pytest
from scenes import picture, random_picture, thing

import deixis
from deixis import Dialogue, InputError, Scene, SceneObject
from deixis.cli import main

PAIR = picture(
    thing("cup", 100, attributes=["red"]), thing("cup", 500, attributes=["blue"]), thing("laptop", 300)
)
ROW = picture(*[thing("cup", x) for x in (60, 190, 320, 450, 580)], thing("bowl", 320, 400))


def talk(scene, *lines, **options):
    dialogue = Dialogue(scene, **options)
    return [dialogue.say(line) for line in lines]


def answer_for(turn, target):
    return next((said for said, ids in turn.answers.items() if target in ids), "I don't know")


def play(scene, opening, answer, **options):
    dialogue = Dialogue(scene, **options)
    turns = [dialogue.say(opening)]
    while not turns[-1].done:
        assert len(turns) <= 20, list(map(str, turns))
        turns.append(dialogue.say(answer(turns[-1], len(turns))))
    return turns


def test_a_proved_request_needs_no_question():
    (turn,) = talk(PAIR, "grab the red cup")
    assert (turn.done, turn.status, turn.best, turn.text) == (True, "unique", "0", "The red cup.")


@pytest.mark.parametrize(
    "answer", ["not the left one or the middle one", "neither the left nor the middle", "right of the laptop"]
)
def test_an_answer_that_rules_out_two(answer):
    scene = picture(*ROW.objects[:5:2], thing("laptop", 450))
    turn = talk(scene, "the cup", answer)[-1]
    assert turn.best == "4"
    assert turn.probabilities["4"] > 0.75


def test_a_request_is_for_its_own_noun():
    for text in ("not the red cup, the laptop", "give the cup the laptop"):
        assert talk(PAIR, text)[0].best == "2"


def corners(name):
    return picture(*[thing(name, x, y) for x in (90, 550) for y in (90, 390)])


@pytest.mark.parametrize(
    ("scene", "choices", "question"),
    [
        (picture(*PAIR.objects[:2]), True, "The red one or the blue one?"),
        (picture(*PAIR.objects[:2]), False, "Do you mean the red cup?"),
        (picture(*ROW.objects[:5:2]), True, "The left one, the middle one or the right one?"),
        (corners("cup"), False, "Is it on the left?"),
        (corners("person"), False, "Is it someone on the left?"),
        (picture(thing("skis", 100), thing("skis", 500)), True, "The left skis or the right skis?"),
        (picture(thing("cup", 100), thing("apple", 500)), True, "The cup or the apple?"),
        (Scene([SceneObject("cup", [color]) for color in ["red", "blue"] * 2]), True, "Is it red or blue?"),
    ],
)
def test_questions_are_what_a_person_would_ask(scene, choices, question):
    assert talk(scene, "", choices=choices)[0].question == question


def test_listed_relations_are_asked_of():
    objects = [SceneObject(name) for name in ("man", "man", "hat", "man", "hat", "man")]
    scene = Scene(objects, [(0, "wearing", 2), (3, "wearing", 4)], closed_world=True)
    (turn,) = talk(scene, "the man", choices=False)
    assert (turn.question, turn.answers["yes"]) == ("Is he wearing a hat?", ["0", "3"])


@pytest.mark.parametrize(
    ("reply", "best"),
    [
        ("the red one", "0"),
        ("Blue!", "1"),
        ("the second", "1"),
        ("the one on the right", "1"),
        ("not the red one", "1"),
        ("actually, get me the laptop", "2"),
    ],
)
def test_free_answers_to_a_choice(reply, best):
    asked, last = talk(PAIR, "grab the mug", reply)
    assert (asked.question, last.done, last.best) == ("The red one or the blue one?", True, best)


@pytest.mark.parametrize(
    ("reply", "best"), [("yep", "0"), ("the other one", "1"), ("no, the right one", "1"), ("it's blue", "1")]
)
def test_free_answers_to_yes_or_no(reply, best):
    asked, last = talk(picture(*PAIR.objects[:2]), "", reply, choices=False)
    assert (asked.question, last.done, last.best) == ("Do you mean the red cup?", True, best)


def test_words_that_fit_several_get_a_question_however_likely_one_is():
    scene = picture(thing("dog", 320, 260, 400, 400), thing("dog", 20, 20, 20, 20))
    assert not talk(scene, "the dog", confidence=0.51)[0].done


def test_a_place_is_counted_among_the_candidates():
    colors = ["blue", "red", "red", "blue"]
    scene = picture(*[thing("cup", 100 + 140 * at, attributes=[color]) for at, color in enumerate(colors)])
    assert talk(scene, "the red cup", "the one further left")[-1].best == "1"


def test_the_end_can_be_corrected_and_a_new_request_begins_anew():
    turns = talk(PAIR, "the cup", "red", "thanks", "no, the other one", "now the red cup", "nope")
    assert [turn.best for turn in turns[1:5]] == ["0", "0", "1", "0"]
    assert all(turn.done for turn in turns[1:5])
    assert turns[-1].probabilities["0"] < 0.2


def test_a_request_that_is_not_understood_does_not_repeat_the_last_object():
    turns = talk(PAIR, "the red cup", "now grab the zxqvb", "no")
    assert [(turn.status, turn.best) for turn in turns] == [("unique", "0"), *[("no_match", None)] * 2]


def test_corrections_bring_no_question_back():
    dialogue = Dialogue(ROW, choices=False)
    turns = [dialogue.say("the cup")]
    while turns[-1].status != "no_match" and len(turns) < 30:
        turns.append(dialogue.say("no" if turns[-1].done else "yes"))
    asked = [turn.question for turn in turns if turn.question]
    assert sum(turn.done for turn in turns) > 2
    assert len(set(asked)) == len(asked)


def test_a_name_may_begin_like_an_answer():
    scene = picture(thing("cup", 100), thing("no parking sign", 300), thing("parking sign", 500))
    assert talk(scene, "the cup", "No parking sign")[-1].best == "1"


def test_a_room_is_asked_about_in_its_own_words():
    def solid(name, x, y, z, *size):
        return SceneObject(name, position=(x, y, z), size=size)

    table, cups = (
        solid("table", 0, 0, 0.4, 1, 1, 0.8),
        [solid("cup", x, 0, z, 0.1, 0.1, 0.1) for x, z in ((0, 0.85), (3, 0.05))],
    )
    *asked, last = play(Scene([table, *cups]), "the cup", lambda turn, _: answer_for(turn, "1"))
    assert "on the table" in asked[0].question
    assert (last.status, last.best) == ("likely", "1")


def test_words_that_cannot_be_checked_are_named_and_change_nothing():
    first, second = talk(ROW, "the cup", "the striped one")
    assert second.unchecked == ["striped"]
    assert second.text.startswith("I can't check 'striped'. ")
    assert second.probabilities == first.probabilities
    assert second.question not in (None, first.question)


def test_twins_are_not_told_apart():
    scene = picture(thing("cup", 100), thing("cup", 102), thing("cup", 500))
    *asked, last = play(scene, "the cup", lambda turn, _: answer_for(turn, "0"))
    assert 1 <= len(asked) <= 2
    assert (last.status, last.text) == ("ambiguous", "I can't tell objects 0, 1 apart.")


@pytest.mark.parametrize("scene", [PAIR, picture()])
def test_what_is_not_there(scene):
    (turn,) = talk(scene, "the giraffe")
    assert (turn.done, turn.status, turn.best) == (True, "no_match", None)


def test_refusing_everything_ends_on_none_of_these():
    assert play(PAIR, "the cup", lambda *_: "no")[-1].status == "no_match"


def test_any_will_do():
    turn = talk(PAIR, "the cup", "either")[-1]
    assert (turn.done, turn.status, turn.text[:14]) == (True, "ambiguous", "Then I'll take")


@pytest.mark.parametrize("choices", [True, False])
@pytest.mark.parametrize(
    "reply", ["yes", "no", "I don't know", "the other one", "", "blah", "the cup", "\0\ud800"]
)
def test_no_reply_makes_it_loop(reply, choices):
    asked = [turn.question for turn in play(ROW, "the cup", lambda *_: reply, choices=choices)]
    assert len(set(asked)) == len(asked) <= 21


@pytest.mark.parametrize("target", "01234")
def test_it_recovers_from_a_wrong_answer(target):
    def answer(turn, number):
        true = answer_for(turn, target)
        return true if number > 1 else "no" if true == "yes" else "yes"

    assert play(ROW, "the cup", answer, choices=False, confidence=0.97)[-1].best == target


def test_each_question_parts_the_objects_as_it_claims():
    """Against `resolve`, on the program and, for a description, on the words that were asked."""
    chance, questions, spare, wrong = random.Random(5), 0, 0, []
    for number in range(40):
        words = ["cup", "cup", "cup", "person", "book"], ["red", "blue", "open"], ["on"]
        scene = random_picture(chance, *words, chance.randint(3, 9), closed_world=number % 2 == 0)
        target = chance.choice([one for one in scene.objects if not one.crowd])
        *asked, last = play(
            scene, "", lambda turn, _, id=target.id: answer_for(turn, id), choices=number % 3 > 0
        )
        for turn in asked:
            *options, otherwise = turn.answers
            found = [deixis.resolve(scene, program) for program in turn.programs]
            for said, own in zip(options, found, strict=True):
                others = {id for one in found if one is not own for id in one.possible}
                assert set(turn.answers[said]) == set(own.certain) - others
            fitting = {id for one in found for id in one.possible}
            assert set(turn.answers[otherwise]) == {one.id for one in scene.objects} - fitting
            if turn.question.startswith("Do you mean"):
                assert deixis.resolve(scene, turn.question[12:-1]) == found[0]
            assert sum(turn.probabilities.values()) <= 1 + 1e-9
        questions, spare = questions + len(asked), spare + math.log2(len(scene.objects)) + 1 - len(asked)
        wrong += [number] * (last.status == "likely" and last.best != target.id)
    assert (wrong, questions > 60, spare > 0) == ([], True, True)


def test_banned_families_are_not_asked_in():
    assert talk(PAIR, "the cup", without="attribute")[0].question == "The left one or the right one?"


def test_chances_on_labels_are_what_they_say():
    dialogue = Dialogue(PAIR)
    assert [dialogue.chance(0, word) for word in (None, "red", "blue", "cup", "open")] == [1, 1, 0, 1, None]


def test_bad_input():
    with pytest.raises(TypeError, match="expected a Scene"):
        Dialogue("kitchen.json")
    with pytest.raises(InputError, match=r"above 0\.5"):
        Dialogue(PAIR, confidence=0.2)
    with pytest.raises(InputError, match="natural language only"):
        Dialogue(PAIR, language="paper")
    with pytest.raises(InputError, match="detections, with their scores"):
        Dialogue(PAIR, calibration="mine.json")
    dialogue = Dialogue(PAIR)
    dialogue.say("the cup")
    with pytest.raises(TypeError, match="expected a text"):
        dialogue.say(True)
    with pytest.raises(InputError, match="the limit is"):
        dialogue.say("no " * 100_000)
    assert dialogue.say("the blue one").best == "1"


def test_the_command(tmp_path, monkeypatch, capfd):
    deixis.save(PAIR, tmp_path / "pair.json")

    def run(typed, *options):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed)))
        with pytest.raises(SystemExit) as ended:
            main(["talk", str(tmp_path / "pair.json"), *options])
        assert ended.value.code == 0
        return capfd.readouterr().out.splitlines()

    question, end, proved = run(b"\xef\xbb\xbfthe cup\r\n\r\nblue\r\nthe laptop\nquit\nthe cup\n")
    assert (question, proved) == ("The red one or the blue one?", "The laptop. (object 2, proved)")
    assert end.startswith("The blue cup. (object 1, 9")
    turns = list(map(json.loads, run(b"the cup\nred", "--json")))
    assert [(turn["done"], turn["answers"]) for turn in turns] == [
        (False, {"the red one": ["0"], "the blue one": ["1"], "neither": ["2"]}),
        (True, {}),
    ]
