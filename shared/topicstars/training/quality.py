"""Figures that need no labels, for comparing two model versions on the same reviews."""

import math
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Final, NamedTuple

from topicstars import stages
from topicstars.events import Review
from topicstars.model import Model
from topicstars.text.words import words_of

_TOP_WORDS: Final = 10


class Quality(NamedTuple):
    coherence: float
    """Mean NPMI of each topic's top words, by the reviews that they share: -1 to 1."""
    tagged_share: float


def assess(model: Model, reviews: Sequence[Review]) -> Quality:
    cleaned = [event for event in stages.clean(reviews, model) if not event["status"]]
    # Hiding a topic is the user's choice, and no fault of the model.
    unhidden = model.edited(show=model.names)
    passages = [p for event in stages.tag(cleaned, unhidden) for p in event["passages"]]
    users: dict[str, set[int]] = {}
    for number, event in enumerate(cleaned):
        for word in words_of(" ".join(passage["words"] for passage in event["passages"])):
            users.setdefault(word, set()).add(number)
    coherences = [
        _coherence(
            [users.get(word) for word in topic.words[:_TOP_WORDS]],
            len(cleaned),
        )
        for topic in model.topics
    ]
    return Quality(
        round(fmean(coherences or [0]), 4),
        round(fmean([bool(passage["topics"]) for passage in passages] or [0]), 4),
    )


def _coherence(users: Sequence[set[int] | None], total: int) -> float:
    pairs = combinations(filter(None, users), 2)
    return fmean([_npmi(len(a & b), len(a), len(b), total) for a, b in pairs] or [0])


def _npmi(both: int, first: int, second: int, total: int) -> float:
    # One review's worth of chance keeps a rare pair that never meets from counting as -1.
    expected = first * second / total
    return math.log((both + 1) / (expected + 1)) / math.log((total + 2) / (both + 1))
