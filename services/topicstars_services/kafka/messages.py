"""How events travel in messages.

A public topic holds one review a message, with its own key. An inner topic packs the reviews of a
partition into one message, as JSON Lines, because Kafka's clients spend their time per message.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from itertools import groupby
from operator import attrgetter
from typing import Any, Final, NamedTuple
from zlib import crc32

import cramjam
import orjson
from aiokafka import AIOKafkaProducer, ConsumerRecord

from topicstars import exact_json
from topicstars.errors import InvalidReview, TopicstarsError
from topicstars.events import DEFAULT_PROJECT, SCHEMA
from topicstars_services.kafka.clients import MAX_REQUEST_BYTES, Message, deliver, open_producer
from topicstars_services.settings import KafkaSettings, TopicNames

MAX_EVENT_BYTES: Final = 1_000_000
_PACK_BYTES: Final = 64_000


class LaterFormat(TopicstarsError):
    """No fault of the review, so it stops the stage."""


class Record(NamedTuple):
    """One review as it was read, with the place of its message."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: Sequence[tuple[str, bytes]]


class Output(NamedTuple):
    """One review to be sent."""

    topic: str
    project: str
    review_id: str
    value: bytes
    is_erasure: bool


def encode(topic: str, event: Mapping[str, Any]) -> Output:
    """Raises InvalidReview if no broker would take the event."""
    value = exact_json.dumps(event, orjson.OPT_SERIALIZE_NUMPY)
    if len(value) > MAX_EVENT_BYTES and not ("read_by" in event and _fits_compressed(value)):
        raise InvalidReview(f"its event has {len(value):,} bytes; the limit is {MAX_EVENT_BYTES:,}")
    review_id = str(event.get("review", event)["review_id"])
    return Output(topic, project_of(event), review_id, value, event.get("status") == "deleted")


def _fits_compressed(value: bytes) -> bool:
    """A tagged or scored review is larger than its rated event, but it travels compressed."""
    is_sendable = len(value) < MAX_REQUEST_BYTES - _PACK_BYTES
    return is_sendable and len(cramjam.zstd.compress(value)) < MAX_EVENT_BYTES // 2


def project_of(event: Mapping[str, Any]) -> str:
    """The project of a review, or of any stage's event. Earlier releases wrote none."""
    project: str = event.get("review", event).get("project", DEFAULT_PROJECT)
    return project


def decode(record: Record) -> Any:
    """The event that one of our stages wrote."""
    event = exact_json.loads(record.value or b"")
    if event["schema"] > SCHEMA:
        raise LaterFormat(f"the event has schema {event['schema']}: upgrade this worker")
    return event


def unpack(topics: TopicNames, messages: Iterable[ConsumerRecord]) -> list[Record]:
    inner = topics.inner
    return [
        Record(m.topic, m.partition, m.offset, m.timestamp, m.key, value, m.headers)
        for m in messages
        for value in (m.value.split(b"\n") if m.value and m.topic in inner else [m.value])
    ]


def open_packer(kafka: KafkaSettings) -> AbstractAsyncContextManager[AIOKafkaProducer]:
    """A producer for the inner topics. Only they are compressed: not every client has the codec."""
    return open_producer(kafka, *kafka.topics.inner, compression="zstd")


async def send_packed(packer: AIOKafkaProducer, outputs: Iterable[Output]) -> None:
    """Returns when Kafka has them all. Those with one topic and id stay in order."""
    messages: list[Message] = []
    for topic, group in groupby(outputs, attrgetter("topic")):
        messages += pack(group, len(await packer.partitions_for(topic)))
    await deliver(packer, messages)


def pack(outputs: Iterable[Output], partitions: int) -> Iterator[Message]:
    """Packs outputs into messages, giving each review id a fixed partition."""
    lines: defaultdict[tuple[str, int], list[bytes]] = defaultdict(list)
    for topic, _, review_id, value, _ in outputs:
        lines[topic, crc32(review_id.encode()) % partitions].append(value)
    for (topic, partition), values in lines.items():
        start = size = 0
        for end, value in enumerate(values):
            if size and size + len(value) > _PACK_BYTES:
                yield Message(topic, b"\n".join(values[start:end]), partition=partition)
                start, size = end, 0
            size += len(value) + 1
        yield Message(topic, b"\n".join(values[start:]), partition=partition)
