"""The words behind a figure: typical passages of recent reviews."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Final

from topicstars.analytics.catalogue import PRAISE_STARS, sentiment_on
from topicstars.events import Rated, RatedPassage
from topicstars_services.web.figures.corpus import Corpus, Mentions, newest

_CANDIDATES: Final = 12
_MOST_CHARACTERS: Final = 240
_ENOUGH_WORDS: Final = 4
_LONG_WORD: Final = re.compile(r"\w{4,}")


@dataclass(frozen=True, slots=True)
class Quote:
    review_id: str
    item_id: str | None
    created_at: str | None
    text: str
    sentiment: float


async def typical_complaints(corpus: Corpus, mentions: Mentions, count: int) -> list[Quote]:
    return await _typical(corpus, mentions.where(mentions.is_complaint), -1, count)


async def typical_praise(corpus: Corpus, mentions: Mentions, count: int) -> list[Quote]:
    return await _typical(corpus, mentions.where(mentions.stars >= PRAISE_STARS), 1, count)


async def _typical(corpus: Corpus, mentions: Mentions, sign: int, count: int) -> list[Quote]:
    """Recent passages that are clear, short, on one topic, and in words that the others use."""
    topic = mentions.subject.id
    events = await corpus.read_rows(newest(mentions.row, mentions.day, 0, _CANDIDATES))
    candidates = {
        _excerpt(event, passage): (event, passage)
        for event in reversed(events)
        if (passage := _strongest(event, topic, sign))
    }
    words = {text: set(_LONG_WORD.findall(text.casefold())) for text in candidates}
    uses = Counter(word for distinct in words.values() for word in distinct)

    def merit(text: str) -> float:
        _, passage = candidates[text]
        shared = sum(uses[word] > 1 for word in words[text]) / max(len(words[text]), _ENOUGH_WORDS)
        telling = min(len(words[text]) / _ENOUGH_WORDS, 1)
        focused = 1 / max(len(passage["topics"]), 1)
        length = len(text) / _MOST_CHARACTERS
        return 2 * sign * sentiment_on(passage, topic) + focused + shared + telling - length

    best = sorted(candidates, key=merit, reverse=True)[:count]
    return [_quote(text, topic, *candidates[text]) for text in best]


def _strongest(event: Rated, topic: str | None, sign: int) -> RatedPassage | None:
    def strength(passage: RatedPassage) -> float:
        return sign * sentiment_on(passage, topic)

    return max((p for p in event["passages"] if strength(p) > 0), key=strength, default=None)


def _excerpt(event: Rated, passage: RatedPassage) -> str:
    text = event["text"][passage["start"] : passage["end"]]
    if len(text) <= _MOST_CHARACTERS:
        return text
    return text[:_MOST_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _quote(text: str, topic: str | None, event: Rated, passage: RatedPassage) -> Quote:
    sentiment = sentiment_on(passage, topic)
    return Quote(event["review_id"], event["item_id"], event["created_at"], text, sentiment)
