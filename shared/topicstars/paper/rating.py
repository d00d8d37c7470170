"""Section 3.5: Eq. 4 and Table 4."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Final

from topicstars.events import ReadPassage
from topicstars.method import TopicScore, Verdict

_TOP: Final = 5
# Far below any real difference, and above the noise of `to_sentiment` and back.
_DIGITS: Final = 9


def to_sentiment(pss: float) -> float:
    """Events hold a sentiment from -1 to 1, and PSS has no bounds."""
    return pss / (1 + abs(pss))


def to_pss(sentiment: float) -> float:
    return sentiment / (1 - abs(sentiment))


def normalised(scores: Sequence[float]) -> list[float]:
    """Eq. 4. Where all scores are equal it would divide by zero, so their sign decides."""
    lowest, highest = min(scores), max(scores)
    if math.isclose(lowest, highest):
        return [float(_TOP if score > 0 else 0) for score in scores]
    return [_TOP * (score - lowest) / (highest - lowest) for score in scores]


def stars(average: float) -> int:
    """Table 4. It has no row for 0, which every review's lowest sentence scores."""
    return max(1, math.ceil(average))


def rate(passages: Sequence[ReadPassage]) -> Verdict:
    sentiments = [passage["sentiment"] for passage in passages]
    if not any(sentiments):
        return Verdict(None, [])
    scores = normalised([to_pss(sentiment) for sentiment in sentiments])
    sentences: dict[str, list[int]] = {}
    for at, passage in enumerate(passages):
        for topic in passage["topics"]:
            sentences.setdefault(topic, []).append(at)
    topics = []
    for topic, positions in sentences.items():
        average = round(fmean(scores[at] for at in positions), _DIGITS)
        felt = [sentiments[at] for at in positions]
        mixed = min(felt) < 0 < max(felt)
        topics.append(TopicScore(topic, stars(average), average, len(positions), mixed))
    # The paper rates no whole review, and Eq. 4 would put every one near the middle.
    return Verdict(round(3 + 2 * fmean(sentiments), 3), topics)
