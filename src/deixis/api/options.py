"""Every option of the search, checked once."""

import dataclasses
import difflib
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from numbers import Integral, Real
from typing import Any, TypedDict

import msgspec

from deixis.errors import InputError
from deixis.formats.coded import CODE, coded
from deixis.language.config import ROOM_MARGINS, Config, ConfigSource, load_config
from deixis.language.families import FAMILIES
from deixis.language.families.spoken import Spoken
from deixis.language.lexicon import Lexicon, lexicon_with
from deixis.language.lexicon.watching import watching_names
from deixis.language.natural import NaturalView
from deixis.language.paper import PaperView
from deixis.language.rooms.families import ROOM_FAMILIES
from deixis.language.rooms.view import RoomView
from deixis.language.sides import SIDES
from deixis.language.view import Predicate, Settings, View
from deixis.logic import MAX_VARIABLES
from deixis.scene import Scene, SceneObject, Viewer
from deixis.search import Limits

DEFAULT_STEPS = {"natural": 5_000_000, "paper": 2_000_000_000}  # about ten seconds
HIGHEST_CONFIDENCE = 0.999  # no sample is large enough for more
MOST_ALTERNATIVES = 100
NO_VIEWER = "none"
_BANNABLE = (*{one.family: 0 for one in (*FAMILIES, *ROOM_FAMILIES) if one.family != "noun"}, SIDES)


class MeaningKeywords(TypedDict, total=False):
    language: str
    closed_world: bool
    incomplete: str | Iterable[str]
    config: ConfigSource | None
    viewer: Viewer | Mapping[str, Any] | str | None


class SearchKeywords(MeaningKeywords, total=False):
    method: str
    wording: str
    style: str
    register: str
    without: str | Iterable[str]
    max_vars: int
    max_clauses: int | None
    max_steps: int | None
    timeout: float | None
    min_rivals: int
    min_relations: int
    seed: int
    network: str | os.PathLike[str] | None
    prefix_completion: bool
    device: str
    confidence: float | None
    calibration: str | os.PathLike[str] | None
    answers: Mapping[str, str | bool]


class BatchKeywords(SearchKeywords, total=False):
    variants: int
    negatives: int
    sets: bool


@dataclasses.dataclass(frozen=True)
class Options:
    config: Config
    language: str = "natural"
    closed_world: bool = False
    incomplete: tuple[str, ...] = ()
    viewer: Viewer | str | None = None
    method: str = "exact"
    wording: str = "fluent"
    style: str = "people"
    register: str = "full"
    without: tuple[str, ...] = ()
    max_vars: int = 3
    max_clauses: int | None = None
    max_steps: int | None = None
    timeout: float | None = None
    min_rivals: int = 0
    min_relations: int = 0
    seed: int = 0
    network: str | os.PathLike[str] | None = None
    prefix_completion: bool = True
    device: str = "cpu"
    confidence: float | None = None
    calibration: str | os.PathLike[str] | None = None
    answers: tuple[tuple[str, str], ...] = ()
    variants: int = 1
    negatives: int = 0
    sets: bool = False

    @classmethod
    def of(cls, keywords: Any, allowed: Any = BatchKeywords) -> "Options":
        given = dict(keywords)
        for name in given.keys() - allowed.__optional_keys__:
            close = difflib.get_close_matches(name, allowed.__optional_keys__, 1)
            advice = "".join(f": is it {word!r}?" for word in close)
            raise TypeError(f"there is no option {name!r} here{advice}")
        config = load_config(given.pop("config", None))
        banned = set(map(str.lower, _list(config.without) + _list(given.get("without", ()))))
        given |= {"without": tuple(sorted(banned)), "incomplete": _list(given.get("incomplete", ()))}
        given["viewer"] = _viewer(given.get("viewer"))
        given["answers"] = _answers(given.get("answers", {}))
        for name in {"language", "method", "wording", "style", "register"} & given.keys():
            given[name] = str(given[name]).lower()
        if given.get("method") == "neural":
            given.setdefault("language", "paper")
        return cls(config, **given)

    def __post_init__(self) -> None:
        _choose("language", self.language, ("natural", "paper"))
        _choose("method", self.method, ("exact", "neural"))
        _choose("wording", self.wording, ("fluent", "paper"))
        _choose("style", self.style, ("people", "plain"))
        _choose("register", self.register, ("full", "terse"))
        for family in self.without:
            _choose("without", family, _BANNABLE)
        for name, least, most in (
            ("max_vars", 1, MAX_VARIABLES),
            ("max_clauses", 0, math.inf),
            ("max_steps", 1, math.inf),
            ("min_rivals", 0, math.inf),
            ("min_relations", 0, math.inf),
            ("seed", -math.inf, math.inf),
            ("variants", 1, MOST_ALTERNATIVES),
            ("negatives", 0, MOST_ALTERNATIVES),
        ):
            self._check_count(name, least, most)
        level, timeout = self.confidence, self.timeout
        if timeout is not None and not (isinstance(timeout, Real) and 0 < timeout < 1e9):
            raise InputError(f"--timeout must be a number of seconds above 0, not {timeout!r}")
        if level is not None and not (isinstance(level, Real) and 0 < level <= HIGHEST_CONFIDENCE):
            raise InputError(f"--confidence must be above 0 and {HIGHEST_CONFIDENCE} at most, not {level!r}")
        alternatives = self.variants > 1 or self.negatives or self.min_relations
        if self.method == "neural" and (self.language != "paper" or alternatives or level):
            raise InputError("--method neural finds one program an object, and in --language paper only")
        if level and self.wording == "paper":
            raise InputError("--confidence can't be joined with --wording paper, which adds unweighed words")
        if self.register == "terse" and self.wording == "paper":
            raise InputError("--register terse can't be joined with --wording paper")
        if self.sets and (level or self.min_relations or self.wording == "paper"):
            raise InputError("--sets can't be joined with --confidence, --min-relations or --wording paper")
        if self.network and self.method != "neural":
            raise InputError("--network is for --method neural")
        if self.calibration and not level:
            raise InputError("--calibration is for --confidence")
        if self.answers and not level:
            raise InputError("--answer is for --confidence")
        for name in ("without", "incomplete", "sets", "viewer"):
            if self.language == "paper" and getattr(self, name):
                raise InputError(f"--{name} is for the natural language only")
        if self.language == "natural" and (least := self.min_relations) >= self.max_vars:
            raise InputError(f"--min-relations {least} needs --max-vars {least + 1} or more")

    def _check_count(self, name: str, least: float, most: float) -> None:
        value = getattr(self, name)
        if value is None and name in ("max_clauses", "max_steps"):
            return
        if not isinstance(value, Integral) or not least <= int(value) <= most:
            span = f" from {least} to {most}" if most < math.inf else f", {least} or more" * (least >= 0)
            raise InputError(f"--{name.replace('_', '-')} must be a whole number{span}, not {value!r}")
        object.__setattr__(self, name, int(value))

    def __getstate__(self) -> dict[str, Any]:
        """A worker builds its own lexicon."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    @cached_property
    def lexicon(self) -> Lexicon:
        return lexicon_with(self.config.words)

    @cached_property
    def limits(self) -> Limits:
        steps = self.max_steps or (None if self.timeout else DEFAULT_STEPS[self.language])
        return Limits(self.max_vars, self.max_clauses, steps, self.timeout, self.variants)

    @cached_property
    def follows_people(self) -> bool:
        """A user's own costs say what they like, and the choice knows only brief descriptions of labels."""
        is_open = self.config.costs == load_config(None).costs and self.max_clauses not in (0, 1)
        more = self.min_relations or self.confidence
        return self.style == "people" and self.language == "natural" and is_open and not more

    @property
    def view_class(self) -> type[View]:
        return PaperView if self.language == "paper" else NaturalView

    @cached_property
    def view_settings(self) -> Settings:
        return self._view_settings(FAMILIES)

    def _view_settings(self, known: Iterable[type[Predicate]]) -> Settings:
        _, margins, costs, _ = self.config
        allowed = [one for one in known if {one.family, one.kin}.isdisjoint(["noun", *self.without])]
        families = [one for one in allowed if not (self.confidence and issubclass(one, Spoken))]
        sides = SIDES not in self.without
        return Settings(self.lexicon, margins, costs, families, self.closed_world, self.incomplete, sides)

    @cached_property
    def settings(self) -> dict[str, Any]:
        """What a record keeps: the options that bear on meaning, and the limits that a proof holds within."""
        settings: dict[str, Any] = {"max_vars": self.max_vars, "max_clauses": self.max_clauses}
        config = dict(self.config.words)
        if self.language == "natural":
            settings |= {"closed_world": self.closed_world, "incomplete": list(self.incomplete)}
            settings["without"] = list(self.without)
            config["margins"] = {
                name: m for name, m in self.config.margins.items() if name not in ROOM_MARGINS
            }
        if self.min_relations:
            settings["min_relations"] = self.min_relations
        return settings | {"config": config}

    @cached_property
    def room_settings(self) -> dict[str, Any]:
        """What a room's record keeps."""
        settings = self.settings | {"config": self.config.words | {"margins": dict(self.config.margins)}}
        if self.viewer:
            settings["viewer"] = msgspec.json.decode(msgspec.json.encode(self.viewer))
        return settings

    def is_room(self, scene: Scene) -> bool:
        """Whether it is spoken of as one."""
        if not isinstance(self.viewer, Viewer):
            return scene.is_room and self.language == "natural"
        if scene.objects and not any(member.position for member in scene.objects):
            raise InputError(f"scene {scene.id}: --viewer is for rooms, and no object here has a 3D position")
        return True

    def watching_names(self, scenes: Iterable[Scene]) -> Iterator[Scene]:
        return watching_names(map(self._as_named, scenes), self.lexicon.nouns, self.incomplete)

    def _as_named(self, scene: Scene) -> Scene:
        """A class that is called incomplete by its code must be known by it."""
        return coded(scene) if self.incomplete and any(map(CODE.fullmatch, self.incomplete)) else scene

    def view(self, scene: Scene) -> View:
        scene = self._as_named(scene)
        if self.language == "paper":
            return PaperView(scene, self.view_settings)
        if self.is_room(scene):
            viewer = None if isinstance(self.viewer, str) else self.viewer or scene.viewer
            return RoomView(scene, self._view_settings(ROOM_FAMILIES), viewer)
        # Ties go to what comes first, and the same labels in another order should give the same sentences.
        ordered = scene._reordered(sorted(scene.objects, key=_appearance))
        return NaturalView(ordered, self.view_settings, input_order=scene)


def _appearance(member: SceneObject) -> tuple[tuple[float, ...], str]:
    return member.box or member.position or member.point or (), member.name or ""


def _list(words: str | Iterable[str]) -> tuple[str, ...]:
    """One text is a list with commas between."""
    listed = words.split(",") if isinstance(words, str) else list(words)
    if not all(isinstance(word, str) for word in listed):
        raise InputError(f"expected a list of words, not {words!r}")
    return tuple(word.strip() for word in listed if word.strip())


def _viewer(given: Viewer | Mapping[str, Any] | str | None) -> Viewer | str | None:
    if isinstance(given, str):
        return NO_VIEWER if given.strip().lower() == NO_VIEWER else Viewer.parse(given)
    return None if given is None else Viewer.of(given)


def _answers(given: Mapping[str, str | bool]) -> tuple[tuple[str, str], ...]:
    if not isinstance(given, Mapping) or not all(isinstance(question, str) for question in given):
        raise InputError(f"answers must map each question to its answer, not {given!r}")
    return tuple([(question, str(answer)) for question, answer in given.items()])


def _choose(option: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError(f"--{option} takes {', '.join(choices)}, not {value!r}")


def as_scene(scene: Scene) -> Scene:
    if not isinstance(scene, Scene):
        raise TypeError(f"expected a Scene, not a {type(scene).__name__}: deixis.load(path) yields them")
    return scene
