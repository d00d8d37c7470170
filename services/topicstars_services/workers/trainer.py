"""The trainer: trains when it is due, announces the active version and re-sends stored reviews."""

import asyncio
import math
import os
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import closing, contextmanager
from typing import Any, Final

import structlog
from pymongo.errors import ConnectionFailure
from structlog.contextvars import bind_contextvars

from topicstars.events import DEFAULT_PROJECT
from topicstars.model import Model
from topicstars.options import Seeds
from topicstars_services.environment import Environment
from topicstars_services.kafka.clients import KafkaUnavailable
from topicstars_services.monitoring.health import Health, start_monitoring
from topicstars_services.monitoring.logs import describe_error
from topicstars_services.monitoring.running import exit_status
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database, connect
from topicstars_services.store.projects import Project, Projects, for_each_project
from topicstars_services.versions.deleting import finish_deletions
from topicstars_services.versions.duties import Duties
from topicstars_services.versions.settings import TrainerSettings
from topicstars_services.versions.turns import Turns

_RESTART_SECONDS: Final = 30
_TIDY_SECONDS: Final = 600
_STALL_SECONDS: Final = 300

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
    """Every duty of every project runs side by side, so a rollback is announced in mid-training."""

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
        self._turns = Turns()
        self._blocked: set[_Duty] = set()
        self._tidied: list[Project] = []
        self._tidied_at = -math.inf

    async def run_once(self) -> bool:
        self._health.ready = True
        await self._tidy()
        projects = await Projects(self._database).live()
        return all(await asyncio.gather(*map(self._serve_once, projects)))

    async def run_for_ever(self) -> bool:
        await _side_by_side(self._repeat(self._tidy), for_each_project(self._database, self._serve))
        return True

    def _duties(self, database: Database) -> Duties:
        bind_contextvars(project=database.project)
        given = (self._model, self._seeds) if database.project == DEFAULT_PROJECT else (None, None)
        return Duties(database, self._settings, self._kafka, self._turns, *given)

    async def _serve_once(self, database: Database) -> bool:
        with _kept_apart(database):
            return await self._duties(database).run_once()
        return False

    async def _serve(self, database: Database) -> None:
        while True:
            duties = self._duties(database)
            with _kept_apart(database), closing(duties):
                await _side_by_side(
                    *map(self._repeat, (duties.learn, duties.announce, duties.sweep))
                )
            await asyncio.sleep(_RESTART_SECONDS)

    async def _repeat(self, duty: _Duty) -> None:
        try:
            while True:
                await self._attempt(duty)
                self._health.ready = not self._blocked
                self._health.alive_until = time.monotonic() + _STALL_SECONDS
                await asyncio.sleep(self._settings.trainer_poll_seconds)
        finally:
            self._blocked.discard(duty)

    async def _attempt(self, duty: _Duty) -> None:
        try:
            await duty()
            self._blocked.discard(duty)
        except (ConnectionFailure, KafkaUnavailable) as error:
            if not self._blocked:
                server = "MongoDB" if isinstance(error, ConnectionFailure) else "Kafka"
                log.warning("paused", waiting_for=server, error=describe_error(error))
            self._blocked.add(duty)

    async def _tidy(self) -> None:
        """Announces the projects, and removes what deleted ones have left behind."""
        projects = Projects(self._database)
        entries = await projects.entries()
        if entries != self._tidied or (
            entries and time.monotonic() > self._tidied_at + _TIDY_SECONDS
        ):
            await finish_deletions(self._database, self._kafka)
            self._tidied, self._tidied_at = entries, time.monotonic()
        elif any(entry["cutoff"] for entry in entries):
            await projects.drop_deleted()


@contextmanager
def _kept_apart(database: Database) -> Iterator[None]:
    """A fault in one project does not end the others' work. The default one's ends the process."""
    try:
        yield
    except Exception:
        if database.project == DEFAULT_PROJECT:
            raise
        log.exception("failed in one project")


async def _side_by_side(*work: Coroutine[Any, Any, None]) -> None:
    try:
        async with asyncio.TaskGroup() as tasks:
            for part in work:
                tasks.create_task(part)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
