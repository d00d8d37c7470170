"""Made-up streams of rated reviews, at times counted in days before NOW."""

import random
from datetime import UTC, datetime, timedelta
from itertools import count

from topicstars.ordering import Arrival, edit_revision, erasure_revision, revision_of, sequence
from topicstars.subtopic import Subtopic
from topicstars.topic import Topic

NOW = datetime.now(UTC).replace(microsecond=0)
TOPICS = tuple(Topic(name, name.capitalize()) for name in ("room", "host", "value"))
SUBTOPICS = (
    Subtopic("cold", "No heating", "complaint", "room"),
    Subtopic("boiler", "No hot water", "complaint", "room"),
    Subtopic("fee", "Hidden fee", "complaint", "value"),
    Subtopic("rude", "Rude replies", "complaint", "host"),
    Subtopic("kind", "Kind welcome", "praise", "host"),
)
USUAL = {"cold": 0.02, "boiler": 0.02, "fee": 0.04, "rude": 0.04, "kind": 0.2}
_BY_ID = {subtopic.id: subtopic for subtopic in SUBTOPICS}
_numbers = count(1)


def review(days_ago, says=None, item=None, version="v1", text=None, dated=True):
    number, moment = next(_numbers), NOW - timedelta(days=days_ago)
    said = _BY_ID.get(says)
    stars, topic = 1 if said and said.kind == "complaint" else 5, said.topic if said else "room"
    text = text or f"Review {number} says {says}."
    felt = {"sentiment": (stars - 3) / 2}
    passage = {"start": 0, "end": len(text), "topics": [topic], **felt, "request": False}
    passage |= {"opinions": [{"topic": topic, **felt}], "sure": True}
    rating = {"topic": topic, "name": topic, "stars": stars, "score": float(stars)}
    shown = [{"id": says, "name": said.name, "kind": said.kind, "topic": topic}] if said else []
    return {
        "schema": 1,
        "project": "default",
        "review_id": f"{says}-{number}",
        "item_id": item,
        "sequence": sequence(edit_revision(Arrival(int(moment.timestamp() * 1000), 0, number)), 1),
        "model_version": version,
        "status": "rated",
        "reason": None,
        "text": text,
        "created_at": moment.isoformat() if dated else None,
        "stars": None,
        "stars_max": 5,
        "metadata": {},
        "language": "en",
        "overall": float(stars),
        "ratings": [rating | {"mentions": 1, "mixed": False}],
        "subtopics": shown,
        "corrected": False,
        "passages": [passage | {"subtopics": [says] if said else []}],
    }


def usual(first=70, last=0, a_day=20, items=(None,), seed=0, **fields):
    chance = random.Random(seed)
    kinds, weights = [*USUAL, None], [*USUAL.values(), 1 - sum(USUAL.values())]
    return [
        review(chance.uniform(last, first), says, chance.choice(items), **fields)
        for says in chance.choices(kinds, weights, k=round((first - last) * a_day))
    ]


def burst(says, reviews, first, last, **fields):
    return [review(first - (first - last) * i / reviews, says, **fields) for i in range(reviews)]


def rerated(events, version, rename):
    """The events as another model rates them, to which `rename` gives subtopics other ids."""

    def renamed(ids):
        return list(filter(None, (rename.get(each, each) for each in ids)))

    return [
        event
        | {
            "model_version": version,
            "sequence": sequence(revision_of(event["sequence"]), int(event["sequence"][-8:]) + 1),
            "subtopics": [s | {"id": i} for s in event["subtopics"] for i in renamed([s["id"]])],
            "passages": [p | {"subtopics": renamed(p["subtopics"])} for p in event["passages"]],
        }
        for event in events
    ]


def erased(event):
    marker = sequence(erasure_revision(Arrival(offset=next(_numbers))), 0)
    blank = dict.fromkeys(("item_id", "model_version", "created_at", "overall"))
    blank |= {"text": "", "ratings": [], "subtopics": [], "passages": []}
    return event | blank | {"status": "deleted", "sequence": marker}
