"""The table of trainers: each one's layout, and what must differ for its loader to read that rightly."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from deixis.errors import InputError
from deixis.exports import llama_factory, mdetr, run_lengths, ultralytics
from deixis.exports.dataset import Mask, Pictures
from deixis.exports.gathering import Needs
from deixis.exports.layouts import LAYOUTS, Layout, Order, Plan, by_split, is_folder
from deixis.exports.presets import (
    LLAMA_FACTORY_SCALE,
    PRESETS,
    QWEN_TRAINER_SCALE,
    Scale,
    letters_of,
    preset_named,
)


class Trainer(NamedTuple):
    to: str
    layout: Layout
    settings: Callable[[Order, Plan, Path | None], str] | None = None
    """What to tell it, given the files and a folder of pictures. None for a layout alone."""
    models: tuple[str, ...] = ()
    scale: Scale | None = None
    obeys_exif: bool = False
    always_flips: bool = False
    mask_form: Callable[[Mask], Mask | None] | None = None
    needs_masks: bool | None = False
    """None if it trains on boxes alone too, and so needs every mask only where the labels have any."""
    scores_one_box: bool = False
    """Then the splits other than train hold no negative or set."""


def _to_train_on(plan: Plan) -> Path:
    """The training split's file, in whatever order the splits were typed. Without one, the first."""
    return min(plan, key=lambda path: not (plan[path][1].split or "").lower().startswith("train")).resolve()


def _folder(order: Order, trainer: str) -> Path:
    if order.output.is_file():
        raise InputError(f"{order.output}: is a file, and --trainer {trainer} writes a folder")
    return order.output


def _llama_factory(order: Order) -> Plan:
    is_named_well = order.output.suffix in (".json", ".jsonl") and order.output.name != llama_factory.LIST
    if not (is_folder(order.output) or is_named_well):
        raise InputError(
            f"{order.output}: for LLaMA-Factory, name a folder, or a .jsonl or .json file for the sentences"
        )
    plan = LAYOUTS["chat"].plan(order)
    path = next(iter(plan)).with_name(llama_factory.LIST)
    return plan | {path: (llama_factory.list_writer(path, plan), order.dataset.pictures)}


def _llama_factory_settings(order: Order, plan: Plan, _: Path | None) -> str:
    file = _to_train_on(plan)
    settings = f"dataset_dir: {file.parent}, dataset: {llama_factory.name_of(file)}"
    if scale := order.preset and order.preset.scale:
        settings += f", image_min_pixels: {scale.fewest}, image_max_pixels: {scale.most}"
    return settings


def _qwen_settings(order: Order, plan: Plan, _: Path | None) -> str:
    scale = order.preset and order.preset.scale
    limits = f", and --min_pixels {scale.fewest} --max_pixels {scale.most}" if scale else ""
    return f"annotation_path {_to_train_on(plan)} in its list of data sets{limits}"


def _mdetr(order: Order) -> Plan:
    """Its loader and its evaluator know only their own data sets' names."""
    folder, write = _folder(order, "mdetr"), mdetr.writer(order.dataset, "refcoco")
    return {
        folder / f"finetune_refcoco_{split}.json": (write, Pictures(order.dataset, split))
        for split in order.splits or ["train"]
    }


def _g_refer(order: Order) -> Plan:
    return LAYOUTS["refcoco"].plan(order._replace(output=_folder(order, "g-refer") / "grefcoco"))


TRAINERS = {
    "ms-swift": Trainer("swift", LAYOUTS["swift"], lambda _, plan, __: f"--dataset {_to_train_on(plan)}"),
    "llama-factory": Trainer(
        "chat",
        Layout(_llama_factory, Needs()),
        _llama_factory_settings,
        models=tuple(name for name in PRESETS if name != "florence-2"),
        scale=LLAMA_FACTORY_SCALE,
    ),
    "qwen-vl-finetune": Trainer(
        "chat",
        LAYOUTS["chat"],
        _qwen_settings,
        models=tuple(name for name in PRESETS if name.startswith("qwen")),
        scale=QWEN_TRAINER_SCALE,
    ),
    "ultralytics": Trainer(
        "mdetr",
        Layout(
            by_split(".json", ultralytics.writer),
            Needs(positives_only=True),
            masks=True,
            flips="Ultralytics flips half of them unless fliplr=0",
        ),
        lambda _, plan, pictures: (
            f"grounding_data with json_file={_to_train_on(plan)} and img_path={pictures or 'FOLDER'}; "
            "and mosaic=0 scale=0 translate=0, since those move and cut off what sentences speak of"
        ),
        obeys_exif=True,
        mask_form=run_lengths.polygons_only,
    ),
    "open-groundingdino": Trainer(
        "odvg",
        LAYOUTS["odvg"],
        lambda _, plan, __: f'"root": "/", "anno": "{_to_train_on(plan)}", "dataset_mode": "odvg"',
        always_flips=True,
    ),
    "mdetr": Trainer(
        "mdetr",
        Layout(_mdetr, Needs(), masks=True),
        lambda order, *_: f"--refexp_dataset_name refcoco --refexp_ann_path {order.output.resolve()}",
        mask_form=run_lengths.for_mdetr,
        needs_masks=None,
        scores_one_box=True,
    ),
    "g-refer": Trainer(
        "refcoco",
        Layout(_g_refer, Needs(), masks=True),
        lambda order, *_: f"data_root={order.output.resolve()}",
        mask_form=run_lengths.for_refer,
        needs_masks=True,
    ),
}
_OTHER_NAMES = {"swift": "ms-swift", "yoloworld": "ultralytics", "yoloe": "ultralytics"}


def trainer_for(to: str | None, name: str | None, model: str | None, landmarks: bool) -> Trainer:
    """The one named or, for a layout alone, one that asks nothing more."""
    to = to and to.lower()
    if to is not None and to not in LAYOUTS:
        raise InputError(f"--to takes {', '.join(LAYOUTS)}, not {to!r}")
    if name is None:
        if to is None:
            raise InputError(f"give --trainer ({', '.join(TRAINERS)}) or --to ({', '.join(LAYOUTS)})")
        return Trainer(to, LAYOUTS[to])
    known = next((each for each in TRAINERS if letters_of(each) == letters_of(name)), None)
    if (known := known or _OTHER_NAMES.get(letters_of(name))) is None:
        raise InputError(f"--trainer takes {', '.join(TRAINERS)}, not {name!r}: for another, use --to")
    trainer = TRAINERS[known]
    if to not in (None, trainer.to):
        raise InputError(f"--trainer {known} reads the {trainer.to} layout, so leave out --to {to}")
    if landmarks:
        raise InputError("--landmarks is for --to odvg and --to mdetr, without --trainer")
    if trainer.models and preset_named(model) not in trainer.models:
        raise InputError(f"--trainer {known} needs a --model, one of {', '.join(trainer.models)}")
    if model and not trainer.models:
        raise InputError(f"--trainer {known} reads the same files for any model, so leave out --model")
    return trainer
