"""Join the neural synthesizer to scenes and to the options of `describe`."""

import warnings
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from deixis.api.options import Options
from deixis.errors import InputError, InputWarning
from deixis.formats import load
from deixis.language.paper import paper_facts
from deixis.logic import Facts
from deixis.neural import QNetwork, Space, Synthesis, SynthesisSettings, Task
from deixis.neural.graph import scene_graph
from deixis.neural.mdp import variables_that_fit
from deixis.neural.network import network_file
from deixis.search import Outcome


def network_of(options: Options) -> QNetwork:
    file = network_file(options.network).resolve()
    return _network(file, file.stat().st_mtime_ns if file.exists() else 0, options.device)


def propose(facts: Facts, targets: Sequence[int], options: Options) -> list[Outcome]:
    """Algorithm 1 for each target, each from the pretrained network."""
    network = network_of(options)
    if not targets:
        return []
    try:
        space = Space(facts, variables_that_fit(facts.size, options.max_vars))
        scene_graph(space)
    except InputError as error:  # one large scene shouldn't end a whole file's run
        warnings.warn(f"{error}: its objects are not_found; use --method exact", InputWarning, stacklevel=2)
        return [Outcome(False, None, rivals=sorted({*range(facts.size)} - {target})) for target in targets]
    settings = SynthesisSettings(
        max_clauses=SynthesisSettings.max_clauses if options.max_clauses is None else options.max_clauses,
        prefix_completion=options.prefix_completion,
        max_steps=options.max_steps,
        timeout=options.timeout,
        seed=options.seed,
    )
    return [Synthesis(Task(space, target), network, settings).run() for target in targets]


@lru_cache(maxsize=4)
def _network(file: Path, modified: int, device: str) -> QNetwork:
    """`modified` is in the cache's key, so that a network trained again is read again."""
    return QNetwork.load(file, device)


def training_facts(paths: Iterable[Path], format: str | None) -> list[Facts]:
    return [paper_facts(scene) for path in paths for scene in load(path, format=format)]
