"""Tests every subject, in the project and for each item, at each review that says it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final

import numpy as np

from topicstars.analytics.alerts.comparison import Bar, Comparison, Numbers
from topicstars.analytics.alerts.event import Measure
from topicstars.analytics.alerts.history import DAY, HOUR, Integers, Subject
from topicstars.analytics.alerts.series import BASELINE, Series, Watched

LONGEST_WINDOW: Final = 28 * DAY
_DAYS: Final = (DAY, 2 * DAY, 4 * DAY, 7 * DAY, 14 * DAY, LONGEST_WINDOW)
# Volume has no window under a day, as nights are quiet, nor over a week, as seasons come and go.
_WINDOWS: Final[dict[Measure, tuple[int, ...]]] = {"share": (3 * HOUR, *_DAYS), "volume": _DAYS[:4]}
_FEWEST: Final = 4
# However few subjects a model has, each is looked at again and again.
_FEWEST_TESTS: Final = 100
# In a flood, a series is tested again only when it has grown by this much.
_GROWTH: Final = 0.05
_WEEK: Final = 7 * DAY


@dataclass(frozen=True)
class Rise:
    """A window in which a series cleared its `bar`, with the p-value `chance`."""

    series: Series
    measure: Measure
    start: int
    end: int
    bar: Bar
    chance: float

    @property
    def rows(self) -> Integers:
        return self.series.rows_in(self.start, self.end)

    @property
    def comparison(self) -> Comparison:
        return self.series.compare(self.measure, self.start, self.end)

    def without(self, reviews: int) -> Comparison:
        """Compare what is left when so many of its reviews are set aside."""
        found = self.comparison
        size = found.size - reviews if self.measure == "share" else found.size
        return replace(found, count=found.count - reviews, size=size)

    def stands_without(self, reviews: int) -> bool:
        rest = self.without(reviews)
        return bool(rest.count >= _FEWEST and rest.chance(self.bar.ratio) < self.bar.chance)

    def leaps_after(self, moment: int) -> bool:
        """Whether it clears its bar against the week before it too, all of it after `moment`."""
        return moment <= self.start - _WEEK and self._is_leap

    @cached_property
    def _is_leap(self) -> bool:
        week = self.series.compare(self.measure, self.start - _WEEK, self.start)
        found = replace(self.comparison, usual=week.count, usual_size=week.size)
        return bool(found.chance(self.bar.ratio) < self.bar.chance)


def find_rises(watched: Watched, bar: Bar, since: int) -> list[Rise]:
    """Give the rises after `since` in order of time, with shares and the surest first."""
    subjects = watched.history.subjects
    each = bar._replace(chance=bar.chance / max(len(subjects), _FEWEST_TESTS))
    rises = [
        rise
        for subject_id, subject in subjects.items()
        for item_id in _busy_scopes(watched, subject, since)
        for rise in _rises_of(watched.series(subject_id, item_id), each, since)
    ]
    return sorted(rises, key=lambda r: (r.end, r.measure != "share", r.chance, -r.start))


def _busy_scopes(watched: Watched, subject: Subject, since: int) -> list[str | None]:
    """Give the whole project, as None, and the items that ever say it often enough for a test."""
    history = watched.history
    rows = subject.rows[history.times[subject.rows] > since - LONGEST_WINDOW]
    rows = rows[np.argsort(history.items[rows], kind="stable")]
    first, last = rows[: 1 - _FEWEST], rows[_FEWEST - 1 :]
    is_close = history.times[last] - history.times[first] < LONGEST_WINDOW
    items = np.unique(history.items[last[is_close & (history.items[first] == history.items[last])]])
    return [None, *filter(None, (history.item_ids[item] for item in items))]


def _rises_of(series: Series, bar: Bar, since: int) -> Iterator[Rise]:
    ends = _moments(series.times, since)
    if not len(ends):
        return
    chances = bar.chance * _weights(series, ends)
    for measure, windows in _WINDOWS.items():
        starts = ends - np.array(windows)[:, None]
        found = series.compare(measure, starts, ends)
        chance = found.chance(bar.ratio)
        for window, at in np.argwhere((found.count >= _FEWEST) & (chance < chances)):
            own = Bar(float(chances[at]), bar.ratio)
            start, end = int(starts[window, at]), int(ends[at])
            yield Rise(series, measure, start, end, own, float(chance[window, at]))


def _moments(times: Integers, since: int) -> Integers:
    """Give the times of the reviews at which to test: all, until a day has dozens."""
    place = np.arange(len(times)) - np.searchsorted(times, times // DAY * DAY)
    step = np.floor(np.log1p(place) / np.log1p(_GROWTH))
    is_due = (np.diff(step, prepend=-1) != 0) | (np.diff(times // HOUR, append=-1) != 0)
    return np.unique(times[is_due & (times > since)])


def _weights(series: Series, ends: Integers) -> Numbers:
    """Share one test's chance of a false alert among the items, by their numbers of reviews."""
    own, everyone = (
        np.searchsorted(each.among, ends, "right") - np.searchsorted(each.among, ends - BASELINE)
        for each in (series, series.whole or series)
    )
    return np.asarray(own / np.maximum(everyone, 1))
