"""Any detection model of transformers, with fixed classes or an open vocabulary."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import torch
import transformers
from PIL import Image
from torch.nn.utils import fuse_conv_bn_weights
from transformers.models.resnet.modeling_resnet import ResNetBottleNeckLayer, ResNetConvLayer, ResNetShortCut

from deixis.errors import InputError
from deixis.perception.boxes import Floats, areas, overlaps
from deixis.perception.devices import device_named, gains_from_halving
from deixis.perception.photos import hub
from deixis.scene import Scene, SceneObject, some_of

_THRESHOLDS = {
    "detr": (0.6, 0.93),
    "yolos": (0.5, 0.9),
    "owlvit": (0.06, 0.15),
    "owlv2": (0.1, 0.25),
    "grounding-dino": (0.15, 0.35),
}
"""For a kind of model, the least raw score that is kept, and the usual threshold, which becomes 0.5."""
_OTHER_THRESHOLDS = (0.15, 0.5)
_ONE_QUERY_A_LABEL = ("owlvit", "owlv2")
_SECOND_READING = 0.25  # of the best name's score
_SAME_BOX = 0.9
_SAME_BOX_AND_NAME = {False: 0.7, True: 0.4}  # open models repeat themselves more
_MOST_OBJECTS = 100
_WEAK = 1 / 6  # of the least raw score
_EPSILON = 1e-5  # of a ResNet's batch norms
_LONGEST = {"facebook/detr-resnet-50": 960}
"""Pixels. DETR's own 1,333 take a third longer, and find small things that hardly change a sentence."""
_HALVED = {"detr": "model"}
"""The part of a kind of model that is known to lose nothing in bfloat16."""


class PhotoDetector:
    """`names` has the name of each column of a fixed model's scores, and `classes` those that are in use."""

    def __init__(self, name: str, device: str, labels: Sequence[str] | None = None) -> None:
        """Any `labels` that will be looked for are checked before the weights are loaded."""
        self.name, self.device = name, device_named(device)
        with hub.loading(name):
            config = hub.load_config(name)
            self.kind = config.model_type
            self.open = type(config) in transformers.MODEL_FOR_ZERO_SHOT_OBJECT_DETECTION_MAPPING
            if not (self.open or type(config) in transformers.MODEL_FOR_OBJECT_DETECTION_MAPPING):
                raise InputError(f"{name} is a {self.kind} model, not an object detector")
            self.names = [] if self.open else [config.id2label[number] for number in sorted(config.id2label)]
            self.classes = [name for name in self.names if name != "N/A"]
            if labels is not None:
                self._wanted(labels)
            task = "ZeroShotObjectDetection" if self.open else "ObjectDetection"
            self.model = hub.load_model(getattr(transformers, f"AutoModelFor{task}"), name, config)
            self.processor = hub.load_processor(name)
        _fold_norms(self.model.to(self.device, memory_format=torch.channels_last))
        if (body := _HALVED.get(self.kind)) and gains_from_halving(self.device):
            _halve(getattr(self.model, body))

    def _wanted(self, labels: Sequence[str]) -> set[str]:
        if self.open and not labels:
            raise InputError(
                f'{self.name} has an open vocabulary: say what to find, as in --labels "mug, bowl"'
            )
        known = {name.casefold(): name for name in self.classes}
        for label in () if self.open else labels:
            if label.casefold() not in known:
                raise InputError(
                    f"{self.name} has no class {label!r} (its classes: {some_of(list(known))}): "
                    "leave out --detector to use an open vocabulary"
                )
        return {known.get(label.casefold(), label) for label in labels} or set(self.classes)

    def find(self, image: Image.Image, labels: Sequence[str], weak: bool = False) -> Scene:
        """With `weak`, also the detections that are too weak to matter but to a confidence."""
        names, wanted = self.names or list(labels), self._wanted(labels)
        with torch.inference_mode():
            if self._needs_pipeline():
                boxes, scores = self._by_pipeline(image, names)
            else:
                boxes, scores = self._in_one_pass(image, names, None if weak else _LONGEST.get(self.name))
        boxes = boxes.clip(0, image.size * 2)
        least, usual = _THRESHOLDS.get(self.kind, _OTHER_THRESHOLDS)
        least *= _WEAK if weak else 1
        best, classes = scores.max(axis=1), scores.argmax(axis=1)
        strengths = best * (1 - usual) / (best * (1 - usual) + (1 - best) * usual)
        is_wanted = np.array([name in wanted for name in names])[classes]
        candidates = np.flatnonzero((best >= least) & is_wanted & (areas(boxes) >= 1))
        ranked = sorted(candidates.tolist(), key=lambda row: -best[row])
        kept = _distinct(ranked, boxes, classes, _SAME_BOX_AND_NAME[self.open])[:_MOST_OBJECTS]
        return Scene([_object(names, boxes[row], strengths[row], scores[row]) for row in kept])

    def _needs_pipeline(self) -> bool:
        return self.open and self.kind not in _ONE_QUERY_A_LABEL

    def _in_one_pass(
        self, image: Image.Image, names: list[str], longest: int | None
    ) -> tuple[Floats, Floats]:
        """Each box in pixels, and its score for each name."""
        prompts = [[f"a photo of a {name}" for name in names]]
        how: dict[str, Any] = {"text": prompts, "truncation": True} if self.open else {}
        if longest:
            how["size"] = dict(self.processor.size) | {"longest_edge": longest}
        inputs = self.processor(images=image, return_tensors="pt", **how)
        outputs = self.model(**inputs.to(self.device))
        logits = outputs.logits[0].double().cpu()
        # A model with a class for "no object" makes its classes compete.
        scores = logits.softmax(dim=1)[:, :-1] if logits.shape[1] > len(names) else logits.sigmoid()
        centres, sides = np.split(outputs.pred_boxes[0].double().cpu().numpy(), 2, axis=1)
        frame = max(image.size) if self.kind == "owlv2" else image.size * 2  # it pads the image to a square
        return np.hstack([centres - sides / 2, centres + sides / 2]) * frame, scores.numpy()

    def _by_pipeline(self, image: Image.Image, names: list[str]) -> tuple[Floats, Floats]:
        """Other open models score tokens in ways of their own, which the library's pipeline knows."""
        detect = transformers.ZeroShotObjectDetectionPipeline(
            model=self.model,
            tokenizer=self.processor.tokenizer,
            image_processor=self.processor.image_processor,
            device=self.device,
        )
        prompts = [f"{name.lower()}." for name in names]
        found = detect(image, candidate_labels=prompts, threshold=0.02)
        scores = np.array([[one["score"] * (one["label"] == prompt) for prompt in prompts] for one in found])
        boxes = np.array(
            [[one["box"][edge] for edge in ("xmin", "ymin", "xmax", "ymax")] for one in found], float
        )
        return boxes.reshape(-1, 4), scores.reshape(-1, len(prompts))


def _object(names: list[str], box: Floats, strength: float, scores: Floats) -> SceneObject:
    ranked = [(names[column], float(scores[column])) for column in np.argsort(-scores, kind="stable")]
    (name, best), *others = ranked = [pair for pair in ranked if pair[0] != "N/A"]
    return SceneObject(
        name,
        box=box.round(1),
        score=round(float(strength), 4),
        category_id=names.index(name),
        maybe_names=[other for other, score in others if score >= _SECOND_READING * best],
        name_scores={other: round(score, 5) for other, score in ranked if round(score, 5)},
    )


def _fold_norms(model: torch.nn.Module) -> None:
    """A ResNet spends a third of its time between convolutions, on sums that their weights can take in."""
    for layer in model.modules():
        if isinstance(layer, ResNetConvLayer | ResNetShortCut):
            conv, norm = cast(Any, layer.convolution), cast(Any, layer.normalization)
            statistics = norm.running_mean, norm.running_var, _EPSILON, norm.weight, norm.bias
            conv.weight, conv.bias = fuse_conv_bn_weights(conv.weight, conv.bias, *statistics)
            cast(Any, layer).normalization = torch.nn.Identity()
        if isinstance(layer, ResNetConvLayer | ResNetBottleNeckLayer):
            cast(Any, layer.activation).inplace = True


def _halve(body: torch.nn.Module) -> None:
    """The heads stay in single precision, as bfloat16 would put a box's edge some pixels out."""

    def converted(value: Any, precision: torch.dtype) -> Any:
        return value.to(precision) if torch.is_tensor(value) and value.is_floating_point() else value

    def narrowed(_: Any, arguments: Any, keywords: Any) -> Any:
        changed = {key: converted(value, torch.bfloat16) for key, value in keywords.items()}
        return tuple([converted(value, torch.bfloat16) for value in arguments]), changed

    def widened(_: Any, __: Any, outputs: Any) -> Any:
        return type(outputs)(**{key: converted(value, torch.float32) for key, value in outputs.items()})

    body.to(torch.bfloat16)
    body.register_forward_pre_hook(narrowed, with_kwargs=True)
    body.register_forward_hook(widened)


def _distinct(rows: list[int], boxes: Floats, classes: np.ndarray, same_name: float) -> list[int]:
    """Without the boxes that repeat an earlier one."""
    kept: list[int] = []
    for row in rows:
        limits = np.where(classes[kept] == classes[row], same_name, _SAME_BOX)
        if not (overlaps(boxes[[row]], boxes[kept])[0] > limits).any():
            kept.append(row)
    return kept
