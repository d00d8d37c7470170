"""An incident: the series that rose together, from their start to their end."""

import hashlib
from dataclasses import dataclass
from typing import Final, NamedTuple, Self

import numpy as np

from topicstars.analytics.alerts.comparison import Numbers
from topicstars.analytics.alerts.event import About, Alert, Measure
from topicstars.analytics.alerts.history import DAY, HOUR, Integers, iso
from topicstars.analytics.alerts.naming import detail
from topicstars.analytics.alerts.rises import Rise
from topicstars.analytics.alerts.series import BASELINE, Series, Watched
from topicstars.events import SCHEMA

_MOST_IDS: Final = 100
_SHORTEST_CALM: Final = 2 * DAY
# A calm among fewer reviews may be luck, and one with a silent day may be a gap in the feed.
# Either must last longer.
_CALM_REVIEWS: Final = 30
_LONGEST_WAIT: Final = 7 * DAY
# A series is still high while it is this likely to lie this far above its level before the rise.
_STILL_CHANCE: Final = 0.1
_STILL_RATIO: Final = 1.5


class Member(NamedTuple):
    subject_id: str | None
    item_id: str | None
    measure: Measure

    @classmethod
    def of(cls, rise: Rise) -> Self:
        return cls(rise.series.subject.about["id"], rise.series.item_id, rise.measure)


@dataclass(eq=False)
class Incident:
    """`members` start with the rise that proved it. `evidence` is the reviews that raised it.

    It ends once no member has been high for the time `calm`.
    """

    about: About
    item_id: str | None
    measure: Measure
    start: int
    raised: int
    calm: int
    members: list[Member]
    evidence: list[str]
    end: int = 0

    @classmethod
    def open(cls, rise: Rise, named: Rise) -> Self:
        series = named.series
        return cls(
            series.subject.about,
            series.item_id,
            named.measure,
            rise.start,
            rise.end,
            max(rise.end - rise.start, _SHORTEST_CALM),
            list(dict.fromkeys([Member.of(rise), Member.of(named)])),
            series.history.review_ids(named.rows[::-1][:_MOST_IDS]),
        )

    @property
    def named(self) -> Member:
        return Member(self.about["id"], self.item_id, self.measure)

    def series(self, watched: Watched, *, every: bool = False) -> dict[Member, Series]:
        """Give the members that the active model still reports.

        A flood lifts dozens of volumes that say nothing of its cause. Only `every` has those.
        """
        subjects = watched.history.subjects
        # If the model has lost what it is named for, the nearest broader subject stands in.
        nearest = next(s for s in (self.about["id"], self.about["topic"], None) if s in subjects)
        telling = [self.members[0], self.named._replace(subject_id=nearest)]
        return {
            member: watched.series(member.subject_id, member.item_id)
            for member in [*self.members, *telling]
            if member.subject_id in subjects
            and (every or member.measure == "share" or member in telling)
        }

    def rows(self, watched: Watched, end: int) -> Integers:
        """Give the reviews that say what it is named for, from its start to `end`."""
        named = self.series(watched).get(self.named)
        return named.rows_in(self.start, end) if named else np.empty(0, np.int64)

    def find_end(self, watched: Watched) -> int:
        """Give the first hour at which it was over. A level that lasts becomes the usual one."""
        hours = np.arange(self.raised + self.calm, self.raised + BASELINE + 1, HOUR)
        is_high = np.zeros(len(hours), bool)
        for member, series in self.series(watched).items():
            found = series.compare(
                member.measure, self._calm_from(series, hours), hours, self.start
            )
            is_high |= found.chance(_STILL_RATIO) < _STILL_CHANCE
        is_high[-1] = False
        return int(hours[is_high.argmin()])

    def _calm_from(self, series: Series, ends: Integers) -> Numbers:
        starts, earliest = ends - self.calm, ends - _LONGEST_WAIT
        enough = np.maximum(series.start_of_last(_CALM_REVIEWS, ends), earliest)
        is_gap = series.has_silent_day(starts, ends)
        return np.asarray(np.minimum(starts, np.where(is_gap, earliest, enough)))

    def firing(self, watched: Watched, project: str) -> Alert:
        identity = repr((project, self.named, self.raised)).encode()
        alert = Alert(
            schema=SCHEMA,
            alert_id=hashlib.sha256(identity).hexdigest()[:16],
            project=project,
            state="firing",
            measure=self.measure,
            about=self.about,
            item_id=self.item_id,
            since=iso(self.raised),
            raised_at=iso(self.raised),
            resolved_at=None,
            count=0,
            expected=0,
            reviews=0,
            review_ids=[],
            related=[],
        )
        return self.updated(alert, watched, self.raised)

    def resolved(self, alert: Alert, watched: Watched) -> Alert:
        ended = self.updated(alert, watched, self.end)
        return {**ended, "state": "resolved", "resolved_at": iso(self.end)}

    def updated(self, alert: Alert, watched: Watched, end: int) -> Alert:
        """Give the alert with its name and figures as of `end`, if any review still says it."""
        members, rows = self.series(watched), self.rows(watched, end)
        if not len(rows):
            return alert
        named, history = members[self.named], watched.history
        others = {member.subject_id: series.subject.about for member, series in members.items()}
        del others[self.about["id"]]
        spaced = np.unique(np.linspace(0, len(rows) - 1, _MOST_IDS).round().astype(int))
        return {
            **alert,
            "about": named.subject.about,
            "item_id": self.item_id,
            "since": iso(int(history.times[rows[0]])),
            "count": len(rows),
            "expected": round(float(named.compare(self.measure, self.start, end).expected), 2),
            "reviews": named.reviews_in(self.start, end),
            "review_ids": history.review_ids(rows[spaced[::-1]]),
            "related": sorted(others.values(), key=detail, reverse=True),
        }


@dataclass
class Case:
    """An incident that has been raised, and the latest that its alert says."""

    incident: Incident
    alert: Alert
