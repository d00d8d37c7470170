"""Choosing the two periods, or the two segments, that are compared."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Final, Self

from pydantic import Field, model_validator

from topicstars.analytics.figures.periods import (
    EARLIEST,
    Calendar,
    Period,
    Span,
    Unit,
    stretch,
    suitable_unit,
)
from topicstars.analytics.figures.selection import Selection
from topicstars.analytics.filters import METADATA, Filter, check_segment
from topicstars.analytics.forms import Form
from topicstars.errors import Refusal

_LATEST: Final = date(2999, 12, 31)
_OUT_OF_ORDER: Final = "Choose two periods, the earlier one first."


class Contrast(Form):
    unit: Unit | None = Field(None, description="By default, what suits the dates.")
    before: date | None = Field(
        None, ge=EARLIEST, le=_LATEST, description="A day in the earlier period to compare."
    )
    after: date | None = Field(
        None, ge=EARLIEST, le=_LATEST, description="A day in the later period to compare."
    )
    before_until: date | None = Field(
        None, description="Makes the earlier period run from `before` to this day."
    )
    after_until: date | None = Field(
        None, description="Makes the later period run from `after` to this day."
    )
    by: str | None = Field(
        None, description="Compares segments: by item, language, reviewer_stars or metadata.FIELD."
    )
    segment: str | None = Field(None, description="The value of `by` to look at.")
    against: str | None = Field(None, description="The value to set it against; or else the rest.")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        for name, day in (("before_until", self.before), ("after_until", self.after)):
            if (until := getattr(self, name)) and (not day or until < day):
                raise Refusal("Give a first day, and a last day that is not before it.", field=name)
        if self.before and self.after and (self.before_until or self.before) >= self.after:
            raise Refusal(_OUT_OF_ORDER, field="before")
        if not self.by and (self.segment or self.against):
            field = "segment" if self.segment else "against"
            raise Refusal("Say by what the reviews are split.", field=field)
        if self.by and not self.segment:
            raise Refusal("Give the segment to look at too.", field="by")
        if self.by and self.segment == self.against:
            raise Refusal("Choose two different segments.", field="against")
        if self.by and (self.before or self.after):
            field = "before" if self.before else "after"
            raise Refusal("Compare periods or segments, not both.", field=field)
        return self


class Question(Contrast, Filter):
    """Which reviews to describe, and which of them to compare."""


@dataclass(frozen=True, slots=True)
class Side:
    """A period, from `start` to `end`, or a segment. `filter` lists its reviews in `/reviews`.

    `days` is how many days of a period the data covers.
    """

    start: date | None
    end: date | None
    label: str
    partial: bool
    filter: dict[str, Any]
    days: int = 0


def calendar_for(selection: Selection, contrast: Contrast) -> Calendar | None:
    if not (span := Span.of(selection.days)):
        return None
    dates = {"since": selection.filter.since, "until": selection.filter.until}
    everything = Selection(selection.view, Filter.model_validate(dates))
    is_open = not (contrast.before_until or contrast.after_until)
    apart = (contrast.before, contrast.after) if contrast.before and contrast.after else None
    unit = contrast.unit or suitable_unit(selection.days, apart if is_open else None)
    return Calendar.of(span, Span.of(everything.days) or span, unit)


def choose_sides(selection: Selection, contrast: Contrast) -> tuple[Side, Side] | None:
    """By default the latest two periods with reviews. Raises Refusal."""
    if contrast.by and contrast.segment:
        return _segments(selection, contrast.by, contrast.segment, contrast.against)
    calendar = selection.calendar
    if not calendar or not (periods := _periods(selection, calendar, contrast)):
        return None
    before, after = (_dated(selection.filter, period, calendar.covered) for period in periods)
    return before, after


def _periods(
    selection: Selection, calendar: Calendar, contrast: Contrast
) -> tuple[Period, Period] | None:
    earlier = _period(calendar, contrast.before, contrast.before_until)
    later = _period(calendar, contrast.after, contrast.after_until)
    latest = calendar.latest_two(selection.days, later.start if later else None)
    if not (earlier or later):
        return (latest[0], latest[1]) if len(latest) == 2 else None
    later = later or latest[-1]
    if not earlier and contrast.after_until:
        length = later.end - later.start + timedelta(1)
        start = later.start - min(length, later.start - date.min)
        earlier = stretch(start, later.start - timedelta(1), calendar.covered)
    earlier = earlier or (latest[-1] if latest else calendar.period_of(later.start - timedelta(1)))
    if earlier.end >= later.start:
        raise Refusal(_OUT_OF_ORDER, field="before")
    return earlier, later


def _period(calendar: Calendar, day: date | None, until: date | None) -> Period | None:
    if day and until:
        return stretch(day, until, calendar.covered)
    return calendar.period_of(day) if day else None


def _dated(wanted: Filter, period: Period, covered: Span) -> Side:
    since, until = (
        max(period.start, wanted.since or date.min),
        min(period.end, wanted.until or date.max),
    )
    if since > until:
        field = "since" if wanted.since and period.end < wanted.since else "until"
        raise Refusal(f"This leaves out {period.label}, which is to be compared.", field=field)
    within = wanted.but({"since": since, "until": until})
    days = covered.days_within(since, until)
    return Side(period.start, period.end, period.label, period.partial, within.parameters(), days)


def _segments(
    selection: Selection, by: str, segment: str, against: str | None
) -> tuple[Side, Side]:
    check_segment(selection.view.sql, by, "by")

    def side(value: str, field: str) -> Side:
        if by == "reviewer_stars" and value not in list("12345"):
            raise Refusal("Stars are a whole number from 1 to 5.", field=field)
        chosen = {by: [value] if by == "reviewer_stars" else value, f"without.{by}": None}
        label = value if by == "item" else f"{by.removeprefix(METADATA).replace('_', ' ')} {value}"
        return Side(None, None, label, False, selection.filter.but(chosen).parameters())

    later = side(segment, "segment")
    if against:
        return side(against, "against"), later
    rest = selection.filter.but({by: None, f"without.{by}": segment})
    return Side(None, None, "the rest", False, rest.parameters()), later
