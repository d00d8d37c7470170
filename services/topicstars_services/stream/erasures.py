"""The `erasures` topic: the id of every erased review, for as long as its project exists.

It is in Kafka, not only in MongoDB, so that ratings can flow while MongoDB is down.
"""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from typing import Final

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

from topicstars import stages
from topicstars.events import Review
from topicstars_services.kafka.clients import (
    Message,
    deliver,
    open_paused,
    open_producer,
    read_to_end,
)
from topicstars_services.kafka.messages import Output, encode
from topicstars_services.settings import KafkaSettings, TopicNames

# Compaction would drop a key with no value.
_VALUE: Final = b'{"format":1}'


class Erasures:
    """Reads the topic only when asked, so a worker that never asks holds no ids.

    A review is named by its `kept_key`.
    """

    def __init__(self, reader: AIOKafkaConsumer, producer: AIOKafkaProducer, topic: str) -> None:
        self._reader, self._producer, self._topic = reader, producer, topic
        self._keys: set[bytes] = set()

    async def add(self, keys: Collection[bytes | None]) -> None:
        """Returns when Kafka has them all."""
        new = set(keys) - self._keys - {None}
        await deliver(self._producer, (Message(self._topic, _VALUE, key) for key in new))

    async def among(self, keys: Collection[bytes | None]) -> set[bytes]:
        """Those of `keys` that any process had added before this call."""
        if any(keys):
            async for records in read_to_end(self._reader):
                for record in records:
                    (self._keys.add if record.value else self._keys.discard)(record.key)
        return self._keys.intersection(keys)


@asynccontextmanager
async def open_erasures(kafka: KafkaSettings) -> AsyncIterator[Erasures]:
    topic = kafka.topics.erasures
    async with (
        open_producer(kafka, topic) as producer,
        open_paused(kafka, topic) as reader,
    ):
        yield Erasures(reader, producer, topic)


def deleted_events(topics: TopicNames, erasures: Sequence[Review]) -> list[Output]:
    """What subscribers get for erasures. It needs no model."""
    scored = stages.score(stages.tag(stages.clean(erasures), None), None)
    return [encode(topics.rated, event) for event in stages.rate(scored, None)]
