"""From gathered pictures to a data set: their files, masks and splits, and what a trainer couldn't take."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from deixis.description import Description
from deixis.exports.dataset import Dataset, Picture
from deixis.exports.masks import add_masks
from deixis.exports.pictures import Survey
from deixis.exports.splits import Splitter
from deixis.exports.trainers import Trainer
from deixis.formats.outlines import Outlines
from deixis.formats.shelves import Shelves
from deixis.language.sides import SIDES, names_a_side

NO_MASK = "without a mask"
NO_SPLIT = "of images that the labels put in no split"
SIDED = "that say left or right, which a flip makes false"
_OTHER_WORDS = f"`describe --without {SIDES}` finds other words"


@dataclass
class Assembly:
    """`left_out` counts records by cause."""

    trainer: Trainer
    survey: Survey
    splitter: Splitter
    outlines: Outlines | None
    flip_safe: bool
    left_out: Counter[str]
    _any_mask: bool = False

    def fill(self, dataset: Dataset, pictures: Iterable[Picture]) -> None:
        # Whether a picture or a mask is missed depends on whether any other was found.
        waiting: Shelves[Picture] = Shelves()
        for picture in pictures:
            if dataset.scenes is not None:
                self.survey.add(picture)
            if self.outlines:
                self._add_masks(picture, self.outlines)
            waiting.add("", picture)
        for picture in waiting:
            if cause := self._place(picture):
                self.left_out[cause] += len(picture.records)
                continue
            causes = [self._obstacle(picture, record) for record in picture.records]
            self.left_out.update(filter(None, causes))
            picture.records = [
                record for record, cause in zip(picture.records, causes, strict=True) if not cause
            ]
            if picture.records:
                dataset.notes.update(
                    note for record in picture.records for note in self._notes(picture, record)
                )
                dataset.add(picture)

    def advice(self) -> list[str]:
        return [f"for the objects that lost their sentences to flips, {_OTHER_WORDS}"] * bool(
            self.left_out[SIDED]
        )

    def _add_masks(self, picture: Picture, outlines: Outlines) -> None:
        add_masks(picture, outlines)
        for thing in picture.things.values():
            self._any_mask |= thing.mask is not None
            if thing.mask and self.trainer.mask_form:
                thing.mask = self.trainer.mask_form(thing.mask)

    def _place(self, picture: Picture) -> str | None:
        """Give it its split, or give the cause of its having none."""
        # One path that doesn't open stops a trainer. Labels without any picture are for use elsewhere.
        if self.trainer.layout.needs.boxes and self.survey.found_any and not picture.path:
            return "whose picture is missing"
        picture.split = self.splitter.split_of(picture) or ""
        return None if picture.split else NO_SPLIT

    def _obstacle(self, picture: Picture, record: Description) -> str | None:
        trainer = self.trainer
        if self.flip_safe and _is_sided(record):
            return SIDED
        needs_masks = self._any_mask if trainer.needs_masks is None else trainer.needs_masks
        if needs_masks and None in picture.masks_of(record):
            return NO_MASK
        if trainer.scores_one_box and not picture.split.startswith("train") and not picture.box_of(record):
            return "negatives and sets outside train, which the trainer can't score"
        return None

    def _notes(self, picture: Picture, record: Description) -> Iterator[str]:
        trainer = self.trainer
        if record.status == "likely":
            yield "are likely, and not proved"
        if trainer.layout.flips and _is_sided(record):
            yield (
                f"say left or right, and are false of a flipped picture: {trainer.layout.flips}. "
                f"--flip-safe leaves them out, and {_OTHER_WORDS}"
            )
        if trainer.layout.needs.numbered:
            return
        if None in picture.boxes_of(record):
            yield "have no box"
        elif None in picture.masks_of(record):
            if trainer.mask_form and self._any_mask:
                yield "have no polygon: a trainer of masks will take their boxes for their shapes"
            elif not trainer.mask_form and (trainer.to == "refcoco" or self.outlines):
                yield "have no mask: masks come from the labels given as --scenes"


def _is_sided(record: Description) -> bool:
    """Its program counts too, since a user's own words for it may not show the side."""
    return names_a_side(f"{record.text} {record.program or ''}")
