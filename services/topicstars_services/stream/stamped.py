"""The stages after the tagger, which use the model version that each review is stamped with."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any, Final

from pydantic import TypeAdapter

from topicstars.model import Model
from topicstars_services.kafka.announcements import Version
from topicstars_services.kafka.messages import Output, Record, decode, encode
from topicstars_services.monitoring.health import Health
from topicstars_services.stream.failures import attempt, read_each
from topicstars_services.stream.models import open_models
from topicstars_services.stream.runner import Handler, Outcome, run_stage

StampedStage = Callable[[list[Any], Model | None], Sequence[Mapping[str, Any]]]

_STAMP: Final[TypeAdapter[str | None]] = TypeAdapter(Version | None)


def run_stamped_stage(stage: str, work: StampedStage, target: str) -> None:
    @asynccontextmanager
    async def open_handler(health: Health) -> AsyncIterator[Handler]:
        async def handle(records: Sequence[Record]) -> Outcome:
            batch, unreadable = read_each(_read_stamped, records)
            versions = {event["model_version"] for _, event in batch} - {None}
            needed = {version: await models.stamped(version) for version in versions}

            def apply(events: list[Any]) -> list[Output]:
                return [
                    encode(target, result)
                    for version, run in groupby(events, itemgetter("model_version"))
                    for result in work(list(run), needed.get(version))
                ]

            outputs, failures = await asyncio.to_thread(attempt, apply, batch)
            return Outcome(outputs, unreadable + failures)

        async with open_models(stage, health) as models:
            yield handle

    run_stage(stage, open_handler)


def _read_stamped(record: Record) -> Any:
    event = decode(record)
    _STAMP.validate_python(event["model_version"])
    return event
