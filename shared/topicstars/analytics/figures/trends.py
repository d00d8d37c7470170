"""Complaints and mean stars, period by period."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from topicstars.analytics.catalogue import Subject
from topicstars.analytics.figures.periods import Calendar, Period, Unit
from topicstars.analytics.figures.selection import Selection, Tallies, Tally
from topicstars.analytics.figures.statistics import Complaints, Estimate, mean_stars
from topicstars.analytics.figures.summaries import complaints_of


@dataclass(frozen=True, slots=True)
class Point:
    complaints: Complaints
    stars: Estimate | None


@dataclass(frozen=True, slots=True)
class Series:
    """A point a period."""

    subject: Subject
    points: list[Point]


@dataclass(frozen=True, slots=True)
class Trend:
    """A period counts only the reviews of the model that rated most of it.

    `model_changes` are the positions of the periods where that model gives way to another.
    """

    unit: Unit
    periods: list[Period]
    model_changes: list[int]
    series: list[Series]


class History:
    """Each period's sums, over the reviews of the model that rated most of it."""

    def __init__(self, selection: Selection, calendar: Calendar) -> None:
        self._calendar = calendar
        found = selection.tallies("(period, yardstick)")
        rising = sorted(found, key=lambda key: (found[key][None].reviews, key[1]))
        leading: dict[int, str] = dict(rising)
        positions = range(len(calendar.periods))
        self._tallies: list[Tallies] = [
            found[n, leading[n]] if n in leading else defaultdict(Tally) for n in positions
        ]
        filled = [(n, leading[n]) for n in positions if n in leading]
        self._model_changes = [n for (_, old), (n, new) in pairwise(filled) if old != new]

    def trend(self, subjects: Sequence[Subject]) -> Trend:
        series = [Series(s, [_point(s, tallies) for tallies in self._tallies]) for s in subjects]
        return Trend(self._calendar.unit, self._calendar.periods, self._model_changes, series)

    def counts(self, subtopic: Subject) -> list[int]:
        return [tallies[subtopic.id].reviews for tallies in self._tallies]


def _point(subject: Subject, tallies: Tallies) -> Point:
    tally = tallies[subject.id]
    return Point(complaints_of(subject, tallies), mean_stars(tally.score, tally.mentions))
