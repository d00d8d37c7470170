"""The `models` topic, which tells every worker which version is active."""

import logging
from collections.abc import Iterable
from typing import Annotated, Literal

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from topicstars_services.kafka.clients import Message, deliver, read_to_end
from topicstars_services.settings import TopicNames

# It names a file in each worker's cache.
Version = Annotated[str, Field(pattern=r"^[0-9a-f]+$")]

# Commands read announcements too, and unconfigured, structlog would write into their output.
log = logging.getLogger(__name__)


class Announcement(BaseModel, frozen=True):
    """The highest `activation` wins, so announcing again, or out of order, does no harm."""

    format: Literal[1] = 1
    version: Version
    activation: int
    activated_at: AwareDatetime


async def announce(
    producer: AIOKafkaProducer, topics: TopicNames, announcement: Announcement
) -> None:
    # Under one key, compaction would keep a stale announcement that came late.
    key, value = str(announcement.activation), announcement.model_dump_json()
    await deliver(producer, [Message(topics.models, value.encode(), key.encode())])


async def read_active(reader: AIOKafkaConsumer) -> Announcement | None:
    """Reads a reader of `models` to its end."""
    active = None
    async for records in read_to_end(reader):
        active = latest(active, records)
    return active


def latest(active: Announcement | None, records: Iterable[ConsumerRecord]) -> Announcement | None:
    for record in records:
        try:
            announcement = Announcement.model_validate_json(record.value or b"")
        except ValidationError:
            log.warning("ignored %s@%d, which is no announcement", record.topic, record.offset)
            continue
        if active is None or announcement.activation > active.activation:
            active = announcement
    return active
