"""Which scenes of a run a page holds, and which sentences are its random sample."""

import hashlib
import heapq
from collections.abc import Iterable
from pathlib import PurePosixPath

from deixis.description import Description
from deixis.errors import InputError
from deixis.report.entries import Doubt, doubt
from deixis.scene import some_of


class Choice:
    """It sees every record once, and keeps a little of each scene.

    Sentences draw lots one by one, so the highest lots are a simple random sample of the run, and so is
    any beginning of them. Taking the sentences of random scenes would give too narrow an interval.
    """

    def __init__(
        self, most: int, sample: int, seed: int, only: Iterable[str], part: int | None, least_sure: bool
    ) -> None:
        self._most, self._sample, self._seed = most, sample, seed
        self._only, self._part, self._least_sure = list(only), part, least_sure
        for option, value, least in (("max-scenes", most, 1), ("sample", sample, 0), ("part", part, 1)):
            if value is not None and value < least:
                raise InputError(f"--{option} must be {least} or more, not {value}")
        if bool(self._only) + (part is not None) + least_sure > 1:
            raise InputError("--scene, --part and --least-sure each choose the scenes: give one of them")
        self._doubts: dict[str, Doubt] = {}  # the greatest of each scene, in the order of the run
        self._images: dict[str, str | None] = {}
        self._lots: list[tuple[bytes, str, str]] = []

    @property
    def total(self) -> int:
        return len(self._doubts)

    @property
    def parts(self) -> int:
        return -(-self.total // self._most)

    def add(self, record: Description) -> None:
        self._doubts[record.scene] = max(self._doubts.get(record.scene, ()), doubt(record))
        self._images[record.scene] = record.image
        if record.text:
            heapq.heappush(self._lots, (self._lot(record.id), record.id, record.scene))
            if len(self._lots) > self._sample:
                heapq.heappop(self._lots)

    def scenes(self) -> set[str]:
        if self._only:
            return {id for wanted in self._only for id in self._named(wanted)}
        if self._part is not None:
            if self._part > self.parts:
                raise InputError(
                    f"--part {self._part}: at {self._most:,} scenes each, the last is {self.parts}"
                )
            return set(list(self._doubts)[(self._part - 1) * self._most :][: self._most])
        if self._least_sure:
            return set(heapq.nlargest(self._most, self._doubts, key=self._doubts.__getitem__))
        of_sample = [scene for _, _, scene in sorted(self._lots, reverse=True)]
        others = heapq.nlargest(self._most, self._doubts, key=self._lot)
        return set(list(dict.fromkeys(of_sample + others))[: self._most])

    def sample(self, scenes: set[str]) -> list[str]:
        """Records' ids, up to the first that the page can't show. Chosen scenes are no sample of the run."""
        if len(scenes) < self.total and (self._only or self._part or self._least_sure):
            return []
        ids = []
        for _, id, scene in sorted(self._lots, reverse=True):
            if scene not in scenes:
                break
            ids.append(id)
        return ids

    def _lot(self, id: str) -> bytes:
        return hashlib.sha256(f"{self._seed} {id}".encode(errors="replace")).digest()

    def _named(self, wanted: str) -> list[str]:
        """By its id, or else its picture's name."""
        if wanted in self._doubts:
            return [wanted]
        found = [
            id for id, name in self._images.items() if name and wanted in (name, PurePosixPath(name).name)
        ]
        if not found:
            raise InputError(
                f"no record is of a scene {wanted!r} (their scenes: {some_of(list(self._doubts))})"
            )
        return found
