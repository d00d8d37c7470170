"""Rated events with chosen stars, so that the figures' tests do not depend on a model."""

from itertools import count

from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.corpus import Corpus
from topicstars.analytics.figures.profiles import overview
from topicstars.analytics.figures.sides import Question
from topicstars.analytics.store import Store
from topicstars.ordering import Arrival, edit_revision, erasure_revision, revision_of, sequence
from topicstars.subtopic import Subtopic, as_shown
from topicstars.topic import Topic
from topicstars_services.store.document import content_of, read_review

TOPICS = tuple(Topic(name, name.capitalize()) for name in ("location", "cleanliness", "host"))
SUBTOPICS = (
    Subtopic("mould", "Mould in the shower", "complaint", "cleanliness"),
    Subtopic("hair", "Hair on the sheets", "complaint", "cleanliness"),
    Subtopic("kettle", "A kettle", "request"),
    Subtopic("welcome", "Warm welcome", "praise", "host"),
)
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


def saying(event, *subtopics, sure=True):
    """The event with one more passage for each of these subtopics."""
    text, passages = event["text"], list(event["passages"])
    shown = as_shown(SUBTOPICS, {topic.id: topic.id for topic in TOPICS})
    for subtopic in subtopics:
        start, text = len(text), f"{text}{shown[subtopic]['name']}. "
        place = {"start": start, "end": len(text) - 1, "subtopics": [subtopic], "sure": sure}
        passages.append({"topics": [], "sentiment": 0, "opinions": [], "request": False, **place})
    return event | {"text": text, "passages": passages, "subtopics": [shown[s] for s in subtopics]}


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


def corpus_of(events, topics=TOPICS, yardsticks=None, subtopics=SUBTOPICS, store=None, **more):
    """Holds each review's event with the highest sequence."""
    latest = {event["review_id"]: event for event in sorted(events, key=lambda e: e["sequence"])}
    store = store or Store()
    store.use(Catalogue("v1", topics, yardsticks, subtopics, **more))
    store.add(latest.values())
    return Corpus(store, lambda review_ids: [latest[review_id] for review_id in review_ids])


def overview_of(events, topics=TOPICS, yardsticks=None, **question):
    corpus = corpus_of(events, topics, yardsticks)
    with corpus.store:
        return corpus.answer(overview, Question(**question))
