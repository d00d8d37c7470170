"""Turns passage sentiments into stars, on one fixed scale, so that reviews compare."""

from collections.abc import Sequence
from typing import Final

from topicstars.events import ScoredPassage
from topicstars.method import TopicScore, Verdict

_CLEAR: Final = 0.3


def rate_passages(passages: Sequence[ScoredPassage]) -> Verdict:
    opinions: list[float] = []
    by_topic: dict[str, list[float]] = {}
    for passage in passages:
        if sentiment := passage["sentiment"]:
            opinions.append(sentiment)
            for topic in passage["topics"]:
                by_topic.setdefault(topic, []).append(sentiment)
    if not opinions:
        return Verdict(None, [])
    topics = []
    for topic, sentiments in by_topic.items():
        score = _score(sum(sentiments) / len(sentiments))
        mixed = min(sentiments) <= -_CLEAR and max(sentiments) >= _CLEAR
        topics.append(TopicScore(topic, int(score + 0.5), score, len(sentiments), mixed))
    return Verdict(_score(sum(opinions) / len(opinions)), topics)


def _score(sentiment: float) -> float:
    return round(3 + 2 * sentiment, 3)
