"""A speaker for detections, whose candidates are those that are right in enough of the drawn worlds."""

import math
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

import numpy as np
from msgspec.structs import replace

from deixis.api.options import Options
from deixis.api.questions import Answers, Questions, answered
from deixis.api.speaker import Finding, Speaker, objects_named
from deixis.errors import InputError
from deixis.language.view import CERTAIN, POSSIBLE, Offer, Predicate, View, derived
from deixis.logic import Program
from deixis.perception.mistakes.calibration import default_calibration, load_calibration
from deixis.perception.mistakes.facts import Fact
from deixis.perception.mistakes.worlds import Beliefs
from deixis.scene import Scene
from deixis.search.matching import fitting
from deixis.search.selectivity import STEPS_A_TRY
from deixis.search.stream import Candidate, Search
from deixis.search.trees import Trees

_FEWEST_WORLDS, _MOST_WORLDS, _FAILURES_TO_SEE = 400, 5000, 20
_MOST_PAIRS = 10_000_000  # of objects, over all worlds: each takes some 100 bytes
_MOST_DRAFTS, _DRAFTS_TO_EXPLAIN, _SENTENCES_TO_ASK_ABOUT = 1000, 100, 40
_LIKELY, _CONCEIVABLE = 0.5, 0.05


def likely_speaker(scene: Scene, options: Options) -> Speaker:
    if all(member.score is None for member in scene.objects):
        raise InputError(f"scene {scene.id}: --confidence is for detections, and no object here has a score")
    level = options.confidence or 0.0
    count = min(max(round(_FAILURES_TO_SEE / (1 - level)), _FEWEST_WORLDS), _MOST_WORLDS)
    if count * expected_objects(scene) ** 2 > _MOST_PAIRS:
        return _Overwhelmed(options.view(scene), options, ())
    return LikelySpeaker(beliefs_about(scene, options, count), options)


def expected_objects(scene: Scene) -> float:
    return sum(1 if member.score is None else member.score for member in scene.objects)


def beliefs_about(scene: Scene, options: Options, count: int) -> Beliefs:
    if options.is_room(scene):
        raise InputError(
            f"scene {scene.id}: --confidence is for pictures, and this is a room, with boxes in 3D"
        )
    file = options.calibration
    calibration = load_calibration(file) if file else default_calibration(scene.detector)
    seed = zlib.crc32(f"{options.seed} {scene.id}".encode(errors="replace"))

    def draw(scene: Scene, known: Mapping[Fact, bool], tries: int | None) -> Beliefs:
        return Beliefs(scene, calibration, count, seed, options.language == "paper", known, tries)

    return answered(scene, options.answers, options.lexicon, draw)


class _Overwhelmed(Speaker):
    def findings(self, target: int, ranking: list[int] | None = None) -> list[Finding]:
        return [Finding("not_found", reason="the scene has too many detections for a confidence this high")]


class LikelySpeaker(Speaker):
    """Its views number the likely objects alike: the detections as given, their readings, and the worlds."""

    status = "likely"

    def __init__(self, beliefs: Beliefs, options: Options) -> None:
        self.beliefs, self.level = beliefs, options.confidence or 0.0
        draws, language = beliefs.draws(_LIKELY), options.view_class
        self.draws, self.drawn = draws, language(draws.scene, options.view_settings, draws)
        self._conceivable = language(beliefs.likeliest(_CONCEIVABLE), options.view_settings)
        self.needed = next(count for count in range(beliefs.count + 2) if self._chance(count) >= self.level)
        reading = language(beliefs.likeliest(_LIKELY), options.view_settings)
        view = language(beliefs.ranked, options.view_settings, input_order=beliefs.scene)
        super().__init__(view, options, range(draws.fixed), reading)

    def why_skipped(self, target: int) -> str | None:
        if target < len(self.reading.scene.objects):
            return super().why_skipped(target)
        id = self.view.scene.objects[target].id
        if original := self.beliefs.repeated(id):
            return f"the same as object {original}"
        return f"too weak: the chance that it is real is {_percent(self.beliefs.chance_real[id])}"

    def search(self, target: int, drafts: int = _MOST_DRAFTS) -> Trees:
        limits = self.options.limits._replace(max_steps=drafts * STEPS_A_TRY, timeout=None)
        return Trees(self.drawn, target, limits, self.needed, self.reading, self._offers)

    def cheapest(self, target: int, stream: Search) -> Iterator[Candidate]:
        # The drafts are trees, as the natural language is. The paper's has other programs too.
        in_order, seen = not self.view.verbatim, set()
        for candidate in chain(stream, self._beyond_drafts(target, stream)):
            if not (sure := next(self.proved(target, [candidate]), None)):
                in_order = False  # so what would have grown from it was passed over
            elif (clauses := frozenset(sure.program.clauses)) not in seen:
                seen.add(clauses)
                in_order &= candidate.in_order
                yield replace(sure, in_order=in_order)

    def proved(self, target: int, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        worlds = self.drawn.worlds
        for candidate in candidates:
            right = fitting(self.drawn, candidate.program, CERTAIN) >> target & worlds.all
            right &= ~worlds.holding(
                fitting(self.drawn, candidate.program, POSSIBLE) & ~(worlds.all << target)
            )
            if right.bit_count() >= self.needed:
                yield replace(candidate, in_order=False, confidence=self._stated(right))

    def refuted(self, program: Program[Predicate]) -> Candidate | None:
        """What fits no detection may still fit an object that was missed, or misread."""
        worlds = self.drawn.worlds
        empty = worlds.all & ~worlds.holding(fitting(self.drawn, program, POSSIBLE))
        sure = empty.bit_count() >= self.needed
        return Candidate(program, confidence=self._stated(empty)) if sure else None

    def failure(self, target: int, stream: Search) -> Finding:
        search = self.search(target, _DRAFTS_TO_EXPLAIN)
        tried = sorted(chain(*search.attempts(self.needed // 3, 0)), key=lambda one: -one.right.bit_count())
        sayable = (one for one in tried if search.drafts.witness(one.draft))
        if not (tried := list(islice(sayable, _SENTENCES_TO_ASK_ABOUT))):
            return Finding("not_found", reason="no sentence is within the limits")
        steps, variables = tried[0].draft.steps, tried[0].draft.variables
        fitted = self.drawn.worlds.unpack(search.drafts.fitting(steps, len(variables), POSSIBLE)[0])
        who = self.draws.who[fitted[: len(self.draws.who)]]
        counts = np.bincount(who[who >= 0]).tolist()
        rivals = [at for at, n in enumerate(counts) if at != target and self._chance(n) > 1 - self.level]
        best = f"the best is {_percent(self._chance(tried[0].right.bit_count()))}"
        if rivals:
            best += f", and may fit {objects_named(self.view.ids(rivals), 4)}"
        questions = _questions(self.drawn, self.beliefs, self.options.answers)
        question = questions.settling(self.drawn.worlds, [one.right for one in tried], self.level)
        if not question and len(rivals) == 1 and (colorless := self._colorless(target, *rivals)):
            ids = [self.view.scene.objects[at].id for at in (target, *rivals, colorless[0])]
            question = questions.about_color(*ids)
        return Finding("not_found", None, f"no sentence is sure enough ({best})", rivals, question)

    def _beyond_drafts(self, target: int, stream: Search) -> Iterator[Candidate]:
        """The cheapest sentence for the likeliest reading, which may lie deeper than the drafts reach."""
        if self.view.verbatim or not stream.finished:
            yield from (replace(one, in_order=False) for one in islice(super().search(target), 1))

    def _offers(self, family: type[Predicate], noun: str) -> Sequence[Offer]:
        return _with_doubtful_rivals(self.reading, self._conceivable, family, noun)

    def _colorless(self, *objects: int) -> list[int]:
        """If they are all real, those of whose color nothing is known."""
        if self.reading.closed_world or max(objects) >= len(self.reading.scene.objects):
            return []
        return [index for index in objects if len(self.reading.name_and_color(index)) == 1]

    def _chance(self, worlds: int) -> float:
        """Counting one more world, in which all goes wrong, so that no sample makes anything certain."""
        return worlds / (self.beliefs.count + 1)

    def _stated(self, worlds: int) -> float:
        return max(round(self._chance(worlds.bit_count()), 4), self.level)


@derived
def _with_doubtful_rivals(
    reading: View, conceivable: View, family: type[Predicate], noun: str
) -> list[Offer]:
    """A family offers only words that it has a use for, so it is shown the doubtful rivals too."""
    offers, served = [], dict[tuple[Predicate, bool], int]()
    for view in (reading, conceivable):
        for offer in view.offers(family, noun) if noun in view.named else ():
            unserved = reading.named[noun] & ~served.get((offer.predicate, offer.inverse), 0)
            is_named = not offer.predicate.among or offer.predicate.among.noun in reading.named
            if is_named and (objects := offer.objects & unserved):
                offers.append(replace(offer, objects=objects))
        served = {(offer.predicate, offer.inverse): offer.objects for offer in offers}
    return offers


@derived
def _questions(drawn: View, beliefs: Beliefs, answers: Answers) -> Questions:
    return Questions(beliefs, answers)


def _percent(chance: float) -> str:
    return f"{math.floor(chance * 100)}%"
