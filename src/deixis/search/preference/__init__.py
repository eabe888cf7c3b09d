"""Brief descriptions in the order that people would choose them, by a small network. It proves nothing.

benchmarks/people/fit.py fits `weights.json` on RefCOCO (Kazemzadeh et al., 2014; Yu et al., 2016).
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources import files
from itertools import islice

import msgspec
import numpy as np
from msgspec.structs import replace

from deixis.language.families import comparative, middle, outermost, prominent, rank, region, size
from deixis.language.families.noun import Noun
from deixis.language.families.spoken import Spoken, faint
from deixis.language.lexicon import Lexicon
from deixis.language.view import Labels, Offer, Predicate, View, derived
from deixis.logic.grammar import COST_UNIT
from deixis.logic.worlds import Floats
from deixis.search.briefs import brief, briefs, horizon
from deixis.search.preference.features import features
from deixis.search.stream import Candidate

CHOSEN_FROM = [module.FAMILY for module in (outermost, middle, comparative, prominent, region, rank, size)]


class Weights(msgspec.Struct):
    """`wordings` has, for a predicate's spelling, the column of `output` for its places, and a bias.

    The last row of each matrix is its bias.
    """

    format: int
    credit: str
    wordings: dict[str, tuple[int, float]]
    hidden: list[list[float]]
    output: list[list[float]]


def preferred(view: View, target: int, ranking: list[int]) -> Iterator[Candidate]:
    """Those by place or size. A wording is tried only once it has its turn."""
    noun, own = view.noun_of(target), 1 << target
    if (alike := view.truth(Noun(noun)).possible) == own:
        return
    (wordings, of_the_faint, *_), asked = _network(view.lexicon), _asked(view, noun)
    # People's targets are seldom faint, so the network has learnt little of those.
    for number in dict.fromkeys(of_the_faint + ranking) if faint(view, noun) & own else ranking:
        if (offers := asked.get(number)) is None:
            offers = asked[number] = offers_of(view, wordings[number], noun)
        for offer in offers:
            if offer.objects & own and alike & view.truth(offer.predicate).possible == own:
                candidate, is_near = brief(view, target, offer), offer.cost * COST_UNIT < horizon(view)
                is_cheapest = is_near and next(briefs(view, target)).cost == candidate.cost
                yield replace(candidate, in_order=True) if is_cheapest else candidate
                break


def offers_of(view: View, wording: Predicate, noun: str) -> Sequence[Offer]:
    """Those of a predicate that doesn't have its class yet, if that needs no attribute."""
    if type(wording) not in view.settings.families or not view.may_say(wording):
        return ()
    if isinstance(wording, Spoken):
        return wording.offered(view, noun)
    return _by_wording(view, type(wording), noun).get(wording, ())


@derived
def _asked(view: View, noun: str) -> dict[int, Sequence[Offer]]:
    return {}


@derived
def _by_wording(view: View, family: type[Predicate], noun: str) -> dict[Predicate, list[Offer]]:
    table: dict[Predicate, list[Offer]] = {}
    for offer in view.offers(family, noun):
        if not (among := offer.predicate.among) or not among.attributes:
            table.setdefault(offer.predicate.within(None), []).append(offer)
    return table


def rankings(views: Sequence[View]) -> list[list[list[int]]]:
    """For each object of each scene, the numbers of the wordings, with the likeliest first."""
    *_, hidden, output = _network(views[0].lexicon)
    scores = np.tanh(features(views) @ hidden[:-1] + hidden[-1]) @ output[:-1] + output[-1]
    # Rounded, so that the other scenes can't tip a tie.
    rows = iter((-scores).round(6).argsort(kind="stable").tolist())
    return [list(islice(rows, view.worlds.size)) for view in views]


@lru_cache(maxsize=8)
def _network(lexicon: Lexicon) -> tuple[list[Predicate], list[int], Floats, Floats]:
    """The wordings, the numbers of those that say "small", and the layers, with a column for each wording."""
    weights = msgspec.json.decode(files(__name__).joinpath("weights.json").read_bytes(), type=Weights)
    labels = Labels.of([], lexicon, False)
    spelt = {str(form.predicate): form.predicate for family in CHOSEN_FROM for form in family.forms(labels)}
    columns, biases = zip(*weights.wordings.values(), strict=True)
    output = np.array(weights.output)[:, columns]
    output[-1] += biases
    numbers = {spelling: number for number, spelling in enumerate(weights.wordings)}
    small = [numbers[one] for one in spelt if one in numbers and ":small" in one and "rank" not in one]
    return [spelt[spelling] for spelling in numbers], small, np.array(weights.hidden), output
