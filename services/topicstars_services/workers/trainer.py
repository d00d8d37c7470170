"""The trainer: trains when it is due, announces the active version and re-sends stored reviews."""

import asyncio
import math
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Final

import structlog
from pymongo.errors import ConnectionFailure

from topicstars.model import Model
from topicstars.options import Seeds
from topicstars_services.environment import Environment
from topicstars_services.kafka.clients import KafkaUnavailable
from topicstars_services.monitoring.health import Health, start_monitoring
from topicstars_services.monitoring.logs import describe_error
from topicstars_services.monitoring.running import exit_status
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database, connect
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.registry import Active, Registry
from topicstars_services.versions.announcing import announce_active
from topicstars_services.versions.choosing import apply_settings
from topicstars_services.versions.schedule import Schedule
from topicstars_services.versions.settings import TrainerSettings
from topicstars_services.versions.sweep import sweep
from topicstars_services.versions.training import Training

_REANNOUNCE_SECONDS: Final = 60
_STALL_SECONDS: Final = 300
# A single run stops re-sending after this long, and the next run carries on.
_SINGLE_SWEEP_SECONDS: Final = 300

_Duty = Callable[[], Awaitable[None]]

log = structlog.get_logger()


def run(environment: Environment, once: bool = False) -> None:
    """Blocks until SIGTERM or SIGINT. With `once`, does what is due; status 1 if that failed."""
    settings, kafka, mongo = TrainerSettings(), environment.kafka, environment.mongo
    model = Model.load(settings.model) if settings.model else None
    seeds = settings.read_topics()
    health = start_monitoring("trainer", environment.monitoring)

    async def work() -> bool:
        async with connect(mongo) as database:
            trainer = _Trainer(database, settings, kafka, health, model, seeds)
            return await (trainer.run_once() if once else trainer.run_for_ever())

    with asyncio.Runner() as runner:
        # An ordinary exit would wait for the training thread, which nothing can interrupt.
        os._exit(runner.run(exit_status(work())))


class _Trainer:
    def __init__(
        self,
        database: Database,
        settings: TrainerSettings,
        kafka: KafkaSettings,
        health: Health,
        model: Model | None,
        seeds: Seeds | None,
    ) -> None:
        self._database, self._settings, self._kafka = database, settings, kafka
        self._health, self._model, self._seeds = health, model, seeds
        self._registry = Registry(database)
        self._training = Training(database, settings, seeds, _log_step)
        self._schedule = Schedule(database, settings, kafka, self._training)
        self._has_applied_settings = False
        self._announced: Active | None = None
        self._announced_at = -math.inf
        self._blocked: set[_Duty] = set()

    async def run_once(self) -> bool:
        self._health.ready = True
        await self._learn()
        while self._schedule.is_settling:
            await asyncio.sleep(self._settings.trainer_poll_seconds)
            await self._learn()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._sweep(), _SINGLE_SWEEP_SECONDS)
        return not self._schedule.has_failed

    async def run_for_ever(self) -> bool:
        """The duties run side by side, so a rollback is announced even in mid-training."""
        try:
            async with asyncio.TaskGroup() as duties:
                for duty in (self._learn, self._announce, self._sweep):
                    duties.create_task(self._repeat(duty))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return True

    async def _repeat(self, duty: _Duty) -> None:
        while True:
            try:
                await duty()
                self._blocked.discard(duty)
            except (ConnectionFailure, KafkaUnavailable) as error:
                if not self._blocked:
                    server = "MongoDB" if isinstance(error, ConnectionFailure) else "Kafka"
                    log.warning("paused", waiting_for=server, error=describe_error(error))
                self._blocked.add(duty)
            self._health.ready = not self._blocked
            self._health.alive_until = time.monotonic() + _STALL_SECONDS
            await asyncio.sleep(self._settings.trainer_poll_seconds)

    async def _learn(self) -> None:
        async with self._training.lease.held():
            if not self._has_applied_settings:
                effort = self._settings.effort
                await apply_settings(self._registry, self._model, self._seeds, effort)
                if not await self._registry.active():
                    await Corpus(self._database).admit_readable()
                self._has_applied_settings = True
                await self._announce()
            await self._schedule.train_if_due()
        await self._announce()

    async def _announce(self) -> None:
        is_recent = time.monotonic() - self._announced_at < _REANNOUNCE_SECONDS
        if is_recent and await self._registry.active() == self._announced:
            return
        active = await announce_active(self._registry, self._kafka)
        if active and active != self._announced:
            log.info("active model", version=active["version"], activation=active["activation"])
        self._announced, self._announced_at = active, time.monotonic()

    async def _sweep(self) -> None:
        await sweep(self._database, self._settings, self._kafka)


def _log_step(step: str) -> None:
    log.info("training", step=step)
