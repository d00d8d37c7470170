"""The test of whether a count is higher than usual."""

from dataclasses import dataclass
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, xlogy

from topicstars.analytics.alerts.event import Sensitivity

Numbers: TypeAlias = NDArray[Any]


class Bar(NamedTuple):
    """A rise's odds must have grown more than `ratio` times, with a p-value below `chance`."""

    chance: float
    ratio: float


BARS: Final[dict[Sensitivity, Bar]] = {
    "low": Bar(1e-5, 2),
    "normal": Bar(1e-3, 1.4),
    "high": Bar(2e-2, 1.2),
}


@dataclass(frozen=True)
class Comparison:
    """`count` in `size` against `usual` in `usual_size`, for any number of windows at once.

    A size is a number of reviews or a length of time. `spread` is how many times the variance of
    independent reviews is usual, and `leeway` how many times the count may differ for no reason.
    """

    count: Numbers
    size: Numbers
    usual: Numbers
    usual_size: Numbers
    is_fair: Numbers
    spread: Numbers | float = 1
    leeway: float = 1

    @property
    def expected(self) -> Numbers:
        expected: Numbers = self.size * self.usual / np.maximum(self.usual_size, 1)
        return expected

    @property
    def excess(self) -> Numbers:
        excess: Numbers = self.count - self.expected
        return excess

    def chance(self, ratio: float = 1) -> Numbers:
        """Give the p-value that the odds grew by no more than `ratio`.

        A likelihood ratio with half a review's correction, which is close to Fisher's exact test.
        """
        size, usual_size = np.maximum(self.size, 1), np.maximum(self.usual_size, 1)
        grown = self.usual * ratio * self.leeway
        usual = usual_size * grown / np.maximum(grown + usual_size - self.usual, 1e-9)
        count, usual = np.clip(self.count - 0.5, 0, size), np.minimum(usual + 0.5, usual_size)
        gain = _fit(count, size) + _fit(usual, usual_size) - _fit(count + usual, size + usual_size)
        tail = ndtr(-np.sqrt(np.maximum(2 * gain, 0) / self.spread))
        return np.where(self.is_fair & (count / size > usual / usual_size), tail, 1)


def _fit(count: Numbers, size: Numbers) -> Numbers:
    """Give the log-likelihood of a binomial count at its own rate."""
    fit: Numbers = xlogy(count, count / size) + xlogy(size - count, 1 - count / size)
    return fit
