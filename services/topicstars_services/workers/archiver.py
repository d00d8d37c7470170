"""The archiver: keeps each review's latest text and rating in MongoDB, and relays corrections."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Final

import bson
import orjson
from pydantic import TypeAdapter
from pymongo.errors import ConnectionFailure, OperationFailure

from topicstars.errors import InvalidReview
from topicstars.events import DEFAULT_PROJECT
from topicstars.project import from_label
from topicstars_services.environment import Environment
from topicstars_services.kafka.keys import kept_key
from topicstars_services.kafka.messages import LaterFormat, Record, decode, project_of
from topicstars_services.store.connection import Database, StoreUnavailable, connect
from topicstars_services.store.corrected import CorrectedReviews
from topicstars_services.store.document import ReviewContent, content_of
from topicstars_services.store.projects import Projects
from topicstars_services.store.reviews import ReviewStore
from topicstars_services.stream.admission import admit
from topicstars_services.stream.corrections import open_notes
from topicstars_services.stream.erasures import open_erasures
from topicstars_services.stream.failures import attempt, stop_unless_sound
from topicstars_services.stream.relay import relay_corrections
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
    _database: Database
    # By label, those whose indexes are known to exist.
    _stores: dict[str, ReviewStore] = field(default_factory=dict)

    async def prepare(self) -> None:
        await self._patiently(partial(self._store, DEFAULT_PROJECT))
        await self._patiently(self._restore_erasures)
        await self._patiently(self._reconcile_corrections)

    async def handle(self, records: Sequence[Record]) -> Outcome:
        directory = self._stage.directory
        events, failures = admit(self._read, records, directory)
        batch, misshapen = attempt(
            lambda some: [(project_of(e), _content(e)) for e in some], events
        )
        failures += misshapen
        by_label = defaultdict(list)
        for project, content in batch:
            by_label[directory.label(project) or ""].append(content)
        await stop_unless_sound(failures, lambda: _content(orjson.loads(try_sound_review().value)))
        for label, contents in by_label.items():
            await self._patiently(partial(self._write_unless_deleted, label, contents))
        if by_label.keys() - {DEFAULT_PROJECT}:
            await directory.refresh()
            if any(map(directory.is_deleted, by_label)):
                await self._patiently(Projects(self._database).drop_deleted)
        return Outcome(failures=failures)

    async def _store(self, label: str) -> ReviewStore:
        if label not in self._stores:
            store = ReviewStore(self._database.of(*from_label(label)))
            await store.create_indexes()
            self._stores[label] = store
        return self._stores[label]

    async def _write_unless_deleted(self, label: str, contents: list[ReviewContent]) -> None:
        try:
            await self._write(await self._store(label), contents)
        except (OperationFailure, StoreUnavailable):
            # MongoDB fails what is under way in a collection that is dropped.
            await self._stage.directory.refresh()
            if not self._stage.directory.is_deleted(label):
                raise

    async def _write(self, store: ReviewStore, contents: list[ReviewContent]) -> None:
        stored = await store.sequences(content["_id"] for content in contents)
        raw = self._stage.environment.kafka.topics.raw
        # Reported first, as the write replaces the evidence.
        await self._stage.outlet.report(await find_doubtful_losers(contents, stored, store, raw))
        await store.write(contents, stored)

    async def _restore_erasures(self) -> None:
        """Tells Kafka of the erasures that only MongoDB knows, as on a new cluster."""
        async with open_erasures(self._stage.environment.kafka) as erasures:
            for database in await Projects(self._database).live():
                async for review_ids in ReviewStore(database).erased():
                    keys = {kept_key(database.label, review_id) for review_id in review_ids}
                    await erasures.add(keys - await erasures.among(keys))

    async def _reconcile_corrections(self) -> None:
        async with open_notes(self._stage.environment.kafka) as notes:
            for database in await Projects(self._database).live():
                await CorrectedReviews(database).reconcile(notes.of_project(database.label))

    async def _patiently(self, action: Callable[[], Awaitable[object]]) -> None:
        pause = self._stage.health.waiting("MongoDB")
        await keep_trying(action, ConnectionFailure, "reach MongoDB", pause)

    def _read(self, record: Record) -> Any:
        try:
            return decode(record)
        except LaterFormat as error:
            if record.topic == self._stage.environment.kafka.topics.rated:
                raise InvalidReview(str(error)) from None
            raise


@asynccontextmanager
async def _open_archiver(stage: Stage) -> AsyncIterator[Handler]:
    async with connect(stage.environment.mongo) as database:
        archiver = _Archiver(stage, database)
        await archiver.prepare()
        relay = asyncio.create_task(relay_corrections(database, stage.environment.kafka))
        try:
            yield archiver.handle
        finally:
            relay.cancel()


def _content(event: Any) -> ReviewContent:
    # Anyone may write to a public topic, and one misshapen document would break every reader.
    content = _CONTENT.validate_python(content_of(event), strict=True)
    bson.encode(content)
    return content
