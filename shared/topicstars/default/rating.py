"""Turns passage sentiments into stars, on one fixed scale, so that reviews compare."""

import re
from bisect import bisect
from collections.abc import Sequence
from typing import Final

from topicstars.events import ScoredPassage
from topicstars.method import TopicScore, Verdict

# The sentiment at each score. People seldom mean 3 stars, so its band is narrow.
_SENTIMENTS: Final = (-1.0, -0.55, -0.06, 0.06, 0.65, 1.0)
_SCORES: Final = (1.0, 1.5, 2.5, 3.5, 4.5, 5.0)
_CLEAR: Final = 0.3
_BEYOND_DOUBT: Final = 0.7
_TONE_WEIGHT: Final = 0.3
_MOST_PULL: Final = 0.3
_MIDDLING: Final = re.compile(r"\b(?:average|mediocre|ok|alright|adequate|nothing special)\b")


def rate_passages(passages: Sequence[ScoredPassage]) -> Verdict:
    opinions = [passage for passage in passages if passage["sentiment"]]
    if not opinions:
        return Verdict(None, [])
    by_topic: dict[str, list[ScoredPassage]] = {}
    for passage in opinions:
        for topic in passage["topics"]:
            by_topic.setdefault(topic, []).append(passage)
    tone, _ = _weigh(opinions)
    topics = [_rate_topic(topic, found, tone) for topic, found in by_topic.items()]
    return Verdict(3.0 if _is_middling(opinions) else _score(tone), topics)


def _rate_topic(topic: str, passages: Sequence[ScoredPassage], tone: float) -> TopicScore:
    """The review's tone settles a doubtful topic, but never hides a clear complaint."""
    own, weight = _weigh(passages)
    doubt = max(1 - (own / _BEYOND_DOUBT) ** 2, 0) * _TONE_WEIGHT / (_TONE_WEIGHT + weight)
    pull = (tone - own) * doubt
    sentiment = own + max(-_MOST_PULL, min(pull, _MOST_PULL))
    score = 3.0 if _is_middling(passages) else _score(sentiment)
    felt = [passage["sentiment"] for passage in passages]
    mixed = min(felt) <= -_CLEAR and max(felt) >= _CLEAR
    return TopicScore(topic, int(score + 0.5), score, len(passages), mixed)


def _weigh(passages: Sequence[ScoredPassage]) -> tuple[float, float]:
    """The mean sentiment, where each counts as much as it is strong, and their total weight."""
    total = weight = 0.0
    for passage in passages:
        strength = abs(passage["sentiment"])
        total += strength * passage["sentiment"]
        weight += strength
    return total / weight, weight


def _is_middling(passages: Sequence[ScoredPassage]) -> bool:
    """A sentiment near 0 is mostly the network's doubt, unless the words say that it is meant."""
    for passage in passages:
        if abs(passage["sentiment"]) >= _CLEAR or not _MIDDLING.search(passage["words"]):
            return False
    return True


def _score(sentiment: float) -> float:
    upper = bisect(_SENTIMENTS, sentiment, 1, len(_SENTIMENTS) - 1)
    share = (sentiment - _SENTIMENTS[upper - 1]) / (_SENTIMENTS[upper] - _SENTIMENTS[upper - 1])
    return round(_SCORES[upper - 1] + share * (_SCORES[upper] - _SCORES[upper - 1]), 3)
