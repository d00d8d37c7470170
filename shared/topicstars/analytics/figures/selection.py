"""The reviews that pass a filter, and the sums of them that the figures are made from."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, Final, NamedTuple

from topicstars.analytics.catalogue import COMPLAINT_STARS, PRAISE_STARS, Subject
from topicstars.analytics.corpus import View
from topicstars.analytics.figures.periods import Calendar, Span
from topicstars.analytics.filters import Filter, on_days, on_segments
from topicstars.analytics.schema import BY_DAY, BY_ITEM, HAS_RESULT, PARTS, State

# Figures that need each review's own row are drawn from this many, to twice as many.
_SAMPLE: Final = 40_000


@dataclass(slots=True)
class Tally:
    """Sums over the reviews that mention one subject. `by_stars[0]` counts those with no stars."""

    by_stars: list[int] = field(default_factory=lambda: [0] * 6)
    score: float = 0

    @property
    def reviews(self) -> int:
        return sum(self.by_stars)

    @property
    def mentions(self) -> int:
        return sum(self.by_stars[1:])

    @property
    def complaints(self) -> int:
        return sum(self.by_stars[1 : COMPLAINT_STARS + 1])

    @property
    def praise(self) -> int:
        return sum(self.by_stars[PRAISE_STARS:])


# By subject's id. Under None are all the reviews that were read.
Tallies = defaultdict[str | None, Tally]


class DayCount(NamedTuple):
    day: date | None
    state: State
    yardstick: str
    reviews: int
    starred: int
    own_stars: float


class Selection:
    """With a `calendar`, sums are kept by period too. Raises Refusal."""

    def __init__(self, view: View, wanted: Filter) -> None:
        self.view = view
        self.filter = wanted.only()
        self.calendar: Calendar | None = None
        self._on_days = on_days(wanted, view.sql, view.catalogue)
        self._on_segments = list(on_segments(wanted, view.sql))
        self.where = " AND ".join([self._on_days, *self._on_segments])

    def but(self, changes: Mapping[str, object]) -> "Selection":
        return Selection(self.view, self.filter.but(changes))

    @cached_property
    def counts(self) -> list[DayCount]:
        source = self._by_day(HAS_RESULT, "day, subject, version")
        rows = self.view.recent_rows(
            f"SELECT day, subject, version, sum(n), sum(starred), sum(own) / {PARTS}"
            f" FROM {source} GROUP BY ALL HAVING sum(n) > 0"
        )
        yardsticks = self._yardsticks
        return [
            DayCount(day, State(state), yardsticks[version], *sums)
            for day, state, version, *sums in rows
        ]

    @cached_property
    def read(self) -> list[DayCount]:
        """The counts of the reviews that figures are about."""
        return [count for count in self.counts if count.state <= State.NO_TOPIC]

    @cached_property
    def starred(self) -> int:
        """How many of those have the reviewer's own stars."""
        return sum(count.starred for count in self.read)

    @cached_property
    def days(self) -> dict[date, int]:
        """How many reviews were read, on each believable day that has any."""
        days: defaultdict[date, int] = defaultdict(int)
        for count in self.read:
            if count.day:
                days[count.day] += count.reviews
        return Span.believable(days)

    @cached_property
    def totals(self) -> Tallies:
        return self.tallies("true")[True]

    @cached_property
    def lot(self) -> int:
        """The least `lot` of the reviews in a sample."""
        return max((self.totals[None].reviews // _SAMPLE).bit_length() - 1, 0)

    def tallies(self, key: str) -> defaultdict[Any, Tallies]:
        """Sum by an expression of `yardstick` and `period`, a position in the calendar."""
        cells = self.view.sql.hold("cells", self._cells)
        by_stars = ", ".join(f"coalesce(sum(n) FILTER (stars = {n}), 0)::BIGINT" for n in range(6))
        rows = self.view.sql.rows(
            f"SELECT {key}, nullif(theme, ''), [{by_stars}], sum({self.score}) / {PARTS}"
            f" FROM {cells} GROUP BY 1, 2 HAVING sum(n) > 0"
        )
        found: defaultdict[Any, Tallies] = defaultdict(lambda: defaultdict(Tally))
        for group, theme, *sums in rows:
            found[group][theme] = Tally(*sums)
        return found

    def ranked(self, subjects: Iterable[Subject]) -> list[Subject]:
        """The most mentioned first."""
        return sorted(subjects, key=lambda subject: -self.totals[subject.id].reviews)

    def by_item(self, where: str = "true") -> str:
        """A relation with the columns of the rollup `by_item`."""
        if self.where == "true":
            return f"(FROM {BY_ITEM.name} WHERE {where})"
        return f"({BY_ITEM.of_facts(f'{self.where} AND {where}')})"

    @property
    def score(self) -> str:
        """The sum that means are of, in a relation with `theme`."""
        return (
            "score" if self.view.catalogue.has_scores else f"if(theme = '', score, whole * {PARTS})"
        )

    @cached_property
    def _cells(self) -> Any:
        period = _position(self.calendar) if self.calendar else "-1"
        source = self._by_day("true", f"{period} AS period, subject, version, stars")
        period = "period" if self._on_segments else period
        measures = "sum(n) AS n, sum(score) AS score"
        query = (
            "SELECT period, theme, yardstick, stars, n::BIGINT AS n, score::BIGINT AS score,"
            " (n * stars)::BIGINT AS whole FROM"
            f" (SELECT {period} AS period, subject, version, stars, {measures}"
            f" FROM {source} GROUP BY ALL) JOIN {self.view.themes} USING (subject)"
            " JOIN (SELECT unnest(?) AS version, unnest(?) AS yardstick) USING (version)"
        )
        parameters = list(self._yardsticks), list(self._yardsticks.values())
        return self.view.recent(
            query, lambda: self.view.sql.cursor.sql(query, params=parameters).to_arrow_table()
        )

    @cached_property
    def _yardsticks(self) -> dict[int, str]:
        versions = {0: "", **self.view.sql.versions}
        return {code: self.view.catalogue.yardstick(name) for code, name in versions.items()}

    def _by_day(self, where: str, keys: str) -> str:
        """The rollup itself if it can answer, or else the same sums by fewer `keys`."""
        if self._on_segments:
            return f"({BY_DAY.of_facts(f'{self.where} AND {where}', keys=keys)})"
        return f"(FROM {BY_DAY.name} WHERE {self.where} AND {where})"


def _position(calendar: Calendar) -> str:
    """Write a day's position among the periods as arithmetic, which is quicker than truncating."""
    first = calendar.periods[0].start
    days = f"day - DATE '{first}'"
    months = f"(year(day) - {first.year}) * 12 + month(day) - {first.month}"
    elapsed, step = {
        "day": (days, 1),
        "week": (days, 7),
        "month": (months, 1),
        "quarter": (months, 3),
        "year": (f"year(day) - {first.year}", 1),
    }[calendar.unit]
    # A step is added and taken off again, since division rounds towards zero.
    return f"least(greatest(({elapsed} + {step}) // {step} - 1, -1), {len(calendar.periods)})"
