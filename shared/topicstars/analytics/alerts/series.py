"""One subject's reviews over time, in a whole project or for one item."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final

import numpy as np

from topicstars.analytics.alerts.comparison import Comparison, Numbers
from topicstars.analytics.alerts.event import Measure
from topicstars.analytics.alerts.history import DAY, History, Integers, Subject
from topicstars.analytics.alerts.weights import running_weights

BASELINE: Final = 56 * DAY
# Where reviews are few, a share's baseline reaches further back until it has this many.
_ENOUGH_REVIEWS: Final = 200
LONGEST_BASELINE: Final = 365 * DAY
_FEWEST_REVIEWS: Final = 30
_SHORTEST_FOR_SHARE: Final = 3 * DAY
_SHORTEST_FOR_VOLUME: Final = 14 * DAY


@dataclass(frozen=True, eq=False)
class Series:
    """`rows` say the subject, among the reviews at the times `among`. An item's has a `whole`.

    `weights` is the running weight of `among` in a usual share.
    """

    history: History
    subject: Subject
    item_id: str | None
    rows: Integers
    among: Integers
    weights: Numbers
    whole: "Series | None" = None

    @cached_property
    def times(self) -> Integers:
        return self.history.times[self.rows]

    def rows_in(self, start: int, end: int) -> Integers:
        """Give the rows after `start` and up to `end`, as every window here is bounded."""
        return self.rows[_upto(self.times, start) : _upto(self.times, end)]

    def reviews_in(self, start: int, end: int) -> int:
        return int(_between(self.among, start, end))

    def start_of_last(self, reviews: int, end: Numbers) -> Numbers:
        """Give the start of the window up to `end` that holds so many reviews, or all there are."""
        return _at(self.among, _upto(self.among, end) - reviews) - 1

    def has_silent_day(self, start: Numbers, end: Numbers) -> Numbers:
        """Whether each window touches a time of over a day in which no review came at all."""
        noticed, broken = self._silences
        return _upto(noticed, end - 1) > _upto(broken, start)

    @cached_property
    def _silences(self) -> tuple[Numbers, Numbers]:
        following = np.append(self.among, np.inf)[1:]
        is_silent = following - self.among > DAY
        return self.among[is_silent] + DAY, following[is_silent]

    def compare(
        self, measure: Measure, start: Numbers | int, end: Numbers | int, onset: int | None = None
    ) -> Comparison:
        """Set each window against the time before it, or before `onset`."""
        method = self._share if measure == "share" else self._volume
        found = method(np.asarray(start), np.asarray(end), np.asarray(onset or start))
        if self.subject.about["type"] == "overall":
            return found
        # Another model may put up to twice as many of the same reviews under one name.
        return replace(found, leeway=1 + self.history.other_models)

    def _share(self, start: Numbers, end: Numbers, onset: Numbers) -> Comparison:
        usual, usual_size, is_fair = self._usual_share(onset)
        if self.whole:
            # An item has few reviews, so the project's rate fills in, though it never lowers one.
            common, common_size, is_fair = self.whole._usual_share(onset)
            rate = (common + 0.5) / (common_size + 1)
            lent = np.minimum(1 / rate, np.minimum(common_size, _ENOUGH_REVIEWS))
            usual = usual + lent * np.maximum(rate, usual / np.maximum(usual_size, 1))
            usual_size = usual_size + lent
        count, size = _between(self.times, start, end), _between(self.among, start, end)
        return Comparison(count, size, usual, usual_size, is_fair)

    def _usual_share(self, onset: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        enough = self.start_of_last(_ENOUGH_REVIEWS, onset)
        start = np.clip(enough, onset - LONGEST_BASELINE, onset - BASELINE)
        reviews = _between(self.among, start, onset)
        is_long = _at(self.among, _upto(self.among, start)) <= onset - _SHORTEST_FOR_SHARE + DAY
        usual = _weigh(self.times, self._own_weights, start, onset)
        usual_size = _weigh(self.among, self.weights, start, onset)
        return np.minimum(usual, usual_size), usual_size, is_long & (reviews >= _FEWEST_REVIEWS)

    @cached_property
    def _own_weights(self) -> Numbers:
        places = _upto(self.among, self.times)
        return np.concatenate([[0], np.cumsum(self.weights[places] - self.weights[places - 1])])

    def _volume(self, start: Numbers, end: Numbers, onset: Numbers) -> Comparison:
        times, squares = self._dated
        first = np.maximum(onset - BASELINE, _at(self.among, np.asarray(0)) - 1)
        length = np.maximum(onset - first, DAY)
        low, high = _upto(times, first), _upto(times, np.maximum(onset, first))
        usual = high - low
        # Reviews come in bursts, at weekends or in a weekly batch: days vary more than by chance.
        spread = (squares[high] - squares[low]) / np.maximum(usual, 1) - usual * DAY / length
        has_history = _between(self.among, first, onset) >= _FEWEST_REVIEWS
        is_fair = has_history & (length >= _SHORTEST_FOR_VOLUME)
        count = _between(times, start, end)
        return Comparison(count, end - start, usual, length, is_fair, np.maximum(spread, 1))

    @cached_property
    def _dated(self) -> tuple[Integers, Integers]:
        """The times that reviews gave themselves, and a running sum of each day's count squared.

        An import of undated reviews looks just like a flood, so they never count as volume.
        """
        times = self.times[self.history.dated[self.rows]]
        earlier_that_day = np.arange(len(times)) - np.searchsorted(times, times // DAY * DAY)
        return times, np.concatenate([[0], np.cumsum(2 * earlier_that_day + 1)])


class Watched:
    """Every series of a history, each made when it is first asked for."""

    def __init__(self, history: History) -> None:
        self.history = history
        order = np.argsort(history.items, kind="stable")
        edges = np.searchsorted(history.items[order], np.arange(1, len(history.item_ids)))
        self._rows_of_item = dict(zip(history.item_ids, np.split(order, edges), strict=False))
        self._among: dict[tuple[int, str | None], tuple[Integers, Numbers]] = {}
        self._made: dict[tuple[str | None, str | None], Series] = {}

    def series(self, subject_id: str | None, item_id: str | None) -> Series:
        if (subject_id, item_id) not in self._made:
            self._made[subject_id, item_id] = self._make(subject_id, item_id)
        return self._made[subject_id, item_id]

    def _make(self, subject_id: str | None, item_id: str | None) -> Series:
        history, subject = self.history, self.history.subjects[subject_id]
        own = self._rows_of_item.get(item_id, subject.rows[:0])
        # Subjects that the same models know share one array, and so one copy of its times.
        key = id(subject.asked), item_id
        if key not in self._among:
            asked = subject.asked if item_id is None else own[subject.asked[own]]
            times = history.times[asked]
            self._among[key] = times, running_weights(times)
        if item_id is None:
            return Series(history, subject, None, subject.rows, *self._among[key])
        rows = own[_at(subject.rows, np.searchsorted(subject.rows, own), missing=-1) == own]
        whole = self.series(subject_id, None)
        return Series(history, subject, item_id, rows, *self._among[key], whole)


def _upto(times: Integers, end: Numbers | int) -> Numbers:
    return np.asarray(np.searchsorted(times, end, side="right"))


def _between(times: Integers, start: Numbers | int, end: Numbers | int) -> Numbers:
    return _upto(times, end) - _upto(times, start)


def _weigh(times: Integers, weights: Numbers, start: Numbers, end: Numbers) -> Numbers:
    return np.asarray(weights[_upto(times, end)] - weights[_upto(times, start)])


def _at(values: Integers, index: Numbers, missing: int = 0) -> Numbers:
    """Give the values at these places, or at the nearest that exists."""
    return values.take(index, mode="clip") if len(values) else np.full_like(index, missing)
