"""The models that a worker holds: the active one, and any that a review is stamped with."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Final

import structlog
from aiokafka import AIOKafkaConsumer
from aiokafka.errors import KafkaError

from topicstars.model import Model
from topicstars_services.kafka.announcements import Announcement, latest, read_active
from topicstars_services.kafka.clients import open_reader
from topicstars_services.monitoring import metrics
from topicstars_services.monitoring.health import Health
from topicstars_services.store.connection import connect
from topicstars_services.store.registry import Registry
from topicstars_services.stream.model_cache import ModelCache
from topicstars_services.stream.retrying import keep_trying
from topicstars_services.stream.runner import Stage

_VERSIONS_IN_MEMORY: Final = 3
_LOADING_SECONDS: Final = 3

log = structlog.get_logger()


class Models:
    def __init__(self, stage: str, cache: ModelCache, health: Health) -> None:
        self._stage, self._cache, self._health = stage, cache, health
        self._loading = lru_cache(_VERSIONS_IN_MEMORY)(self._start_loading)
        self._announced: Announcement | None = None
        self._active: tuple[Model, int] | None = None
        self._swap: asyncio.Task[None] | None = None
        self._swapped = asyncio.Event()
        self._swap_is_new = False

    async def active(self) -> tuple[Model, int]:
        """The model to stamp with, and its activation. Pauses until there is one.

        While a newer version will not load, the one before it goes on serving.
        """
        if self._swap and self._swap_is_new:
            self._swap_is_new = False
            await asyncio.wait([self._swap], timeout=_LOADING_SECONDS)
        while self._active is None:
            with self._health.waiting("a first model", expected=self._announced is None):
                await self._swapped.wait()
        return self._active

    async def stamped(self, version: str) -> Model:
        """Pauses until that very version is at hand."""
        loading = self._loading(version)
        if not loading.done():
            await asyncio.wait([loading], timeout=_LOADING_SECONDS)
        if loading.done():
            return loading.result()
        with self._health.waiting(f"model {version}"):
            return await loading

    def take_up(self, announcement: Announcement | None) -> None:
        if announcement and announcement != self._announced:
            self._announced, self._swap_is_new = announcement, True
            self._swap = asyncio.create_task(self._swap_to(announcement))

    async def follow(self, reader: AIOKafkaConsumer) -> None:
        while True:
            record = await keep_trying(reader.getone, KafkaError, "read the model announcements")
            self.take_up(latest(self._announced, [record]))

    def _start_loading(self, version: str) -> asyncio.Task[Model]:
        return asyncio.create_task(self._cache.load(version))

    async def _swap_to(self, announcement: Announcement) -> None:
        model = await self._loading(announcement.version)
        if announcement != self._announced:
            return
        self._active = model, announcement.activation
        self._swapped.set()
        metrics.MODEL.clear()
        metrics.MODEL.labels(self._stage, model.version).set(1)
        metrics.MODEL_ACTIVATED.labels(self._stage).set(announcement.activated_at.timestamp())
        log.info("took up a model", version=model.version, activation=announcement.activation)


@asynccontextmanager
async def open_models(stage: Stage) -> AsyncIterator[Models]:
    """Every worker reads every announcement, so this reader belongs to no group."""
    environment, kafka = stage.environment, stage.environment.kafka
    async with (
        connect(environment.mongo) as database,
        open_reader(kafka, kafka.topics.models) as reader,
    ):
        cache = ModelCache(environment.stage.model_cache, Registry(database))
        models = Models(stage.name, cache, stage.health)
        models.take_up(await read_active(reader))
        following = asyncio.create_task(models.follow(reader))
        try:
            yield models
        finally:
            following.cancel()
