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
from topicstars.analytics.filters import Filter, Stars
from topicstars.analytics.forms import Paged
from topicstars.analytics.schema import GROUPS, HAS_RESULT, IS_READ, Group
from topicstars.analytics.search.finding import Flags, found_by
from topicstars.analytics.snapshot import among
from topicstars.events import Rated

_NEWEST_FIRST: Final = "day DESC NULLS LAST, second DESC, key"
_ORDINAL: Final = "coalesce(day - DATE '0001-01-01' + 1, 0)"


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
    found = _found(view, query)
    days = _by_day(view, _matching(view, query, "true"), found)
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
    listed = f"SELECT review FROM {_matching(view, query, on_those_days)}"
    if found is not None:
        kept = [reviews[found.take(reviews)] for (reviews,) in view.sql.batches(listed)]
        listed = f"FROM {view.sql.hold('found', pa.table({'review': pa.chunked_array(kept)}))}"
    rows = view.sql.rows(
        f"SELECT review FROM reviews WHERE {on_those_days} AND review IN ({listed})"
        f" ORDER BY {_NEWEST_FIRST} LIMIT {query.per_page} OFFSET {query.start - skipped}"
    )
    events = view.read_numbered(review for (review,) in rows)
    return ReviewList(total, [events[review] for (review,) in rows if review in events])


def all_matching(view: View, wanted: ReviewFilter) -> NDArray[np.int32]:
    """The numbers of all the reviews that pass, newest first."""
    found = _found(view, wanted)
    ordered = view.sql.cursor.execute(
        f"SELECT review FROM reviews WHERE review IN"
        f" (SELECT review FROM {_matching(view, wanted, 'true')}) ORDER BY {_NEWEST_FIRST}"
    )
    reviews = np.asarray(ordered.fetchnumpy()["review"], np.int32)
    return reviews if found is None else reviews[found.take(reviews)]


def _found(view: View, wanted: ReviewFilter) -> Flags | None:
    return found_by(view.sql, wanted.words) if wanted.words.strip() else None


def _by_day(view: View, matching: str, found: Flags | None) -> list[tuple[date | None, int]]:
    """Count the matches of each day, the latest first and the undated last."""
    if found is None:
        order = "ORDER BY day DESC NULLS LAST"
        return view.counted(f"SELECT day, count(*) FROM {matching} GROUP BY day {order}")
    query = f"SELECT review, {_ORDINAL} FROM {matching}"
    counts = np.zeros(date.max.toordinal() + 1, np.int32)
    for reviews, days in view.sql.batches(query):
        np.add.at(counts, days.compress(found.take(reviews)), np.int32(1))
    used = np.flatnonzero(counts)[::-1].tolist()
    return [(date.fromordinal(day) if day else None, int(counts[day])) for day in used]


def _matching(view: View, wanted: ReviewFilter, on_days: str) -> str:
    """Write a table and a condition that give one row, with `review` and `day`, for each match.

    The words are left to the caller, as a join with millions of matches would be slow.
    """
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
    sources = [f"mentions WHERE {' AND '.join([where, *parts])}" for parts in of_mentions]
    if of_reviews or not sources:
        sources.append(f"reviews WHERE {' AND '.join([where, HAS_RESULT, *of_reviews])}")
    first, *others = sources
    return " AND ".join([first, *(f"review IN (SELECT review FROM {other})" for other in others)])


def _between(days: list[date], *, with_undated: bool) -> str:
    dated = f"day BETWEEN DATE '{min(days)}' AND DATE '{max(days)}'" if days else "false"
    return f"({dated} OR day IS NULL)" if with_undated else dated
