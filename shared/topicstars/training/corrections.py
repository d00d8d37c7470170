"""Fits a model to people's corrections. It keeps weights, and none of the reviews' words."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from itertools import accumulate, chain
from typing import Final

import numpy as np

from topicstars import stages
from topicstars.corrections import Correction, Stars, side, stars_of, whole_verdict
from topicstars.events import Review
from topicstars.model import Model
from topicstars.reading.adjusting import Doubles, meanings
from topicstars.reading.learned import NETWORKS
from topicstars.reading.networks import shipped
from topicstars.reading.reader import Reader
from topicstars.training.adjustments import Verdicts, fit_adjustment
from topicstars.training.readings import Readings, read_reviews
from topicstars.training.sampling import sample_rank

# These bound the time that the large network takes.
_MOST_CORRECTED_CHARACTERS: Final = 1_000_000
_MOST_OTHER_CHARACTERS: Final = 100_000
# With this many corrections, half of what they suggest is done.
_HALF_TRUSTED: Final = 5
# People who check whatever they are offered confirm at least so many ratings for each they change.
_CONFIRMED_A_CHANGE: Final = 0.5
# A mistake that is reported with nothing else stands for so many right ratings.
_RIGHT_A_MISTAKE: Final = 4


_FEWEST_PRESUMED: Final = 100
_FEWEST_REVIEWS: Final = 3


def learn(model: Model, corrections: Iterable[Correction], reviews: Sequence[Review]) -> Model:
    """Give `model`, which has learned nothing yet, an adjustment for each network.

    `reviews` are a random sample of the project's. Corrections that were drawn by lot are left for
    measuring. The paper's method learns nothing.
    """
    # Hidden topics learn too, so that showing one again needs no training.
    shown = model.edited(show=model.names)
    usable = _usable(corrections, shown)
    if model.method == "paper" or not usable:
        return model
    taught = [correction.review for correction in usable]
    said: list[Stars] = [correction.under(shown.topics) for correction in usable]
    texts = {correction.text for correction in usable}
    others = [review for review in reviews if review["text"] not in texts]
    others = others[: _how_many((review["text"] for review in others), _MOST_OTHER_CHARACTERS)]
    if not (typical := read_reviews([*others, *taught], shown, Reader.skim)):
        return model
    common = _common_pieces(typical)
    usual = _meanings(typical, common).mean(axis=0)
    weights = [1.0] * len(said)
    if unreported := _unreported(usable, shown):
        presumed = _ratings(others, shown)
        taught += others
        said += [whole_verdict(stars, shown.topics) for stars in presumed]
        weights += [unreported / max(_FEWEST_PRESUMED, sum(map(len, presumed)))] * len(others)
    trust = len(usable) / (len(usable) + _HALF_TRUSTED)
    arrays = dict(model.arrays)
    for network, read in zip(NETWORKS, (Reader.skim, Reader.study), strict=True):
        if not (readings := read_reviews(taught, shown, read)):
            return model
        verdicts = _verdicts([(said[n], weights[n]) for n in readings.reviews], shown)
        meaning = _meanings(readings, common)
        arrays |= fit_adjustment(readings, meaning, verdicts, usual, trust).arrays(network)
    return replace(model, arrays=arrays)


def _usable(corrections: Iterable[Correction], model: Model) -> list[Correction]:
    """Take each review's last correction, and an even sample of them if they are very many."""
    latest = {correction.review_id: correction for correction in corrections}
    usable = [
        correction
        for review_id in sorted(latest, key=sample_rank)
        if not (correction := latest[review_id]).random and correction.under(model.topics)
    ]
    return usable[: _how_many((each.text for each in usable), _MOST_CORRECTED_CHARACTERS)]


def _how_many(texts: Iterable[str], characters: int) -> int:
    return sum(total <= characters for total in accumulate(map(len, texts)))


def _common_pieces(readings: Readings) -> set[int]:
    """Give the pieces that several reviews use.

    Only they are learned from. Weights are sums of pieces' vectors, from which one reviewer's words
    could be worked out, and a model outlives an erasure.
    """
    pieces = shipped().pieces.bare(readings.sentences)
    spans = zip(readings.starts, [*readings.starts[1:], None], strict=True)
    # Copies of one review count once.
    reviews = {frozenset(chain(*pieces[start:end])) for start, end in spans}
    return {piece for piece, users in Counter(chain(*reviews)).items() if users >= _FEWEST_REVIEWS}


def _meanings(readings: Readings, common: Set[int]) -> Doubles:
    pieces = shipped().pieces.bare(readings.sentences)
    return meanings(readings.chances.vector, [[p for p in ids if p in common] for ids in pieces])


def _ratings(reviews: Sequence[Review], model: Model) -> list[dict[str, int]]:
    """The small network rates, so that a model learns the same whatever its effort."""
    return list(map(stars_of, stages.run_all(reviews, model.with_effort("fast"))))


def _unreported(corrections: Sequence[Correction], model: Model) -> float:
    """Estimate how many right ratings people passed over because they report only mistakes.

    Mistakes alone would teach that the model is always wrong. So it is also taught that many of its
    own ratings of other reviews.
    """
    rated = _ratings([correction.review for correction in corrections], model)
    confirmed = changed = unbalanced = 0
    for correction, ratings in zip(corrections, rated, strict=True):
        for topic, stars in correction.under(model.topics).items():
            given = ratings.get(topic)
            agrees = side(stars) == side(given) if stars and given else stars == given
            confirmed += bool(agrees and stars)
            changed += not agrees
            if not correction.whole:
                unbalanced += -1 if agrees else 1
    return max(0, _CONFIRMED_A_CHANGE * changed - confirmed, _RIGHT_A_MISTAKE * unbalanced)


def _verdicts(weighted: Sequence[tuple[Stars, float]], model: Model) -> Verdicts:
    ids = list(model.names)
    return Verdicts(
        np.array([[stars.get(topic) or 0 for topic in ids] for stars, _ in weighted]),
        np.array([[weight * (topic in stars) for topic in ids] for stars, weight in weighted]),
        np.array([ids.index(model.reported_as[topic]) for topic in ids]),
    )
