"""Crops and words as directions in one space, from an image-text model such as SigLIP or CLIP."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
import transformers
from PIL import Image
from torch.nn.functional import normalize

from deixis.errors import InputError
from deixis.perception.boxes import Floats
from deixis.perception.devices import device_named, precision_on
from deixis.perception.photos import hub

_BATCH = 32
_SHARES = ((48, 3 / 7), (112, 5 / 7), (np.inf, 6 / 7))
"""A crop up to so many pixels long is read at that share of the model's size: more shows little else."""


class Embedder:
    """The dot product of a crop and a text is the model's logit, without its bias."""

    def __init__(self, name: str, device: str) -> None:
        self.device = device_named(device)
        self.precision = precision_on(self.device)
        with hub.loading(name):
            self.model = hub.load_model(transformers.AutoModel, name, hub.load_config(name), self.precision)
            self.processor = hub.load_processor(name)
        if not all(hasattr(self.model, part) for part in ("get_text_features", "logit_scale")):
            raise InputError(f"{name} isn't an image-text model, such as SigLIP or CLIP")
        self.model.to(self.device)

    @torch.inference_mode()
    def crops(self, crops: Sequence[Image.Image]) -> list[Floats]:
        sides, found = [self._side(crop) for crop in crops], dict[int, Floats]()
        for side in set(sides):
            places = [place for place, own in enumerate(sides) if own == side]
            for batch in _batches(places):
                images = [crops[place].resize((side, side), Image.Resampling.BICUBIC) for place in batch]
                inputs = self.processor.image_processor(
                    images, do_resize=False, do_center_crop=False, return_tensors="pt"
                ).to(self.device, self.precision)
                features = self.model.get_image_features(**inputs, interpolate_pos_encoding=True)
                found |= dict(zip(batch, _directions(features), strict=True))
        return [found[place] for place in range(len(crops))]

    @torch.inference_mode()
    def texts(self, texts: Sequence[str]) -> list[Floats]:
        found: list[Floats] = []
        for batch in _batches(texts):
            # SigLIP was trained on padded text, and reads its last token.
            inputs = self.processor(text=batch, padding="max_length", truncation=True, return_tensors="pt")
            features = self.model.get_text_features(**inputs.to(self.device))
            found += list(_directions(features) * self.model.logit_scale.float().exp().item())
        return found

    def _side(self, crop: Image.Image) -> int:
        vision = self.model.config.vision_config
        share = next(share for longest, share in _SHARES if max(crop.size) <= longest)
        return int(max(round(share * vision.image_size / vision.patch_size), 1) * vision.patch_size)


def _batches(items: Sequence[Any]) -> list[list[Any]]:
    return [list(items[start : start + _BATCH]) for start in range(0, len(items), _BATCH)]


def _directions(features: Any) -> Floats:
    return np.asarray(normalize(features.pooler_output.float(), dim=-1).cpu().numpy())
