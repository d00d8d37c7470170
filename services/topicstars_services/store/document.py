"""A review as MongoDB holds it: one flat document in `reviews`, at its latest revision.

Users' strings are only ever values, never keys. An edit clears the rating of the text before it.
"""

from datetime import datetime
from typing import Any, Final, NotRequired, cast

from typing_extensions import TypedDict

from topicstars import exact_json
from topicstars.events import (
    SCHEMA,
    Cleaned,
    Original,
    Rated,
    RatedPassage,
    RatedSubtopic,
    Rating,
    Review,
    Status,
    is_strong,
    opinions_on,
)
from topicstars.ordering import revision_of
from topicstars.training.sampling import is_held_back, sample_rank
from topicstars_services.store.notes import Note

REVIEWS: Final = "reviews"
FORMAT: Final = 1

# Queries that a partial index serves.
TRAINABLE: Final = {"sample_rank": {"$gte": 0}}
UNRATED: Final = {"rated": False}
UNREAD: Final = {"status": "unsupported_language"}

_OUT_OF_TRAINING: Final = ("skipped", "unsupported_language", "deleted")


class ReviewContent(TypedDict):
    """An erased review keeps this shape as a permanent marker, with nothing but its id."""

    _id: str
    format: int
    revision: str
    # The rated event's; until there is one, the revision, which sorts just below it.
    sequence: str
    deleted: bool
    item_id: str | None
    text: str
    created_at: str | None
    # `stars`, `stars_max` and `metadata` as JSON text, since BSON cannot hold every JSON key or
    # number.
    passed_on: str
    # While this is false, the fields from here to `passages` are null or empty, but for what the
    # cleaner has found.
    rated: bool
    status: Status | None
    reason: str | None
    language: str | None
    model_version: str | None
    overall: float | None
    ratings: list[Rating]
    # Absent from what earlier releases stored.
    subtopics: NotRequired[list[RatedSubtopic]]
    corrected: NotRequired[bool]
    original: NotRequired[Original]
    passages: list[RatedPassage]
    # Null for a review that stays out of training.
    sample_rank: int | None
    held_back: bool


class Stuck(TypedDict):
    """Marks a review that was sent through the stream again and did not come back."""

    tries: int
    retry_at: datetime


class ReviewDocument(ReviewContent):
    # The server's time of the last change. Writes in progress may show up a little out of order.
    changed_at: datetime
    stuck: NotRequired[Stuck]
    correction: NotRequired[Note]
    corrected_at: NotRequired[datetime]
    # Present until Kafka has the correction, and subscribers' event for it.
    unsent: NotRequired[bool]


def content_of(event: Cleaned | Rated) -> ReviewContent:
    """A rated event holds its whole review, so either may be the first to arrive."""
    if "review" in event:
        review = cast(Cleaned, event)["review"]
        return _unrated(review, event, review["revision"])
    content: ReviewContent = {
        **_unrated(event, event, revision_of(event["sequence"])),
        "sequence": event["sequence"],
        "rated": True,
        "model_version": event["model_version"],
        "overall": event["overall"],
        "ratings": event["ratings"],
        "subtopics": event.get("subtopics", []),
        "corrected": event.get("corrected", False),
        "passages": _whole(event["passages"]),
    }
    if "original" in event:
        content["original"] = event["original"]
    return content


def replacing_update(content: ReviewContent) -> dict[str, dict[str, Any]]:
    """Give the update that puts newer content into a document."""
    gone = {"stuck": ""} if "original" in content else {"stuck": "", "original": ""}
    return {"$set": {**content}, "$currentDate": {"changed_at": True}, "$unset": gone}


def read_review(document: ReviewContent, project: str) -> Review:
    passed_on = exact_json.loads(document["passed_on"].encode())
    return {
        "project": project,
        "review_id": document["_id"],
        "item_id": document["item_id"],
        "text": document["text"],
        "created_at": document["created_at"],
        "stars": passed_on["stars"],
        "stars_max": passed_on["stars_max"],
        "metadata": passed_on["metadata"],
        "revision": document["revision"],
        "deleted": document["deleted"],
    }


def read_rated(document: ReviewContent, project: str) -> Rated | None:
    """The event as subscribers saw it, or None while the latest revision awaits its rating."""
    if not document["rated"] or document["status"] is None:
        return None
    review = read_review(document, project)
    event: Rated = {
        "schema": SCHEMA,
        "project": review["project"],
        "review_id": review["review_id"],
        "item_id": review["item_id"],
        "sequence": document["sequence"],
        "model_version": document["model_version"],
        "status": document["status"],
        "reason": document["reason"],
        "text": review["text"],
        "created_at": review["created_at"],
        "stars": review["stars"],
        "stars_max": review["stars_max"],
        "metadata": review["metadata"],
        "language": document["language"],
        "overall": document["overall"],
        "ratings": document["ratings"],
        "subtopics": document.get("subtopics", []),
        "corrected": document.get("corrected", False),
        "passages": _whole(document["passages"]),
    }
    if "original" in document:
        event["original"] = document["original"]
    return event


def _whole(passages: list[RatedPassage]) -> list[RatedPassage]:
    """Passages of an earlier release, stored or left in Kafka, lack the later fields."""
    return [
        p
        if "sure" in p
        else {
            **p,
            "opinions": p.get("opinions", opinions_on(p["topics"], p["sentiment"])),
            "subtopics": [],
            "request": False,
            "sure": is_strong(p["sentiment"]),
        }
        for p in passages
    ]


def _unrated(review: Review | Rated, triage: Cleaned | Rated, revision: str) -> ReviewContent:
    review_id, status = review["review_id"], triage["status"]
    passed_on = {
        "stars": review["stars"],
        "stars_max": review["stars_max"],
        "metadata": review["metadata"],
    }
    return {
        "_id": review_id,
        "format": FORMAT,
        "revision": revision,
        "sequence": revision,
        "deleted": status == "deleted",
        "item_id": review["item_id"],
        "text": review["text"],
        "created_at": review["created_at"],
        "passed_on": exact_json.dumps(passed_on).decode(),
        "rated": False,
        "status": status,
        "reason": triage["reason"],
        "language": triage["language"],
        "model_version": None,
        "overall": None,
        "ratings": [],
        "subtopics": [],
        "corrected": False,
        "passages": [],
        "sample_rank": None if status in _OUT_OF_TRAINING else sample_rank(review_id),
        "held_back": is_held_back(review_id),
    }
