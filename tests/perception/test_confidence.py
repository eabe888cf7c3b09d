import itertools
import math
import re
import subprocess
import sys
from pathlib import Path

import pytest

import deixis
from deixis import InputError, Scene, SceneObject
from deixis.api.confidence import likely_speaker
from deixis.api.options import Options
from deixis.english.programs import read
from deixis.language.view import CERTAIN, POSSIBLE
from deixis.search.matching import fitting


def thing(id, x, score=1.0, name="cup", y=100, **colors):
    scores = {"color": colors} if colors else {}
    return SceneObject(name, id=id, box=(x, y, x + 50, y + 50), score=score, attribute_scores=scores)


def table(*objects):
    return Scene(objects, width=600, height=400)


def about(chance):
    """Three standard errors of 400 worlds."""
    return pytest.approx(chance, abs=3 * math.sqrt(chance * (1 - chance) / 400) + 0.005)


def test_the_confidence_is_the_chance_that_the_target_is_real_and_no_rival_is(face_value):
    scene = table(thing("a", 50, 0.9), thing("b", 400, 0.2))
    said, weak = deixis.describe_all(scene, confidence=0.6, calibration=face_value())
    assert (said.status, said.text, said.confidence, said.optimal) == (
        "likely",
        "the cup",
        about(0.9 * 0.8),
        True,
    )
    assert (weak.status, weak.reason[:8]) == ("skipped", "too weak")


def test_a_higher_level_buys_a_word_against_a_doubtful_rival(face_value):
    scene = table(thing("a", 50, red=0.99, blue=0.01), thing("b", 400, 0.3, red=0.1, blue=0.9))
    cheap, sure = (
        deixis.describe(scene, "a", confidence=level, calibration=face_value()) for level in (0.6, 0.9)
    )
    assert (cheap.text, cheap.confidence) == ("the cup", about(0.7))
    assert (sure.text, sure.confidence) == ("the red cup", about(0.99 * (1 - 0.3 * 0.1)))


def test_missed_objects_count_against_a_sentence(face_value):
    said = deixis.describe(table(thing("a", 50)), "a", confidence=0.5, calibration=face_value(missed=0.3))
    assert (said.text, said.confidence) == ("the cup", about(math.exp(-0.3)))


def test_a_second_box_of_one_object_is_a_duplicate(face_value):
    scene = table(thing("a", 50, 0.99), thing("b", 58, 0.9))
    said, second = deixis.describe_all(scene, confidence=0.9, calibration=face_value(repeat=-20))
    assert (said.text, second.status, second.reason) == ("the cup", "skipped", "the same as object a")


@pytest.mark.parametrize(
    ("objects", "question", "rivals"),
    [
        ([thing("a", 50, red=0.6, blue=0.4), thing("b", 54, blue=1.0)], "is the left cup red?", []),
        ([thing("a", 50), thing("b", 54, 0.4)], "are the left cup and the right cup the same object?", ["b"]),
        ([thing("a", 50), thing("b", 54)], "do the left cup and the right cup differ in color?", ["b"]),
        ([thing("a", 50, red=1.0), thing("b", 54, red=1.0)], None, ["b"]),
        ([thing("a", 50, 0.7)], "is the cup really there?", []),
    ],
)
def test_a_failure_names_the_fact_that_would_settle_it(face_value, objects, question, rivals):
    failed = deixis.describe(table(*objects), "a", confidence=0.9, calibration=face_value())
    assert (failed.status, failed.text, failed.confidence) == ("not_found", None, None)
    assert (failed.question, failed.rivals) == (question, rivals)


CROWDED = table(
    thing("a", 20, red=0.9, blue=0.1),
    thing("b", 140, 0.95, red=0.5, blue=0.5),
    thing("c", 260, 0.3, red=0.8, blue=0.2),
    thing("d", 380, red=0.1, blue=0.9),
    thing("e", 200, 0.97, "book"),
    thing("f", 445, 0.9, "bowl"),
)


def one_by_one(speaker):
    """Each drawn world as a scene of plain labels. An object's id is its slot."""
    draws = speaker.draws
    for world, labels in enumerate(draws.label.T.tolist()):
        yield table(
            *[
                SceneObject(
                    draws.labels[label].name,
                    draws.labels[label].attributes,
                    id=str(slot),
                    box=draws.geometry[0][:, slot, world].tolist(),
                )
                for slot, label in enumerate(labels)
                if label >= 0
            ]
        )


def times_right(worlds, expression, slot):
    found = [deixis.resolve(world, expression) for world in worlds]
    return sum(each.certain == each.possible == [str(slot)] for each in found)


@pytest.fixture
def speaker(face_value):
    def make(level, **options):
        options |= {"confidence": level, "calibration": face_value(missed=0.05)}
        return likely_speaker(CROWDED, Options.of(options)), options

    return make


def test_all_worlds_at_once_are_as_the_interpreter_sees_each(speaker):
    speaker, _ = speaker(0.8)
    worlds = list(itertools.islice(one_by_one(speaker), 40))
    for text in (
        "the red cup",
        "the second cup from the left",
        "the leftmost blue cup",
        "the largest cup",
        "the cup on the left",
        "the cup nearest to a book",
        "the cup to the left of a cup that is to the left of a bowl",
        "the cup between a book and a bowl",
    ):
        program = read(text, speaker.reading, lambda: None)
        at_once = [
            speaker.drawn.worlds.unpack(fitting(speaker.drawn, program, side)) for side in (CERTAIN, POSSIBLE)
        ]
        assert at_once[POSSIBLE].any()
        for number, world in enumerate(worlds):
            found = deixis.resolve(world, text)
            slots = [list(map(str, side[:, number].nonzero()[0])) for side in at_once]
            assert slots == [found.certain, found.possible], text


def test_no_cheaper_sentence_reaches_the_level(speaker):
    """Against the sentences of one object, judged by the interpreter in one world after another."""
    speaker, options = speaker(0.7, max_vars=1, without="size,region")
    worlds = list(one_by_one(speaker))
    costs = {"the cup": 1, "the blue cup": 2, "the second cup from the left": 5, "the rightmost cup": 4}
    said = deixis.describe(CROWDED, "d", **options)
    chances = {text: times_right(worlds, text, speaker.view.places["d"]) / 401 for text in costs}
    best = min([text for text in costs if chances[text] >= 0.7], key=costs.get)
    assert (said.text, said.cost, said.optimal) == (best, costs[best], True)
    assert said.confidence == pytest.approx(chances[best], abs=1e-4)


def test_variants_and_negatives_each_have_their_own_confidence(speaker):
    speaker, options = speaker(0.6, variants=2, negatives=1, without="rank,size,nearest")
    worlds = list(one_by_one(speaker))
    records = [record for record in deixis.describe_all(CROWDED, **options) if record.target == "d"]
    assert [record.status for record in records] == ["likely", "likely", "no_target"]
    assert len({record.text for record in records}) == 3
    for record in records[1:]:
        if record.status == "likely":
            right = times_right(worlds, record.text, speaker.view.places["d"])
        else:
            right = sum(not deixis.resolve(world, record.text).possible for world in worlds)
        assert 0.6 <= record.confidence == pytest.approx(right / 401, abs=1e-4)


def test_relations_can_be_asked_for(face_value):
    said = deixis.describe(CROWDED, "d", confidence=0.6, min_relations=1, calibration=face_value())
    assert (said.status, said.relation_count) == ("likely", 1)


def test_limits_and_bans_are_kept(face_value):
    options = {"confidence": 0.8, "calibration": face_value()}
    assert deixis.describe(CROWDED, "a", **options).text == "the leftmost cup"
    assert "rank" not in deixis.describe(CROWDED, "a", without="rank", **options).families
    assert deixis.describe(CROWDED, "a", max_clauses=1, **options).status == "not_found"
    assert deixis.describe(CROWDED, "e", min_rivals=1, **options).status == "skipped"


def test_records_do_not_depend_on_order_company_or_jobs(face_value):
    options = {"confidence": 0.8, "calibration": face_value(missed=0.05)}
    together = deixis.describe_all(CROWDED, **options)
    assert deixis.describe(CROWDED, "d", **options) == together[3]
    backwards = deixis.describe_all(CROWDED.replace(objects=CROWDED.objects[::-1]), **options)[::-1]
    assert [(one.text, one.confidence) for one in backwards] == [
        (one.text, one.confidence) for one in together
    ]
    assert list(deixis.describe_many([CROWDED] * 3, jobs=2, **options)) == together * 3


def test_a_file_of_detections_needs_only_the_base_install(command, tmp_path):
    deixis.save(CROWDED, tmp_path / "seen.json")
    arguments = ["describe", str(tmp_path / "seen.json"), "--confidence", "0.5", "--json"]
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'greenlet', 'transformers', 'safetensors']));"
        "from deixis.cli import main; main(sys.argv[1:])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    assert '"status":"likely"' in done.stdout
    assert done.stderr.count("there is no calibration for these detections") == 1
    assert done.stdout == command(*arguments)[1]


def test_what_cannot_be_given_a_confidence_says_so(face_value):
    with pytest.raises(InputError, match="no object here has a score"):
        deixis.describe_all(Scene([SceneObject("cup")]), confidence=0.9)
    with pytest.raises(InputError, match=r"0\.999 at most"):
        deixis.describe_all(CROWDED, confidence=0.9999)
    with pytest.raises(InputError, match="--wording paper"):
        deixis.describe_all(CROWDED, confidence=0.9, wording="paper")
    throng = table(*[thing(number, number) for number in range(200)])
    assert (
        "too many detections" in deixis.describe(throng, 0, confidence=0.9, calibration=face_value()).reason
    )


@pytest.mark.parametrize("language", ["natural", "paper"])
def test_labels_crowds_and_detections_without_boxes_can_share_a_scene(face_value, language):
    objects = [
        SceneObject("cup", id="cup", score=0.95),
        SceneObject("book", id="book", point=(0.5, 0.5)),
        SceneObject("person", id="crowd", box=(0, 0, 1, 1), crowd=True, score=0.9),
        SceneObject(id="ghost", score=0.0),
    ]
    records = deixis.describe_all(
        Scene(objects, normalized=True),
        confidence=0.8,
        calibration=face_value(missed=0.01),
        language=language,
    )
    assert [record.text or record.status for record in records] == [
        "the cup",
        "the book",
        "skipped",
        "skipped",
    ]


def test_the_manuals_example_is_what_the_command_prints(command, tmp_path):
    page = (Path(__file__).parents[2] / "docs/guides/confidence.md").read_text("utf-8")
    (tmp_path / "desk.json").write_text(re.search(r'title="desk.json"\n(.*?)```', page, re.DOTALL)[1])
    shown = re.search(r"describe desk.json --confidence 0.8\n(.*?)```", page, re.DOTALL)[1]
    assert command("describe", tmp_path / "desk.json", "--confidence", 0.8)[1] == shown
