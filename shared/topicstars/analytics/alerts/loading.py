"""Reads a history from a project's store."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Final

import numpy as np

from topicstars.analytics.alerts.event import About
from topicstars.analytics.alerts.history import DAY, OVERALL, Flags, History, Integers, Subject
from topicstars.analytics.catalogue import COMPLAINT_STARS, Catalogue
from topicstars.analytics.filters import WHOLE_OWN_STARS
from topicstars.analytics.schema import IS_READ
from topicstars.analytics.snapshot import Snapshot, among

# What each model version reports each of its topics and subtopics as.
Reporting = Mapping[str, Mapping[str, str]]

WRITTEN: Final = f"((day - DATE '1970-01-01') * {DAY} + second::BIGINT * 1000)"
# A date in local time may be this far ahead of ours. A later one is a mistake.
_AHEAD: Final = DAY
# Undated reviews that have come on this many days are a stream, and not an import.
_HABIT_DAYS: Final = 4


def load_history(
    sql: Snapshot,
    catalogue: Catalogue,
    since: int,
    now: int,
    reporting: Reporting | None = None,
) -> History:
    """Read the reviews from `since` on. The history needs the snapshot, so keep that open.

    Without `reporting`, every review is taken to be rated by the catalogue's model.
    """
    time = f"coalesce({WRITTEN}, {_arrival(sql, since)})"
    low = f"stars BETWEEN 1 AND {COMPLAINT_STARS}"
    low_own = f"own IS NOT NULL AND {WHOLE_OWN_STARS} <= {COMPLAINT_STARS}"
    reviews = sql.cursor.execute(
        f"SELECT review, {time} AS time, day IS NOT NULL AS dated, coalesce(item, -1) AS item,"
        f" coalesce(version, -1) AS version, {low} OR ({low_own}) AS low FROM reviews"
        f" WHERE {IS_READ} AND {time} BETWEEN {since} AND {now + _AHEAD} ORDER BY time, review"
    ).fetchnumpy()
    numbers, versions = np.asarray(reviews["review"]), np.asarray(reviews["version"])
    item_codes, items = np.unique(reviews["item"], return_inverse=True)
    item_names = sql.names("item")
    everyone = np.ones(len(numbers), bool)
    subjects = [Subject(OVERALL, np.flatnonzero(reviews["low"]), everyone)]
    subjects += _subjects(sql, catalogue, numbers, versions, reporting)
    active = catalogue.yardstick(catalogue.version or "")
    others = [code for code, name in sql.versions.items() if catalogue.yardstick(name) != active]
    return History(
        np.asarray(reviews["time"], np.int64),
        np.asarray(reviews["dated"]),
        items,
        [item_names.get(code) for code in item_codes.tolist()],
        {subject.about["id"]: subject for subject in subjects},
        partial(_review_ids, sql, numbers),
        float(np.isin(versions, others).sum() / max(len(versions), 1)),
    )


def _arrival(sql: Snapshot, since: int) -> str:
    """Give the time of an undated review, in SQL."""
    days = sql.value(
        f"SELECT count(DISTINCT arrived // {DAY}) FROM reviews"
        f" WHERE day IS NULL AND {IS_READ} AND arrived > {max(since, 0)}"
    )
    return "arrived" if days >= _HABIT_DAYS else "NULL"


def _subjects(
    sql: Snapshot,
    catalogue: Catalogue,
    numbers: Integers,
    versions: Integers,
    reporting: Reporting | None,
) -> Iterator[Subject]:
    row_of = np.full(numbers.max(initial=0) + 2, -1)
    row_of[numbers] = np.arange(len(numbers))
    saying = _reviews_saying(sql, catalogue, int(numbers.min(initial=len(row_of))))
    asked: dict[tuple[int, ...], Flags] = {}
    for about in _watched(catalogue):
        theme = about["id"] or ""
        members = set(catalogue.members(theme))
        knowing = tuple(
            code
            for code, name in sql.versions.items()
            if reporting is None or _reports(reporting.get(name, {}), members)
        )
        if knowing not in asked:
            asked[knowing] = np.isin(versions, knowing)
        rows = np.unique(row_of.take(np.concatenate([numbers[:0], *saying[theme]]), mode="clip"))
        rows = rows[rows >= 0]
        yield Subject(about, rows[asked[knowing][rows]], asked[knowing])


def _reports(reported_as: Mapping[str, str], members: set[str]) -> bool:
    """Whether a version had all these subjects, and reported them as none but each other."""
    return all(reported_as.get(member) in members for member in members)


def _reviews_saying(sql: Snapshot, catalogue: Catalogue, first: int) -> dict[str, list[Integers]]:
    themes = {code: catalogue.reported_as.get(name) for code, name in sql.subjects.items()}
    found = sql.cursor.execute(
        f"SELECT subject, review FROM mentions WHERE stars <= {COMPLAINT_STARS}"
        f" AND review >= {first} AND {among('subject', filter(themes.get, themes))} ORDER BY 1"
    ).fetchnumpy()
    codes, starts = np.unique(found["subject"], return_index=True)
    saying = defaultdict(list)
    for code, reviews in zip(codes.tolist(), np.split(found["review"], starts[1:]), strict=False):
        saying[themes[code] or ""].append(reviews)
    return saying


def _watched(catalogue: Catalogue) -> Iterator[About]:
    for key, topic in catalogue.subjects.items():
        yield About(type="topic", id=key, name=topic.name, kind="complaint", topic=key)
    for key, each in catalogue.subtopic_subjects.items():
        if each.kind == "complaint" or each.kind == "request":
            yield About(type="subtopic", id=key, name=each.name, kind=each.kind, topic=each.topic)


def _review_ids(sql: Snapshot, numbers: Integers, rows: Integers) -> list[str]:
    reviews = numbers[rows].tolist()
    ids = sql.review_ids(reviews)
    return [ids[review] for review in reviews]
