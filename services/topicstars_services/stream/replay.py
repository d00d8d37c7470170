"""Reading the dead letters that await an operator, and sending them round again."""

import logging
from collections import Counter
from collections.abc import AsyncIterator, Container, Iterable
from datetime import UTC, datetime, timedelta
from typing import Literal

from aiokafka import ConsumerRecord
from pydantic import ValidationError

from topicstars import exact_json
from topicstars.events import DEFAULT_PROJECT
from topicstars_services.kafka.clients import (
    Message,
    deliver,
    open_producer,
    open_reader,
    read_to_end,
)
from topicstars_services.kafka.directory import read_directory
from topicstars_services.kafka.messages import Record
from topicstars_services.settings import KafkaSettings, TopicNames
from topicstars_services.stream.dead_letters import DeadLetter, fields_in
from topicstars_services.stream.erasures import open_erasures
from topicstars_services.stream.failures import read_each
from topicstars_services.stream.intake import arrival_header, read_review
from topicstars_services.stream.replay_marks import mark_replayed, open_pending

# A letter that is "kept" moves to the end of the list.
Fate = Literal["replayed", "kept", "erased", "invalid"]

log = logging.getLogger(__name__)


async def list_dead_letters(
    kafka: KafkaSettings, include_replayed: bool, project: str | None = None
) -> AsyncIterator[list[DeadLetter]]:
    """Batches of letters, oldest first. Those of a deleted project come without their records."""
    directory = await read_directory(kafka)
    opening = open_reader(kafka, kafka.topics.dead) if include_replayed else open_pending(kafka)
    async with opening as reader:
        async for records in read_to_end(reader):
            yield [
                letter.without_record() if letter.is_discarded(directory, kafka.topics) else letter
                for letter in _read_letters(records)
                if project in (None, letter.project)
            ]


async def replay_letters(
    kafka: KafkaSettings, project: str | None = None, *, ignore_project: bool = False
) -> Counter[Fate]:
    """Sends the letters not yet replayed, or only one project's, back to where they came from.

    A record that fails again becomes a new letter, which waits for the next replay. With
    `ignore_project`, one that names no existing project goes to the default one.
    """
    topics, directory = kafka.topics, await read_directory(kafka)
    tally: Counter[Fate] = Counter()

    def decide(letter: DeadLetter, erased: Container[bytes | None]) -> Fate:
        key = directory.key(letter.project, letter.review_id)
        if key in erased or letter.is_discarded(directory, topics):
            return "erased"
        if project not in (None, letter.project) or not directory.label(letter.project):
            # Moving a letter must not keep its text for ever.
            age = datetime.now(UTC) - letter.failed_at
            return "kept" if age < timedelta(days=kafka.dead_retention_days) else "invalid"
        return "replayed" if _is_worth_sending(letter, topics) else "invalid"

    def is_misfiled(letter: DeadLetter) -> bool:
        is_stray = letter.topic == topics.raw and not directory.label(letter.project)
        return ignore_project and is_stray and not letter.is_discarded(directory, topics)

    async with (
        open_pending(kafka) as reader,
        open_producer(kafka, *topics) as producer,
        open_erasures(kafka) as erasures,
    ):
        async for records in read_to_end(reader):
            letters = [_in_default(x) if is_misfiled(x) else x for x in _read_letters(records)]
            erased = await erasures.among([directory.key(x.project, x.review_id) for x in letters])
            fates = [(letter, decide(letter, erased)) for letter in letters]
            await deliver(producer, (_message(x) for x, fate in fates if fate == "replayed"))
            await deliver(producer, (x.message(topics) for x, fate in fates if fate == "kept"))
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


def _in_default(letter: DeadLetter) -> DeadLetter:
    """The letter as if its record had no field `project`."""
    fields = fields_in(letter.key, letter.original)
    fields.pop("project", None)
    changes = {"project": DEFAULT_PROJECT, "original": exact_json.dumps(fields)}
    return letter.model_copy(update=changes)


def _is_worth_sending(letter: DeadLetter, topics: TopicNames) -> bool:
    if letter.topic != topics.raw:
        return bool(letter.original) and not letter.truncated
    if letter.stage == "archiver":
        # The archiver reports an edit whose order is unknown, which a replay would not settle.
        return False
    # Sent round again, an invalid record would never expire, whoever's text it holds.
    record = Record(letter.topic, 0, 0, 0, letter.key, letter.original, ())
    _, failures = read_each(read_review, [record])
    return all(failure.is_ours for failure in failures)


def _message(letter: DeadLetter) -> Message:
    headers = [arrival_header(letter.arrival)]
    return Message(letter.topic, letter.original, letter.key, letter.partition, headers)
