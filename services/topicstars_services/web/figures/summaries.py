"""How each topic is rated, and how much of the input the figures cover."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from topicstars.analytics.catalogue import COMPLAINT_STARS, Subject
from topicstars_services.web.figures.corpus import Corpus, Group, Mentions
from topicstars_services.web.figures.periods import Span
from topicstars_services.web.figures.statistics import Complaints, Estimate, complaints, mean_stars


@dataclass(frozen=True, slots=True)
class Summary:
    """`distribution` counts the mentions with 1 to 5 stars."""

    subject: Subject
    stars: Estimate | None
    complaints: Complaints
    distribution: list[int]


@dataclass(frozen=True, slots=True)
class Coverage:
    """The `groups` add up to `reviews`.

    `outdated` ones were rated by an earlier model. `waiting` ones are stored but not yet rated.
    """

    reviews: int
    groups: dict[Group, int]
    outdated: int
    waiting: int
    items: int
    dates: Span | None


def summarise(mentions: Mentions) -> Summary:
    counts = [int(np.count_nonzero(mentions.stars == stars)) for stars in range(1, 6)]
    return Summary(
        mentions.subject,
        mean_stars(int(mentions.stars.sum()), len(mentions)),
        complaints(sum(counts[:COMPLAINT_STARS]), len(mentions)),
        counts,
    )


def coverage(corpus: Corpus) -> Coverage:
    table, counted = corpus.table, corpus.counted()
    return Coverage(
        reviews=int(corpus.in_group().sum()),
        groups={group: int(corpus.in_group(group).sum()) for group in get_args(Group)},
        outdated=int(corpus.outdated().sum()),
        waiting=int(table.having("waiting").sum()),
        items=int(np.count_nonzero(np.bincount(table.item[counted])[1:])),
        dates=Span.of(table.day[counted]),
    )
