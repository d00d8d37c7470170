"""Keeps the table of numbers and the word index in step with MongoDB."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, Final

import structlog
from pymongo.errors import ConnectionFailure, CursorNotFound

from topicstars.analytics.catalogue import Catalogue
from topicstars.events import Rated
from topicstars_services.monitoring import metrics
from topicstars_services.monitoring.health import Health
from topicstars_services.store.connection import Database, server_time
from topicstars_services.store.document import REVIEWS, ReviewDocument, read_rated
from topicstars_services.store.registry import Registry, topics_of
from topicstars_services.web.errors import Unavailable
from topicstars_services.web.feed import Feed
from topicstars_services.web.figures.corpus import Corpus
from topicstars_services.web.figures.table import Table
from topicstars_services.web.versions import yardsticks
from topicstars_services.web.words import WordIndex

MONGO_IS_DOWN: Final = "MongoDB does not answer. Rating goes on, and the figures return with it."

_POLL_SECONDS: Final = 0.5
_PATIENCE_SECONDS: Final = 0.25
_BATCH: Final = 250
# A write takes its time stamp before it can be seen. Polls overlap for the usual delay, and
# each stretch of time is read once more when even a stalled write must have landed.
_USUAL_DELAY: Final = timedelta(milliseconds=100)
_LONGEST_DELAY: Final = timedelta(seconds=30)

log = structlog.get_logger()


class Mirror:
    def __init__(self, database: Database) -> None:
        self.words = WordIndex()
        self.feed = Feed(database.project)
        self._database = database
        self._reviews = database[REVIEWS]
        self._registry = Registry(database)
        self._table = Table()
        self.catalogue = Catalogue()
        self._polled_at: datetime | None = None
        self._is_down = False
        self._is_wanted = asyncio.Event()
        self._next_poll_ended = asyncio.Event()

    async def corpus(self) -> Corpus:
        """Up to date with all that is stored by now, unless catching up takes too long."""
        self._is_wanted.set()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._next_poll_ended.wait(), _PATIENCE_SECONDS)
        if self._is_down:
            raise Unavailable(MONGO_IS_DOWN)
        if not self._polled_at:
            loaded = len(self._table.reviews)
            raise Unavailable(f"Loading the stored reviews: {loaded:,} so far.")
        return Corpus(self._table, self.catalogue, self._fetch)

    async def follow(self, health: Health) -> None:
        """Runs until it is cancelled."""
        while True:
            self._is_wanted.clear()
            ended, self._next_poll_ended = self._next_poll_ended, asyncio.Event()
            try:
                await self._poll()
            except (ConnectionFailure, CursorNotFound) as error:
                if not self._is_down:
                    log.warning("cannot read MongoDB", error=type(error).__name__)
                self._is_down = True
            else:
                self._is_down = False
            health.ready = not self._is_down
            health.waiting_for = "MongoDB" if self._is_down else None
            ended.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_wanted.wait(), _POLL_SECONDS)

    async def read_catalogue(self) -> None:
        active = await self._registry.active()
        if active and active["version"] != self.catalogue.version:
            versions = {version["_id"]: version for version in await self._registry.versions()}
            topics = topics_of(versions[active["version"]])
            self.catalogue = Catalogue(active["version"], topics, yardsticks(versions))

    async def _poll(self) -> None:
        now = await server_time(self._database)
        if last := self._polled_at:
            recent = {"$gte": last - _USUAL_DELAY}
            settled = {"$gte": last - _LONGEST_DELAY, "$lte": now - _LONGEST_DELAY}
            await self._read_news({"$or": [{"changed_at": recent}, {"changed_at": settled}]})
        else:
            await self._read({})
            log.info("loaded the stored reviews", reviews=len(self._table.reviews))
        await self.read_catalogue()
        self._polled_at = now

    async def _read_news(self, query: Mapping[str, Any]) -> None:
        cursor = self._reviews.find(query, ["sequence"], batch_size=_BATCH)
        while stamps := await cursor.to_list(_BATCH):
            if news := [s["_id"] for s in stamps if self._table.is_news(s["_id"], s["sequence"])]:
                await self._read({"_id": {"$in": news}})

    async def _read(self, query: Mapping[str, Any]) -> None:
        cursor = self._reviews.find(query, batch_size=_BATCH)
        while documents := await cursor.to_list(_BATCH):
            for document in documents:
                if self._table.is_news(document["_id"], document["sequence"]):
                    self._add(document)
            metrics.REVIEWS.labels("web").inc(len(documents))

    def _add(self, document: ReviewDocument) -> None:
        if self._polled_at:
            self.feed.publish(document, self._table.sequence_of(document["_id"]))
        if event := read_rated(document, self._database.project):
            row = self._table.add(event)
        elif document["deleted"]:
            row = self._table.clear(document["_id"], document["sequence"], "deleted")
        else:
            row = self._table.clear(document["_id"], document["sequence"], "waiting")
        self.words.add(row, document["text"])

    async def _fetch(self, review_ids: Sequence[str]) -> list[Rated]:
        documents = await self._reviews.find({"_id": {"$in": list(review_ids)}}).to_list(None)
        return [
            event
            for document in documents
            if (event := read_rated(document, self._database.project))
        ]
