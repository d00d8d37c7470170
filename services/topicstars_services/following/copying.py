"""Copies what is new in MongoDB into a store, which notes how far it has come."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any, Final, NamedTuple

from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.entries import Entry, digest, entry_of
from topicstars.analytics.schema import State
from topicstars.analytics.store import Store
from topicstars.analytics.writing import Outcome
from topicstars_services.store.connection import Database
from topicstars_services.store.document import REVIEWS, ReviewContent, ReviewDocument, read_rated

_READ_AT_ONCE: Final = 250
_WRITTEN_AT_ONCE: Final = 5_000
_CHARACTERS_AT_ONCE: Final = 3_000_000
# A write takes its time stamp before it can be seen. Polls overlap for the usual delay, and
# each stretch of time is read once more when even a stalled write must have landed.
_USUAL_DELAY: Final = timedelta(milliseconds=100)
_LONGEST_DELAY: Final = timedelta(seconds=30)
# The store's notes: all that changed before this time is in it, once the first load has ended.
POLLED_AT: Final = "polled at"
IS_LOADED: Final = "is loaded"
_LAST_LOADED: Final = "last loaded"


class Change(NamedTuple):
    document: ReviewDocument
    outcome: Outcome


class Copier:
    """`tell` hears of each batch once it is written."""

    def __init__(
        self, database: Database, store: Store, tell: Callable[[list[Change]], None]
    ) -> None:
        self._reviews = database[REVIEWS]
        self._project = database.project
        self._store = store
        self._tell = tell

    async def load(self) -> None:
        """Read every review, going on from where an earlier process stopped."""
        last = await asyncio.to_thread(self._store.note, _LAST_LOADED)
        async for batch in self._batches({} if last is None else {"_id": {"$gt": last}}):
            await self._write(batch, {_LAST_LOADED: batch[-1]["_id"]})
        await asyncio.to_thread(self._store.write, [], {IS_LOADED: "yes"})

    async def poll(self, last: datetime, now: datetime) -> None:
        recent = {"$gte": last - _USUAL_DELAY}
        settled = {"$gte": last - _LONGEST_DELAY, "$lte": now - _LONGEST_DELAY}
        query = {"$or": [{"changed_at": recent}, {"changed_at": settled}]}
        cursor = self._reviews.find(query, ["sequence", "changed_at"], batch_size=_WRITTEN_AT_ONCE)
        is_idle = True
        while found := await cursor.to_list(_WRITTEN_AT_ONCE):
            stamps = {each["_id"]: _stamp(each) for each in found}
            await self._copy(await asyncio.to_thread(self._store.news, stamps))
            is_idle = False
        if not is_idle:
            await asyncio.to_thread(self._store.write, [], {POLLED_AT: now.isoformat()})

    async def refresh(self) -> bool:
        """Read again some reviews that a merge of topics left stale. False if there were none."""
        stale = await asyncio.to_thread(self._store.stale, _WRITTEN_AT_ONCE)
        found = False
        async for batch in self._batches({"_id": {"$in": stale}}):
            found = bool(await self._write(batch))
        return found

    async def _copy(self, review_ids: Sequence[str]) -> None:
        if review_ids:
            async for batch in self._batches({"_id": {"$in": review_ids}}):
                self._tell(await self._write(batch))

    async def _batches(self, query: Mapping[str, Any]) -> AsyncIterator[list[ReviewDocument]]:
        cursor = self._reviews.find(query, sort=[("_id", 1)], batch_size=_READ_AT_ONCE)
        batch: list[ReviewDocument] = []
        characters = 0
        while documents := await cursor.to_list(_READ_AT_ONCE):
            batch += documents
            characters += sum(len(each["text"]) + len(each["passed_on"]) for each in documents)
            if len(batch) >= _WRITTEN_AT_ONCE or characters >= _CHARACTERS_AT_ONCE:
                yield batch
                batch, characters = [], 0
        if batch:
            yield batch

    async def _write(
        self, documents: Sequence[ReviewDocument], notes: Mapping[str, str] | None = None
    ) -> list[Change]:
        written = await asyncio.to_thread(self._store.write, map(self._entry, documents), notes)
        changes = [Change(document, written[document["_id"]].outcome) for document in documents]
        return sorted(changes, key=lambda change: change.document["changed_at"])

    def _entry(self, document: ReviewDocument) -> Entry:
        return entry_for(document, self._project, self._store.catalogue, _stamp(document))


def entry_for(document: ReviewContent, project: str, catalogue: Catalogue, stamp: int) -> Entry:
    if event := read_rated(document, project):
        return entry_of(event, catalogue, stamp)
    state = State.ERASED if document["deleted"] else State.WAITING
    return Entry(document["_id"], stamp, state, digest(document["revision"]))


def _stamp(document: Mapping[str, Any]) -> int:
    return digest(f"{document['sequence']} {document['changed_at']}")
