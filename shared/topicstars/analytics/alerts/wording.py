"""An alert in words, the same on the dashboard, in the report and in a message."""

from collections.abc import Sequence
from typing import Final

from topicstars.analytics.alerts.event import About, Alert
from topicstars.analytics.catalogue import Subject
from topicstars.analytics.figures.quotes import Quote, complaints_about, typical_of
from topicstars.events import Rated

QUOTED_REVIEWS: Final = 12
_QUOTES: Final = 3


def subject_of(about: About) -> Subject:
    kind = about["kind"] if about["type"] == "subtopic" else None
    return Subject(about["id"], about["name"], kind=kind)


def title_of(about: About) -> str:
    if about["type"] == "topic":
        return f"Complaints about {about['name']}"
    return f"Request: {about['name']}" if about["kind"] == "request" else about["name"]


def figures_of(alert: Alert) -> str:
    expected = alert["expected"]
    usual = "fewer than 1" if expected < 0.5 else f"about {max(1, round(expected)):,}"
    among = f" of {alert['reviews']:,}" if alert["measure"] == "share" else ""
    return f"{alert['count']:,}{among} reviews, where {usual} would be usual"


def quotes_of(alert: Alert, reviews: Sequence[Rated]) -> list[Quote]:
    return typical_of(reviews, complaints_about(subject_of(alert["about"])), _QUOTES)
