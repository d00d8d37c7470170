"""Complaint share and mean stars, period by period."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topicstars.analytics.catalogue import COMPLAINT_STARS, Subject
from topicstars_services.web.figures.corpus import Mentions
from topicstars_services.web.figures.periods import Calendar, Period, Unit
from topicstars_services.web.figures.statistics import Complaints, Estimate, complaints, mean_stars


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


def trend(calendar: Calendar, overall: Mentions, topics: Sequence[Mentions]) -> Trend:
    periods = len(calendar.periods)
    by_yardstick = _cross_count(calendar.positions(overall.day), overall.yardstick, periods + 1)
    leading = by_yardstick.argmax(axis=1)
    filled = np.flatnonzero(by_yardstick[:periods].any(axis=1))
    model_changes = filled[1:][np.diff(leading[filled]) != 0].tolist()
    series = [_series(calendar, mentions, leading) for mentions in (overall, *topics)]
    return Trend(calendar.unit, calendar.periods, model_changes, series)


def _series(calendar: Calendar, mentions: Mentions, leading: NDArray[np.intp]) -> Series:
    positions = calendar.positions(mentions.day)
    stars = mentions.stars * (mentions.yardstick == leading.take(positions))
    counts = _cross_count(positions, stars, len(leading))[:-1, 1:]
    totals = counts @ np.arange(1, counts.shape[1] + 1)
    points = [
        Point(
            complaints(sum(by_stars[:COMPLAINT_STARS]), sum(by_stars)),
            mean_stars(total, sum(by_stars)),
        )
        for by_stars, total in zip(counts.tolist(), totals.tolist(), strict=True)
    ]
    return Series(mentions.subject, points)


def _cross_count(
    rows: NDArray[np.intp], columns: NDArray[np.signedinteger], height: int
) -> NDArray[np.intp]:
    width = int(columns.max(initial=0)) + 1
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)
