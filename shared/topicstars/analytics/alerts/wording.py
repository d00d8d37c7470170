"""An alert in words, the same on the dashboard, in the report and in a message."""

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from topicstars.analytics.alerts.event import About, Alert
from topicstars.analytics.entries import passages_saying, quotable_passages
from topicstars.events import Rated

_LONGEST_QUOTE: Final = 240


class Words(NamedTuple):
    review_id: str
    text: str


def title_of(about: About) -> str:
    if about["type"] == "topic":
        return f"Complaints about {about['name']}"
    return f"Request: {about['name']}" if about["kind"] == "request" else about["name"]


def figures_of(alert: Alert) -> str:
    expected = alert["expected"]
    usual = "fewer than 1" if expected < 0.5 else f"about {max(1, round(expected)):,}"
    if alert["measure"] == "share":
        return f"{alert['count']:,} of {alert['reviews']:,} reviews, against {usual} as a rule"
    return f"{alert['count']:,} reviews, against {usual} in so long as a rule"


def quotes_of(about: About, reviews: Iterable[Rated]) -> Iterator[Words]:
    """Give a passage that says it from each review that has one, and no words twice."""
    seen = set()
    for review in reviews:
        if about["type"] == "subtopic":
            passages = passages_saying(review, about["id"] or "")
        else:
            passages = quotable_passages(review, about["id"], stars=1)
        for passage in passages[:1]:
            text = " ".join(review["text"][passage["start"] : passage["end"]].split())
            if text and text not in seen:
                seen.add(text)
                cut = text[:_LONGEST_QUOTE] + "…" * (len(text) > _LONGEST_QUOTE)
                yield Words(review["review_id"], cut)
