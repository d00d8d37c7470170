"""Groups stretches of passages round the phrases that would make the best titles for them."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from topicstars.reading.gist import unit
from topicstars.reading.matching import NEAR
from topicstars.reading.pieces import Floats, Ids

_PHRASES_A_CALL: Final = 200
_MOST_PATTERNS: Final = 8
# Two patterns say the same if they are this near, or if this share of the passages of one are in
# the other's group and they are less near.
_SAME, _AKIN, _SHARED = 0.62, 0.45, 0.4


@dataclass
class Group:
    """The patterns of one subtopic. `phrase` is None for one that an earlier version had."""

    patterns: list[Floats]
    phrase: int | None = None
    passages: set[int] = field(default_factory=set)


class Grouping:
    """Takes vectors of length 1, the passage of each, and the review of each passage."""

    def __init__(self, stretches: Floats, passages: Ids, reviews: Ids, fewest: int) -> None:
        self.groups: list[Group] = []
        self._stretches, self._passages, self._reviews = stretches, passages, reviews
        self._fewest = fewest
        self._is_free = np.ones(len(reviews), bool)

    def keep(self, patterns: Sequence[Floats]) -> None:
        """Add a group as it is, which is what makes its id last."""
        self.groups.append(group := Group([]))
        for pattern in patterns:
            self._join(group, pattern)

    def grow(self, phrases: Floats, merits: Floats, most: int) -> None:
        """Again and again, take the phrase that speaks best for the most reviews not yet placed."""
        near = [
            self._passages[np.flatnonzero(row)]
            for first in range(0, len(phrases), _PHRASES_A_CALL)
            for row in phrases[first : first + _PHRASES_A_CALL] @ self._stretches.T >= NEAR
        ]
        queue = [(-np.inf, phrase) for phrase in range(len(phrases))]
        while queue and len(self.groups) < most:
            _, phrase = heapq.heappop(queue)
            free = self._count(near[phrase][self._is_free[near[phrase]]])
            if free < self._fewest / 2:
                continue
            # Gains only fall, so one that is still the best when worked out anew is the best.
            if queue and (gain := -(free**0.5) * merits[phrase]) > queue[0][0]:
                heapq.heappush(queue, (gain, phrase))
            else:
                self._place(phrase, phrases[phrase])

    def _place(self, phrase: int, vector: Floats) -> None:
        pattern = unit(
            vector + unit(self._stretches[self._stretches @ vector >= NEAR].mean(axis=0))
        )
        passages = self._near(pattern)
        likeness = [max(float(pattern @ p) for p in group.patterns[:2]) for group in self.groups]
        for n in np.argsort(likeness)[::-1][:3]:
            group = self.groups[n]
            shared = len(group.passages.intersection(passages.tolist())) >= _SHARED * len(passages)
            if likeness[n] >= (_AKIN if shared else _SAME):
                if len(group.patterns) < _MOST_PATTERNS:
                    self._join(group, pattern)
                return
        free = passages[self._is_free[passages]]
        if self._count(free) >= self._fewest and len(free) >= len(passages) / 2:
            self.groups.append(group := Group([], phrase))
            self._join(group, pattern)

    def _join(self, group: Group, pattern: Floats) -> None:
        passages = self._near(pattern)
        group.patterns.append(pattern)
        group.passages.update(passages.tolist())
        self._is_free[passages] = False

    def _near(self, pattern: Floats) -> Ids:
        return np.unique(self._passages[self._stretches @ pattern >= NEAR])

    def _count(self, passages: Ids) -> int:
        return len(np.unique(self._reviews[passages]))
