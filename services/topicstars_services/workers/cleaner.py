"""The cleaner: validates users' records, and splits each review into passages."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from topicstars import stages
from topicstars.events import Review
from topicstars_services.kafka.announcements import read_active
from topicstars_services.kafka.clients import open_reader
from topicstars_services.kafka.messages import Output, Record, encode
from topicstars_services.monitoring.health import Health
from topicstars_services.settings import KafkaSettings
from topicstars_services.stream.failures import attempt, read_each
from topicstars_services.stream.intake import read_review
from topicstars_services.stream.runner import Handler, Outcome, run_stage


def run() -> None:
    run_stage("cleaner", _open_cleaner)


@asynccontextmanager
async def _open_cleaner(_health: Health) -> AsyncIterator[Handler]:
    kafka = KafkaSettings()
    topics, has_model = kafka.topics, False

    def clean(reviews: list[Review]) -> list[Output]:
        cleaned = stages.clean(reviews)
        outputs = [encode(topics.cleaned, event) for event in cleaned]
        if not has_model:
            # The tagger is paused, so erasures go round it. They also follow in order, later.
            erasures = [event for event in cleaned if event["status"] == "deleted"]
            rated = stages.rate(stages.score(stages.tag(erasures, None), None), None)
            outputs += [encode(topics.rated, event) for event in rated]
        return outputs

    async def handle(records: Sequence[Record]) -> Outcome:
        nonlocal has_model
        has_model = has_model or await read_active(announcements) is not None
        batch, invalid = read_each(read_review, records)
        outputs, failures = await asyncio.to_thread(attempt, clean, batch)
        return Outcome(outputs, invalid + failures)

    async with open_reader(kafka, topics.models) as announcements:
        yield handle
