"""The alert event, as `reviews.alerts`, the webhook, the API and `rate --alerts` give it."""

from typing import Literal

from typing_extensions import TypedDict

from topicstars.events import Kind

Sensitivity = Literal["low", "normal", "high"]
Measure = Literal["share", "volume"]
State = Literal["firing", "resolved"]
Level = Literal["subtopic", "topic", "overall"]


class About(TypedDict):
    """A subtopic, the complaints on a topic, or low overall ratings, which have no `id`."""

    type: Level
    id: str | None
    name: str
    kind: Kind
    topic: str | None


class Alert(TypedDict):
    """One incident, sent once as `firing` and once as `resolved`. It holds no review text.

    Times are in review time. `count` reviews of `reviews` said it, where `expected` would have,
    from `since` to `raised_at`, or to `resolved_at`. `review_ids` has up to 100 of them.
    """

    schema: Literal[1]
    alert_id: str
    project: str
    state: State
    measure: Measure
    about: About
    item_id: str | None
    since: str
    raised_at: str
    resolved_at: str | None
    count: int
    expected: float
    reviews: int
    review_ids: list[str]
    related: list[About]
