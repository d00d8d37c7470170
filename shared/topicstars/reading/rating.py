"""Turns the opinions of a review's passages into stars, on one scale for all reviews."""

from collections.abc import Sequence
from math import exp
from typing import Final

from topicstars.events import ReadPassage
from topicstars.method import TopicScore, Verdict
from topicstars.reading.recipe import Recipe

# Beyond this sentiment lie 2 and 4 stars.
_CLEAR: Final = 0.25


def rate_passages(passages: Sequence[ReadPassage], recipe: Recipe) -> Verdict:
    felt, by_topic = [], dict[str, list[float]]()
    for passage in passages:
        if passage["sentiment"]:
            felt.append(passage["sentiment"])
        for opinion in passage["opinions"]:
            by_topic.setdefault(opinion["topic"], []).append(opinion["sentiment"])
    if not felt:
        return Verdict(None, [])
    tone = _mean(felt, recipe)
    topics = [_rate_topic(topic, own, tone, recipe) for topic, own in by_topic.items()]
    return Verdict(round(3 + 2 * tone, 3), topics)


def _rate_topic(topic: str, felt: list[float], tone: float, recipe: Recipe) -> TopicScore:
    """The review's tone shades a topic's score, but never moves it to another side."""
    own = _mean(felt, recipe)
    shaded = own + (tone - own) * recipe.tone_weight / (recipe.tone_weight + len(felt))
    if own > _CLEAR:
        shaded = max(shaded, _CLEAR + 0.005)
    elif own < -_CLEAR:
        shaded = min(shaded, -_CLEAR - 0.005)
    else:
        shaded = max(0.005 - _CLEAR, min(shaded, _CLEAR - 0.005))
    score = round(3 + 2 * shaded, 3)
    mixed = len(felt) > 1 and min(felt) < -_CLEAR and max(felt) > _CLEAR
    return TopicScore(topic, int(score + 0.5), score, len(felt), mixed)


def _mean(felt: list[float], recipe: Recipe) -> float:
    if len(felt) == 1:
        return felt[0]
    total = weights = 0.0
    for sentiment in felt:
        weight = exp(-recipe.complaint_weight * sentiment)
        total += weight * sentiment
        weights += weight
    return total / weights
