import json
import math

import pytest

import deixis
from deixis import InputError, InputWarning, Scene, SceneObject
from deixis.perception import calibrate
from deixis.perception.mistakes.calibration import default_calibration, load_calibration
from deixis.perception.mistakes.evidence import Evidence
from deixis.perception.mistakes.matching import matched, paired


def test_a_simulated_detectors_mistakes_are_recovered(simulated):
    fitted = calibrate(*simulated(800, seed=0))
    typical = Evidence(simulated(1, seed=1)[0][0]).features.mean(axis=0)
    assert fitted.real.weights.score == pytest.approx(0.5, abs=0.05)
    assert math.exp(fitted.box.log_scale.of(typical)) == pytest.approx(0.04, rel=0.1)
    # A stray reading is any of about 3.4 names, its own among them.
    assert fitted.name.stray * (1 - 1 / 3.4) == pytest.approx(0.1, abs=0.03)
    assert math.exp(fitted.missed.log_rate.of(typical) + fitted.missed.if_real) == pytest.approx(
        0.05, rel=0.3
    )


def test_confidences_hold_on_other_images_where_thresholds_fail(command, simulated, tmp_path):
    for name, scenes in zip(("seen.json", "true.json"), simulated(300, seed=2), strict=True):
        deixis.save(scenes, tmp_path / name)
    fitted = tmp_path / "fitted.json"
    assert command("calibrate", tmp_path / "seen.json", tmp_path / "true.json", "-o", fitted)[0] == 0

    def outcomes(**options):
        for scene, truth in zip(*simulated(70, seed=3), strict=True):
            evidence = Evidence(scene)
            true = dict(
                zip([member.id for member in evidence.detections], matched(evidence, truth), strict=True)
            )
            for record in deixis.describe_all(scene, **options):
                if record.text:
                    found = deixis.resolve(truth, record.text, context=[scene])
                    yield found.certain == found.possible == [str(true[record.target])], record.confidence

    right, confidences = zip(*outcomes(confidence=0.75, calibration=fitted), strict=True)
    plain = [right for right, _ in outcomes()]
    assert len(right) > 80
    assert sum(right) / len(right) == pytest.approx(sum(confidences) / len(right), abs=0.08)
    assert sum(plain) / len(plain) < 0.75 < sum(right) / len(right)


def test_a_true_object_goes_to_the_strongest_box_or_the_nearest_centre():
    boxes = [(0, 0, 10, 10), (1, 0, 11, 10), (50, 50, 60, 60)]
    evidence = Evidence(Scene.from_boxes(boxes, ["cup"] * 3, [0.6, 0.9, 0.5], width=100, height=100))
    assert matched(evidence, Scene([])) == [None] * 3
    assert matched(evidence, Scene([SceneObject("cup", box=boxes[0])])) == [0, None, None]
    assert matched(evidence, Scene([SceneObject(point=(90, 90)), SceneObject(point=(56, 54))])) == [
        None,
        None,
        1,
    ]


def test_scenes_are_paired_by_image_and_brought_to_the_same_units():
    seen = [
        Scene([], id=id, image=image, width=200, height=100) for id, image in enumerate(["a.jpg", "b.jpg"])
    ]
    truth = Scene([SceneObject(box=(0.1, 0.1, 0.5, 0.5))], id=1, image="photos\\a.png", normalized=True)
    with pytest.warns(InputWarning, match="left out: b"):
        [(scene, converted)] = paired(seen, [truth])
    assert (scene.id, converted.objects[0].box) == ("0", (20, 10, 100, 50))


def test_data_that_can_teach_nothing_is_refused(simulated):
    seen, true = simulated(3, seed=0)
    for first, second, message in (
        (seen, true, "20 are needed"),
        (true, seen, "have no scores"),
        (seen, [true[0].replace(image="other.jpg")], "share no image"),
    ):
        with pytest.raises(InputError, match=message):
            calibrate(first, second)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"deixis_calibration": 3}, "its format is 3"),
        ({"deixis_calibration": None}, "isn't a file that `deixis calibrate` wrote"),
        ({"name": {"stray": 2}}, r"name\.stray"),
        ({"nmae": {}}, "nmae"),
    ],
)
def test_a_bad_calibration_file_is_refused(face_value, change, message):
    path = face_value()
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=message):
        load_calibration(path)


def test_known_detectors_have_their_own_defaults_and_others_get_a_warning():
    own = [
        default_calibration(name)
        for name in ("clevr", "facebook/detr-resnet-50", "google/owlvit-base-patch32")
    ]
    with pytest.warns(InputWarning, match="no calibration for someone/else"):
        assert default_calibration("someone/else") not in own
    assert [calibration.position is not None for calibration in own] == [True, False, False]
