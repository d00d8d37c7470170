"""Tells whether some passages came all at once, as those of an incident do."""

from collections.abc import Sequence
from typing import Final

import numpy as np
from scipy.special import bdtrc

from topicstars.reading.pieces import Ids

# One of these shares of the passages must lie in a span that holds a small share of all.
_MOST_OF_THEM, _SHORT_SPAN = (0.6, 0.8, 1), 0.1
# Some thousand phrases are tried.
_BY_CHANCE: Final = 1e-4


class Timeline:
    """Takes a time for each passage, as text that sorts by time. It is empty where unknown."""

    def __init__(self, times: Sequence[str]) -> None:
        _, self._moments, counts = np.unique(times, return_inverse=True, return_counts=True)
        self._until = np.cumsum(counts) / max(1, len(times))
        self._before = self._until - counts / max(1, len(times))

    def is_burst(self, passages: Ids) -> bool:
        moments = np.sort(self._moments[passages])
        counts = {int(np.ceil(share * len(moments))) for share in _MOST_OF_THEM}
        return any(self._come_together(moments, count) for count in counts if count > 1)

    def _come_together(self, moments: Ids, count: int) -> bool:
        starts = moments[: len(moments) - count + 1]
        span = (self._until[moments[count - 1 :]] - self._before[starts]).min()
        # Any of them may open the span, and the rest must then fall within it.
        chance = len(moments) * bdtrc(count - 2, len(moments) - 1, min(span, 1))
        return bool(span <= _SHORT_SPAN and chance < _BY_CHANCE)
