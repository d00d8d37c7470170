"""Follows one project's reviews in MongoDB, into a DuckDB file that can always be rebuilt."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Final

import structlog
from pymongo.errors import ConnectionFailure, CursorNotFound

from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.corpus import Corpus
from topicstars.analytics.store import Damaged, Overloaded, Store
from topicstars.errors import Unavailable
from topicstars.events import Rated
from topicstars_services.following.catalogues import read_catalogue
from topicstars_services.following.copying import IS_LOADED, POLLED_AT, Change, Copier
from topicstars_services.following.files import claim_file, folder_of
from topicstars_services.monitoring import metrics
from topicstars_services.monitoring.health import Health
from topicstars_services.store.connection import Database, server_time
from topicstars_services.store.document import REVIEWS, read_rated
from topicstars_services.store.registry import Registry

MONGO_IS_DOWN: Final = "MongoDB does not answer. Rating goes on, and the figures return with it."

_POLL_SECONDS: Final = 0.5
_PATIENCE_SECONDS: Final = 0.25
# A poll with news scans every review's key. In a store this large, requests neither prompt one
# nor wait for it, and there is a longer rest between polls.
_LARGE_STORE: Final = 500_000
_LARGE_POLL_SECONDS: Final = 2
_SOURCE: Final = "source"

log = structlog.get_logger()


class Follower:
    """Keeps the file of `service` under `cache`. `follow` must be running.

    `listeners` hear of every batch of changes, but not of what a first load or a rebuild reads.
    """

    def __init__(
        self, database: Database, cache: Path, service: str, *, searchable: bool = False
    ) -> None:
        self.listeners: list[Callable[[list[Change]], None]] = []
        # Whether all that was stored at the start of the last poll has been read.
        self.has_caught_up = False
        self._database = database
        self._reviews = database[REVIEWS]
        self._registry = Registry(database)
        self._folder = folder_of(cache, service)
        self._service = service
        self._new_store = partial(Store, searchable=searchable)
        self._corpus: Corpus | None = None
        self._polled_at: datetime | None = None
        self._source: str | None = None
        self._is_loaded = self._is_down = self._may_be_stale = False
        self._is_rebuilt = self._is_large = False
        self._changing = asyncio.Lock()
        self._is_wanted = asyncio.Event()
        self._next_poll_ended = asyncio.Event()

    @property
    def catalogue(self) -> Catalogue:
        return self._corpus.catalogue if self._corpus else Catalogue()

    async def corpus(self) -> Corpus:
        """Up to date with all that is stored by now, unless catching up would take too long.

        Raises Unavailable during a first load, and while MongoDB is down.
        """
        if not self._is_large:
            self._is_wanted.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._next_poll_ended.wait(), _PATIENCE_SECONDS)
        if self._is_down:
            raise Unavailable(MONGO_IS_DOWN)
        if not self._corpus or not self._is_loaded:
            loaded = await asyncio.to_thread(self._corpus.store.size) if self._corpus else 0
            raise Unavailable(f"Loading the stored reviews: {loaded:,} so far.")
        return self._corpus

    async def follow(self, health: Health) -> None:
        """Runs until it is cancelled."""
        path, lock = claim_file(self._folder, self._reviews.delegate.full_name)
        try:
            while True:
                await self._take_a_turn(path, health)
        finally:
            if self._corpus:
                self._corpus.store.close()
            lock.release()

    async def read_catalogue(self) -> None:
        """Adopt the active model's topics now, and not at the next poll."""
        async with self._changing:
            active = await self._registry.active()
            if self._corpus and active and active["version"] != self.catalogue.version:
                catalogue = await read_catalogue(self._registry, active["version"])
                await asyncio.to_thread(self._corpus.store.use, catalogue)
                self._may_be_stale = True

    async def _take_a_turn(self, path: Path, health: Health) -> None:
        self._is_wanted.clear()
        ended, self._next_poll_ended = self._next_poll_ended, asyncio.Event()
        try:
            await self._poll(path, health)
        except (ConnectionFailure, CursorNotFound) as error:
            if not self._is_down:
                log.warning("cannot read MongoDB", error=type(error).__name__)
            self._is_down = True
        except Overloaded:
            log.warning("requests left no memory to follow MongoDB; trying again")
        except Damaged:
            # The fault is then the disk's, and starting again would never end.
            if self._is_rebuilt and not self._is_loaded:
                raise
        health.ready = self._is_loaded and not self._is_down
        health.waiting_for = "MongoDB" if self._is_down else None
        ended.set()
        if self._is_down or not self._may_be_stale:
            rest = _LARGE_POLL_SECONDS if self._is_large else _POLL_SECONDS
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_wanted.wait(), rest)

    async def _poll(self, path: Path, health: Health) -> None:
        now = await server_time(self._database)
        self._is_down = False
        store = await self._sound_store(path, now)
        await self.read_catalogue()
        copier = Copier(self._database, store, self._tell)
        if not self._polled_at:
            self._polled_at = await self._resume(store, now)
        if not await self._has_loaded(store):
            await copier.load()
            self._is_loaded = True
            log.info("loaded the stored reviews", reviews=await asyncio.to_thread(store.size))
        # A restart serves from the file while it catches up.
        health.ready = True
        self._is_large = await asyncio.to_thread(store.size) >= _LARGE_STORE
        await copier.poll(self._polled_at, now)
        self._polled_at, self.has_caught_up = now, True
        if self._may_be_stale:
            async with self._changing:
                self._may_be_stale = await copier.refresh()
        await asyncio.to_thread(store.purge)

    async def _sound_store(self, path: Path, now: datetime) -> Store:
        """The store, emptied if it is damaged or was filled from other data."""
        store = (self._corpus or await self._open(path)).store
        source = await self._identity()
        if store.is_damaged:
            store = await self._rebuild(store, path, "the file is damaged")
        elif source != self._source and await self._is_of_other_data(store, source, now):
            store = await self._rebuild(store, path, "the file is of other data")
        if source != self._source:
            await asyncio.to_thread(store.write, [], {_SOURCE: source})
            self._source = source
        return store

    async def _identity(self) -> str:
        """MongoDB gives a collection a new id when it is dropped, or restored from a dump."""
        found = await self._reviews.database.list_collections(filter={"name": self._reviews.name})
        return "".join(str(each["info"].get("uuid")) for each in await found.to_list(None))

    async def _is_of_other_data(self, store: Store, source: str, now: datetime) -> bool:
        if not (size := await asyncio.to_thread(store.size)):
            return False
        if source != await asyncio.to_thread(store.note, _SOURCE):
            return True
        # A copy of the disk keeps the id. But no document is ever deleted, so none can be missing.
        if await self._reviews.estimated_document_count() < size:
            return await self._reviews.count_documents({}) < size
        polled_at = await asyncio.to_thread(store.note, POLLED_AT)
        return polled_at is None or datetime.fromisoformat(polled_at) > now

    async def _resume(self, store: Store, now: datetime) -> datetime:
        if polled_at := await asyncio.to_thread(store.note, POLLED_AT):
            return datetime.fromisoformat(polled_at)
        await asyncio.to_thread(store.write, [], {POLLED_AT: now.isoformat()})
        return now

    async def _has_loaded(self, store: Store) -> bool:
        self._is_loaded = self._is_loaded or bool(await asyncio.to_thread(store.note, IS_LOADED))
        return self._is_loaded

    async def _open(self, path: Path) -> Corpus:
        self._corpus = Corpus(await asyncio.to_thread(self._new_store, path), self._fetch)
        return self._corpus

    async def _rebuild(self, store: Store, path: Path, cause: str) -> Store:
        log.warning("rebuilding the figures from MongoDB", cause=cause)
        async with self._changing:
            self._corpus = self._polled_at = self._source = None
            self._is_loaded = self.has_caught_up = False
            self._is_rebuilt = True
            await asyncio.to_thread(store.delete)
            return (await self._open(path)).store

    def _tell(self, changes: list[Change]) -> None:
        metrics.REVIEWS.labels(self._service).inc(len(changes))
        for listener in self.listeners:
            listener(changes)

    def _fetch(self, review_ids: Sequence[str]) -> list[Rated]:
        """Blocks, since figures are worked out in a thread."""
        documents = self._reviews.delegate.find({"_id": {"$in": list(review_ids)}})
        return [
            event
            for document in documents
            if (event := read_rated(document, self._database.project))
        ]
