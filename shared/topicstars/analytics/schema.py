"""The tables. They hold numbers, the ids of reviews and items, and no other text of a review.

Metadata is there only as digests. No table has an index, which would have to fit in memory: narrow
columns are scanned, and two rollups spare most scans.
"""

from enum import IntEnum
from typing import Final, Literal

from topicstars.analytics.catalogue import COMPLAINT_STARS

# A file with another number is rebuilt. Raise it when the tables or their meaning change.
SCHEMA_VERSION: Final = 4

Label = Literal["subject", "item", "language", "version"]


class State(IntEnum):
    """A review's `subject`. The codes of topics and subtopics begin at FIRST_CODE."""

    WITH_TOPIC = 1
    NO_TOPIC = 2
    FOREIGN = 3
    SKIPPED = 4
    WAITING = 5
    ERASED = 6


Group = Literal["with_topic", "no_topic", "foreign", "skipped"]
GROUPS: Final[dict[Group, State]] = {
    "with_topic": State.WITH_TOPIC,
    "no_topic": State.NO_TOPIC,
    "foreign": State.FOREIGN,
    "skipped": State.SKIPPED,
}

FIRST_CODE: Final = 8
# The reviews that the model has read, which figures are about, and those that have any result.
IS_READ: Final = f"subject <= {State.NO_TOPIC}"
HAS_RESULT: Final = f"subject <= {State.SKIPPED}"
# Every mention of a subtopic counts as one, whatever its kind.
IS_A_COMPLAINT: Final = f"stars <= {COMPLAINT_STARS} AND (stars > 0 OR subject >= {FIRST_CODE})"
# Scores and reviewers' stars are kept in these parts of a star.
PARTS: Final = 1000

TAGS: Final = [f"tag{slot}" for slot in range(12)]
# A mention repeats these columns of its review, so that no figure needs a join. `own` is the
# reviewer's stars out of 5. `lot >= n` draws one review in 2^n, the same ones every time.
TRAITS: Final = {
    "day": "DATE",
    "item": "INTEGER",
    "language": "SMALLINT",
    "own": "SMALLINT",
    "version": "INTEGER",
    "lot": "TINYINT",
} | dict.fromkeys(TAGS, "SMALLINT")
# `stars` is 0 for a subtopic, and for a review with no opinion.
VERDICT: Final = {
    "subject": "INTEGER",
    "stars": "TINYINT",
    "score": "SMALLINT",
    "quotable": "BOOLEAN",
}
# `review` numbers it for life. `key` digests its id, `stamp` the stored state that was read, and
# `revision` that of its text. `second` counts from the start of `day`. Only an undated review
# has `arrived`, in milliseconds since 1970.
IDENTITY: Final = {
    "review": "INTEGER",
    "key": "BIGINT",
    "id": "VARCHAR",
    "stamp": "BIGINT",
    "revision": "BIGINT",
    "second": "INTEGER",
    "arrived": "BIGINT",
}
TABLES: Final = {
    "reviews": IDENTITY | VERDICT | TRAITS,
    # A `pooled` mention stands for several of one review's, whose subjects are merged.
    "mentions": {"review": "INTEGER"} | VERDICT | {"pooled": "BOOLEAN"} | TRAITS,
    "metadata": {"review": "INTEGER", "field": "BIGINT", "value": "BIGINT", "lot": "TINYINT"},
    "tagged": {"field": "BIGINT", "slot": "TINYINT", "is_list": "BOOLEAN"},
    "labels": {"kind": "VARCHAR", "code": "INTEGER", "name": "VARCHAR"},
    "notes": {"name": "VARCHAR", "value": "VARCHAR"},
}

_FACT: Final = ", ".join(["review", *VERDICT, *TRAITS])
VIEWS: Final = {
    "facts": f"SELECT {_FACT} FROM reviews UNION ALL SELECT {_FACT} FROM mentions",
}


class Rollup:
    """Sums of facts. A change appends rows, negative ones too, so a reader sums them again."""

    def __init__(self, name: str, keys: str, measures: dict[str, str], scope: str = "true") -> None:
        self.name = name
        self._keys, self._measures, self._scope = keys, measures, scope

    def of_facts(self, where: str = "true", sign: int = 1, keys: str | None = None) -> str:
        sums = ", ".join(
            f"coalesce({sign} * {measure}, 0)::BIGINT AS {name}"
            for name, measure in self._measures.items()
        )
        return (
            f"SELECT {keys or self._keys}, {sums} FROM facts"
            f" WHERE ({self._scope}) AND ({where}) GROUP BY ALL"
        )

    def compacted(self) -> str:
        sums = ", ".join(f"sum({name})::BIGINT AS {name}" for name in self._measures)
        return (
            f"SELECT {self._keys}, {sums} FROM {self.name}"
            f" GROUP BY {self._keys} HAVING sum({self.name}.n) <> 0 ORDER BY {self._keys}"
        )


BY_DAY: Final = Rollup(
    "by_day",
    "day, subject, version, stars",
    {
        "n": "count(*)",
        "score": "sum(score)",
        "starred": "count(own)",
        "own": "sum(own)",
    },
)
BY_ITEM: Final = Rollup(
    "by_item",
    "item, subject",
    {"n": "count(*)", "rated": "count_if(stars > 0)", "score": "sum(score)", "whole": "sum(stars)"},
    scope=f"stars > 0 OR subject < {FIRST_CODE}",
)
ROLLUPS: Final = (BY_DAY, BY_ITEM)


def definitions() -> list[str]:
    tables = {
        table: ", ".join(f'"{name}" {kind}' for name, kind in columns.items())
        for table, columns in TABLES.items()
    }
    return [
        *(f"CREATE TABLE {table} ({columns})" for table, columns in tables.items()),
        *(f"CREATE VIEW {view} AS {query}" for view, query in VIEWS.items()),
        *(f"CREATE TABLE {rollup.name} AS {rollup.of_facts()}" for rollup in ROLLUPS),
    ]
