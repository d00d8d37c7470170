"""What the trainer does for one project: learning, announcing and re-sending."""

import asyncio
import math
import time
from contextlib import suppress
from typing import Final

import structlog

from topicstars.model import Model
from topicstars.options import Seeds
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.registry import Active, Registry
from topicstars_services.versions.announcing import announce_active
from topicstars_services.versions.choosing import apply_settings
from topicstars_services.versions.schedule import Schedule
from topicstars_services.versions.settings import TrainerSettings
from topicstars_services.versions.sweep import sweep
from topicstars_services.versions.training import Superseded, Training
from topicstars_services.versions.turns import Turns

_REANNOUNCE_SECONDS: Final = 60
# A single run stops re-sending after this long, and the next run carries on.
_SINGLE_SWEEP_SECONDS: Final = 300

log = structlog.get_logger()


class Duties:
    def __init__(
        self,
        database: Database,
        settings: TrainerSettings,
        kafka: KafkaSettings,
        turns: Turns,
        model: Model | None,
        seeds: Seeds | None,
    ) -> None:
        self._database, self._settings, self._kafka = database, settings, kafka
        self._turns, self._model, self._seeds = turns, model, seeds
        self._registry = Registry(database)
        self._training = Training(database, settings, seeds, self._note_step)
        self._schedule = Schedule(database, settings, kafka, self._training, turns)
        self._has_applied_settings = self._is_closed = False
        self._announced: Active | None = None
        self._announced_at = -math.inf

    async def run_once(self) -> bool:
        """Does what is due, and says whether that went well."""
        await self.learn()
        while self._schedule.is_settling:
            await asyncio.sleep(self._settings.trainer_poll_seconds)
            await self.learn()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.sweep(), _SINGLE_SWEEP_SECONDS)
        return not self._schedule.has_failed

    async def learn(self) -> None:
        async with self._training.lease.held():
            if not self._has_applied_settings:
                effort = self._settings.training.get("effort")
                await apply_settings(self._registry, self._model, self._seeds, effort)
                if not await self._registry.active():
                    await Corpus(self._database).admit_readable()
                self._has_applied_settings = True
                await self.announce()
            await self._schedule.train_if_due()
        await self.announce()

    async def announce(self) -> None:
        is_recent = time.monotonic() - self._announced_at < _REANNOUNCE_SECONDS
        if is_recent and await self._registry.active() == self._announced:
            return
        active = await announce_active(self._registry, self._kafka)
        if active and active != self._announced:
            log.info("active model", version=active["version"], activation=active["activation"])
        self._announced, self._announced_at = active, time.monotonic()

    async def sweep(self) -> None:
        await sweep(self._database, self._settings, self._kafka, self._turns)

    def close(self) -> None:
        """Ends any training at its next step, since nothing can cancel its thread."""
        self._is_closed = True

    def _note_step(self, step: str) -> None:
        if self._is_closed:
            raise Superseded
        log.info("training", step=step)
