"""Reading the dead letters that await an operator, and sending them round again."""

import logging
from collections import Counter
from collections.abc import AsyncIterator, Container, Iterable
from typing import Literal

from aiokafka import ConsumerRecord
from pydantic import ValidationError

from topicstars_services.kafka.clients import (
    Message,
    deliver,
    open_producer,
    open_reader,
    read_to_end,
)
from topicstars_services.kafka.messages import Record
from topicstars_services.settings import KafkaSettings, TopicNames
from topicstars_services.stream.dead_letters import DeadLetter
from topicstars_services.stream.erasures import open_erasures
from topicstars_services.stream.failures import read_each
from topicstars_services.stream.intake import arrival_header, read_review
from topicstars_services.stream.replay_marks import mark_replayed, open_pending

Fate = Literal["replayed", "erased", "invalid"]

log = logging.getLogger(__name__)


async def list_dead_letters(
    kafka: KafkaSettings, include_replayed: bool
) -> AsyncIterator[list[DeadLetter]]:
    """Batches of letters, oldest first."""
    opening = open_reader(kafka, kafka.topics.dead) if include_replayed else open_pending(kafka)
    async with opening as reader:
        async for records in read_to_end(reader):
            yield _read_letters(records)


async def replay_letters(kafka: KafkaSettings) -> Counter[Fate]:
    """Sends the letters not yet replayed back to the topics that they came from.

    A record that fails again becomes a new letter, which waits for the next replay.
    """
    topics = kafka.topics
    tally: Counter[Fate] = Counter()
    async with (
        open_pending(kafka) as reader,
        open_producer(kafka, *topics) as producer,
        open_erasures(kafka) as erasures,
    ):
        async for records in read_to_end(reader):
            letters = _read_letters(records)
            erased = await erasures.among([x.review_id for x in letters if x.review_id])
            fates = [(letter, _fate(letter, topics, erased)) for letter in letters]
            await deliver(producer, (_message(x) for x, fate in fates if fate == "replayed"))
            await mark_replayed(reader, producer, topics, records)
            tally.update(fate for _, fate in fates)
    return tally


def _read_letters(records: Iterable[ConsumerRecord]) -> list[DeadLetter]:
    letters = []
    for record in records:
        try:
            letters.append(DeadLetter.model_validate_json(record.value or b""))
        except ValidationError:
            log.warning("ignored %s@%d, which is no dead letter", record.topic, record.offset)
    return letters


def _fate(letter: DeadLetter, topics: TopicNames, erased: Container[str | None]) -> Fate:
    if letter.review_id in erased:
        return "erased"
    if letter.topic != topics.raw:
        return "replayed" if letter.original and not letter.truncated else "invalid"
    if letter.stage == "archiver":
        # The archiver reports an edit whose order is unknown, which a replay would not settle.
        return "invalid"
    # Sent round again, an invalid record would never expire, whoever's text it holds.
    record = Record(letter.topic, 0, 0, 0, letter.key, letter.original, ())
    _, failures = read_each(read_review, [record])
    return "replayed" if all(failure.is_ours for failure in failures) else "invalid"


def _message(letter: DeadLetter) -> Message:
    headers = [arrival_header(letter.arrival)]
    return Message(letter.topic, letter.original, letter.key, letter.partition, headers)
