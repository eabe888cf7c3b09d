"""What is believed of a scene before anything is said: labels as they stand, detections as they may be."""

import dataclasses
import os

from deixis.api.options import Options
from deixis.dialogue.belief import Belief
from deixis.errors import InputError
from deixis.scene import Scene

_FEWEST_WORLDS, _MOST_WORLDS = 200, 2000
_MOST_PAIRS = 1_000_000  # of objects, over all worlds
_OWN_SLOT = 0.25  # the chance of being real that earns a detection one


def belief_about(scene: Scene, options: Options, calibration: str | os.PathLike[str] | None) -> Belief:
    """Rooms, and too many detections for the fewest worlds, are taken as they stand too."""
    is_scored = any(member.score is not None and not member.crowd for member in scene.objects)
    if not is_scored or options.is_room(scene) or options.language == "paper":
        if calibration:
            raise InputError(
                f"scene {scene.id}: --calibration is for a picture's detections, with their scores"
            )
        return Belief(options.view(scene))
    # The inference library is slow to load.
    from deixis.api.confidence import beliefs_about, expected_objects
    from deixis.dialogue.detections import DetectionBelief

    count = min(round(_MOST_PAIRS / max(expected_objects(scene), 1) ** 2), _MOST_WORLDS)
    if count < _FEWEST_WORLDS:
        return Belief(options.view(scene))
    # Any confidence keeps to the families that have a meaning in many worlds at once.
    weighed = dataclasses.replace(options, confidence=0.5, calibration=calibration)
    draws = beliefs_about(scene, weighed, count).draws(_OWN_SLOT)
    drawn = weighed.view_class(draws.scene, weighed.view_settings, draws)
    return DetectionBelief(drawn, draws, options.view(scene), weighed.view)
