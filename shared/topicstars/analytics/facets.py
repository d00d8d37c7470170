"""The languages, metadata fields and values that a filter's form offers."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Final

from topicstars.analytics.corpus import View
from topicstars.analytics.entries import digest, fields_of

_SAMPLE: Final = 20_000
_MOST_FIELDS: Final = 8
_MOST_VALUES: Final = 25


@dataclass(frozen=True, slots=True)
class Facets:
    """`metadata` has the commonest fields, each with those of its values that recur most."""

    has_items: bool
    has_stars: bool
    languages: list[str]
    metadata: dict[str, list[str]]


def facets(view: View) -> Facets:
    """The store has only digests of metadata, so each is spelt out from a review that has it."""
    rows = view.sampled("facets", lambda: _commonest(view))
    events = view.read_numbered(review for *_, review in rows).values()
    spelt = {
        (digest(field), digest(value)): (field, value)
        for event in events
        for field, value in fields_of(event["metadata"])
    }
    metadata: defaultdict[str, list[str]] = defaultdict(list)
    for field, value, recurs, _ in rows:
        if pair := spelt.get((field, value)):
            metadata[pair[0]] += [pair[1]] if recurs else []
    return Facets(
        has_items=bool(view.sql.rows("FROM labels WHERE kind = 'item' LIMIT 1")),
        has_stars=bool(view.sql.rows("FROM by_day WHERE starred > 0 LIMIT 1")),
        languages=sorted(view.sql.names("language").values()),
        metadata=dict(sorted(metadata.items())),
    )


def _commonest(view: View) -> list[Any]:
    lot = max((view.size // _SAMPLE).bit_length() - 1, 0)
    return view.sql.rows(
        "WITH counts AS (SELECT field, value, count(*) AS n, min(review) AS review"
        f" FROM metadata WHERE lot >= {lot} GROUP BY ALL),"
        " fields AS (SELECT field FROM counts GROUP BY field"
        f" ORDER BY sum(n) FILTER (n > 1) DESC, sum(n) DESC, field LIMIT {_MOST_FIELDS})"
        " SELECT field, value, n > 1, review FROM counts WHERE field IN (FROM fields)"
        " QUALIFY row_number() OVER (PARTITION BY field ORDER BY n DESC, value)"
        f" <= if(n > 1, {_MOST_VALUES}, 1) ORDER BY n DESC, value"
    )
