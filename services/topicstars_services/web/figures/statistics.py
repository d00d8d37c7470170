"""Intervals and shrinkage."""

import math
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv

MIN_FOR_STARS: Final = 3
MIN_FOR_TREND: Final = 10
_ERROR_RATE: Final = 0.05
_PRIOR_MENTIONS: Final = 10


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Complaints:
    """How many of some mentions have 1 or 2 stars."""

    count: int
    mentions: int
    share: Estimate | None


def complaints(count: int, mentions: int) -> Complaints:
    return Complaints(count, mentions, _share(count, mentions) if mentions else None)


def mean_stars(total: float, mentions: int) -> Estimate | None:
    """Takes the widest spread that this mean allows, so a few equal ratings prove little."""
    if mentions < MIN_FOR_STARS:
        return None
    share = _share((total - mentions) / 4, mentions)
    return Estimate(total / mentions, 1 + 4 * share.low, 1 + 4 * share.high)


def share_change(before: Complaints, after: Complaints, comparisons: int) -> Estimate:
    """Joins the two intervals as Newcombe does, widened so that all comparisons hold at once."""
    error_rate = _ERROR_RATE / comparisons
    old, new = (_share(side.count, side.mentions, error_rate) for side in (before, after))
    change = new.value - old.value
    return Estimate(
        change,
        change - math.hypot(new.value - new.low, old.high - old.value),
        change + math.hypot(new.high - new.value, old.value - old.low),
    )


def shrunk_means(totals: NDArray[np.float64], mentions: NDArray[np.intp]) -> NDArray[np.float64]:
    """Each mean as if some average ratings were added, which pulls in those with few."""
    average = float(totals.sum()) / max(int(mentions.sum()), 1)
    return (totals + _PRIOR_MENTIONS * average) / (mentions + _PRIOR_MENTIONS)


def _share(count: float, total: int, error_rate: float = _ERROR_RATE) -> Estimate:
    """Clopper and Pearson's exact interval. Approximate ones are too narrow for rare events."""
    low = betaincinv(count, total - count + 1, error_rate / 2) if count else 0
    high = betaincinv(count + 1, total - count, 1 - error_rate / 2) if count < total else 1
    return Estimate(count / total, float(low), float(high))
