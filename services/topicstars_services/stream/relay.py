"""Carries corrections from MongoDB to Kafka, so that making one never waits for Kafka.

1. The note goes to the `corrections` topic, which a rater reads to its end before each batch.
2. The corrected event goes to the rater, behind any rating of that review that is under way.
   So whatever subscribers get after it was rated with the note in hand.
3. Only then is the review marked as sent.

A rating that went out ahead of the note is corrected when it is stored, and comes through here.
"""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any, Final

import structlog

from topicstars.errors import InvalidReview
from topicstars.events import SCHEMA, Rated
from topicstars.ordering import correction_in, revision_of
from topicstars_services.kafka.clients import deliver, open_producer
from topicstars_services.kafka.messages import Output, encode, open_packer, send_packed
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database
from topicstars_services.store.corrected import CorrectedReviews, Unsent
from topicstars_services.store.projects import for_each_project
from topicstars_services.stream.corrections import note_message
from topicstars_services.stream.retrying import keep_trying

_POLL_SECONDS: Final = 0.5
_BATCH: Final = 200

log = structlog.get_logger()


async def relay_corrections(database: Database, kafka: KafkaSettings) -> None:
    """Runs for every project until it is cancelled, whichever server is down."""

    async def relay(project: Database) -> None:
        while True:
            if not await keep_trying(lambda: _send(project, kafka), Exception, "send corrections"):
                await asyncio.sleep(_POLL_SECONDS)

    await keep_trying(lambda: for_each_project(database, relay), Exception, "list the projects")


def relayed_in(event: Mapping[str, Any]) -> Rated | None:
    """Give the finished event that a message for the rater holds, if it came from here."""
    return event.get("relayed")


async def _send(database: Database, kafka: KafkaSettings) -> bool:
    store, topics = CorrectedReviews(database), kafka.topics
    if not (unsent := await store.unsent(_BATCH)):
        return False
    async with open_producer(kafka, topics.corrections) as producer, open_packer(kafka) as packer:
        notes = (note_message(topics, database.label, u.review_id, u.note) for u in unsent)
        await deliver(producer, notes)
        await send_packed(packer, _for_the_rater(topics.scored, unsent))
    await asyncio.gather(*map(store.mark_sent, unsent))
    return True


def _for_the_rater(topic: str, unsent: Sequence[Unsent]) -> list[Output]:
    outputs = []
    for event in (u.event for u in unsent if u.event and correction_in(u.sequence)):
        review = {
            "project": event["project"],
            "review_id": event["review_id"],
            "revision": revision_of(event["sequence"]),
        }
        wrapped = {"schema": SCHEMA, "review": review, "model_version": None, "relayed": event}
        try:
            outputs.append(encode(topic, wrapped))
        except InvalidReview as error:
            log.error("cannot send a corrected review", cause=str(error))
    return outputs
