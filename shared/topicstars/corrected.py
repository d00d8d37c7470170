"""The rated event that follows from a correction, and the way back to the model's."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Final

from topicstars.corrections import Correction, Stars, side, stars_of
from topicstars.events import Kind, Rated, RatedPassage, RatedSubtopic, Rating, TopicOpinion
from topicstars.ordering import with_correction
from topicstars.topic import Topic, given_topic

_SIDES: Final[Mapping[Kind, int]] = {"complaint": -1, "praise": 1}


def corrected(event: Rated, correction: Correction, topics: Sequence[Topic]) -> Rated:
    """Apply a correction, in place of any earlier one. `topics` are those of the event's model.

    A correction of another text has lapsed, and changes nothing. `sequence` is left as it is.
    """
    event = uncorrected(event)
    if event["status"] == "deleted" or event["text"] != correction.text:
        return event
    names = {topic.id: topic.name for topic in topics}
    # After a rollback the model may lack a topic that the person rated.
    unknown = {t: stars for t, stars in correction.ratings.items() if stars and t not in names}
    names |= {topic: given_topic(topic, ()).name for topic in unknown}
    said, before = correction.under(topics) | unknown, stars_of(event)
    turned = {t: stars for t, stars in said.items() if _side(stars) != _side(before.get(t))}
    passages = _agreeing(event["passages"], turned, event["subtopics"])
    kept = {rating["topic"]: rating for rating in event["ratings"]}
    ratings = [
        kept[topic] if stars == before.get(topic) else _rating(topic, names[topic], stars, passages)
        for topic, stars in (before | said).items()
        if stars
    ]
    gains_opinion = event["status"] != "rated" and bool(ratings)
    spoken = {subtopic for passage in passages for subtopic in passage["subtopics"]}
    return {
        **event,
        "status": "rated" if gains_opinion else event["status"],
        "reason": None if gains_opinion else event["reason"],
        "overall": _overall(event, passages, ratings),
        "ratings": ratings,
        "subtopics": [subtopic for subtopic in event["subtopics"] if subtopic["id"] in spoken],
        "corrected": True,
        "passages": passages,
        "original": {
            "status": event["status"],
            "reason": event["reason"],
            "overall": event["overall"],
            "ratings": event["ratings"],
            "subtopics": event["subtopics"],
            "passages": [
                old for old, new in zip(event["passages"], passages, strict=True) if old != new
            ],
        },
    }


class Corrector:
    """Applies corrections to one model's events. Of two for a review, the last wins."""

    def __init__(self, corrections: Iterable[Correction], topics: Sequence[Topic]) -> None:
        self._corrections = {(c.review_id, c.text): c for c in corrections}
        self._topics = topics

    def __call__(self, event: Rated) -> Rated:
        found = self._corrections and self._corrections.get((event["review_id"], event["text"]))
        if not found or event["status"] == "deleted":
            return event
        sequence = with_correction(event["sequence"], 1)
        return {**corrected(event, found, self._topics), "sequence": sequence}


def uncorrected(event: Rated) -> Rated:
    """Give the event as the model made it. `sequence` is left as it is."""
    if (original := event.get("original")) is None:
        return event
    changed = {(p["start"], p["end"]): p for p in original["passages"]}
    passages = [changed.get((p["start"], p["end"]), p) for p in event["passages"]]
    restored: Rated = {**event, **original, "corrected": False, "passages": passages}
    del restored["original"]
    return restored


def _overall(
    event: Rated, passages: Sequence[RatedPassage], ratings: Sequence[Rating]
) -> float | None:
    """Move the whole text's score as far as its misread passages move their mean sentiment."""
    if event["overall"] is None:
        return round(fmean(rating["stars"] for rating in ratings), 3) if ratings else None
    pairs = zip(event["passages"], passages, strict=True)
    moves = [new["sentiment"] - old["sentiment"] for old, new in pairs if old["sentiment"]]
    if not any(moves):
        return event["overall"]
    return round(min(5.0, max(1.0, event["overall"] + 2 * fmean(moves))), 3)


def _side(stars: int | None) -> int | None:
    return stars and side(stars)


def _felt(opinion: TopicOpinion) -> int:
    return side(3 + 2 * opinion["sentiment"])


def _rating(topic: str, name: str, stars: int, passages: Sequence[RatedPassage]) -> Rating:
    sides = [_felt(o) for passage in passages for o in passage["opinions"] if o["topic"] == topic]
    return {
        "topic": topic,
        "name": name,
        "stars": stars,
        "score": float(stars),
        "mentions": len(sides),
        "mixed": {-1, 1} <= {*sides},
    }


def _agreeing(
    passages: Sequence[RatedPassage], turned: Stars, subtopics: Sequence[RatedSubtopic]
) -> list[RatedPassage]:
    """Bring passages into line with the topics that were removed, added or put on another side.

    If some passage bears the person out, the contrary ones were not about the topic. If none
    does, they were about it and were misread.
    """
    found = {(o["topic"], _felt(o)) for passage in passages for o in passage["opinions"]}
    by_id = {subtopic["id"]: subtopic for subtopic in subtopics}

    # Praise and a complaint together bear out 3 stars.
    even = {t for t, stars in turned.items() if stars == 3 and {(t, -1), (t, 1)} <= found}

    def agreed(opinion: TopicOpinion) -> TopicOpinion | None:
        topic = opinion["topic"]
        if topic not in turned:
            return opinion
        if not (stars := turned[topic]):
            return None
        if topic in even or _felt(opinion) == side(stars):
            return opinion
        if (topic, side(stars)) in found:
            return None
        # A sentiment of 0 marks a passage with no opinion.
        return {"topic": topic, "sentiment": (stars - 3) / 2 or 0.001}

    def stands(subtopic: RatedSubtopic, reread: Sequence[TopicOpinion]) -> bool:
        topic, claim = subtopic["topic"], _SIDES.get(subtopic["kind"])
        if topic is None or topic not in turned:
            return claim is None or bool(topic) or all(_felt(o) == claim for o in reread)
        stars = turned[topic]
        return stars is not None and (claim is None or claim == side(stars) or topic in even)

    result: list[RatedPassage] = []
    for passage in passages:
        opinions = [new for old in passage["opinions"] if (new := agreed(old))]
        reread = [opinion for opinion in opinions if opinion not in passage["opinions"]]
        dropped = {o["topic"] for o in passage["opinions"]} - {o["topic"] for o in opinions}
        result.append(
            {
                **passage,
                "topics": [t for t in passage["topics"] if t not in dropped and turned.get(t, 1)],
                "sentiment": round(fmean(o["sentiment"] for o in opinions), 3)
                if reread
                else passage["sentiment"],
                "opinions": opinions,
                "subtopics": [s for s in passage["subtopics"] if stands(by_id[s], reread)],
                "sure": passage["sure"] and not reread,
            }
        )
    return result
