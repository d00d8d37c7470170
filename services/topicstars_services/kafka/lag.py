"""How far a consumer group is behind, as the brokers see it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Final, NamedTuple

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import BrokerResponseError, GroupCoordinatorNotAvailableError

from topicstars_services.kafka.clients import open_admin, open_reader
from topicstars_services.settings import KafkaSettings

_TRIES: Final = 50


class Progress(NamedTuple):
    committed: int
    end: int

    @property
    def lag(self) -> int:
        return max(0, self.end - self.committed)


@dataclass(frozen=True)
class GroupProbe:
    _admin: AIOKafkaAdminClient
    _reader: AIOKafkaConsumer

    async def progress(self, group: str, topics: Sequence[str]) -> dict[TopicPartition, Progress]:
        """Messages that have expired count as committed."""
        partitions = [p for p in self._reader.assignment() if p.topic in topics]
        commits, starts, ends = await asyncio.gather(
            self._commits(group, partitions),
            self._reader.beginning_offsets(partitions),
            self._reader.end_offsets(partitions),
        )
        return {p: Progress(max(commits[p], starts[p]), ends[p]) for p in partitions}

    async def lag(self, group: str, topics: Sequence[str]) -> int:
        return sum(progress.lag for progress in (await self.progress(group, topics)).values())

    async def members(self, group: str) -> int:
        [response] = await self._admin.describe_consumer_groups([group])
        return len(response.to_object()["groups"][0]["members"])

    async def _commits(self, group: str, wanted: list[TopicPartition]) -> dict[TopicPartition, int]:
        # A broker that has just started needs a moment to load its groups.
        for _ in range(_TRIES):
            try:
                commits = await self._admin.list_consumer_group_offsets(group, partitions=wanted)
                if len(commits) == len(wanted):
                    return {partition: commit.offset for partition, commit in commits.items()}
            except BrokerResponseError as error:
                if not error.retriable:
                    raise
            await asyncio.sleep(0.2)
        raise GroupCoordinatorNotAvailableError(group)


@asynccontextmanager
async def open_probe(settings: KafkaSettings, *topics: str) -> AsyncIterator[GroupProbe]:
    """A probe for the groups that read `topics`."""
    async with (
        open_admin(settings) as admin,
        open_reader(settings, *topics, from_beginning=False) as reader,
    ):
        reader.pause(*reader.assignment())
        yield GroupProbe(admin, reader)
