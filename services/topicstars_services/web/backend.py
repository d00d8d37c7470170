"""What the web service asks of Kafka, the registry and the active model."""

import asyncio
import time
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final, TypeVar

from aiokafka import AIOKafkaProducer

from topicstars.events import Rated
from topicstars.intake import parse_review
from topicstars.ordering import Arrival
from topicstars.stages import run_all
from topicstars_services.following.follower import Follower
from topicstars_services.kafka.clients import KafkaUnavailable, open_producer
from topicstars_services.monitoring.health import Health
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database
from topicstars_services.store.corrections import Corrections
from topicstars_services.store.outdated import Outdated
from topicstars_services.store.registry import Registry
from topicstars_services.store.trainer_status import TrainerStatus, read_trainer_status
from topicstars_services.stream.intake import publish_reviews
from topicstars_services.stream.status import StreamStatus, read_status
from topicstars_services.versions.accuracy import Examiner
from topicstars_services.versions.announcing import announce_active
from topicstars_services.versions.checking import CheckQueue
from topicstars_services.versions.restoring import lacking_restored
from topicstars_services.web.feed import Feed
from topicstars_services.web.topics import TopicEdit

_KAFKA_SECONDS: Final = 10
_STATUS_SECONDS: Final = 2

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Edited:
    """If Kafka is down, `announced` is false, and workers hear of the version from the trainer."""

    model_version: str
    announced: bool


class Backend:
    """Connects to Kafka only when a request needs it. `resources` closes the connection."""

    def __init__(
        self, database: Database, kafka: KafkaSettings, cache: Path, resources: AsyncExitStack
    ) -> None:
        self.follower = Follower(database, cache, "web", searchable=True)
        self.feed = Feed(database.project)
        self.follower.listeners.append(self.feed.publish)
        self.registry = Registry(database)
        self.database = database
        self.corrections = Corrections(database)
        self.queue = CheckQueue(database)
        self.examiner = Examiner(database)
        self._kafka = kafka
        self._resources = resources
        self._producer: AIOKafkaProducer | None = None
        self._connecting = asyncio.Lock()
        self._rating = asyncio.Lock()
        self._status: asyncio.Task[StreamStatus] | None = None
        self._status_expires = 0.0

    async def follow(self, health: Health) -> None:
        """Keeps up with MongoDB until it is cancelled."""
        await self.follower.follow(health)

    async def publish(self, reviews: Sequence[Mapping[str, Any]]) -> None:
        """Returns only once Kafka has them all."""
        producer = await _in_time(self._connected_producer())
        await _in_time(publish_reviews(producer, self._kafka.topics, reviews))

    async def try_review(self, text: str) -> Rated:
        review = parse_review(
            {"project": self.database.project, "review_id": "trial", "text": text}, Arrival()
        )
        model = await self.queue.active_model.get()
        async with self._rating:
            return (await asyncio.to_thread(run_all, [review], model))[0]

    async def edit_topics(self, edit: TopicEdit) -> Edited:
        active = await self.registry.edit(**edit.model_dump())
        await self.follower.read_catalogue()
        try:
            await _in_time(announce_active(self.registry, self._kafka))
        except KafkaUnavailable:
            return Edited(active["version"], announced=False)
        return Edited(active["version"], announced=True)

    async def lacks_ratings(self) -> bool:
        """Say whether stored ratings have yet to catch up with a restored topic."""
        if not (active := await self.registry.active()):
            return False
        others = await Outdated(self.database).versions_besides(active["version"])
        return bool(others and await lacking_restored(self.registry, active["version"], others))

    async def stream_status(self) -> StreamStatus:
        """All who ask within a moment share one reading."""
        if not self._status or time.monotonic() > self._status_expires:
            self._status = asyncio.create_task(
                _in_time(read_status(self._kafka, self.database.project))
            )
            self._status_expires = time.monotonic() + _STATUS_SECONDS
        return await asyncio.shield(self._status)

    async def trainer_status(self) -> TrainerStatus | None:
        return await read_trainer_status(self.database)

    async def _connected_producer(self) -> AIOKafkaProducer:
        async with self._connecting:
            if not self._producer:
                opening = open_producer(self._kafka, self._kafka.topics.raw)
                self._producer = await self._resources.enter_async_context(opening)
        return self._producer


async def _in_time(call: Awaitable[T]) -> T:
    try:
        return await asyncio.wait_for(call, _KAFKA_SECONDS)
    except TimeoutError:
        raise KafkaUnavailable(f"Kafka did not answer within {_KAFKA_SECONDS} seconds") from None
