"""How much each review counts towards a usual share.

An outage can bring a month's reviews in a day. At full weight they would be the baseline, hide the
next outage, and make every other complaint seem to have grown since.
"""

from typing import Final

import numpy as np
from scipy.ndimage import median_filter

from topicstars.analytics.alerts.comparison import Numbers
from topicstars.analytics.alerts.history import DAY, Integers

# A day counts for at most this many typical days, or this many reviews if that is more.
_MOST_DAYS: Final = 2
_MOST_REVIEWS: Final = 20
# The typical day is the median of the last so many that had reviews.
_DAYS_KNOWN: Final = 29


def running_weights(times: Integers) -> Numbers:
    """Give the total weight of the first 0, 1, 2… reviews. None depends on a later review."""
    in_a_day = np.searchsorted(times, times, "right") - np.searchsorted(times, times - DAY, "right")
    _, days, counts = np.unique(times // DAY, return_inverse=True, return_counts=True)
    typical = median_filter(counts, _DAYS_KNOWN, mode="nearest", origin=_DAYS_KNOWN // 2)
    most = np.maximum(_MOST_DAYS * typical[np.maximum(days - 1, 0)], _MOST_REVIEWS)
    return np.concatenate([[0], np.cumsum(np.minimum(most / in_a_day, 1))])
