"""The `corrections` topic: each corrected review's latest note, which holds none of its text.

It is in Kafka, not only in MongoDB, so that a rater keeps corrections while MongoDB is down.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Literal

import orjson
import structlog
from aiokafka import AIOKafkaConsumer
from pydantic import BaseModel, ValidationError

from topicstars_services.kafka.clients import Message, open_paused, read_to_end
from topicstars_services.kafka.keys import kept_key
from topicstars_services.settings import KafkaSettings, TopicNames
from topicstars_services.store.notes import Note

log = structlog.get_logger()


class _Entry(BaseModel):
    format: Literal[1]
    review_id: str
    note: Note


class Notes:
    """What has been read of the topic. A review is named by its `kept_key`."""

    def __init__(self, reader: AIOKafkaConsumer) -> None:
        self._reader = reader
        self._entries: dict[bytes | None, _Entry] = {}

    def get(self, key: bytes | None) -> Note | None:
        entry = self._entries.get(key)
        return entry.note if entry else None

    def of_project(self, label: str) -> dict[str, Note]:
        return {
            entry.review_id: entry.note
            for key, entry in self._entries.items()
            if key == kept_key(label, entry.review_id)
        }

    async def refresh(self) -> None:
        """Read all that was written before this call."""
        async for records in read_to_end(self._reader):
            for record in records:
                if record.value is None:
                    self._entries.pop(record.key, None)
                    continue
                try:
                    entry = _Entry.model_validate_json(record.value)
                except ValidationError:
                    log.warning("ignored what is no correction", offset=record.offset)
                    continue
                # Of two archivers, the one with the older note may be the later to write.
                known = self.get(record.key)
                if known is None or entry.note["number"] >= known["number"]:
                    self._entries[record.key] = entry


@asynccontextmanager
async def open_notes(kafka: KafkaSettings) -> AsyncIterator[Notes]:
    async with open_paused(kafka, kafka.topics.corrections) as reader:
        notes = Notes(reader)
        await notes.refresh()
        yield notes


def note_message(topics: TopicNames, label: str, review_id: str, note: Note | None) -> Message:
    """With no note, it is a tombstone."""
    value = note and orjson.dumps({"format": 1, "review_id": review_id, "note": note})
    return Message(topics.corrections, value, kept_key(label, review_id))
