"""The alerter: watches every project for rising complaints, and delivers its alerts."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Final

import structlog
from pymongo.errors import ConnectionFailure

from topicstars.events import DEFAULT_PROJECT
from topicstars_services.alerting.delivery import send_to_kafka, send_to_webhook
from topicstars_services.alerting.settings import AlerterSettings
from topicstars_services.alerting.watching import Watch
from topicstars_services.environment import Environment
from topicstars_services.following.files import folder_of, remove_deleted
from topicstars_services.following.follower import Follower
from topicstars_services.kafka.clients import KafkaUnavailable
from topicstars_services.monitoring.health import Health, start_monitoring
from topicstars_services.monitoring.running import exit_status
from topicstars_services.store.connection import Database, connect
from topicstars_services.store.lease import Lease
from topicstars_services.store.projects import for_each_project

_POLL_SECONDS: Final = 1
_RETRY_SECONDS: Final = 3

log = structlog.get_logger()


def run(environment: Environment) -> None:
    """Blocks until SIGTERM or SIGINT."""
    settings = AlerterSettings()
    health = start_monitoring("alerter", environment.monitoring)

    async def work() -> bool:
        async with connect(environment.mongo) as database:
            folder = folder_of(environment.stage.model_cache, "alerter")
            serve = partial(_serve, environment, settings, health)
            await for_each_project(database, serve, partial(remove_deleted, database, folder))
        return True

    sys.exit(asyncio.run(exit_status(work())))


async def _serve(
    environment: Environment, settings: AlerterSettings, health: Health, database: Database
) -> None:
    """The duties run side by side, so neither a dead webhook nor Kafka holds up the others."""
    follower = Follower(database, environment.stage.model_cache, "alerter")
    watch = Watch(database, follower, settings)
    duties: dict[str, Callable[[], Awaitable[None]]] = {
        "check": watch.check,
        "kafka": partial(send_to_kafka, database, environment.kafka),
    }
    if settings.webhook_url:
        duties["webhook"] = partial(send_to_webhook, database, settings)
    async with asyncio.TaskGroup() as tasks:
        is_default = database.project == DEFAULT_PROJECT
        tasks.create_task(follower.follow(health if is_default else Health()))
        for name, duty in duties.items():
            lease = Lease(database, environment.stage.session_seconds, f"alerter_{name}")
            tasks.create_task(_repeat(duty, lease))


async def _repeat(duty: Callable[[], Awaitable[None]], lease: Lease) -> None:
    """Of several alerters one does the duty, and the others stand by."""
    while True:
        try:
            async with lease.held():
                while await lease.renew():
                    await duty()
                    await asyncio.sleep(_POLL_SECONDS)
        except (ConnectionFailure, KafkaUnavailable) as error:
            is_kafka = isinstance(error, KafkaUnavailable)
            cause = str(error) if is_kafka else type(error).__name__
            log.warning("paused", waiting_for="Kafka" if is_kafka else "MongoDB", error=cause)
        await asyncio.sleep(_RETRY_SECONDS)
