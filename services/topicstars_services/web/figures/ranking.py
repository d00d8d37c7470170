"""Items, ranked by their stars for one subject."""

from dataclasses import dataclass
from typing import Final, Literal

import numpy as np
from pydantic import Field

from topicstars.analytics.catalogue import Subject
from topicstars_services.web.figures.corpus import Corpus, Mentions
from topicstars_services.web.figures.statistics import (
    MIN_FOR_STARS,
    Estimate,
    mean_stars,
    shrunk_means,
)
from topicstars_services.web.figures.table import Rows
from topicstars_services.web.forms import Paged

Order = Literal["best", "worst", "most_reviewed"]

_EXTREMES: Final = 5


class ItemQuery(Paged):
    topic: str | None = Field(None, description="The topic to rank by; by default, overall stars.")
    order: Order = "best"
    search: str = Field("", description="Part of an item's id.")


@dataclass(frozen=True, slots=True)
class ItemStars:
    """`adjusted` is the mean pulled towards the average of all items, and decides the rank."""

    item_id: str
    mentions: int
    stars: Estimate | None
    adjusted: float | None


@dataclass(frozen=True, slots=True)
class Extremes:
    subject: Subject
    best: list[ItemStars]
    worst: list[ItemStars]


@dataclass(frozen=True, slots=True)
class ItemRow:
    """`topics` has the mean stars of each topic that is mentioned often enough."""

    reviews: int
    ranked: ItemStars
    topics: dict[str, float]


@dataclass(frozen=True, slots=True)
class ItemList:
    subject: Subject
    topics: list[Subject]
    total: int
    items: list[ItemRow]


class _Tally:
    """One subject's stars, summed by item."""

    def __init__(self, corpus: Corpus, mentions: Mentions) -> None:
        self._names = corpus.table.items.names
        self.counts = np.bincount(mentions.item, minlength=len(self._names))
        self.totals = np.bincount(mentions.item, mentions.stars, len(self._names)).astype(float)
        self._adjusted = shrunk_means(self.totals, self.counts)

    def ranked(self, items: Rows, order: Order) -> Rows:
        """Those with too few mentions come last, whatever the order."""
        keys = self._adjusted[items] * (-1 if order == "best" else 1)
        keys[self.counts[items] < MIN_FOR_STARS] = np.inf
        return items[np.argsort(keys, kind="stable")]

    def stars(self, item: int) -> ItemStars:
        mentions = int(self.counts[item])
        stars = mean_stars(float(self.totals[item]), mentions)
        adjusted = float(self._adjusted[item]) if stars else None
        return ItemStars(self._names[item], mentions, stars, adjusted)


def extremes(corpus: Corpus, mentions: Mentions) -> Extremes:
    """No item is among both the best and the worst."""
    tally = _Tally(corpus, mentions)
    ranked = tally.ranked(np.flatnonzero(tally.counts[1:] >= MIN_FOR_STARS) + 1, "best")
    best, rest = np.split(ranked, [min(_EXTREMES, (len(ranked) + 1) // 2)])
    worst = rest[::-1][:_EXTREMES]
    return Extremes(mentions.subject, [*map(tally.stars, best)], [*map(tally.stars, worst)])


def list_items(corpus: Corpus, query: ItemQuery) -> ItemList:
    subject, order = corpus.catalogue.subject(query.topic), query.order
    names = corpus.table.items.names
    reviews = np.bincount(corpus.table.item[corpus.counted()], minlength=len(names))
    items = np.flatnonzero(reviews[1:]) + 1
    if wanted := query.search.strip().casefold():
        items = items[np.array([wanted in names[item].casefold() for item in items], bool)]
    items = items[np.argsort(-reviews[items], kind="stable")]
    tally = _Tally(corpus, corpus.mentions(subject))
    if order != "most_reviewed":
        items = tally.ranked(items, order)
    topics = {mentions.subject: _Tally(corpus, mentions) for mentions in corpus.topic_mentions()}
    rows = [
        ItemRow(
            int(reviews[item]),
            tally.stars(item),
            {
                topic.id: float(other.totals[item] / other.counts[item])
                for topic, other in topics.items()
                if topic.id and other.counts[item] >= MIN_FOR_STARS
            },
        )
        for item in items[query.start : query.stop]
    ]
    return ItemList(subject, list(topics), len(items), rows)
