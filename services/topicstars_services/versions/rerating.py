"""Sending stored reviews through the stream again, under the revisions that they have.

One batch is in the stream at a time, so a live review never waits behind more than that. The
stored ratings are the only record of progress: a run that was cut short resumes by running again.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Final, NamedTuple

from aiokafka import AIOKafkaProducer

from topicstars.events import SCHEMA, Cleaned
from topicstars_services.kafka.lag import GroupProbe, open_probe
from topicstars_services.kafka.messages import encode, open_packer, send_packed
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database
from topicstars_services.store.document import UNRATED, ReviewDocument, read_review
from topicstars_services.store.outdated import Outdated, Query
from topicstars_services.store.registry import Registry
from topicstars_services.versions.announcing import announce_active
from topicstars_services.versions.turns import Turns
from topicstars_services.versions.watermark import Watermark

_BATCH_POLL_SECONDS: Final = 0.1
_BACKLOG_POLL_SECONDS: Final = 0.5
# No model was trained with this cleaning, so the tagger cleans the text for its own.
_NOT_CLEANED: Final = "none"


class Batch(NamedTuple):
    """`stuck` of those `sent` passed through the stream and got no new rating."""

    sent: int
    stuck: int


@dataclass(frozen=True)
class Rerater:
    _outdated: Outdated
    _registry: Registry
    _kafka: KafkaSettings
    _producer: AIOKafkaProducer
    _probe: GroupProbe
    _turns: Turns

    async def resend(
        self, version: str, queries: Sequence[Query], size: int
    ) -> AsyncIterator[Batch]:
        """Yields each batch once its ratings are stored. Ends early if `version` is replaced."""
        topics, project = self._kafka.topics, self._registry.database.project
        for query in queries:
            batches = self._outdated.batches(query, size)
            is_first = UNRATED.items() <= query.items()
            while True:
                async with self._turns.first_ratings if is_first else self._turns.reratings:
                    if not (documents := await anext(batches, None)):
                        break
                    outputs = [encode(topics.cleaned, _event(d, project)) for d in documents]
                    await send_packed(self._producer, outputs)
                    stuck = await self._wait_for(query, [output.review_id for output in outputs])
                if not (active := await self._registry.active()) or active["version"] != version:
                    return
                await self._outdated.mark_stuck(stuck)
                yield Batch(len(documents), len(stuck))

    async def backlog(self) -> AsyncIterator[str]:
        """Waits until all that is in the stream now has passed, naming each stage it waits for.

        A review that was stored before, and is still unrated after, will not be rated unaided.
        """
        watermark, named = Watermark.until_rated(self._kafka), None
        while stage := await watermark.advance(self._probe):
            if stage != named:
                yield (named := stage)
            await asyncio.sleep(_BACKLOG_POLL_SECONDS)

    async def _wait_for(self, query: Query, review_ids: list[str]) -> list[str]:
        watermark = Watermark.until_rated(self._kafka)
        while True:
            await asyncio.sleep(_BATCH_POLL_SECONDS)
            stage = await watermark.advance(self._probe)
            review_ids = await self._outdated.remaining(query, review_ids)
            if not review_ids or stage is None:
                return review_ids


@asynccontextmanager
async def open_rerater(
    database: Database, kafka: KafkaSettings, turns: Turns | None = None
) -> AsyncIterator[Rerater]:
    registry, topics = Registry(database), kafka.topics
    await announce_active(registry, kafka)
    async with (
        open_packer(kafka) as producer,
        open_probe(kafka, *topics.inner, topics.rated) as probe,
    ):
        yield Rerater(Outdated(database), registry, kafka, producer, probe, turns or Turns())


def _event(document: ReviewDocument, project: str) -> Cleaned:
    status = document["status"]
    return {
        "schema": SCHEMA,
        "review": read_review(document, project),
        "status": None if status in ("rated", "no_opinion") else status,
        "reason": document["reason"],
        "language": document["language"],
        "cleaning": _NOT_CLEANED,
        "passages": [],
    }
