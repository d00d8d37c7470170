"""Decides which rises are one incident: across subjects, items, measures and models."""

from collections.abc import Iterator, Sequence
from typing import Final

import numpy as np

from topicstars.analytics.alerts.event import About
from topicstars.analytics.alerts.history import DAY, Flags
from topicstars.analytics.alerts.incident import Incident, Member
from topicstars.analytics.alerts.naming import by_clearest_measure, detail, name_rise
from topicstars.analytics.alerts.rises import LONGEST_WINDOW, Rise
from topicstars.analytics.alerts.series import Watched

# Rises that begin within this time of each other may have one cause.
_TOGETHER: Final = 3 * DAY
# They do if this part of their reviews say both things.
_SHARED: Final = 0.15


class Grouping:
    """Takes rises in order of time. The `known` incidents keep their ends, and gain members."""

    def __init__(self, watched: Watched, known: Sequence[Incident] = ()) -> None:
        self._watched = watched
        self._known = known
        self._incidents = list(known)

    def open_incidents(self, rises: Sequence[Rise]) -> Iterator[Incident]:
        """Yield each new incident as it is raised. Later rises may rename or prolong it."""
        for rise in rises:
            self._incidents = [i for i in self._incidents if i.end > rise.end - LONGEST_WINDOW]
            if incident := self._place(rise):
                self._incidents.append(incident)
                yield incident

    def _place(self, rise: Rise) -> Incident | None:
        # An outage is news even while a milder trouble of the same kind drags on.
        causes = [each for each in self._incidents if not rise.leaps_after(each.raised)]
        current = [each for each in causes if each.start < rise.end <= each.end]
        is_member = any(Member.of(rise) in each.members for each in current)
        if is_member or self._is_explained(rise, causes):
            return None
        named = name_rise(rise, self._watched)
        new = self._open(rise, named)
        for incident in causes:
            overlaps = incident.start < new.end and new.raised <= incident.end
            if overlaps and self._is_part(named, incident):
                self._join(incident, new)
                return None
        return self._open(rise, by_clearest_measure(named))

    def _open(self, rise: Rise, named: Rise) -> Incident:
        incident = Incident.open(rise, named)
        incident.end = incident.find_end(self._watched)
        return incident

    def _is_explained(self, rise: Rise, causes: Sequence[Incident]) -> bool:
        """Whether it is no rise without the reviews that these incidents account for."""
        claimed = np.zeros(len(rise.rows), bool)
        for incident in causes:
            claimed |= self._claimed(rise, incident)
        return bool(claimed.any()) and not rise.stands_without(int(claimed.sum()))

    def _claimed(self, rise: Rise, incident: Incident) -> Flags:
        """While an incident lasts, a narrower rise in it is news: a better name, or a new cause."""
        rows, own = rise.rows, rise.series.subject.about
        claimed = np.zeros(len(rows), bool)
        members = incident.series(self._watched, every=rise.measure == "volume")
        for member, series in members.items():
            is_narrower = detail(own) > detail(series.subject.about)
            if not is_narrower or (rise.end > incident.end and member.measure == "share"):
                claimed |= np.isin(rows, series.rows_in(incident.start, incident.end))
        return claimed

    def _is_part(self, rise: Rise, incident: Incident) -> bool:
        about, item_id = rise.series.subject.about, rise.series.item_id
        if None not in (item_id, incident.item_id) and item_id != incident.item_id:
            return False
        others = [series.subject.about for series in incident.series(self._watched).values()]
        is_kin = any(_are_kin(about, other) for other in others if other["id"])
        if (about["id"] and about in others) or self._retells(rise, incident):
            return True
        if incident.item_id and not item_id:
            return is_kin
        middle = np.median(self._watched.history.times[rise.rows])
        # Only two slow rises are so vague in time that they may lie further apart.
        slack = max(_TOGETHER, min(incident.calm, rise.end - rise.start))
        is_together = bool(abs(middle - incident.raised) <= slack)
        measures = {member.measure for member in incident.members}
        if rise.measure == "volume":
            return is_together or "volume" in measures
        if "share" in measures and about["type"] != "subtopic" and (is_kin or not about["id"]):
            return True
        return is_together and (is_kin or self._is_like(rise, incident))

    def _is_like(self, rise: Rise, incident: Incident) -> bool:
        """Whether enough of the same reviews make up both."""
        rows = incident.rows(self._watched, rise.end)
        shared = np.isin(rise.rows, rows).sum()
        is_flood = incident.measure == "volume" and not incident.about["id"]
        return bool(shared >= _SHARED * len(rows if is_flood else rise.rows))

    def _retells(self, rise: Rise, incident: Incident) -> bool:
        """Whether most reviews that raised it say this, as under a new model's name for them."""
        if incident not in self._known or not rise.series.subject.about["id"]:
            return False
        rows = rise.series.rows_in(incident.start, incident.raised)
        saying = set(self._watched.history.review_ids(rows))
        return 2 * len(saying.intersection(incident.evidence)) >= len(incident.evidence)

    def _join(self, incident: Incident, part: Incident) -> None:
        incident.members = list(dict.fromkeys(incident.members + part.members))
        if part.raised <= incident.start:
            incident.start = part.start
        is_gone = incident.about["id"] not in self._watched.history.subjects
        is_better = detail(part.about) > detail(incident.about) and part.measure == "share"
        if is_gone or is_better:
            incident.about, incident.item_id = part.about, part.item_id
        elif part.item_id is None and part.about["id"] == incident.about["id"]:
            incident.item_id = None
        if incident not in self._known:
            incident.end = incident.find_end(self._watched)


def _are_kin(one: About, other: About) -> bool:
    """Whether they are one subject, or lie under one topic. A topic lies under itself."""
    return one["id"] == other["id"] or (one["topic"] is not None and one["topic"] == other["topic"])
