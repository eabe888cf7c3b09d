"""Deal pictures to splits. A random one depends only on its name or video, the shares and the seed."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import accumulate
from pathlib import Path

from deixis.errors import InputError
from deixis.exports.dataset import Picture
from deixis.formats.splits import split_among
from deixis.scene import some_of

_EXAMPLE = "such as train=0.8,val=0.1,test=0.1"
_USUAL = ("train", "val", "test")
_ROBOFLOW_COPY = re.compile(r"(.+)\.rf\.[0-9a-z]{16,}(?:\.\w+)?", re.IGNORECASE)  # desk_jpg.rf.HASH.jpg
# yard_frame_12.jpg, yard.mp4_12.png, and Roboflow's yard_mp4-12_jpg.
_FRAME = re.compile(
    r"(?:(.+)[-_ .]frame|(.+[_.](?:mp4|mov|avi|mkv|webm)))[-_ .]*\d+(?:[_.][a-z]+)*", re.IGNORECASE
)
_BARE_FRAME = re.compile(r"frame[-_ .]*\d+(?:[_.][a-z]+)*", re.IGNORECASE)
_NO_CLIP = re.compile(
    r"\.*|images?|imgs?|jpegimages|frames|photos|pictures|data(?:set)?|default", re.IGNORECASE
)


class Splitter:
    """`given` is shares, "keep" for the data set's own splits, or None for one split called train."""

    def __init__(self, given: str | Mapping[str, float] | None, seed: int) -> None:
        self._keeps = isinstance(given, str) and given.strip().lower() == "keep"
        self._shares = {} if self._keeps else {"train": 1.0} if given is None else read_shares(given)
        self._seed = seed
        self._spellings: dict[str, str] = {}
        self._splits_of_kin: dict[str, set[str]] = {}
        self._sizes_of_kin: Counter[str] = Counter()
        self._lone_frames = 0

    def split_of(self, picture: Picture) -> str | None:
        """None if splits are kept, and it came in none."""
        kin = _kin(picture)
        if not self._keeps:
            self._lone_frames += _is_lone_frame(picture)
            if kin:
                self._sizes_of_kin[kin] += 1
            return _drawn(kin or _key(picture), self._shares, self._seed)
        if not (own := picture.records[0].split):
            return None
        name = re.sub(r"[^\w+-]+", "_", own)[:100]  # it will name a file, perhaps where case doesn't count
        name = self._spellings.setdefault(name.casefold(), name)
        if kin:
            self._splits_of_kin.setdefault(kin, set()).add(name)
        return name

    def names(self, counts: Mapping[str, int]) -> list[str]:
        """Given the sentences that each has."""
        kept = sorted(counts, key=lambda name: ((*_USUAL, name).index(name), name))
        return kept if self._keeps else list(self._shares)

    def notes(self, counts: Mapping[str, int]) -> Iterator[str]:
        sizes = {kin: size for kin, size in self._sizes_of_kin.most_common() if size > 1}
        if sizes and len(self._shares) > 1:
            yield (
                f"{sum(sizes.values()):,} frames of a video or copies of a picture stay together, "
                f"and count as {len(sizes):,} in the draw ({some_of(list(sizes), 3)})"
            )
        if self._lone_frames > 1 and len(self._shares) > 1:
            yield (
                f"{self._lone_frames:,} frames name no video, and are dealt singly, which flatters a model: "
                "put each video's in a folder of its own, or its name before theirs (yard_frame_12.jpg)"
            )
        for name in self._shares:
            if not counts.get(name):
                yield f"no image fell to {name}: there are too few for its share"
        if parted := [kin for kin, splits in self._splits_of_kin.items() if len(splits) > 1]:
            yield (
                "videos, or pictures with copies, that the data set has in several splits, which flatters "
                f"a model: {len(parted):,} ({some_of(parted, 3)})"
            )


def read_shares(given: str | Mapping[str, float]) -> dict[str, float]:
    """Fractions or percentages, as fractions."""
    try:
        pairs = [part.split("=") for part in given.split(",")] if isinstance(given, str) else given.items()
        listed = [(str(name).strip(), float(str(share).strip().removesuffix("%"))) for name, share in pairs]
    except ValueError:
        raise InputError(f"--split takes keep, or names and shares, {_EXAMPLE}, not {given!r}") from None
    for name, share in listed:
        if not re.fullmatch(r"\w[\w+-]*", name):
            raise InputError(f"--split: {name!r} can't name a file: use letters and digits, {_EXAMPLE}")
        if not share > 0:
            raise InputError(f"--split: the share of {name} must be above 0")
    if len({name.casefold() for name, _ in listed}) < len(listed):
        raise InputError("--split names a split twice")
    total = sum(share for _, share in listed)
    if not any(math.isclose(total, whole, rel_tol=0.011) for whole in (1, 100)):
        raise InputError(f"--split: the shares add up to {total:g}, not to 1 or 100")
    return {name: share / total for name, share in listed}


def earlier_splits(files: Collection[Path], names: Iterable[str]) -> list[Path]:
    """Files of the usual splits that lie beside these, named as they are, and aren't among them."""
    named = re.compile(rf"(?<![^_.])(?:{'|'.join(map(re.escape, names))})$")
    beside = {path.with_stem(named.sub(other, path.stem)) for path in files for other in _USUAL}
    return sorted(
        path for path in beside.difference(files) if path.is_file() and not any(map(path.samefile, files))
    )


def _key(picture: Picture) -> str:
    """Readers put folders before YOLO's and LVIS's names, which mustn't move a picture to another split."""
    name, id = picture.described_as.rpartition("/")[2], picture.scene.rpartition("/")[2]
    is_its_id = name.rpartition(".")[0].lstrip("0") == id.lstrip("0")
    return name if is_its_id and picture.records[0].category_id is not None else picture.described_as


def _kin(picture: Picture) -> str | None:
    """What it shares with pictures that are nearly the same: its video, or the source of its copies."""
    copy = _ROBOFLOW_COPY.fullmatch(_parts(picture)[-1])
    return _video(picture) or (copy[1] if copy else None)


def _video(picture: Picture) -> str | None:
    """By the labels, the file's name or, for a bare frame_12.jpg, a folder that isn't just any data set's."""
    *folders, name = _parts(picture)
    if picture.records[0].video:
        return picture.records[0].video
    if frame := _FRAME.fullmatch(_uncopied(name)):
        return frame[1] or frame[2]
    if folders and _BARE_FRAME.fullmatch(name):
        return None if _NO_CLIP.fullmatch(folders[-1]) or split_among(folders[-1:]) else folders[-1]
    return None


def _is_lone_frame(picture: Picture) -> bool:
    return bool(_BARE_FRAME.fullmatch(_uncopied(_parts(picture)[-1]))) and not _video(picture)


def _parts(picture: Picture) -> list[str]:
    return re.split(r"[/\\]", picture.described_as)


def _uncopied(name: str) -> str:
    return copy[1] if (copy := _ROBOFLOW_COPY.fullmatch(name)) else name


def _drawn(key: str, shares: Mapping[str, float], seed: int) -> str:
    digest = hashlib.sha256(f"{seed} {key}".encode(errors="surrogatepass")).digest()
    lot = int.from_bytes(digest[:6]) / 2**48
    names = sorted(shares)  # so that the order in which they were typed doesn't matter
    bounds = accumulate(shares[name] for name in names)
    return next((name for name, bound in zip(names, bounds, strict=True) if lot < bound), names[-1])
