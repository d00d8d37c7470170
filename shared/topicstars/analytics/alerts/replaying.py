"""Gives the alerts that a file's reviews would have caused, had they come in date order."""

from datetime import UTC, datetime

from topicstars.analytics.alerts.comparison import BARS
from topicstars.analytics.alerts.event import Alert, Sensitivity
from topicstars.analytics.alerts.grouping import Grouping
from topicstars.analytics.alerts.history import time_of
from topicstars.analytics.alerts.loading import load_history
from topicstars.analytics.alerts.rises import find_rises
from topicstars.analytics.alerts.series import Watched
from topicstars.analytics.corpus import View
from topicstars.events import DEFAULT_PROJECT


def replay(view: View, sensitivity: Sensitivity = "normal") -> list[Alert]:
    """Give every event in order of time. Undated reviews, and those of the future, are left out."""
    history = load_history(view.sql, view.catalogue, 0, time_of(datetime.now(UTC)))
    watched = Watched(history)
    rises = find_rises(watched, BARS[sensitivity], 0)
    raised = [
        (incident, incident.firing(watched, DEFAULT_PROJECT))
        for incident in Grouping(watched).open_incidents(rises)
    ]
    events = [(incident.raised, alert) for incident, alert in raised] + [
        (incident.end, incident.resolved(alert, watched))
        for incident, alert in raised
        if incident.end <= history.times[-1]
    ]
    return [alert for _, alert in sorted(events, key=lambda event: event[0])]
