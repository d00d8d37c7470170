"""Says which incidents of a live project are news now, and which are over."""

from collections.abc import Sequence
from typing import Final

from topicstars.analytics.alerts.comparison import BARS
from topicstars.analytics.alerts.event import Sensitivity
from topicstars.analytics.alerts.grouping import Grouping
from topicstars.analytics.alerts.history import DAY, History
from topicstars.analytics.alerts.incident import Case, Incident
from topicstars.analytics.alerts.rises import LONGEST_WINDOW, find_rises
from topicstars.analytics.alerts.series import BASELINE, LONGEST_BASELINE, Watched

# Reviews may reach us this long after they were written, and still be news.
_LATENESS: Final = 7 * DAY
# A rise that was plain to see before this is old, though it may go on.
_NEWS: Final = 14 * DAY
# An incident that ended this long ago can still account for a rise that would be news.
MEMORY: Final = _NEWS + LONGEST_WINDOW
# How old a review can be and still count, in the baseline of the longest incident.
REACH: Final = BASELINE + LONGEST_WINDOW + LONGEST_BASELINE


def judge(
    history: History, sensitivity: Sensitivity, project: str, cases: Sequence[Case], now: int
) -> list[Case]:
    """Bring the firing `cases` up to date, resolving those that are over, and give the new ones.

    Old incidents are found too, so that they account for their rises, but stay untold.
    """
    watched = Watched(history)
    latest = int(history.times[-1]) if len(history.times) else 0
    clock = max(min(latest, now), now - _LATENESS)
    firing = [case for case in cases if case.alert["state"] == "firing"]
    for case in firing:
        # It stays open until its members are known: a new model may have another name for it.
        case.incident.end = max(latest, now)
    rises = find_rises(watched, BARS[sensitivity], now - MEMORY)
    grouping = Grouping(watched, [case.incident for case in cases])
    found = [
        Case(incident, incident.firing(watched, project))
        for incident in grouping.open_incidents(rises)
        if incident.raised > now - _NEWS
    ]
    for case in firing:
        incident = case.incident
        incident.end = incident.find_end(watched)
        if incident.end <= clock:
            case.alert = incident.resolved(case.alert, watched)
        else:
            case.alert = incident.updated(case.alert, watched, max(clock, latest))
    return [case for case in found if _goes_on(case.incident, watched, clock, now)]


def _goes_on(incident: Incident, watched: Watched, clock: int, now: int) -> bool:
    times = watched.history.times[incident.rows(watched, incident.end)]
    return incident.end > clock and bool((times > now - _LATENESS).any())
