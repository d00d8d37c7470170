"""How well a model agrees with people's verdicts, and whether one model is clearly the worse.

A rating is right if the person rated that topic too, on the same side of 3 stars. A review's
ratings err together, so reviews, not ratings, are the units of chance.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicstars import stages
from topicstars.corrections import Correction, Stars, side, stars_of
from topicstars.model import Model
from topicstars.topic import Topic

_DRAWS: Final = 4_000
# Each end of a 95% interval, and the chance of calling an equal model clearly worse.
_TAIL: Final = 0.025


class Tally(NamedTuple):
    """Counts of one review's ratings: those that are right, the model's, and the person's."""

    right: int
    given: int
    wanted: int


@dataclass(frozen=True, slots=True)
class Share:
    """A share with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.0%} (95% interval {self.low:.0%} to {self.high:.0%})"


@dataclass(frozen=True, slots=True)
class Accuracy:
    """`precision` is the share of the model's ratings that are right, and `recall` the share of
    the person's that it gave. `f1` joins them. A share of nothing is None.
    """

    reviews: int
    f1: Share | None
    precision: Share | None
    recall: Share | None


class Contest(NamedTuple):
    """Two models' F1 on the same reviews."""

    reviews: int
    new: float
    old: float
    is_clearly_worse: bool


def predict(model: Model, verdicts: Sequence[Correction]) -> list[dict[str, int]]:
    return list(map(stars_of, stages.run_all([verdict.review for verdict in verdicts], model)))


def tally(verdict: Correction, predicted: Stars, topics: Sequence[Topic]) -> Tally:
    """Count only the topics that both the person and the model were asked about."""
    pairs = [(stars, predicted.get(topic)) for topic, stars in verdict.under(topics).items()]
    return Tally(
        sum(side(wanted) == side(given) for wanted, given in pairs if wanted and given),
        sum(bool(given) for _, given in pairs),
        sum(bool(wanted) for wanted, _ in pairs),
    )


def examine(model: Model, verdicts: Sequence[Correction]) -> list[Tally]:
    answers = zip(verdicts, predict(model, verdicts), strict=True)
    return [tally(verdict, predicted, model.topics) for verdict, predicted in answers]


def accuracy(tallies: Sequence[Tally]) -> Accuracy:
    right, given, wanted = np.array(tallies, float).reshape(-1, 3).T
    return Accuracy(
        len(tallies), _share(2 * right, given + wanted), _share(right, given), _share(right, wanted)
    )


def contest(new: Model, old: Model, verdicts: Sequence[Correction]) -> Contest:
    """Compare two models on the topics that both report."""
    shared = new.reported_as.keys() & old.reported_as.keys()
    verdicts = [
        replace(verdict, ratings={t: s for t, s in verdict.ratings.items() if t in shared})
        for verdict in verdicts
    ]

    return paired_test(examine(new, verdicts), examine(old, verdicts))


def paired_test(new: Sequence[Tally], old: Sequence[Tally]) -> Contest:
    """Ask how often swapping the two models' answers, review by review, gives as wide a gap."""
    ours, theirs = (np.array(tallies, float).reshape(-1, 3) for tallies in (new, old))
    steps = (theirs - ours)[(theirs != ours).any(axis=1)]
    moved = np.random.default_rng(0).integers(2, size=(_DRAWS, len(steps))) @ steps
    new_total, old_total = ours.sum(axis=0), theirs.sum(axis=0)
    new_f1, old_f1 = float(_f1(new_total)), float(_f1(old_total))
    as_wide = _f1(new_total + moved) - _f1(old_total - moved) <= new_f1 - old_f1 + 1e-12
    return Contest(len(new), new_f1, old_f1, bool(as_wide.mean() < _TAIL))


def _f1(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    return 2 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def _share(parts: NDArray[np.float64], wholes: NDArray[np.float64]) -> Share | None:
    """Weigh the reviews at random, with one more that is all wrong, or for the top, all right.

    With one rating a review that is Clopper and Pearson's exact interval. A plain bootstrap would
    be certain after three reviews with no mistake.
    """
    if not wholes.any():
        return None
    kinds, counts = np.unique(np.column_stack([parts, wholes]), axis=0, return_counts=True)
    chance = np.random.default_rng(0)
    part, whole = (chance.gamma(counts, size=(_DRAWS, len(counts))) @ kinds).T
    extra = chance.exponential(np.square(wholes).sum() / wholes.sum(), _DRAWS)
    return Share(
        round(float(parts.sum() / wholes.sum()), 4),
        round(float(np.quantile(part / (whole + extra), _TAIL)), 4),
        round(float(np.quantile((part + extra) / (whole + extra), 1 - _TAIL)), 4),
    )
