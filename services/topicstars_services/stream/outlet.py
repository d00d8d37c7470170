"""The one way out of a stage, which lets no erased review's text onto a public topic."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

import structlog
from aiokafka import AIOKafkaProducer

from topicstars.intake import erasure
from topicstars.ordering import Arrival
from topicstars_services.kafka.clients import Message, deliver, open_producer
from topicstars_services.kafka.messages import Output, open_packer, send_packed
from topicstars_services.monitoring import metrics
from topicstars_services.settings import KafkaSettings, TopicNames
from topicstars_services.stream.dead_letters import write_letter
from topicstars_services.stream.erasures import Erasures, deleted_events, open_erasures
from topicstars_services.stream.failures import Failure

log = structlog.get_logger()


@dataclass(frozen=True)
class Outlet:
    """Its methods return when Kafka has every message, and raise KafkaUnavailable otherwise."""

    _stage: str
    _topics: TopicNames
    _producer: AIOKafkaProducer
    _packer: AIOKafkaProducer
    _erasures: Erasures

    async def send(self, outputs: Sequence[Output]) -> None:
        """Outputs with one topic and id stay in order."""
        topics = self._topics
        # Before anyone hears of an erasure, so that whatever follows it is checked against it.
        ends = topics.cleaned, topics.rated
        await self._erasures.add([o.review_id for o in outputs if o.is_erasure and o.topic in ends])
        await send_packed(self._packer, [o for o in outputs if o.topic != topics.rated])
        public = await self._without_erased_text([o for o in outputs if o.topic == topics.rated])
        await deliver(
            self._producer, (Message(o.topic, o.value, o.review_id.encode()) for o in public)
        )

    async def report(self, failures: Sequence[Failure]) -> None:
        """Sends and logs a dead letter for each."""
        letters = [write_letter(self._stage, failure) for failure in failures]
        erased = await self._erasures.among([x.review_id for x in letters if x.review_id])
        letters = [x.without_record() if x.review_id in erased else x for x in letters]
        await deliver(
            self._producer,
            (Message(self._topics.dead, letter.model_dump_json().encode()) for letter in letters),
        )
        metrics.DEAD_LETTERS.labels(self._stage).inc(len(letters))
        for letter, failure in zip(letters, failures, strict=True):
            log.warning(
                "dead letter",
                **letter.model_dump(include={"cause", "topic", "partition", "offset"}),
                exc_info=failure.error if failure.is_ours else None,
            )

    async def _without_erased_text(self, outputs: list[Output]) -> list[Output]:
        """Puts a `deleted` event in its place, with a sequence below the erasure's own."""
        erased = await self._erasures.among([o.review_id for o in outputs if not o.is_erasure])
        markers = deleted_events(self._topics, [erasure(id_, Arrival()) for id_ in erased])
        instead = {marker.review_id: marker for marker in markers}
        return [o if o.is_erasure else instead.get(o.review_id, o) for o in outputs]


@asynccontextmanager
async def open_outlet(stage: str, kafka: KafkaSettings) -> AsyncIterator[Outlet]:
    async with (
        open_producer(kafka, *kafka.topics) as producer,
        open_packer(kafka) as packer,
        open_erasures(kafka) as erasures,
    ):
        yield Outlet(stage, kafka.topics, producer, packer, erasures)
