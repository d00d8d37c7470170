"""Sending users' records to `reviews.raw`, and reading them from it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Final

import orjson
from aiokafka import AIOKafkaProducer

from topicstars.errors import InvalidReview
from topicstars.events import Review
from topicstars.intake import decode_review, parse_review
from topicstars.ordering import Arrival
from topicstars_services.kafka.clients import Message, deliver
from topicstars_services.kafka.messages import Record
from topicstars_services.settings import TopicNames

# A replayed record carries its first arrival, so that it cannot outrank a later edit.
_ARRIVAL_HEADER: Final = "topicstars-arrival"
_ARRIVAL: Final = re.compile(rb"(\d{1,14}):(\d{1,6}):(\d{1,19})")


async def publish_reviews(
    producer: AIOKafkaProducer, topics: TopicNames, reviews: Iterable[Mapping[str, Any]]
) -> None:
    """Takes reviews as users write them, and returns when Kafka has them all."""
    await deliver(
        producer,
        (Message(topics.raw, orjson.dumps(r), str(r["review_id"]).encode()) for r in reviews),
    )


def read_review(record: Record) -> Review:
    """Raises InvalidReview."""
    if record.value is not None:
        return decode_review(record.value, arrival_of(record))
    try:
        erasure = {"review_id": (record.key or b"").decode(), "deleted": True}
        return parse_review(erasure, arrival_of(record))
    except (UnicodeDecodeError, InvalidReview):
        raise InvalidReview("a tombstone's key should be the review's id, in UTF-8") from None


def arrival_of(record: Record) -> Arrival:
    for name, value in record.headers:
        if name == _ARRIVAL_HEADER and (match := _ARRIVAL.fullmatch(value or b"")):
            return Arrival(*map(int, match.groups()))
    return Arrival(record.timestamp, record.partition, record.offset)


def arrival_header(arrival: Arrival) -> tuple[str, bytes]:
    return _ARRIVAL_HEADER, f"{arrival.time_ms}:{arrival.partition}:{arrival.offset}".encode()
