import math
import os

import pytest
import torch
import transformers
from PIL import Image

import deixis
from deixis import InputError
from deixis.perception import perceive
from deixis.perception.photos.detector import PhotoDetector

downloads = pytest.mark.skipif(os.environ.get("DEIXIS_TEST_MODELS") != "1", reason="set DEIXIS_TEST_MODELS=1")
PHOTO = Image.new("RGB", (200, 100), "teal")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A real architecture, whose heads are set so that each query finds the same cup."""
    config = transformers.YolosConfig(
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        image_size=[32, 32],
        num_detection_tokens=3,
        id2label={0: "bowl", 1: "cup", 2: "N/A"},
    )
    model = transformers.YolosForObjectDetection(config)
    for head, bias in (
        (model.class_labels_classifier, torch.tensor([0.25, 0.7, 0.01, 0.04]).log()),
        (model.bbox_predictor, torch.tensor([0.25, 0.5, 0.2, 0.4]).logit()),
    ):
        head.layers[-1].weight.data.zero_()
        head.layers[-1].bias.data = bias
    folder = tmp_path_factory.mktemp("model")
    model.save_pretrained(folder)
    transformers.YolosImageProcessorPil(size={"shortest_edge": 32, "longest_edge": 64}).save_pretrained(
        folder
    )
    return folder


def test_a_model_in_a_folder_gives_boxes_and_all_scores(folder):
    [scene] = perceive(PHOTO, folder, colors=None)
    [cup] = scene.objects
    assert (cup.name, cup.maybe_names, cup.box) == ("cup", ("bowl",), (30, 30, 70, 70))
    assert dict(cup.name_scores) == {"cup": 0.7, "bowl": 0.25}
    assert math.isclose(cup.score / (1 - cup.score), (0.7 / 0.3) / (0.9 / 0.1), rel_tol=1e-3)


def test_a_resnet_with_its_norms_folded_gives_the_library_s_scores(tmp_path, monkeypatch):
    monkeypatch.setattr("deixis.perception.photos.detector.gains_from_halving", lambda _: False)
    torch.manual_seed(0)
    body = transformers.ResNetConfig(embedding_size=8, hidden_sizes=[8, 16], depths=[1, 2], out_indices=[2])
    sizes = dict.fromkeys(["encoder_layers", "decoder_layers", "num_queries"], 1) | {"d_model": 16}
    config = transformers.DetrConfig(backbone_config=body, id2label={0: "bowl", 1: "cup"}, **sizes)
    model = transformers.DetrForObjectDetection(config).eval()
    for statistic in model.model.backbone.buffers():
        statistic.uniform_(0.5, 1.5)
    model.save_pretrained(tmp_path)
    processor = transformers.DetrImageProcessorPil(size={"shortest_edge": 32, "longest_edge": 64})
    processor.save_pretrained(tmp_path)
    inputs, folded = processor(PHOTO, return_tensors="pt"), PhotoDetector(str(tmp_path), "cpu").model
    assert not list(folded.model.backbone.buffers())
    with torch.inference_mode():
        torch.testing.assert_close(*(one(**inputs).encoder_last_hidden_state for one in (folded, model)))


@downloads
def test_the_default_detector_takes_its_full_size_only_for_weak_detections():
    detector, widths = PhotoDetector("facebook/detr-resnet-50", "cpu"), []

    def note(_, __, inputs):
        widths.append(inputs["pixel_values"].shape[-1])

    detector.model.register_forward_pre_hook(note, with_kwargs=True)
    for weak in False, True:
        detector.find(Image.new("RGB", (400, 40)), (), weak)
    assert widths == [960, 1333]


def test_labels_choose_among_fixed_classes(folder):
    assert [
        len(next(perceive(PHOTO, folder, labels=name, colors=None)).objects) for name in ("Cup", "bowl")
    ] == [1, 0]
    with pytest.raises(InputError, match=r"has no class 'mug' \(its classes: bowl, cup\)"):
        next(perceive(PHOTO, folder, labels="cup, mug"))


def test_a_model_that_cannot_be_used_gets_a_clear_message(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    transformers.BertConfig().save_pretrained(tmp_path / "text")
    transformers.OwlViTConfig().save_pretrained(tmp_path / "open")
    transformers.AutoConfig.from_pretrained(folder).save_pretrained(tmp_path / "pickled")
    torch.save({}, tmp_path / "pickled/pytorch_model.bin")
    for name, message in (
        ("nobody/nothing", "can't be fetched from Hugging Face"),
        (tmp_path / "text", "is a bert model, not an object detector"),
        (tmp_path / "open", "say what to find"),
        (tmp_path / "pickled", "model.safetensors"),
    ):
        with pytest.raises(InputError, match=message):
            next(perceive(PHOTO, name))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.warns(deixis.InputWarning, match="colors are left unknown"):
        assert next(perceive(PHOTO, folder)).objects[0].attribute_scores == ()


@downloads
def test_the_default_models_describe_photos(command, data, tmp_path):
    photos = [data / f"coco/val2017/000000{number}.jpg" for number in (153299, 403385)]
    assert command("perceive", *photos, "--output", tmp_path / "seen.json")[0] == 0
    giraffes, bathroom = deixis.load(tmp_path / "seen.json")
    assert ("toilet", ("white",)) in [(member.name, member.attributes) for member in bathroom.objects]
    with pytest.warns(deixis.InputWarning):
        truths = {
            scene.image: scene for scene in deixis.load(data / "coco/annotations/instances_val2017.json")
        }
    truth = truths[giraffes.image]
    records = deixis.describe_all(giraffes, confidence=0.7, without="attribute")
    assert [record.name for record in records] == ["giraffe", "giraffe"]
    for record in records:
        [id] = deixis.resolve(truth, record.text).possible
        assert record.box == pytest.approx(truth.objects[truth.index(id)].box, abs=25)


@downloads
@pytest.mark.parametrize("by_pipeline", [False, True])
def test_an_open_vocabulary_finds_what_it_is_asked_for(data, monkeypatch, by_pipeline):
    if by_pipeline:
        monkeypatch.setattr("deixis.perception.photos.detector._ONE_QUERY_A_LABEL", ())
    [scene] = perceive(data / "coco/val2017/000000153299.jpg", labels="giraffe, mug", colors=None)
    assert [member.name for member in scene.objects if member.score >= 0.5] == ["giraffe", "giraffe"]
