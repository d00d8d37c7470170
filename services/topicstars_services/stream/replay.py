"""Reading the dead letters that await an operator, and sending them round again."""

from collections import Counter
from collections.abc import AsyncIterator
from typing import Literal

from aiokafka import AIOKafkaConsumer

from topicstars_services.kafka.clients import (
    Message,
    deliver,
    open_producer,
    open_reader,
    read_to_end,
)
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.reviews import ReviewStore
from topicstars_services.stream.dead_letters import DeadLetter
from topicstars_services.stream.intake import arrival_header

Fate = Literal["replayed", "erased", "truncated"]


async def pending_letters(kafka: KafkaSettings) -> AsyncIterator[list[DeadLetter]]:
    """Batches of the letters that have not been replayed, oldest first."""
    async with open_reader(kafka, kafka.topics.dead, group=kafka.replay_group) as reader:
        async for letters in _read_letters(reader):
            yield letters


async def replay_letters(kafka: KafkaSettings, store: ReviewStore) -> Counter[Fate]:
    """Sends each pending letter back to the topic that it came from, unless its review is erased.

    A record that fails again becomes a new letter, which waits for the next replay.
    """
    fates: Counter[Fate] = Counter()
    async with (
        open_reader(kafka, kafka.topics.dead, group=kafka.replay_group) as reader,
        open_producer(kafka, *kafka.topics) as producer,
    ):
        async for letters in _read_letters(reader):
            erased = await store.erased(filter(None, (letter.review_id for letter in letters)))
            whole = [letter for letter in letters if not letter.truncated]
            to_send = [letter for letter in whole if letter.review_id not in erased]
            await deliver(producer, map(_as_message, to_send))
            await reader.commit()
            fates["replayed"] += len(to_send)
            fates["erased"] += len(whole) - len(to_send)
            fates["truncated"] += len(letters) - len(whole)
    return fates


async def _read_letters(reader: AIOKafkaConsumer) -> AsyncIterator[list[DeadLetter]]:
    async for records in read_to_end(reader):
        yield [DeadLetter.model_validate_json(record.value) for record in records]


def _as_message(letter: DeadLetter) -> Message:
    headers = [arrival_header(letter.arrival)]
    return Message(letter.topic, letter.original, letter.key, letter.partition, headers)
