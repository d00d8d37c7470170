"""Finding the reviews behind a figure, newest first."""

from dataclasses import dataclass
from datetime import date
from typing import Any, Final, Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pydantic import Field

from topicstars.analytics.catalogue import COMPLAINT_STARS, Subject
from topicstars.analytics.corpus import View
from topicstars.analytics.entries import digest
from topicstars.analytics.filters import Filter, Stars
from topicstars.analytics.forms import Paged
from topicstars.analytics.schema import GROUPS, HAS_RESULT, IS_READ, Group
from topicstars.analytics.search.finding import found_by
from topicstars.analytics.snapshot import among
from topicstars.events import Rated

_NEWEST_FIRST: Final = "day DESC NULLS LAST, second DESC, key"


class ReviewFilter(Filter):
    words: str = Field("", max_length=200, description='Words or "phrases" that must all occur.')
    topic: str | None = Field(None, description="A topic that the review rates.")
    subtopic: str | None = Field(None, description="A complaint, request or praise that it makes.")
    stars: list[Stars] = Field(
        [], description="Stars for that topic or, with none, overall. Repeat it for several."
    )
    group: Literal[Group, "read"] | None = Field(
        None, description="One of the overview's four groups, or `read` for the first two."
    )


class ReviewQuery(Paged, ReviewFilter):
    pass


@dataclass(frozen=True, slots=True)
class ReviewList:
    total: int
    reviews: list[Rated]


def mentions_in(subject: Subject) -> dict[str, Any]:
    """The parameters that list a subject's mentions."""
    if subject.id is None:
        return {"stars": [1, 2, 3, 4, 5]}
    return {"subtopic" if subject.kind else "topic": subject.id}


def complaints_in(subject: Subject) -> dict[str, Any]:
    low = {} if subject.kind else {"stars": list(range(1, COMPLAINT_STARS + 1))}
    return mentions_in(subject) | low


def list_reviews(view: View, query: ReviewQuery) -> ReviewList:
    """Count by day first, so that only the days of the page need to be put in order."""
    days = view.counted(
        f"SELECT day, count(*) FROM {_matching(view, query, 'true')}"
        " GROUP BY day ORDER BY day DESC NULLS LAST"
    )
    total, skipped = 0, 0
    shown: list[date | None] = []
    for day, count in days:
        if total + count <= query.start:
            skipped += count
        elif total < query.stop:
            shown.append(day)
        total += count
    if not shown:
        return ReviewList(total, [])
    on_those_days = _between([day for day in shown if day], with_undated=None in shown)
    rows = view.counted(
        f"SELECT id FROM reviews WHERE {on_those_days}"
        f" AND review IN (SELECT review FROM {_matching(view, query, on_those_days)})"
        f" ORDER BY {_NEWEST_FIRST} LIMIT {query.per_page} OFFSET {query.start - skipped}"
    )
    return ReviewList(total, view.read([review_id for (review_id,) in rows]))


def all_matching(view: View, wanted: ReviewFilter) -> NDArray[np.int32]:
    """The numbers of all the reviews that pass, newest first."""
    found = view.sql.cursor.execute(
        f"SELECT review FROM reviews WHERE review IN"
        f" (SELECT review FROM {_matching(view, wanted, 'true')}) ORDER BY {_NEWEST_FIRST}"
    )
    return np.asarray(found.fetchnumpy()["review"], np.int32)


def _matching(view: View, wanted: ReviewFilter, on_days: str) -> str:
    """Write a table and a condition that give one row, with `review` and `day`, for each match."""
    catalogue, where = view.catalogue, f"{view.where(wanted)} AND {on_days}"
    has_stars = [among("stars", wanted.stars)] if wanted.stars else []
    of_mentions, of_reviews = [], []
    if wanted.subtopic:
        of_mentions.append([among("subject", view.codes(catalogue.subtopic(wanted.subtopic)))])
    if wanted.topic:
        topic = among("subject", view.codes(catalogue.subject(wanted.topic)))
        of_mentions.append([topic, *has_stars])
    else:
        of_reviews += has_stars
    if wanted.group:
        of_reviews.append(
            IS_READ if wanted.group == "read" else f"subject = {GROUPS[wanted.group]}"
        )
    if wanted.words.strip():
        where += f" AND review IN (FROM {_found(view, wanted.words)})"
    sources = [f"mentions WHERE {' AND '.join([where, *parts])}" for parts in of_mentions]
    if of_reviews or not sources:
        sources.append(f"reviews WHERE {' AND '.join([where, HAS_RESULT, *of_reviews])}")
    first, *others = sources
    return " AND ".join([first, *(f"review IN (SELECT review FROM {other})" for other in others)])


def _found(view: View, words: str) -> str:
    """The name tells one search's queries from another's, as their answers are remembered."""
    reviews = np.flatnonzero(found_by(view.sql, words)).astype(np.int32)
    return view.sql.hold(f"found_{abs(digest(words))}", pa.table({"review": reviews}))


def _between(days: list[date], *, with_undated: bool) -> str:
    dated = f"day BETWEEN DATE '{min(days)}' AND DATE '{max(days)}'" if days else "false"
    return f"({dated} OR day IS NULL)" if with_undated else dated
