"""Alerts as a page shows them: under the filter and today's names, with their reviews' words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from topicstars.analytics.alerts.event import Alert, State
from topicstars.analytics.alerts.wording import QUOTED_REVIEWS, quotes_of, subject_of
from topicstars.analytics.corpus import View
from topicstars.analytics.entries import digest
from topicstars.analytics.figures.quotes import Quote
from topicstars.analytics.filters import Filter
from topicstars.analytics.forms import Paged
from topicstars.analytics.listing import complaints_in
from topicstars.analytics.snapshot import among


class AlertQuery(Paged, Filter):
    state: State | None = Field(None, description="`firing` or `resolved`.")


@dataclass(frozen=True, slots=True)
class AlertList:
    """By `alert_id`: `quotes`, and the `reviews` parameters that list what an alert is about."""

    total: int
    alerts: list[Alert]
    quotes: dict[str, list[Quote]]
    reviews: dict[str, dict[str, Any]]


def list_alerts(view: View, events: Sequence[Alert], query: AlertQuery) -> AlertList:
    """Give the last event of each alert, those that are firing first, and then the newest."""
    latest = {alert["alert_id"]: alert for alert in events}.values()
    found = _passing(view, [a for a in latest if query.state in (None, a["state"])], query)
    found.sort(key=lambda alert: (alert["state"] == "firing", alert["raised_at"]), reverse=True)
    shown = [_renamed(view, alert) for alert in found[query.start : query.stop]]
    known = {None, *view.catalogue.reported_as}
    return AlertList(
        len(found),
        shown,
        {a["alert_id"]: quotes_of(a, view.read(a["review_ids"][:QUOTED_REVIEWS])) for a in shown},
        {a["alert_id"]: _parameters(a) for a in shown if a["about"]["id"] in known},
    )


def _passing(view: View, alerts: list[Alert], wanted: Filter) -> list[Alert]:
    """An alert passes if it touches the period, and any of its reviews is in the segment."""
    view.where(wanted)
    first, last = str(wanted.since or ""), str(wanted.until or "9")
    alerts = [a for a in alerts if a["since"][:10] <= last and first <= (a["resolved_at"] or "9")]
    segment = wanted.but({"since": None, "until": None})
    if not segment.parameters():
        return alerts
    keys = among("key", {digest(each) for alert in alerts for each in alert["review_ids"]})
    query = f"SELECT id FROM reviews WHERE {keys} AND {view.where(segment)}"
    passing = {review_id for (review_id,) in view.sql.rows(query)}
    return [alert for alert in alerts if passing.intersection(alert["review_ids"])]


def _renamed(view: View, alert: Alert) -> Alert:
    subjects = view.catalogue.subjects | view.catalogue.subtopic_subjects
    if not (
        subject := subjects.get(view.catalogue.reported_as.get(alert["about"]["id"] or "", ""))
    ):
        return alert
    return {**alert, "about": {**alert["about"], "id": subject.id, "name": subject.name}}


def _parameters(alert: Alert) -> dict[str, Any]:
    until = alert["resolved_at"] and alert["resolved_at"][:10]
    scope = {"item": alert["item_id"], "since": alert["since"][:10], "until": until}
    return complaints_in(subject_of(alert["about"])) | {k: v for k, v in scope.items() if v}
