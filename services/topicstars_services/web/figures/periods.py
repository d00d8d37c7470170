"""Calendar periods that suit a set of dates."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Final, Literal, Self

import numpy as np
from dateutil.relativedelta import relativedelta
from numpy.typing import NDArray

from topicstars_services.web.errors import Refusal

Unit = Literal["day", "week", "month", "quarter", "year"]
Days = NDArray[np.int32]

_STEPS: Final[dict[Unit, relativedelta]] = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}
_MOST_PERIODS: Final = 48
_REVIEWS_A_PERIOD: Final = 30
_COVER_OF_A_WHOLE_PERIOD: Final = 0.95
# Exports spell a missing date as 0001-01-01, 1900-01-01 or 1970-01-01.
_EARLIEST: Final = date(1971, 1, 1)


@dataclass(frozen=True, slots=True)
class Period:
    """`end` is its last day. It is `partial` if it is not over, or the data covers part of it."""

    start: date
    end: date
    label: str
    partial: bool


@dataclass(frozen=True, slots=True)
class Span:
    first: date
    last: date

    @classmethod
    def of(cls, days: Days) -> Self | None:
        days = _believable(days)
        if not len(days):
            return None
        return cls(date.fromordinal(days.min()), date.fromordinal(days.max()))


@dataclass(frozen=True, slots=True)
class Calendar:
    """The latest periods, oldest first, with no gaps."""

    unit: Unit
    periods: list[Period]

    @classmethod
    def suiting(cls, days: Days, covered: Span | None, unit: Unit | None = None) -> Self | None:
        """`covered` is the span of all the data, of which `days` may be one item's."""
        if not (span := Span.of(days)) or not covered:
            return None
        unit = unit or _suitable_unit(_believable(days), span.last)
        starts = _starts(span.first, span.last, unit)[-_MOST_PERIODS:]
        return cls(unit, [_period(start, unit, covered) for start in starts])

    def positions(self, days: Days) -> NDArray[np.intp]:
        """Each day's period; one past the last period for a day in none."""
        outside = len(self.periods)
        lengths = [(period.end - period.start).days + 1 for period in self.periods]
        by_day = np.repeat([outside, *range(outside), outside], [1, *lengths, 1])
        return by_day.take(days - (self.periods[0].start.toordinal() - 1), mode="clip")

    def position(self, day: date) -> int:
        position = int(self.positions(np.array([day.toordinal()], np.int32))[0])
        if position == len(self.periods):
            first, last = self.periods[0].start, self.periods[-1].end
            raise Refusal(f"By {self.unit}, the periods run from {first} to {last}, not {day}.")
        return position


def _today() -> date:
    return datetime.now(UTC).date()


def _believable(days: Days) -> Days:
    # East of Greenwich, a date with no time zone can be UTC's tomorrow.
    return days[(days >= _EARLIEST.toordinal()) & (days <= _today().toordinal() + 1)]


def _suitable_unit(days: Days, last: date) -> Unit:
    """The finest that gives well-filled periods, or else the coarsest that gives two."""
    # A few stray old dates must not turn months into years.
    first = date.fromordinal(int(np.quantile(days, 0.01, method="lower")))
    distinct = np.flatnonzero(np.bincount(days - days.min())) + days.min()
    months_only = all(date.fromordinal(day).day == 1 for day in distinct)
    units = list(_STEPS)[2 if months_only else 0 :]
    most = min(_MOST_PERIODS, len(days) / _REVIEWS_A_PERIOD)
    chosen = units[0]
    for unit in units:
        periods = len(_starts(first, last, unit))
        if periods < 2:
            break
        chosen = unit
        if periods <= most:
            break
    return chosen


def _starts(first: date, last: date, unit: Unit) -> list[date]:
    """Stops one past the most that are shown."""
    starts = [_start(last, unit)]
    while starts[-1] > first and len(starts) <= _MOST_PERIODS:
        starts.append(starts[-1] - _STEPS[unit])
    return starts[::-1]


def _start(day: date, unit: Unit) -> date:
    return {
        "day": day,
        "week": day - timedelta(day.weekday()),
        "month": day.replace(day=1),
        "quarter": day.replace(month=day.month - (day.month - 1) % 3, day=1),
        "year": day.replace(month=1, day=1),
    }[unit]


def _period(start: date, unit: Unit, covered: Span) -> Period:
    end = start + _STEPS[unit] - timedelta(1)
    label = {
        "day": f"{start.day} {start:%b %Y}",
        "week": f"Week of {start.day} {start:%b %Y}",
        "month": f"{start:%b %Y}",
        "quarter": f"Q{(start.month + 2) // 3} {start.year}",
        "year": str(start.year),
    }[unit]
    days_covered = (min(end, covered.last) - max(start, covered.first)).days + 1
    cover = days_covered / ((end - start).days + 1)
    return Period(start, end, label, end >= _today() or cover < _COVER_OF_A_WHOLE_PERIOD)
