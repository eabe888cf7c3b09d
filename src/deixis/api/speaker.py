"""The speaker takes from an object's stream of candidates: the first, or variants, and their negatives."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, filterfalse, islice, repeat, zip_longest

from msgspec import Struct

from deixis.api.choosing import CHOICES_A_VARIANT, as_people, distinct, marked_optimal, varied
from deixis.api.negatives import negatives
from deixis.api.options import Options
from deixis.description import Status
from deixis.language.paper import PaperView
from deixis.language.rooms.view import RoomView
from deixis.language.view import Predicate, View, escaped
from deixis.logic import Grammar, Program, certain_matches, members, possible_matches, refers
from deixis.scene import some_of
from deixis.search import search
from deixis.search.conjunctions import Conjunctions
from deixis.search.looks import with_looks
from deixis.search.preference import preferred
from deixis.search.selectivity import rivals_by_properties
from deixis.search.sets import sets
from deixis.search.stream import Candidate, Search
from deixis.search.trees import Trees

_MOST_PASSED_OVER = 1000


class Finding(Struct, frozen=True, gc=False):
    """What one record says. A negative's `positive` is the place of the finding that it was made from."""

    status: Status
    candidate: Candidate | None = None
    reason: str | None = None
    rivals: Sequence[int] = ()
    question: str | None = None
    positive: int | None = None


class Speaker:
    """Records are made of `view`, and words are taken from `reading`. Only a confidence sets those apart."""

    status: Status = "unique"

    def __init__(
        self, view: View, options: Options, targets: Sequence[int], reading: View | None = None
    ) -> None:
        self.view, self.reading, self.options = view, reading or view, options
        if isinstance(self.reading, PaperView):  # the kernel is quickest with many targets at once
            wanted, facts = list(filterfalse(self.why_skipped, targets)), self.reading.listing
            if options.method == "neural":
                from deixis.api.neural import propose  # it needs PyTorch

                outcomes = propose(facts, wanted, options)
            else:
                outcomes = search(facts, Grammar(), wanted, options.limits)
            self._outcomes = dict(zip(wanted, outcomes, strict=True))

    def findings(self, target: int, ranking: list[int] | None = None) -> list[Finding]:
        """With a `ranking` of wordings, in the order that people would choose."""
        if reason := self.why_skipped(target):
            return [Finding("skipped", reason=reason)]
        options, stream = self.options, self.search(target)
        candidates, wanted = self.cheapest(target, stream), 1 + CHOICES_A_VARIANT * (options.variants - 1)
        if least := options.min_relations:
            if (first := next(candidates, None)) is None:
                return [self.failure(target, stream)]
            looked_at = islice(chain([first], candidates), _MOST_PASSED_OVER)
            candidates = (one for one in looked_at if relation_count(one.program) >= least)
        candidates = marked_optimal(candidates)
        if isinstance(self.view, RoomView):  # two landmarks of one name may have two costs
            candidates = distinct(candidates)
        if ranking:
            liked = self.proved(target, preferred(self.reading, target, ranking))
            candidates = as_people(self.reading, liked, candidates)
        if not (choices := list(islice(candidates, wanted))):
            return [self._too_few_relations(stream) if least else self.failure(target, stream)]
        if wanted == 1 and not options.negatives:
            return [Finding(self.status, choices[0])]
        # Seeded by the object, so that the result doesn't depend on what else is described, or where.
        chance = random.Random(f"{options.seed} {record_id(self.view, target)}")
        looks = self._with_looks(target, choices)
        chosen = varied(choices, options.variants - len(looks), chance, by_cost=not ranking)
        chosen[1:1] = looks
        return [Finding(self.status, one) for one in chosen] + self._negatives(chosen, chance)

    def _with_looks(self, target: int, choices: list[Candidate]) -> list[Candidate]:
        """About one variant in three, from the second on."""
        view, most = self.view, self.options.limits.most_clauses
        proposed = with_looks(view, target, choices) if view.scene.looked and view is self.reading else ()
        short = (one for one in proposed if len(one.program.clauses) <= most)
        proved = (one for one in short if refers(one.program, view.facts(one.program), one.witness))
        return list(islice(proved, (self.options.variants + 1) // 3))

    def why_skipped(self, target: int) -> str | None:
        least = self.options.min_rivals
        if least and target not in self.reading.skipped and (count := self.view.namesakes(target)) < least:
            return f"too easy: it has {count} same-name rivals, not {least}"
        return self.reading.skipped.get(target)

    def search(self, target: int) -> Search:
        if isinstance(self.reading, PaperView):
            return Conjunctions(self.reading, target, self._outcomes[target], self.options.limits)
        return Trees(self.reading, target, self.options.limits)

    def cheapest(self, target: int, stream: Search) -> Iterator[Candidate]:
        return self.proved(target, stream)

    def proved(self, target: int, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        """A search only proposes. The interpreter decides."""
        for candidate in candidates:
            program, witness = candidate.program, candidate.witness
            if witness[0] != target or not refers(program, self.view.facts(program), witness):
                raise RuntimeError(f"the interpreter refused {program}, proposed for object {target}")
            yield candidate

    def sets(self, target: int) -> list[Candidate]:
        """Those that begin with an object."""
        view, noun = self.view, self.view.noun_of(target)
        if self.why_skipped(target):
            return []
        found = sets(view, noun, self.options.limits.most_clauses).get(target, [])
        for candidate in found:
            program, facts = candidate.program, view.facts(candidate.program)
            if (
                not certain_matches(program, facts)
                == possible_matches(program, facts)
                == [*candidate.witness]
            ):
                raise RuntimeError(f"the interpreter refused {program}, proposed for {candidate.witness}")
        return found

    def refuted(self, program: Program[Predicate]) -> Candidate | None:
        """A program that is proved to fit nothing, if it may be given as a negative."""
        return Candidate(program)

    def failure(self, target: int, stream: Search) -> Finding:
        options, view, rivals = self.options, self.view, stream.rivals()
        if options.max_clauses is not None and len(rivals) in (0, view.worlds.size - 1):
            rivals = list(members(rivals_by_properties(view, target, options.max_clauses)))
        if options.method == "neural":
            return Finding("not_found", None, "the neural search gave up", rivals)
        if not stream.finished:
            spent = "time" if options.timeout else "steps"
            return Finding("timeout", None, f"the search ran out of {spent}", rivals)
        if options.max_clauses is not None:
            reason = f"no description has {options.max_clauses} or fewer clauses"
            return Finding("impossible", None, reason, rivals)
        return Finding("impossible", None, _why_alike(view, target, rivals), rivals)

    def _too_few_relations(self, stream: Search) -> Finding:
        needs = f"needs {self.options.min_relations} or more relations"
        if stream.finished and self.status == "unique":
            return Finding("impossible", reason=f"no description {needs}")
        return Finding("not_found", reason=f"none of the cheapest descriptions {needs}")

    def _negatives(self, chosen: list[Candidate], chance: random.Random) -> list[Finding]:
        """Each sentence has its turn."""
        edits = [
            zip(negatives(one.program, self.view, self.reading, chance), repeat(place))
            for place, one in enumerate(chosen)
        ]
        found: dict[Program[Predicate], Finding] = {}
        for edit in chain.from_iterable(zip_longest(*edits)) if self.options.negatives else ():
            if edit and edit[0] not in found and (candidate := self.refuted(edit[0])):
                found[edit[0]] = Finding("no_target", candidate, positive=edit[1])
                if len(found) == self.options.negatives:
                    break
        return list(found.values())


def record_id(view: View, target: int) -> str:
    return f"{escaped(view.scene.id)}:{escaped(view.scene.objects[target].id)}"


def objects_named(ids: Sequence[str], most: int = 8) -> str:
    return f"object{'s' * (len(ids) > 1)} {some_of(ids, most)}"


def relation_count(program: Program[Predicate]) -> int:
    return sum([len(variables) > 1 for _, variables in program.clauses])


def _why_alike(view: View, target: int, rivals: Sequence[int]) -> str:
    if unlabelled := [rival for rival in rivals if rival >= len(view.scene.objects)]:
        noun = view.noun_of(unlabelled[0])
        return f"can't be told from what isn't labelled: the labels for {noun} are incomplete"
    causes: dict[str, list[int]] = {}
    for rival in rivals:
        causes.setdefault(view.unlike(target, rival), []).append(rival)
    parts = [objects_named(view.ids(some), 4) + f": {why}" * bool(why) for why, some in causes.items()][:2]
    return f"can't be told from {'; nor from '.join(parts)}"
