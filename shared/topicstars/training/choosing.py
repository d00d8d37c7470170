"""Chooses the reviews from which a model would learn most if a person checked them.

Learning fits a linear term for each topic. Each choice is the review that would most narrow those
terms for all the borderline sentences of the pool. So a review is chosen for being doubtful and
like many others, and once it is chosen, its like are worth less.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Final

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from topicstars import stages
from topicstars.corrections import Correction
from topicstars.events import Review
from topicstars.model import Model
from topicstars.reading.gist import unit
from topicstars.reading.pieces import Floats, Ids
from topicstars.reading.reader import Reader
from topicstars.training.lots import POOL, is_in_lot, mixed
from topicstars.training.readings import Readings, read_reviews
from topicstars.training.sampling import sample_reviews

_DIRECTIONS: Final = 40
# How far the bias, the slope and the sentence's vector are expected to move a logit.
_BIAS: Final = 0.5
_SLOPE: Final = 0.17
_VECTOR: Final = 2.0
# The networks are surer than they should be of a user's own borders.
_HUMILITY: Final = 2.0
# The logit from which a topic counts as judged.
_BORDER: Final = -0.5
_SURE: Final = 1e-4


def to_check(
    reviews: Iterable[Review], model: Model, count: int, done: Sequence[Correction] = ()
) -> list[Review]:
    """Give the reviews that a deployment would offer next, with those drawn by lot among them."""
    known = {correction.review_id for correction in done}
    unchecked = (review for review in reviews if review["review_id"] not in known)
    cleaned = stages.clean(sample_reviews(unchecked, POOL), model)
    sample = [event["review"] for event in cleaned if not event["status"]]
    drawn = [review for review in sample if is_in_lot(review["review_id"])]
    pool = [review for review in sample if not is_in_lot(review["review_id"])]
    checked = [correction.review for correction in done if not correction.random]
    chosen = most_instructive(pool, model, count, checked)
    return list(islice(mixed(drawn, chosen, len(done)), count))


def most_instructive(
    reviews: Sequence[Review], model: Model, count: int, checked: Sequence[Review] = ()
) -> list[Review]:
    """Give up to `count` of `reviews`, best first, allowing for those `checked` already.

    Time and memory grow with both lists, and 2,000 reviews are enough to choose from. A review with
    nothing to read is never chosen. The paper's method learns nothing, so its come in order.
    """
    if model.method == "paper":
        return [review for review in reviews if model.engine.clean(review["text"]).passages][:count]
    readings = read_reviews([*reviews, *checked], model, Reader.skim)
    if readings is None:
        return []
    shown = [n for n, topic in enumerate(model.topics) if topic.id in model.reported_as]
    features, logits = _best_sentences(readings, shown)
    order = _greedy(features, logits, readings.reviews < len(reviews), count)
    return [reviews[place] for place in readings.reviews[order]]


def _best_sentences(readings: Readings, topics: Sequence[int]) -> tuple[Floats, Floats]:
    """Give, by topic and review, the features and the logit of the sentence that comes closest."""
    presence, vectors = readings.chances.presence[:, topics], readings.chances.vector
    best = np.maximum.reduceat(presence, readings.starts)
    rows = np.arange(len(presence))[:, None] * (presence == best[readings.owners])
    vectors = unit(vectors)
    directions = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_DIRECTIONS:]
    narrow = (vectors @ directions)[np.maximum.reduceat(rows, readings.starts).T]
    logits = logit(best.T.clip(_SURE, 1 - _SURE))
    return np.dstack([np.full_like(logits, _BIAS), _SLOPE * logits, _VECTOR * narrow]), logits


def _greedy(features: Floats, logits: Floats, is_open: NDArray[np.bool], count: int) -> Ids:
    """Choose by A-optimal design, with one Gaussian posterior for each topic."""
    noise = 1 / _slope(logits / _HUMILITY)
    borderline = _slope(logits - _BORDER)[..., None]
    stakes = (features * borderline).mT @ features
    told = (features * (~is_open / noise)[..., None]).mT @ features
    covariance = np.linalg.inv(told + np.eye(features.shape[2], dtype=np.float32))
    leverage = features @ covariance
    variances = (leverage * features).sum(axis=2)
    gains = (leverage @ stakes * leverage).sum(axis=2)
    is_open, chosen = is_open.copy(), []
    for _ in range(min(count, int(is_open.sum()))):
        worth = (gains / (variances + noise)).sum(axis=0)
        chosen.append(best := int(np.where(is_open, worth, -np.inf).argmax()))
        is_open[best] = False
        # The answer takes step @ step.T from the covariance, and the rest follows from that.
        step = covariance @ features[:, best, :, None]
        step /= np.sqrt(variances + noise)[:, best, None, None]
        staked = stakes @ step
        along, across = np.moveaxis(features @ np.dstack([step, covariance @ staked]), 2, 0)
        gains += along * (along * (step * staked).sum(axis=1) - 2 * across)
        variances -= along * along
        covariance -= step * step.mT
    return np.array(chosen, np.int64)


def _slope(logits: Floats) -> Floats:
    slope: Floats = expit(logits) * expit(-logits)
    return slope
