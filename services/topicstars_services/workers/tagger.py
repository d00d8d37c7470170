"""The tagger: gives passages their topics, and stamps each review with its project's model."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from topicstars import stages
from topicstars.events import Cleaned
from topicstars_services.environment import Environment
from topicstars_services.kafka.messages import decode, project_of
from topicstars_services.stream.models import open_models
from topicstars_services.stream.runner import Handler, Stage, run_stage
from topicstars_services.stream.steps import Arguments, Step


def run(environment: Environment) -> None:
    run_stage("tagger", _open_tagger, environment)


@asynccontextmanager
async def _open_tagger(stage: Stage) -> AsyncIterator[Handler]:
    target = stage.environment.kafka.topics.tagged

    async def active_model(events: list[Cleaned]) -> list[Arguments | None]:
        active = {project: await models.active(project) for project in set(map(project_of, events))}
        # An erasure needs no model, so it is never passed over.
        return [
            active[project_of(event)] or ((None,) if event["status"] == "deleted" else None)
            for event in events
        ]

    async with open_models(stage) as models:
        yield Step(stage.directory, decode, stages.tag, target, active_model).handle
