"""Rated events with chosen stars, so that the figures' tests do not depend on a model."""

import asyncio
from itertools import count

from topicstars.analytics.catalogue import Catalogue
from topicstars.ordering import Arrival, edit_revision, erasure_revision, revision_of, sequence
from topicstars.topic import Topic
from topicstars_services.store.document import content_of, read_review
from topicstars_services.web.figures.corpus import Corpus
from topicstars_services.web.figures.profiles import PeriodChoice, overview
from topicstars_services.web.figures.table import Table

TOPICS = tuple(Topic(name, name.capitalize()) for name in ("location", "cleanliness", "host"))
HOSTILE = '<img src=x onerror="document.title=1">&"\'/../?#%'

_offsets = count(1)


def rated(review_id=None, item="flat", day="2025-01-15", *, version="v1", says=None, **stars):
    """A passage for each topic in `stars`. `says` gives some topics their words."""
    offset = next(_offsets)
    text, passages = "", []
    for topic, value in stars.items():
        words = (says or {}).get(topic, f"The {topic} was {'awful' if value <= 2 else 'lovely'}.")
        start, text = len(text), f"{text}{words} "
        felt = {"sentiment": (value - 3) / 2}
        opinions = [{"topic": topic, **felt}]
        passages.append(
            {
                "start": start,
                "end": len(text) - 1,
                "topics": [topic],
                **felt,
                "opinions": opinions,
                "subtopics": [],
                "request": False,
                "sure": True,
            }
        )
    return {
        "schema": 1,
        "project": "default",
        "review_id": review_id or f"r{offset}",
        "item_id": item,
        "sequence": sequence(edit_revision(Arrival(offset=offset)), 1),
        "model_version": version,
        "status": "rated" if stars else "no_opinion",
        "reason": None,
        "text": text,
        "created_at": day and f"{day}T12:00:00Z",
        "stars": None,
        "stars_max": 5,
        "metadata": {},
        "language": "en",
        "overall": sum(stars.values()) / len(stars) if stars else None,
        "ratings": [
            {"topic": t, "name": t, "stars": s, "score": float(s), "mentions": 1, "mixed": False}
            for t, s in stars.items()
        ],
        "subtopics": [],
        "corrected": False,
        "passages": passages,
    }


def erased(review_id):
    marker = sequence(erasure_revision(Arrival(offset=next(_offsets))), 0)
    blank = rated(review_id, item=None, day=None, version=None)
    return blank | {"status": "deleted", "sequence": marker}


def rerated(event):
    return event | {"sequence": sequence(revision_of(event["sequence"]), 2)}


def unrated(event):
    """The cleaner's event, which the archiver stores before `event` has passed the stages."""
    review = read_review(content_of(event), "default")
    status = "deleted" if review["deleted"] else None
    return {"review": review, "status": status, "reason": None, "language": event["language"]}


def month(name, complaints, total, topic="cleanliness", last_day=28, **fields):
    """`total` reviews spread over a month such as "2025-01", each praising the host too."""
    return [
        rated(
            day=f"{name}-{1 + i * (last_day - 1) // max(total - 1, 1):02d}",
            **{"host": 5, topic: 1 if i < complaints else 5},
            **fields,
        )
        for i in range(total)
    ]


def corpus_of(events, topics=TOPICS, yardsticks=None):
    table, latest = Table(), {}
    for event in events:
        if table.is_news(event["review_id"], event["sequence"]):
            table.add(event)
            latest[event["review_id"]] = event

    async def fetch(review_ids):
        return [latest[review_id] for review_id in review_ids]

    return Corpus(table, Catalogue("v1", topics, yardsticks), fetch)


def overview_of(events, topics=TOPICS, yardsticks=None, **choice):
    return asyncio.run(overview(corpus_of(events, topics, yardsticks), PeriodChoice(**choice)))
