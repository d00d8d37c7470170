"""Where the dead letters that await a replay begin.

The replay group's commit says so. Kafka forgets an idle group's commits after a week, sooner than
a letter expires, so each is also kept in the compacted topic `replays`.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition
from pydantic import BaseModel, Field, ValidationError

from topicstars_services.kafka.clients import Message, deliver, open_reader, read_to_end
from topicstars_services.settings import KafkaSettings, TopicNames


class _Mark(BaseModel, frozen=True):
    """The letters before `offset` were replayed, and none of them is younger than `time_ms`."""

    partition: int
    offset: int = Field(ge=0)
    time_ms: int = Field(ge=0)


@asynccontextmanager
async def open_pending(kafka: KafkaSettings) -> AsyncIterator[AIOKafkaConsumer]:
    """A reader of the dead letters, at the first that has not been replayed."""
    async with open_reader(kafka, kafka.topics.dead, group=kafka.replay_group) as reader:
        if forgotten := [p for p in reader.assignment() if await reader.committed(p) is None]:
            marks = await _read_marks(kafka)
            for partition in forgotten:
                if mark := marks.get(partition.partition):
                    reader.seek(partition, await _first_pending(reader, partition, mark))
        yield reader


async def count_pending(kafka: KafkaSettings) -> int:
    async with open_pending(kafka) as reader:
        partitions = list(reader.assignment())
        starts = await reader.beginning_offsets(partitions)
        ends = await reader.end_offsets(partitions)
        return sum([max(0, ends[p] - max(starts[p], await reader.position(p))) for p in partitions])


async def mark_replayed(
    reader: AIOKafkaConsumer,
    producer: AIOKafkaProducer,
    topics: TopicNames,
    records: Sequence[ConsumerRecord],
) -> None:
    """Notes that `records`, the last that the reader gave, have been dealt with."""
    time_ms = max((record.timestamp for record in records), default=0)
    offsets = {record.partition: record.offset + 1 for record in records}
    marks = [_Mark(partition=p, offset=offset, time_ms=time_ms) for p, offset in offsets.items()]
    await deliver(
        producer,
        (Message(topics.replays, m.model_dump_json().encode(), b"%d" % m.partition) for m in marks),
    )
    await reader.commit()


async def _read_marks(kafka: KafkaSettings) -> dict[int, _Mark]:
    marks = {}
    async with open_reader(kafka, kafka.topics.replays) as reader:
        async for records in read_to_end(reader):
            for record in records:
                with suppress(ValidationError):
                    mark = _Mark.model_validate_json(record.value or b"")
                    marks[mark.partition] = mark
    return marks


async def _first_pending(reader: AIOKafkaConsumer, partition: TopicPartition, mark: _Mark) -> int:
    """The time guards against a topic that was deleted and made again, with new offsets."""
    younger = (await reader.offsets_for_times({partition: mark.time_ms + 1}))[partition]
    end = younger.offset if younger else (await reader.end_offsets([partition]))[partition]
    return min(mark.offset, int(end))
