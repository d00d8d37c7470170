"""Intervals and tests."""

import math
from dataclasses import dataclass
from typing import Final

from scipy.special import bdtrc, betaincinv

MIN_FOR_STARS: Final = 3
MIN_FOR_TREND: Final = 10
_ERROR_RATE: Final = 0.05
# Reviews come in waves, so a smaller rise in their number is no news, however sure it is.
_SURGE: Final = 3


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Estimate":
        return Estimate(factor * self.value, factor * self.low, factor * self.high)


@dataclass(frozen=True, slots=True)
class Complaints:
    """How many of some mentions have 1 or 2 stars: as their `share`, and `per_100` reviews.

    Every mention of a subtopic counts.
    """

    count: int
    mentions: int
    share: Estimate | None
    reviews: int
    per_100: Estimate | None


def complaints(count: int, mentions: int, reviews: int) -> Complaints:
    share = _share(count, mentions) if mentions else None
    return Complaints(count, mentions, share, reviews, per_100(count, reviews))


def per_100(count: int, reviews: int) -> Estimate | None:
    return _share(min(count, reviews), reviews).times(100) if reviews else None


def mean_stars(total: float, mentions: int) -> Estimate | None:
    """Takes the widest spread that this mean allows, so a few equal ratings prove little."""
    if mentions < MIN_FOR_STARS:
        return None
    share = _share(min(max((total - mentions) / 4, 0), mentions), mentions)
    return Estimate(total / mentions, 1 + 4 * share.low, 1 + 4 * share.high)


def share_change(before: tuple[int, int], after: tuple[int, int], comparisons: int) -> Estimate:
    """Joins the intervals of two counts of totals as Newcombe does.

    They are widened so that all comparisons hold at once.
    """
    error_rate = _ERROR_RATE / comparisons
    old, new = (_share(min(count, total), total, error_rate) for count, total in (before, after))
    change = new.value - old.value
    return Estimate(
        change,
        change - math.hypot(new.value - new.low, old.high - old.value),
        change + math.hypot(new.high - new.value, old.value - old.low),
    )


def is_surge(before: tuple[int, int], after: tuple[int, int], comparisons: int) -> bool:
    """Whether a count over some days is several times the earlier one a day, and not by chance."""
    (old, old_days), (new, new_days) = before, after
    if not (old_days and new_days and new) or new / new_days < _SURGE * old / old_days:
        return False
    chance = bdtrc(new - 1, old + new, new_days / (old_days + new_days))
    return bool(chance < _ERROR_RATE / 2 / comparisons)


def _share(count: float, total: int, error_rate: float = _ERROR_RATE) -> Estimate:
    """Clopper and Pearson's exact interval. Approximate ones are too narrow for rare events."""
    low = betaincinv(count, total - count + 1, error_rate / 2) if count else 0
    high = betaincinv(count + 1, total - count, 1 - error_rate / 2) if count < total else 1
    return Estimate(count / total, float(low), float(high))
