"""Inference engines on the model of a detector's mistakes, for scenes of about 3, 8 and 15 detections.

The product folds each score into its own choice. For the other engines to have work to do, the same
posterior is written here the usual way: a choice is drawn without its score, which is then observed.
"""

import math
import time
import warnings

import numpy as np
import torch
from photos import photo_pairs
from scoring import arguments

from deixis import inference as di
from deixis.perception.mistakes.calibration import default_calibration
from deixis.perception.mistakes.evidence import Evidence
from deixis.perception.mistakes.model import Mistakes

RUNS, REPEATS, TRAINING_SECONDS = 400, 4, 120
GAP = 3.0  # between the mean signals of a true and a false value, in standard deviations


class Observing(Mistakes):
    """A signal is a score, rescaled so that its likelihood ratio is the one that was fitted."""

    def __init__(self, evidence, calibration):
        super().__init__(evidence, calibration)
        self.score_terms = (calibration.real.weights.score * evidence.features[:, 1]).tolist()
        self.signals = {f"score {index}": term / GAP for index, term in enumerate(self.score_terms)}
        self.corrected = True
        for index, readings in enumerate(self.readings):
            for kind, (_, chances) in readings.items():
                # A shift changes no ratio, and this one makes the signals like those that guides train on.
                log_chances = np.log(chances)
                self.signals[f"scores for {kind} {index}"] = (log_chances - np.median(log_chances)) / GAP

    def __call__(self):
        self.chosen = {}
        return super().__call__()

    def is_real(self, index, log_odds):
        prior = 1 / (1 + math.exp(self.score_terms[index] - log_odds))
        real = di.sample(f"real {index}", di.Bernoulli(prior))
        signal = di.observe(f"score {index}", di.Normal(GAP * (real - 0.5), 1))
        if self.corrected:  # in the fitted model, a score says nothing of the stronger detections
            di.factor("fitted", -math.log(prior * math.exp(GAP * signal) + 1 - prior))
        for kind, (values, _) in self.readings[index].items():
            value = di.sample(f"{kind} of {index}", di.Categorical([1.0] * len(values)))
            di.observe(f"scores for {kind} {index}", di.Normal(GAP * (np.arange(len(values)) == value), 1))
            self.chosen[index, kind] = value
        return bool(real)

    def read(self, index, kind):
        return self.chosen[index, kind]


def marginals(posterior, model):
    """For each detection, the chance that it is real and has its best name."""
    names, known = model.evidence.names, model.values["name"]
    chances = np.zeros(len(names))
    for outcome, weight in zip(posterior.values(), posterior.weights, strict=True):
        for index, thing in enumerate(outcome.found):
            chances[index] += weight * (thing.there and known[thing.values["name"]] == names[index])
    return chances


def measure(scene):
    evidence, calibration = Evidence(scene), default_calibration(scene.detector)
    folded, model = Mistakes(evidence, calibration), Observing(evidence, calibration)
    exact = marginals(di.importance(folded, {}, particles=10_000, seed=99), folded)
    model.corrected = False  # a guide learns from plain simulations; the weights make up the difference
    guides = {
        method: di.compile_guide(model, method=method, seconds=TRAINING_SECONDS, progress=False, seed=0)
        for method in ("likelihood", "adversarial")
    }
    model.corrected = True
    engines = {
        "importance, scores folded in": lambda seed: di.importance(folded, {}, particles=RUNS, seed=seed),
        "importance from the prior": lambda seed: di.importance(
            model, model.signals, particles=RUNS, seed=seed
        ),
        "Metropolis-Hastings": lambda seed: di.metropolis(
            model, model.signals, steps=RUNS * 2, chains=1, seed=seed
        ),
    }
    for method, guide in guides.items():
        engines[f"{method} guide"] = lambda seed, guide=guide: di.importance(
            model, model.signals, guide=guide, particles=RUNS, seed=seed
        )
    for name, engine in engines.items():
        start = time.process_time()
        posteriors = [engine(seed) for seed in range(REPEATS)]
        seconds = (time.process_time() - start) / REPEATS
        error = np.sqrt(np.mean([(marginals(posterior, model) - exact) ** 2 for posterior in posteriors]))
        print(f"{len(exact):>2} detections, {name:<30} error {error:.3f} in {seconds:.2f} CPU s", flush=True)


if __name__ == "__main__":
    options = arguments(__doc__)
    torch.set_num_threads(1)
    warnings.simplefilter("ignore", di.InferenceWarning)
    scenes = [scene for scene, _ in photo_pairs(options, "detr")]
    for size in 3, 8, 15:
        measure(min(scenes, key=lambda scene: abs(len(scene.objects) - size)))
