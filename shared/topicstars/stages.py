"""The four stages, as pure functions from a batch to a batch of the same length and order.

Reviews that are not to be rated, erasures among them, need no model: it may then be None.
"""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from topicstars.events import DEFAULT_PROJECT, SCHEMA, Cleaned, Rated, Review, Stamped
from topicstars.method import Verdict
from topicstars.model import Model
from topicstars.ordering import sequence
from topicstars.text.cleaning import CLEANING, CleanText, clean_text


def clean(reviews: Sequence[Review], model: Model | None = None) -> list[Cleaned]:
    """Clean as `model` does or, with none, as the default method does."""
    return [_clean(review, model) for review in reviews]


def tag(events: Sequence[Cleaned], model: Model | None, activation: int = 0) -> list[Stamped]:
    """Give passages a first reading, and stamp each review with the model for the later stages."""
    if model:
        events = [
            e if e["cleaning"] == model.cleaning else _clean(e["review"], model) for e in events
        ]
    has_passages = any(event["passages"] for event in events)
    read = _needed(model).engine.tag(events) if has_passages else [[] for _ in events]
    return [
        {
            "schema": SCHEMA,
            "review": event["review"],
            "status": event["status"],
            "reason": event["reason"],
            "language": event["language"],
            # An erasure is the same event under every model.
            "model_version": model.stored_as if model and event["status"] != "deleted" else None,
            "read_by": model.version if model and event["status"] != "deleted" else None,
            "activation": 0 if event["status"] == "deleted" else activation,
            "passages": passages,
        }
        for event, passages in zip(events, read, strict=True)
    ]


def score(events: Sequence[Stamped], model: Model | None) -> list[Stamped]:
    """Settle the passages that the tagger was unsure of."""
    events = [_tag_again(event, model) if _is_stale(event, model) else event for event in events]
    has_passages = any(event["passages"] for event in events)
    read = _needed(model).engine.score(events) if has_passages else [[] for _ in events]
    return [{**event, "passages": passages} for event, passages in zip(events, read, strict=True)]


def rate(events: Sequence[Stamped], model: Model | None) -> list[Rated]:
    """Turn each review's passages into stars."""
    return [_rate(score([e], model)[0] if _is_stale(e, model) else e, model) for e in events]


def run_all(reviews: Sequence[Review], model: Model) -> list[Rated]:
    with _collector_paused():
        return rate(score(tag(clean(reviews, model), model), model), model)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch makes many dicts and no cycles. Searching them for one took a fifth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _clean(review: Review, model: Model | None) -> Cleaned:
    if review["deleted"]:
        status, reason, language, passages = CleanText("deleted", None, None, [])
    else:
        status, reason, language, passages = (model.engine.clean if model else clean_text)(
            review["text"]
        )
    return {
        "schema": SCHEMA,
        "review": review,
        "status": status,
        "reason": reason,
        "language": language,
        "cleaning": model.cleaning if model else CLEANING,
        "passages": passages,
    }


def _is_stale(event: Stamped, model: Model | None) -> bool:
    """Whether an earlier release left the event in Kafka, read by the model before its upgrade."""
    if not model or event["status"] == "deleted":
        return False
    passages = event["passages"]
    return event.get("read_by") != model.version or bool(passages and "sure" not in passages[0])


def _tag_again(event: Stamped, model: Model | None) -> Stamped:
    return tag(clean([event["review"]], model), model, event["activation"])[0]


def _rate(event: Stamped, model: Model | None) -> Rated:
    review, passages = event["review"], event["passages"]
    verdict = _needed(model).engine.rate(passages) if passages else Verdict(None, [])
    names = model.names if model else {}
    said = {found: None for passage in passages for found in passage["subtopics"]}
    return {
        "schema": SCHEMA,
        "project": review.get("project", DEFAULT_PROJECT),
        "review_id": review["review_id"],
        "item_id": review["item_id"],
        "sequence": sequence(review["revision"], event["activation"]),
        "model_version": event.get("read_by"),
        "status": event["status"] or ("no_opinion" if verdict.overall is None else "rated"),
        "reason": event["reason"],
        "text": review["text"],
        "created_at": review["created_at"],
        "stars": review["stars"],
        "stars_max": review["stars_max"],
        "metadata": review["metadata"],
        "language": event["language"],
        "overall": verdict.overall,
        "ratings": [
            {
                "topic": found.topic,
                "name": names[found.topic],
                "stars": found.stars,
                "score": found.score,
                "mentions": found.mentions,
                "mixed": found.mixed,
            }
            for found in verdict.topics
        ],
        "subtopics": [_needed(model).subtopics_shown[found] for found in said],
        "corrected": False,
        "passages": [
            {
                "start": p["start"],
                "end": p["end"],
                "topics": p["topics"],
                "sentiment": p["sentiment"],
                "opinions": p["opinions"],
                "subtopics": p["subtopics"],
                "request": p["request"],
                "sure": p["sure"],
            }
            for p in passages
        ],
    }


def _needed(model: Model | None) -> Model:
    if model is None:
        raise ValueError("the batch holds a review to rate, so it needs a model")
    return model
