"""The figures of a file: its numbers in memory, and its texts in a temporary file."""

import os
from array import array
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import Final, Self

import orjson

from topicstars import exact_json
from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.corpus import Corpus
from topicstars.analytics.entries import Entry, entry_of
from topicstars.analytics.store import Store
from topicstars.analytics.writing import look_up
from topicstars.events import Rated

_WRITTEN_AT_ONCE: Final = 20_000
_AS_A_LINE: Final = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY


class Spool:
    """Use it in a `with` block. Of several events for one review, the last counts."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._pending: list[tuple[Entry, int]] = []
        self._offsets = array("q")

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._file = stack.enter_context(TemporaryFile())
            self._store = stack.enter_context(Store())
            self._store.use(self._catalogue)
            self._corpus = Corpus(self._store, self._fetch)
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def add(self, events: Iterable[Rated]) -> None:
        offset = self._file.seek(0, os.SEEK_END)
        for event in events:
            self._pending.append((entry_of(event, self._catalogue)._replace(text=""), offset))
            offset += self._file.write(exact_json.dumps(event, option=_AS_A_LINE))
            if len(self._pending) == _WRITTEN_AT_ONCE:
                self._flush()

    def corpus(self) -> Corpus:
        """Holds all that was added so far."""
        self._flush()
        return self._corpus

    def _flush(self) -> None:
        written = self._store.write([entry for entry, _ in self._pending])
        self._offsets.extend([0] * (self._store.size() - len(self._offsets)))
        for entry, offset in self._pending:
            self._offsets[written[entry.review_id].review] = offset
        self._pending.clear()

    def _fetch(self, review_ids: Sequence[str]) -> list[Rated]:
        with self._store.snapshot() as snapshot:
            known = look_up(snapshot, review_ids)
        events = []
        for each in known.values():
            self._file.seek(self._offsets[each.review])
            events.append(exact_json.loads(self._file.readline()))
        return events
