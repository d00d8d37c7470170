"""Sending users' records to `reviews.raw`, and reading them from it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Final

from aiokafka import AIOKafkaProducer

from topicstars import exact_json
from topicstars.errors import InvalidReview
from topicstars.events import DEFAULT_PROJECT, Review
from topicstars.intake import decode_review
from topicstars.ordering import Arrival
from topicstars_services.kafka.batches import MAX_UNPACKED_BYTES, OVERSIZED_HEADER
from topicstars_services.kafka.clients import Message, deliver
from topicstars_services.kafka.keys import public_key
from topicstars_services.kafka.messages import Record
from topicstars_services.settings import TopicNames
from topicstars_services.stream.tombstones import read_tombstone

# A replayed record carries its first arrival, so that it cannot outrank a later edit.
_ARRIVAL_HEADER: Final = "topicstars-arrival"
_ARRIVAL: Final = re.compile(rb"(\d{1,14}):(\d{1,6}):(\d{1,19})")
_LATEST_MS: Final = 10**14 - 1


async def publish_reviews(
    producer: AIOKafkaProducer, topics: TopicNames, reviews: Iterable[Mapping[str, Any]]
) -> None:
    """Takes reviews as users write them, and returns when Kafka has them all."""
    await deliver(producer, (Message(topics.raw, exact_json.dumps(r), key_of(r)) for r in reviews))


def key_of(record: Mapping[str, Any]) -> bytes:
    return public_key(record.get("project") or DEFAULT_PROJECT, str(record["review_id"]))


def read_review(record: Record) -> Review:
    """Raises InvalidReview."""
    if (OVERSIZED_HEADER, b"") in record.headers:
        raise InvalidReview(
            f"the compressed batch that starts here unpacks to over {MAX_UNPACKED_BYTES:,} bytes, "
            "so none of its records was read"
        )
    if record.value is None:
        return read_tombstone(record.key, arrival_of(record))
    return decode_review(record.value, arrival_of(record))


def arrival_of(record: Record) -> Arrival:
    for name, value in record.headers:
        if name == _ARRIVAL_HEADER and (match := _ARRIVAL.fullmatch(value or b"")):
            return Arrival(*map(int, match.groups()))
    # On a topic without LogAppendTime, the publisher chooses the time.
    return Arrival(min(max(record.timestamp, 0), _LATEST_MS), record.partition, record.offset)


def arrival_header(arrival: Arrival) -> tuple[str, bytes]:
    return _ARRIVAL_HEADER, f"{arrival.time_ms}:{arrival.partition}:{arrival.offset}".encode()
