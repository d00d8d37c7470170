"""The cleaner: validates users' records, and splits each review into passages."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import orjson

from topicstars import stages
from topicstars.events import DEFAULT_PROJECT
from topicstars_services.environment import Environment
from topicstars_services.kafka.messages import Record
from topicstars_services.stream.erasures import deleted_events
from topicstars_services.stream.intake import read_review
from topicstars_services.stream.runner import Handler, Outcome, Stage, run_stage
from topicstars_services.stream.steps import Step


def run(environment: Environment) -> None:
    run_stage("cleaner", _open_cleaner, environment)


@asynccontextmanager
async def _open_cleaner(stage: Stage) -> AsyncIterator[Handler]:
    topics = stage.environment.kafka.topics
    step = Step(stage.directory, read_review, stages.clean, topics.cleaned)

    async def handle(records: Sequence[Record]) -> Outcome:
        outputs, failures = await step.handle(records)
        if not stage.directory.active(DEFAULT_PROJECT):
            # The tagger may be paused, so erasures go round it. They also follow in order, later.
            waiting = [o for o in outputs if o.is_erasure and o.project == DEFAULT_PROJECT]
            erasures = [orjson.loads(output.value)["review"] for output in waiting]
            outputs = [*outputs, *deleted_events(topics, erasures)]
        return Outcome(outputs, failures)

    yield handle
