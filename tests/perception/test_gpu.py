"""A GPU gives what the processor gives, to within rounding."""

import string

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw

import deixis
from deixis import Scene, SceneObject
from deixis.perception import look, perceive, train_detector

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
DEVICES = "cpu", "cuda"
BALLS = {"red": (60, 90, 110, 140), "blue": (200, 110, 255, 165)}
VISION = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}


@pytest.fixture
def drawn(tmp_path):
    picture = Image.new("RGB", (336, 224), (115, 115, 115))
    for color, box in BALLS.items():
        ImageDraw.Draw(picture).ellipse(box, color)
    picture.save(tmp_path / "balls.png")
    objects = [SceneObject("sphere", ["large", color, "rubber"], box=box) for color, box in BALLS.items()]
    return Scene(objects, image="balls.png", image_path=tmp_path / "balls.png")


def assert_alike(here, there):
    assert len(here.objects) == len(there.objects) > 0
    for one, other in zip(*(sorted(s.objects, key=lambda o: o.point) for s in (here, there)), strict=True):
        assert other.box == pytest.approx(one.box, abs=1)
        assert other.score == pytest.approx(one.score, abs=0.01)
        assert dict(other.name_scores) == pytest.approx(dict(one.name_scores), abs=0.01)
        for (_, scores), (_, others) in zip(one.attribute_scores, other.attribute_scores, strict=True):
            assert dict(others) == pytest.approx(dict(scores), abs=0.02)


def test_the_shipped_detector(command, drawn, tmp_path):
    for device in DEVICES:
        options = ["--detector", "clevr", "--device", device]
        assert command("perceive", drawn.image_path, *options, "-o", tmp_path / f"{device}.json")[0] == 0
        assert command("describe", drawn.image_path, *options, "--confidence", 0.5)[0] == 0
    assert_alike(*(next(iter(deixis.load(tmp_path / f"{device}.json"))) for device in DEVICES))
    absent = f"cuda:{torch.cuda.device_count()}"
    assert "no such device" in command("describe", drawn.image_path, *options[:3], absent)[2]


def test_a_detector_trained_on_a_gpu_works_on_a_processor(drawn, tmp_path):
    torch.cuda.manual_seed(123)
    state = torch.cuda.get_rng_state()
    train_detector([drawn], tmp_path / "own.safetensors", steps=200, device="cuda")
    [seen] = perceive(drawn.image_path, tmp_path / "own.safetensors")
    strong = sorted((member for member in seen.objects if member.score >= 0.5), key=lambda member: member.box)
    assert [member.attributes for member in strong] == [member.attributes for member in drawn.objects]
    assert np.array([member.box for member in strong]) == pytest.approx(np.array([*BALLS.values()]), abs=6)
    assert torch.equal(torch.cuda.get_rng_state(), state)


@pytest.fixture
def models(tmp_path):
    """Folders of real architectures, tiny and untrained."""
    import transformers as hf

    torch.manual_seed(0)
    letters = [*string.ascii_lowercase, "."]
    tokens = [*letters, *(f"{letter}</w>" for letter in letters), "<|startoftext|>", "<|endoftext|>"]
    tokenizer = hf.CLIPTokenizer({token: id for id, token in enumerate(tokens)}, [], model_max_length=32)
    ends = {"bos_token_id": len(tokens) - 2, "eos_token_id": len(tokens) - 1}
    towers = {
        "text_config": VISION | ends | {"vocab_size": len(tokens), "max_position_embeddings": 32},
        "vision_config": VISION | {"image_size": 32, "patch_size": 16},
        "projection_dim": 16,
    }
    square = {"height": 32, "width": 32}
    fixed = hf.YolosForObjectDetection(
        hf.YolosConfig(**VISION, image_size=[32, 32], num_detection_tokens=3, id2label={0: "bowl", 1: "cup"})
    )
    fixed.class_labels_classifier.layers[-1].bias.data = torch.tensor([0.0, 4.0, 0.0])
    free = hf.OwlViTForObjectDetection(hf.OwlViTConfig(**towers))
    for weights in [*free.class_head.parameters(), *free.box_head.parameters()]:
        torch.nn.init.normal_(weights, std=0.05)
    parts = {
        "fixed": (fixed, hf.YolosImageProcessor(size={"shortest_edge": 32, "longest_edge": 64})),
        "open": (free, hf.OwlViTProcessor(hf.OwlViTImageProcessor(size=square), tokenizer)),
        "colors": (
            hf.CLIPModel(hf.CLIPConfig(**towers)),
            hf.CLIPProcessor(hf.CLIPImageProcessor(size=square, crop_size=square), tokenizer),
        ),
    }
    for name, pair in parts.items():
        for part in pair:
            part.save_pretrained(tmp_path / name)
    return tmp_path


def test_fixed_classes_and_colors(drawn, models):
    here, there = (
        next(perceive(drawn.image_path, models / "fixed", colors=models / "colors", device=device))
        for device in DEVICES
    )
    assert there.objects[0].attribute_scores
    assert_alike(here, there)


@pytest.mark.parametrize("by_pipeline", [False, True])
def test_an_open_vocabulary(drawn, models, monkeypatch, by_pipeline):
    if by_pipeline:
        monkeypatch.setattr("deixis.perception.photos.detector._ONE_QUERY_A_LABEL", ())
    options = {"labels": "mug, bowl", "colors": None}
    assert_alike(*(next(perceive(drawn.image_path, models / "open", **options, device=d)) for d in DEVICES))


@pytest.mark.filterwarnings("ignore:labels that aren't names")
def test_looking(drawn, models):
    """An untrained detector would doubt any name, and what is in doubt gets no crop. A code isn't judged."""
    coded = drawn.replace(objects=[SceneObject("c07", box=box) for box in BALLS.values()])
    options = {"detector": models / "fixed", "colors": models / "colors", "attributes": "striped"}
    here, there = (next(look(coded, **options, cache=models / device, device=device)) for device in DEVICES)
    for one, other in zip(here.objects, there.objects, strict=True):
        assert dict(other.attribute_scores).keys() == {"color", "striped"}
        for (_, scores), (_, others) in zip(one.attribute_scores, other.attribute_scores, strict=True):
            assert dict(others) == pytest.approx(dict(scores), abs=0.02)
