"""The archiver: keeps each review's latest text and rating in MongoDB."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Final

from pydantic import TypeAdapter
from pymongo.errors import ConnectionFailure

from topicstars_services.kafka.messages import Record, decode
from topicstars_services.monitoring.health import Health
from topicstars_services.store.connection import connect
from topicstars_services.store.document import ReviewContent, content_of
from topicstars_services.store.reviews import ReviewStore
from topicstars_services.store.settings import MongoSettings
from topicstars_services.stream.failures import read_each
from topicstars_services.stream.runner import Handler, Outcome, run_stage

_RETRY_SECONDS: Final = 1
_CONTENT: Final = TypeAdapter(ReviewContent)


def run() -> None:
    run_stage("archiver", partial(_open_archiver, MongoSettings()))


class _Archiver:
    def __init__(self, store: ReviewStore, health: Health) -> None:
        self._store = store
        self._health = health
        self._indexed = False

    async def handle(self, records: Sequence[Record]) -> Outcome:
        """Returns only when MongoDB has the batch, however long it is down."""
        batch, failures = read_each(_read, records)
        contents = [content for _, content in batch]
        if not await self._try_to_write(contents):
            with self._health.waiting("MongoDB"):
                while not await self._try_to_write(contents):  # noqa: ASYNC110
                    await asyncio.sleep(_RETRY_SECONDS)
        return Outcome(failures=failures)

    async def _try_to_write(self, contents: list[ReviewContent]) -> bool:
        with suppress(ConnectionFailure):
            if not self._indexed:
                await self._store.create_indexes()
                self._indexed = True
            await self._store.write(contents)
            return True
        return False


@asynccontextmanager
async def _open_archiver(settings: MongoSettings, health: Health) -> AsyncIterator[Handler]:
    async with connect(settings) as database:
        yield _Archiver(ReviewStore(database), health).handle


def _read(record: Record) -> ReviewContent:
    # Anyone may write to a public topic, and one misshapen document would break every reader.
    return _CONTENT.validate_python(content_of(decode(record)), strict=True)
