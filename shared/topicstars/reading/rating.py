"""Turns the opinions of a review's passages into stars, on one scale for all reviews."""

from collections.abc import Sequence
from math import exp
from typing import Final

from topicstars.events import ReadPassage
from topicstars.method import TopicScore, Verdict
from topicstars.reading.recipe import Recipe

# Beyond this sentiment lie 2 and 4 stars.
_CLEAR: Final = 0.25
# People who both praise and fault a topic mostly lean one way, so 3 stars need a near tie.
_EVEN: Final = 0.07
_FAINTEST: Final = 0.2
# The tone counts in full once this many other passages hold an opinion.
_ENOUGH_FOR_TONE: Final = 4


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
    topics = [
        _rate_topic(topic, own, tone, len(felt) - len(own), recipe)
        for topic, own in by_topic.items()
    ]
    return Verdict(round(3 + 2 * tone, 3), topics)


def _rate_topic(
    topic: str, felt: list[float], tone: float, others: int, recipe: Recipe
) -> TopicScore:
    """The review's tone shades a score, but picks the side only if the topic has both."""
    own = _mean(felt, recipe)
    pull = recipe.tone_weight * min(others, _ENOUGH_FOR_TONE) / _ENOUGH_FOR_TONE
    shaded = own + (tone - own) * pull / (pull + len(felt))
    mixed = len(felt) > 1 and min(felt) < -_CLEAR and max(felt) > _CLEAR
    lean, even = (shaded, _EVEN) if mixed else (own, _CLEAR)
    if lean > even:
        shaded = max(shaded, _CLEAR + 0.005)
    elif lean < -even:
        shaded = min(shaded, -_CLEAR - 0.005)
    else:
        shaded = max(0.005 - _CLEAR, min(shaded, _CLEAR - 0.005))
    score = round(3 + 2 * shaded, 3)
    return TopicScore(topic, int(score + 0.5), score, len(felt), mixed)


def _mean(felt: list[float], recipe: Recipe) -> float:
    """Weigh each opinion by its strength."""
    if len(felt) == 1:
        return felt[0]
    total = weights = 0.0
    for sentiment in felt:
        weight = exp(-recipe.complaint_weight * sentiment) * (abs(sentiment) + _FAINTEST)
        total += weight * sentiment
        weights += weight
    return total / weights
