"""The lexicon yardstick: seed words matched by stem, and VADER on each sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any, Final

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from tools.measure.data import Records
from topicstars.options import Seeds
from topicstars.paper.words import stem

_SENTENCE_END: Final = re.compile(r"(?<=[.!?])\s+|<br/>|[\r\n]+")


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]


def rate_by_lexicon(records: Records, seeds: Seeds) -> Iterator[dict[str, Any]]:
    vader = SentimentIntensityAnalyzer()
    phrases = {topic: list(map(_stems, words)) for topic, words in seeds.items()}
    for record in records:
        scores = defaultdict(list)
        for sentence in sentences(record["text"]):
            stems, score = _stems(sentence), 3 + 2 * vader.polarity_scores(sentence)["compound"]
            for topic in phrases:
                if any(phrase in stems for phrase in phrases[topic]):
                    scores[topic].append(score)
        ratings = [
            {"topic": topic, "stars": int(fmean(found) + 0.5), "score": fmean(found)}
            for topic, found in scores.items()
        ]
        yield {"review_id": record["review_id"], "ratings": ratings}


def _stems(text: str) -> str:
    return f" {' '.join(map(stem, re.findall(r'[a-z]+', text.lower())))} "
