"""The tagger: gives passages their topics, and stamps each review with the active model."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from topicstars import stages
from topicstars.events import Cleaned
from topicstars_services.kafka.messages import Output, Record, decode, encode
from topicstars_services.monitoring.health import Health
from topicstars_services.settings import KafkaSettings
from topicstars_services.stream.failures import attempt, read_each
from topicstars_services.stream.models import open_models
from topicstars_services.stream.runner import Handler, Outcome, run_stage


def run() -> None:
    run_stage("tagger", _open_tagger)


@asynccontextmanager
async def _open_tagger(health: Health) -> AsyncIterator[Handler]:
    target = KafkaSettings().topics.tagged

    async def handle(records: Sequence[Record]) -> Outcome:
        model, activation = await models.active()

        def tag(events: list[Cleaned]) -> list[Output]:
            return [encode(target, event) for event in stages.tag(events, model, activation)]

        batch, unreadable = read_each(decode, records)
        outputs, failures = await asyncio.to_thread(attempt, tag, batch)
        return Outcome(outputs, unreadable + failures)

    async with open_models("tagger", health) as models:
        yield handle
