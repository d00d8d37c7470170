"""Calendar periods that suit a set of dates."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import accumulate, pairwise
from statistics import median
from typing import Final, Literal, Self

from dateutil.relativedelta import relativedelta

from topicstars.analytics.figures.statistics import MIN_FOR_TREND

Unit = Literal["day", "week", "month", "quarter", "year"]
# How many reviews each day has.
Days = Mapping[date, int]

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
EARLIEST: Final = date(1971, 1, 1)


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
        return cls(min(days), max(days)) if days else None

    @staticmethod
    def believable(days: Days) -> dict[date, int]:
        # East of Greenwich, a date with no time zone can be UTC's tomorrow.
        latest = _today() + timedelta(1)
        return {day: days[day] for day in sorted(days) if EARLIEST <= day <= latest}

    def days_within(self, start: date, end: date) -> int:
        return max((min(end, self.last) - max(start, self.first)).days + 1, 0)


@dataclass(frozen=True, slots=True)
class Calendar:
    """The latest periods, oldest first, with no gaps. `covered` is the span of all the data."""

    unit: Unit
    periods: list[Period]
    covered: Span

    @classmethod
    def of(cls, span: Span, covered: Span, unit: Unit) -> Self:
        starts = _starts(span.first, span.last, unit)[-_MOST_PERIODS:]
        return cls(unit, [_period(start, unit, covered) for start in starts], covered)

    def period_of(self, day: date) -> Period:
        """The period around any day, however old."""
        return _period(start_of(day, self.unit), self.unit, self.covered)

    def latest_two(self, days: Days, until: date | None = None) -> list[Period]:
        """The latest periods with reviews, passing over one that has barely begun."""
        counts = _by_period(days, self.unit)
        starts = [start for start in _filled(counts) if not until or start < until][-3:]
        periods = list(map(self.period_of, starts))
        if len(periods) == 3 and not until:
            _, former, last = periods
            follows = last.start - former.end == timedelta(1)
            if follows and last.partial and 2 * counts[last.start] < counts[former.start]:
                periods.pop()
        return periods[-2:]


def suitable_unit(days: Days, apart: tuple[date, date] | None = None) -> Unit:
    """After a gap in the data, the unit suits what has come since, if that is enough to compare.

    Two days that must fall `apart` make it as fine as they need.
    """
    unit = _filling_unit(days)
    filled = _filled(_by_period(days, unit))
    gaps = [later for former, later in pairwise(filled) if later != former + _STEPS[unit]]
    if gaps and gaps[-1] in filled[-2:]:
        recent = {day: count for day, count in days.items() if day >= gaps[-1]}
        if sum(recent.values()) >= 2 * _REVIEWS_A_PERIOD and len(recent) > 1:
            unit = _filling_unit(recent)
    units = list(_STEPS)
    while apart and unit != "day" and start_of(apart[0], unit) == start_of(apart[1], unit):
        unit = units[units.index(unit) - 1]
    return unit


def start_of(day: date, unit: Unit) -> date:
    match unit:
        case "day":
            return day
        case "week":
            return day - timedelta(day.weekday())
        case "month":
            return day.replace(day=1)
        case "quarter":
            return day.replace(month=day.month - (day.month - 1) % 3, day=1)
        case "year":
            return day.replace(month=1, day=1)


def spelt(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def stretch(start: date, end: date, covered: Span, label: str | None = None) -> Period:
    label = label or (spelt(start) if start == end else f"{spelt(start)} to {spelt(end)}")
    cover = covered.days_within(start, end) / ((end - start).days + 1)
    return Period(start, end, label, end >= _today() or cover < _COVER_OF_A_WHOLE_PERIOD)


def _today() -> date:
    return datetime.now(UTC).date()


def _by_period(days: Days, unit: Unit) -> Counter[date]:
    counts: Counter[date] = Counter()
    for day, count in days.items():
        counts[start_of(day, unit)] += count
    return counts


def _filled(counts: Counter[date]) -> list[date]:
    """The starts of the periods with more than a few stray reviews, if two have that many."""
    enough = min(MIN_FOR_TREND, median(counts.values()) / 2)
    filled = sorted(start for start, count in counts.items() if count >= enough)
    return filled if len(filled) > 1 else sorted(counts)


def _filling_unit(days: Days) -> Unit:
    """The finest that gives well-filled periods, or else the coarsest that gives two."""
    ordered, total = sorted(days), sum(days.values())
    so_far = accumulate(days[day] for day in ordered)
    # A few stray old dates must not turn months into years.
    first = next(day for day, count in zip(ordered, so_far, strict=True) if count > total // 100)
    months_only = all(day.day == 1 for day in days)
    units = list(_STEPS)[2 if months_only else 0 :]
    most = min(_MOST_PERIODS, total / _REVIEWS_A_PERIOD)
    chosen = units[0]
    for unit in units:
        periods = len(_starts(first, ordered[-1], unit))
        if periods < 2:
            break
        chosen = unit
        if periods <= most:
            break
    return chosen


def _starts(first: date, last: date, unit: Unit) -> list[date]:
    """Stops one past the most that are shown."""
    starts = [start_of(last, unit)]
    while starts[-1] > first and len(starts) <= _MOST_PERIODS:
        starts.append(starts[-1] - _STEPS[unit])
    return starts[::-1]


def _period(start: date, unit: Unit, covered: Span) -> Period:
    label = {
        "day": spelt(start),
        "week": f"Week of {spelt(start)}",
        "month": f"{start:%b %Y}",
        "quarter": f"Q{(start.month + 2) // 3} {start.year}",
        "year": str(start.year),
    }[unit]
    return stretch(start, start + _STEPS[unit] - timedelta(1), covered, label)
