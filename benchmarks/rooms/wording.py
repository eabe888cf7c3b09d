"""A reference in the words of Sr3D's templates."""

from random import Random

from catalogue import PLURAL
from references import Reference, is_central, is_next_to
from solids import Solid

_WORDS = {
    "closest": ["closest to", "nearest", "near", "close to", "closer to"],
    "farthest": ["farthest from", "far from", "far away from"],
    "on": ["on", "on top of", "lying on"],
    "supporting": ["supporting"],
    "above": ["above", "over"],
    "below": ["below", "under", "beneath", "underneath"],
    "front": ["in front of"],
    "back": ["behind", "on the back of"],
    "left": ["on the left of", "to the left of", "on the left side of"],
    "right": ["on the right of", "to the right of", "on the right side of"],
}
_SAT_ON = frozenset({"armchair", "chair", "couch", "office chair"})


def sentence(reference: Reference, solids: list[Solid], random: Random) -> str:
    relation, name, landmark = reference.relation, reference.target.name, reference.landmarks[0].name
    subject = f"the {name} that {'are' if name in PLURAL else 'is'}"
    opening = random.choice(["", "find ", "choose ", "select "])
    if relation == "between":
        first, second = random.sample([each.name for each in reference.landmarks], 2)
        words = (
            random.choice(["in the middle of", "in the center of"]) if is_central(reference) else "between"
        )
        return f"{opening}{subject} {words} the {first} and the {second}"
    words = random.choice(_WORDS[relation])
    if relation == "closest" and is_next_to(reference, solids):
        words = random.choice(["next to", "beside"])
    if relation == "supporting" and random.random() < 0.5:
        article = "" if landmark in PLURAL else "an " if landmark[0] in "aeiou" else "a "
        tops = ["on top of them", "on their top"] if name in PLURAL else ["on top of it", "on its top"]
        return f"{opening}the {name} with {article}{landmark} {random.choice([*tops, 'on top'])}"
    if relation in ("back", "left", "right"):
        return _from_the_front(f"{subject} {words}", landmark, random)
    return f"{opening}{subject} {words} the {landmark}"


def _from_the_front(phrase: str, landmark: str, random: Random) -> str:
    if landmark in _SAT_ON and random.random() < 1 / 3:
        view = f"{random.choice(['facing', 'looking'])} the {landmark} from the side you sit on it"
        return f"{view}, choose {phrase} this {landmark}"
    view = f"{random.choice(['facing', 'looking at'])} the front of the {landmark}"
    verb = random.choice(["choose", "select", "pick"])
    again = f"the {landmark}" if verb == "pick" else "them" if landmark in PLURAL else "it"
    return f"{view}, {verb} {phrase} {again}"
