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
from topicstars.analytics.gate import Gate
from topicstars.analytics.purging import copy_current, is_due, note_remains
from topicstars.analytics.regrouping import STALE, regroup
from topicstars.analytics.schema import SCHEMA_VERSION, definitions
from topicstars.analytics.search.index import INDEX_TABLES, index_texts
from topicstars.analytics.search.terms import TERMS
from topicstars.analytics.snapshot import Snapshot
from topicstars.analytics.writing import Written, look_up, replace_reviews, write_notes
from topicstars.errors import Unavailable
from topicstars.events import Rated


class Damaged(Unavailable):
    """The file cannot be read or written. Whoever fills the store should start a new one."""


class Overloaded(Unavailable):
    """DuckDB's memory is taken, for now. Nothing was written."""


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
        self._gate = Gate()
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
        with (
            self._noticing_damage(),
            self._gate.entered(),
            closing(self._connection.cursor()) as cursor,
        ):
            cursor.execute(f"USE {self._name}; BEGIN")
            yield Snapshot(cursor)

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
            texts = {written[each.review_id].review: each for each in entries}
            lost_words = self._is_searchable and entries and index_texts(snapshot, texts)
            if lost_words or any(each.outcome == "edited" for each in written.values()):
                note_remains(snapshot)
        self.writes += len(entries)
        return written

    def purge(self) -> None:
        """Replace the file by one with no trace of edited and erased texts, if that is due.

        Writers wait for the copy, and readers only while it takes the file's place.
        """
        with self._writing:
            with self.snapshot() as snapshot:
                if not (self.path and is_due(snapshot)):
                    return
            draft, name = _draft_of(self.path), f"{self._name}_draft"
            _remove(draft)
            with self._noticing_damage():
                self._attach(draft, name)
                try:
                    with self.transaction() as snapshot:
                        copy_current(snapshot, name)
                    self._connection.execute(f"CHECKPOINT {name}")
                finally:
                    self._connection.execute(f"DETACH {name}")
                with self._gate.closed():
                    self._connection.execute(f"CHECKPOINT {self._name}; DETACH {self._name}")
                    draft.replace(self.path)
                    self._attach(self.path, self._name)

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
            return snapshot.size()

    def close(self) -> None:
        """Waits for those who are reading. Later ones get Unavailable."""
        with self._writing, self._gate.closed(), suppress(duckdb.Error), closing(self._connection):
            self._connection.execute(f"DETACH DATABASE IF EXISTS {self._name}")

    def delete(self) -> None:
        self.close()
        if self.path:
            _remove(self.path)
            _remove(_draft_of(self.path))

    @contextmanager
    def _noticing_damage(self) -> Iterator[None]:
        try:
            yield
        except duckdb.ConnectionException as error:
            raise Unavailable("The figures are being rebuilt.") from error
        except duckdb.OutOfMemoryException as error:
            raise Overloaded("Too many figures are being worked out at once.") from error
        except DAMAGE as error:
            self.is_damaged = True
            raise Damaged("The figures' file is damaged, and is being rebuilt.") from error

    def _attach(self, path: Path | None, name: str) -> None:
        location = str(path or ":memory:").replace("'", "''")
        options = "TYPE duckdb, STORAGE_VERSION 'latest'" if path else "COMPRESS"
        self._connection.execute(f"ATTACH '{location}' AS {name} ({options})")

    def _open(self) -> None:
        self.is_damaged = False
        self._name = f"store_{uuid4().hex}"
        self._connection = connection(self.path.parent if self.path else Path(gettempdir()))
        is_new = not (self.path and self.path.exists())
        self._attach(self.path, self._name)
        schema, tables = str(SCHEMA_VERSION), definitions()
        if self._is_searchable:
            schema, tables = f"{schema}, {TERMS}", [*tables, *INDEX_TABLES]
        with self.transaction() as snapshot:
            if is_new:
                snapshot.cursor.execute(";".join(tables))
                write_notes(snapshot, {"schema": schema})
            elif snapshot.note("schema") != schema:
                raise Damaged("The figures' file is of another release.")


def _draft_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.draft")


def _remove(path: Path) -> None:
    for file in [*path.parent.glob(f"{path.name}.wal*"), path]:
        file.unlink(missing_ok=True)
