"""One transaction on a store: its tables as they were when it began."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Final

import duckdb
import pyarrow as pa
from numpy.typing import NDArray

from topicstars.analytics.schema import Label

_ROWS_A_BATCH: Final = 200_000


class Snapshot:
    """Users' strings reach SQL only as parameters. Conditions are written with their codes."""

    def __init__(self, cursor: duckdb.DuckDBPyConnection) -> None:
        self.cursor = cursor
        # Conditions on metadata, each of which takes a scan to write.
        self.conditions: dict[tuple[int, int], str] = {}
        # As `rows`, but a large store may give an answer that is some seconds old.
        self.recent_rows: Callable[[str], list[Any]] = self.rows

    def rows(self, query: str, *parameters: object) -> list[Any]:
        return self.cursor.execute(query, parameters).fetchall()

    def value(self, query: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.rows(query, *parameters)), None)

    def batches(self, query: str) -> Iterator[list[NDArray[Any]]]:
        """Stream a large result, as an array for each column. It must have no nulls."""
        for batch in self.cursor.sql(query).to_arrow_reader(_ROWS_A_BATCH):
            yield [column.to_numpy() for column in batch.columns]

    def hold(self, name: str, table: pa.Table) -> str:
        """Let queries read a table of ours by this name."""
        self.cursor.register(name, table)
        return name

    def size(self) -> int:
        """How many reviews there are, erased ones too."""
        return int(self.value("SELECT coalesce(max(review) + 1, 0) FROM reviews"))

    def note(self, name: str) -> str | None:
        value: str | None = self.value("SELECT value FROM notes WHERE name = ?", name)
        return value

    def codes(self, kind: Label, names: Iterable[str]) -> dict[str, int]:
        """The code of each name that any review has had."""
        query = "SELECT name, code FROM labels WHERE kind = ? AND name IN (SELECT unnest(?))"
        wanted = list(names)
        return dict(self.rows(query, kind, wanted)) if wanted else {}

    def names(self, kind: Label, codes: Iterable[int] | None = None) -> dict[int, str]:
        chosen = "true" if codes is None else among("code", codes)
        return dict(self.rows(f"SELECT code, name FROM labels WHERE kind = ? AND {chosen}", kind))

    @cached_property
    def subjects(self) -> dict[int, str]:
        return self.names("subject")

    @cached_property
    def versions(self) -> dict[int, str]:
        return self.names("version")

    def review_ids(self, reviews: Iterable[int]) -> dict[int, str]:
        """The ids of a few reviews, by their numbers."""
        # As a join this reads only the ids that it needs, which a list of constants does not.
        query = "SELECT review, id FROM reviews WHERE review IN (SELECT unnest(?::INTEGER[]))"
        return dict(self.rows(query, list(reviews)))


def among(column: str, codes: Iterable[int]) -> str:
    listed = ", ".join(str(int(code)) for code in codes)
    return f"{column} IN ({listed})" if listed else "false"
