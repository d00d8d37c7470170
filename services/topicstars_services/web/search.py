"""Finding reviews by item, topic, stars, date and words."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

import numpy as np
from pydantic import Field

from topicstars.events import Rated
from topicstars_services.web.figures.corpus import Corpus, Group, newest
from topicstars_services.web.figures.table import Rows
from topicstars_services.web.forms import Form, Paged
from topicstars_services.web.words import WordIndex


class ReviewFilter(Form):
    words: str = Field("", max_length=200, description='Words or "phrases" that must all occur.')
    item: str | None = Field(None, description="An item's id.")
    topic: str | None = Field(None, description="A topic that the review rates.")
    stars: list[Annotated[int, Field(ge=1, le=5)]] = Field(
        [], description="Stars for that topic or, with none, overall. Repeat it for several."
    )
    since: date | None = Field(None, description="The first day, in UTC.")
    until: date | None = Field(None, description="The last day, in UTC.")
    group: Group | None = Field(None, description="One of the overview's four groups.")


class ReviewQuery(Paged, ReviewFilter):
    pass


@dataclass(frozen=True, slots=True)
class ReviewList:
    total: int
    reviews: list[Rated]


async def list_reviews(corpus: Corpus, index: WordIndex, query: ReviewQuery) -> ReviewList:
    rows = matching(corpus, index, query)
    page = newest(rows, corpus.table.day[rows], query.start, query.stop)
    return ReviewList(len(rows), await corpus.read_rows(page))


def matching(corpus: Corpus, index: WordIndex, wanted: ReviewFilter) -> Rows:
    table, mask = corpus.table, corpus.in_group(wanted.group)
    if wanted.item:
        mask &= table.of_item(wanted.item)
    if wanted.topic or wanted.stars:
        stars = corpus.stars(corpus.catalogue.subject(wanted.topic))
        mask &= np.isin(stars, wanted.stars) if wanted.stars else stars > 0
    if wanted.since or wanted.until:
        mask &= table.day >= (wanted.since or date.min).toordinal()
        mask &= table.day <= (wanted.until or date.max).toordinal()
    if not wanted.words.strip():
        return np.flatnonzero(mask)
    rows = index.find(wanted.words)
    return rows[mask[rows]]
