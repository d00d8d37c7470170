"""One project's reviews as numbers in DuckDB, in a file or in memory."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir
from threading import RLock
from typing import Self
from uuid import uuid4

import duckdb

from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.engine import DAMAGE, connection
from topicstars.analytics.entries import Entry, entry_of
from topicstars.analytics.regrouping import STALE, regroup
from topicstars.analytics.schema import SCHEMA_VERSION, definitions
from topicstars.analytics.search.index import INDEX_TABLES, index_texts, purge_outdated
from topicstars.analytics.search.terms import TERMS
from topicstars.analytics.snapshot import Snapshot
from topicstars.analytics.writing import Written, look_up, replace_reviews, write_notes
from topicstars.errors import Unavailable
from topicstars.events import Rated


class Damaged(Unavailable):
    """The file cannot be read or written. Whoever fills the store should start a new one."""


class Store:
    """Any thread may read while one writes. Every call blocks.

    A file that is damaged, or of another schema, is replaced by an empty one. Only a
    `searchable` store indexes the reviews' words.
    """

    def __init__(self, path: Path | None = None, *, searchable: bool = False) -> None:
        self.path = path
        self._is_searchable = searchable
        self.catalogue = Catalogue()
        self.is_damaged = False
        # How many reviews have been written since the store was opened.
        self.writes = 0
        self._writing = RLock()
        try:
            self._open()
        except (duckdb.Error, Damaged):
            self.delete()
            self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        """Raises Damaged. What is written through it counts only once it is committed."""
        try:
            with closing(self._connection.cursor()) as cursor:
                cursor.execute(f"USE {self._name}; BEGIN")
                yield Snapshot(cursor)
        except duckdb.ConnectionException as error:
            raise Unavailable("The figures are being rebuilt.") from error
        except DAMAGE as error:
            self.is_damaged = True
            raise Damaged("The figures' file is damaged, and is being rebuilt.") from error

    @contextmanager
    def transaction(self) -> Iterator[Snapshot]:
        with self._writing, self.snapshot() as snapshot:
            yield snapshot
            snapshot.cursor.commit()

    def add(self, events: Iterable[Rated]) -> dict[str, Written]:
        """Add, replace or erase reviews. Each event must be its review's latest."""
        return self.write(entry_of(event, self.catalogue) for event in events)

    def write(
        self, entries: Iterable[Entry], notes: Mapping[str, str] | None = None
    ) -> dict[str, Written]:
        """Replace reviews and set notes, all or nothing. It is quickest with thousands a call.

        The catalogue does not change between drawing the entries and writing them.
        """
        with self.transaction() as snapshot:
            entries = list(entries)
            write_notes(snapshot, notes or {})
            written = replace_reviews(snapshot, entries) if entries else {}
            if self._is_searchable and entries:
                index_texts(snapshot, {written[each.review_id].review: each for each in entries})
        self.writes += len(entries)
        return written

    def purge(self) -> None:
        """Take some edited and erased texts' digests out of the index, if that is due."""
        if self._is_searchable:
            with self.transaction() as snapshot:
                purge_outdated(snapshot)

    def use(self, catalogue: Catalogue) -> None:
        """Adopt another model's topics. A changed merge leaves some reviews `stale`."""
        with self._writing:
            with self.transaction() as snapshot:
                regroup(snapshot, catalogue)
            self.catalogue = catalogue

    def stale(self, limit: int) -> list[str]:
        """The ids of some reviews that must be added again."""
        with self.snapshot() as snapshot:
            query = f"SELECT id FROM reviews WHERE stamp = {STALE} LIMIT {limit}"
            return [review_id for (review_id,) in snapshot.rows(query)]

    def news(self, stamps: Mapping[str, int]) -> list[str]:
        """The ids of the reviews that the store lacks, or has with another stamp."""
        with self.snapshot() as snapshot:
            known = {key: each.stamp for key, each in look_up(snapshot, stamps).items()}
        return [key for key, stamp in stamps.items() if known.get(key) != stamp]

    def note(self, name: str) -> str | None:
        with self.snapshot() as snapshot:
            return snapshot.note(name)

    def size(self) -> int:
        """How many reviews it has, erased ones too."""
        with self.snapshot() as snapshot:
            return int(snapshot.value("SELECT coalesce(max(review) + 1, 0) FROM reviews"))

    def close(self) -> None:
        with self._writing, suppress(duckdb.Error), closing(self._connection):
            self._connection.execute(f"DETACH DATABASE IF EXISTS {self._name}")

    def delete(self) -> None:
        self.close()
        if self.path:
            for file in [*self.path.parent.glob(f"{self.path.name}.wal*"), self.path]:
                file.unlink(missing_ok=True)

    def _open(self) -> None:
        self.is_damaged = False
        self._name = f"store_{uuid4().hex}"
        self._connection = connection(self.path.parent if self.path else Path(gettempdir()))
        is_new = not (self.path and self.path.exists())
        location = str(self.path or ":memory:").replace("'", "''")
        options = "TYPE duckdb, STORAGE_VERSION 'latest'" if self.path else "COMPRESS"
        self._connection.execute(f"ATTACH '{location}' AS {self._name} ({options})")
        schema, tables = str(SCHEMA_VERSION), definitions()
        if self._is_searchable:
            schema, tables = f"{schema}, {TERMS}", [*tables, *INDEX_TABLES]
        with self.transaction() as snapshot:
            if is_new:
                snapshot.cursor.execute(";".join(tables))
                write_notes(snapshot, {"schema": schema})
            elif snapshot.note("schema") != schema:
                raise Damaged("The figures' file is of another release.")
