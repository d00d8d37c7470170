"""What got worse or better between two periods, among reviews that were rated alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final, Literal

import numpy as np

from topicstars.analytics.catalogue import Subject
from topicstars_services.web.errors import Refusal
from topicstars_services.web.figures.corpus import Corpus, Mentions
from topicstars_services.web.figures.periods import Calendar, Period
from topicstars_services.web.figures.quotes import Quote, typical_complaints
from topicstars_services.web.figures.statistics import (
    MIN_FOR_TREND,
    Complaints,
    Estimate,
    complaints,
    share_change,
)

Verdict = Literal["worse", "better", "no_clear_change", "too_few", "model_changed"]

_ORDER: Final = ("worse", "better", "no_clear_change", "too_few", "model_changed")
_QUOTES: Final = 3
_PLACES: Final = 3


@dataclass(frozen=True, slots=True)
class Place:
    item_id: str
    complaints: int


@dataclass(frozen=True, slots=True)
class Change:
    """`places` and `quotes` are of the later period's complaints; if `better`, the earlier's."""

    subject: Subject
    verdict: Verdict
    before: Complaints
    after: Complaints
    change: Estimate | None
    places: list[Place]
    quotes: list[Quote]


@dataclass(frozen=True, slots=True)
class Comparison:
    """`left_out` counts the two periods' reviews that another model rated."""

    before: Period
    after: Period
    left_out: int
    changes: list[Change]


def choose_periods(
    calendar: Calendar, overall: Mentions, before: date | None, after: date | None
) -> tuple[Period, Period] | None:
    """By default the latest two with reviews, passing over one that has barely begun."""
    periods = calendar.periods
    if after:
        later = calendar.position(after)
    else:
        counts = np.bincount(calendar.positions(overall.day), minlength=len(periods))
        filled = [i for i in range(1, len(periods)) if counts[i - 1] and counts[i]]
        settled = [i for i in filled if not periods[i].partial or 2 * counts[i] >= counts[i - 1]]
        later = max(settled or filled, default=len(periods) - 1)
    earlier = calendar.position(before) if before else later - 1
    if 0 <= earlier < later:
        return periods[earlier], periods[later]
    if before or after:
        raise Refusal(
            "Choose two periods, the earlier one first.", field="before" if before else "after"
        )
    return None


async def compare(
    corpus: Corpus, overall: Mentions, topics: Sequence[Mentions], before: Period, after: Period
) -> Comparison:
    sides = _during(overall, before), _during(overall, after)
    yardsticks = overall.yardstick.max(initial=0) + 1
    counts = [np.bincount(side.yardstick, minlength=yardsticks) for side in sides]
    yardstick = int(np.argmax(np.minimum(*counts)))
    subjects = [overall, *topics]
    changes = [
        await _change(corpus, _during(each, before), _during(each, after), yardstick, len(subjects))
        for each in subjects
    ]
    changes.sort(key=lambda c: (_ORDER.index(c.verdict), -abs(c.change.value if c.change else 0)))
    left_out = sum(int(count.sum() - count[yardstick]) for count in counts)
    return Comparison(before, after, left_out, changes)


async def _change(
    corpus: Corpus, earlier: Mentions, later: Mentions, yardstick: int, comparisons: int
) -> Change:
    alike = [side.where(side.yardstick == yardstick) for side in (earlier, later)]
    before, after = (complaints(int(side.is_complaint.sum()), len(side)) for side in alike)
    change = None
    verdict: Verdict
    if min(len(earlier), len(later)) < MIN_FOR_TREND:
        verdict = "too_few"
    elif min(before.mentions, after.mentions) < MIN_FOR_TREND:
        verdict = "model_changed"
    else:
        change = share_change(before, after, comparisons)
        verdict = "worse" if change.low > 0 else "better" if change.high < 0 else "no_clear_change"
    telling = alike[0] if verdict == "better" else alike[1]
    quotes = await typical_complaints(corpus, telling, _QUOTES)
    return Change(later.subject, verdict, before, after, change, _places(corpus, telling), quotes)


def _during(mentions: Mentions, period: Period) -> Mentions:
    first, last = period.start.toordinal(), period.end.toordinal()
    return mentions.where((mentions.day >= first) & (mentions.day <= last))


def _places(corpus: Corpus, mentions: Mentions) -> list[Place]:
    items = mentions.item[mentions.is_complaint & (mentions.item > 0)]
    codes, counts = np.unique(items, return_counts=True)
    most = np.argsort(-counts, kind="stable")[:_PLACES]
    return [Place(corpus.table.items.names[codes[i]], int(counts[i])) for i in most]
