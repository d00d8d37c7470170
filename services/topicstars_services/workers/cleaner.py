"""The cleaner: validates users' records, and splits each review into passages."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import orjson

from topicstars import stages
from topicstars_services.environment import Environment
from topicstars_services.kafka.announcements import read_active
from topicstars_services.kafka.clients import open_reader
from topicstars_services.kafka.messages import Record
from topicstars_services.stream.erasures import deleted_events
from topicstars_services.stream.intake import read_review
from topicstars_services.stream.runner import Handler, Outcome, Stage, run_stage
from topicstars_services.stream.steps import Step


def run(environment: Environment) -> None:
    run_stage("cleaner", _open_cleaner, environment)


@asynccontextmanager
async def _open_cleaner(stage: Stage) -> AsyncIterator[Handler]:
    kafka, has_model = stage.environment.kafka, False
    step = Step(read_review, stages.clean, kafka.topics.cleaned)

    async def handle(records: Sequence[Record]) -> Outcome:
        nonlocal has_model
        outputs, failures = await step.handle(records)
        has_model = has_model or await read_active(announcements) is not None
        if not has_model:
            # The tagger is paused, so erasures go round it. They also follow in order, later.
            erasures = [orjson.loads(o.value)["review"] for o in outputs if o.is_erasure]
            outputs = [*outputs, *deleted_events(kafka.topics, erasures)]
        return Outcome(outputs, failures)

    async with open_reader(kafka, kafka.topics.models) as announcements:
        yield handle
