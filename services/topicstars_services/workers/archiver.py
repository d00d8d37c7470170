"""The archiver: keeps each review's latest text and rating in MongoDB."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Final

import bson
import orjson
from pydantic import TypeAdapter
from pymongo.errors import ConnectionFailure

from topicstars.errors import InvalidReview
from topicstars_services.environment import Environment
from topicstars_services.kafka.messages import LaterFormat, Record, decode
from topicstars_services.store.connection import connect
from topicstars_services.store.document import ReviewContent, content_of
from topicstars_services.store.reviews import ReviewStore
from topicstars_services.stream.erasures import open_erasures
from topicstars_services.stream.failures import read_each, stop_unless_sound
from topicstars_services.stream.retrying import keep_trying
from topicstars_services.stream.rivals import find_doubtful_losers
from topicstars_services.stream.runner import Handler, Outcome, Stage, run_stage
from topicstars_services.stream.trial import try_sound_review

_CONTENT: Final = TypeAdapter(ReviewContent)


def run(environment: Environment) -> None:
    run_stage("archiver", _open_archiver, environment)


@dataclass(frozen=True)
class _Archiver:
    """Its methods return only when MongoDB has answered, however long it is down."""

    _stage: Stage
    _store: ReviewStore

    async def prepare(self) -> None:
        await self._patiently(self._store.create_indexes)
        await self._patiently(self._restore_erasures)

    async def handle(self, records: Sequence[Record]) -> Outcome:
        batch, failures = read_each(self._read, records)
        await stop_unless_sound(failures, lambda: _content(orjson.loads(try_sound_review().value)))
        await self._patiently(partial(self._write, [content for _, content in batch]))
        return Outcome(failures=failures)

    async def _write(self, contents: list[ReviewContent]) -> None:
        stored = await self._store.sequences(content["_id"] for content in contents)
        raw = self._stage.environment.kafka.topics.raw
        # Reported first, as the write replaces the evidence.
        await self._stage.outlet.report(
            await find_doubtful_losers(contents, stored, self._store, raw)
        )
        await self._store.write(contents, stored)

    async def _restore_erasures(self) -> None:
        """Tells Kafka of the erasures that only MongoDB knows, as on a new cluster."""
        async with open_erasures(self._stage.environment.kafka) as erasures:
            async for review_ids in self._store.erased():
                await erasures.add(set(review_ids) - await erasures.among(review_ids))

    async def _patiently(self, action: Callable[[], Awaitable[None]]) -> None:
        pause = self._stage.health.waiting("MongoDB")
        await keep_trying(action, ConnectionFailure, "reach MongoDB", pause)

    def _read(self, record: Record) -> ReviewContent:
        try:
            return _content(decode(record))
        except LaterFormat as error:
            if record.topic == self._stage.environment.kafka.topics.rated:
                raise InvalidReview(str(error)) from None
            raise


@asynccontextmanager
async def _open_archiver(stage: Stage) -> AsyncIterator[Handler]:
    async with connect(stage.environment.mongo) as database:
        archiver = _Archiver(stage, ReviewStore(database))
        await archiver.prepare()
        yield archiver.handle


def _content(event: Any) -> ReviewContent:
    # Anyone may write to a public topic, and one misshapen document would break every reader.
    content = _CONTENT.validate_python(content_of(event), strict=True)
    bson.encode(content)
    return content
