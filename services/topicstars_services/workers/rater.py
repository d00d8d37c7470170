"""The rater: turns scored passages into stars per topic, and keeps people's corrections."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from aiokafka.errors import KafkaError

from topicstars import stages
from topicstars.events import Rated
from topicstars.model import Model
from topicstars_services.environment import Environment
from topicstars_services.kafka.messages import Record
from topicstars_services.store.notes import settled
from topicstars_services.stream.corrections import open_notes
from topicstars_services.stream.relay import relayed_in
from topicstars_services.stream.retrying import keep_trying
from topicstars_services.stream.runner import Handler, Outcome, Stage, run_stage
from topicstars_services.stream.steps import open_stamped


def run(environment: Environment) -> None:
    run_stage("rater", _open_rater, environment)


@asynccontextmanager
async def _open_rater(stage: Stage) -> AsyncIterator[Handler]:
    kafka = stage.environment.kafka

    def rate(events: list[Any], model: Model | None) -> list[Rated]:
        return [relayed_in(e) or corrected(stages.rate([e], model)[0], model) for e in events]

    def corrected(event: Rated, model: Model | None) -> Rated:
        note = notes.get(stage.directory.key(event["project"], event["review_id"]))
        return settled(event, note, model.topics if model else ())

    async def handle(records: Sequence[Record]) -> Outcome:
        await keep_trying(notes.refresh, KafkaError, "read the corrections")
        return await step(records)

    async with open_notes(kafka) as notes, open_stamped(rate, kafka.topics.rated, stage) as step:
        yield handle
