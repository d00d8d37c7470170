"""Keeps a worker's health and lag up to date, from what the brokers say it has committed."""

import asyncio
import time
from typing import Final

import structlog
from aiokafka import TopicPartition
from aiokafka.errors import KafkaError

from topicstars_services.environment import Environment
from topicstars_services.kafka.lag import Progress, open_probe
from topicstars_services.monitoring import metrics
from topicstars_services.monitoring.health import Health
from topicstars_services.stream.app import BatchApp

_CHECK_SECONDS: Final = 2
_ANSWER_SECONDS: Final = 10

log = structlog.get_logger()


async def watch_commits(
    stage: str, environment: Environment, app: BatchApp, health: Health
) -> None:
    """Runs for ever. With Kafka down the worker is unready but alive: a restart would not help."""
    kafka = environment.kafka
    patience, sources = environment.stage.stall_seconds, kafka.topics.read_by[stage]
    stuck_since: dict[tuple[TopicPartition, int], float] = {}
    async with open_probe(kafka, *sources) as probe:
        await app.consumer.can_resume_flow.wait()
        log.info("joined the consumer group", group=kafka.group(stage))
        while True:
            progress: dict[TopicPartition, Progress] = {}
            try:
                async with asyncio.timeout(_ANSWER_SECONDS):
                    progress = await probe.progress(kafka.group(stage), sources)
            except (KafkaError, TimeoutError):
                log.warning("Kafka does not answer")
            health.ready = bool(progress)
            now, assigned = time.monotonic(), app.consumer.assignment()
            lagging = {tp: p for tp, p in progress.items() if p.lag and tp in assigned}
            places = [] if health.waiting_for else [(tp, p.committed) for tp, p in lagging.items()]
            stuck_since = {place: stuck_since.get(place, now) for place in places}
            oldest = min(stuck_since.values(), default=now)
            health.alive_until = oldest + patience
            metrics.COMMIT_STALL.labels(stage).set(now - oldest)
            metrics.LAG.labels(stage).set(sum(p.lag for p in lagging.values()))
            await asyncio.sleep(_CHECK_SECONDS)
