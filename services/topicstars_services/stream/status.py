"""The state of the stream, as Kafka has it."""

import asyncio
from dataclasses import dataclass

from topicstars.events import DEFAULT_PROJECT
from topicstars_services.kafka.announcements import Announcement
from topicstars_services.kafka.directory import open_directory
from topicstars_services.kafka.lag import open_probe
from topicstars_services.settings import KafkaSettings
from topicstars_services.stream.replay_marks import count_pending


@dataclass(frozen=True)
class StageStatus:
    """`lag` counts messages. On an inner topic, one may hold dozens of reviews."""

    stage: str
    workers: int
    lag: int


@dataclass(frozen=True)
class StreamStatus:
    """`dead_letters` counts those that have been neither replayed nor expired."""

    stages: list[StageStatus]
    model: Announcement | None
    dead_letters: int | None


async def read_status(settings: KafkaSettings, project: str = DEFAULT_PROJECT) -> StreamStatus:
    """The model is that of `project`, and the rest is shared. Raises KafkaUnavailable."""
    topics = settings.topics
    async with (
        open_probe(settings, *topics) as probe,
        open_directory(settings) as directory,
    ):

        async def read_stage(stage: str) -> StageStatus:
            group = settings.group(stage)
            lag = await probe.lag(group, topics.read_by[stage])
            return StageStatus(stage, await probe.members(group), lag)

        uncommitted = await probe.lag(settings.replay_group, [topics.dead])
        return StreamStatus(
            stages=await asyncio.gather(*map(read_stage, topics.read_by)),
            model=directory.active(project),
            dead_letters=await count_pending(settings) if uncommitted else 0,
        )
