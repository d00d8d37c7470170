"""The four stages, as pure functions from a batch to a batch of the same length and order.

Reviews that are not to be rated, erasures among them, need no model: it may then be None.
"""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from topicstars.events import SCHEMA, Cleaned, Passage, Rated, Review, Scored, Tagged
from topicstars.method import Verdict
from topicstars.model import Model
from topicstars.ordering import sequence
from topicstars.text.passages import CLEANING, split_passages
from topicstars.text.triage import triage


def clean(reviews: Sequence[Review]) -> list[Cleaned]:
    return [_clean(review) for review in reviews]


def tag(events: Sequence[Cleaned], model: Model | None, activation: int = 0) -> list[Tagged]:
    """Stamps each review with the model that the later stages must use."""
    batch = [_passages(event, model) for event in events]
    tags = _needed(model).engine.tag(batch) if any(batch) else [[] for _ in batch]
    shown = model.reported_as if model else {}
    return [
        {
            "schema": SCHEMA,
            "review": event["review"],
            "status": event["status"],
            "reason": event["reason"],
            "language": event["language"],
            "model_version": model.version if model and event["status"] != "deleted" else None,
            # An erasure is the same event under every model.
            "activation": 0 if event["status"] == "deleted" else activation,
            "passages": [
                {**passage, "topics": list({shown[t]: None for t in topics if t in shown})}
                for passage, topics in zip(passages, passage_tags, strict=True)
            ],
        }
        for event, passages, passage_tags in zip(events, batch, tags, strict=True)
    ]


def score(events: Sequence[Tagged], model: Model | None) -> list[Scored]:
    batch = [event["passages"] for event in events]
    scores = _needed(model).engine.score(batch) if any(batch) else [[] for _ in batch]
    return [
        {
            **event,
            "passages": [
                {**passage, "sentiment": sentiment}
                for passage, sentiment in zip(event["passages"], sentiments, strict=True)
            ],
        }
        for event, sentiments in zip(events, scores, strict=True)
    ]


def rate(events: Sequence[Scored], model: Model | None) -> list[Rated]:
    return [_rate(event, model) for event in events]


def run_all(reviews: Sequence[Review], model: Model) -> list[Rated]:
    with _collector_paused():
        return rate(score(tag(clean(reviews), model), model), model)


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


def _clean(review: Review) -> Cleaned:
    passages = split_passages(review["text"])
    status, reason, language = triage(review, passages)
    return {
        "schema": SCHEMA,
        "review": review,
        "status": status,
        "reason": reason,
        "language": language,
        "cleaning": CLEANING,
        "passages": [] if status else passages,
    }


def _passages(event: Cleaned, model: Model | None) -> list[Passage]:
    if event["status"] or event["cleaning"] == _needed(model).cleaning:
        return event["passages"]
    return _needed(model).engine.split(event["review"]["text"])


def _rate(event: Scored, model: Model | None) -> Rated:
    review, passages = event["review"], event["passages"]
    verdict = _needed(model).engine.rate(passages) if passages else Verdict(None, [])
    names = model.names if model else {}
    return {
        "schema": SCHEMA,
        "review_id": review["review_id"],
        "item_id": review["item_id"],
        "sequence": sequence(review["revision"], event["activation"]),
        "model_version": event["model_version"],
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
        "passages": [
            {
                "start": p["start"],
                "end": p["end"],
                "topics": p["topics"],
                "sentiment": p["sentiment"],
            }
            for p in passages
        ],
    }


def _needed(model: Model | None) -> Model:
    if model is None:
        raise ValueError("the batch holds a review to rate, so it needs a model")
    return model
