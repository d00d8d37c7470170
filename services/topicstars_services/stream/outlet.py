"""The one way out of a stage, which lets no erased review's text onto a public topic."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

import orjson
import structlog
from aiokafka import AIOKafkaProducer

from topicstars.events import DEFAULT_PROJECT
from topicstars.intake import erasure
from topicstars.ordering import Arrival
from topicstars_services.kafka.clients import Message, deliver, open_producer
from topicstars_services.kafka.directory import FollowedDirectory
from topicstars_services.kafka.keys import public_key
from topicstars_services.kafka.messages import Output, open_packer, send_packed
from topicstars_services.monitoring import metrics
from topicstars_services.settings import KafkaSettings, TopicNames
from topicstars_services.stream.admission import is_discarded
from topicstars_services.stream.dead_letters import DeadLetter, write_letter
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
    _directory: FollowedDirectory

    async def send(self, outputs: Sequence[Output]) -> None:
        """Outputs with one topic, project and id stay in order."""
        topics = self._topics
        outputs = await self._without_deleted_projects(outputs)
        # Taken at once, as a project that is deleted from here on has no keys.
        keyed = [(output, self._key(output)) for output in outputs]
        # Before anyone hears of an erasure, so that whatever follows it is checked against it.
        ends = topics.cleaned, topics.rated
        await self._erasures.add([key for o, key in keyed if o.is_erasure and o.topic in ends])
        await send_packed(self._packer, [o for o in outputs if o.topic != topics.rated])
        public = await self._without_erased_text([p for p in keyed if p[0].topic == topics.rated])
        await deliver(
            self._producer,
            (Message(o.topic, o.value, public_key(o.project, o.review_id)) for o in public),
        )

    async def report(self, failures: Sequence[Failure]) -> None:
        """Sends and logs a dead letter for each, but for a deleted project's records."""
        written = [(write_letter(self._stage, failure), failure) for failure in failures]
        written = [(x, f) for x, f in written if not x.is_discarded(self._directory, self._topics)]
        keyed = [(letter, self._key(letter)) for letter, _ in written]
        erased = await self._erasures.among([key for _, key in keyed])
        letters = [x.without_record() if key in erased else x for x, key in keyed]
        await deliver(self._producer, (letter.message(self._topics) for letter in letters))
        metrics.DEAD_LETTERS.labels(self._stage).inc(len(letters))
        for letter, failure in written:
            log.warning(
                "dead letter",
                **letter.model_dump(include={"cause", "topic", "partition", "offset"}),
                exc_info=failure.error if failure.is_ours else None,
            )

    def _key(self, about: Output | DeadLetter) -> bytes | None:
        return self._directory.key(about.project, about.review_id)

    async def _without_deleted_projects(self, outputs: Sequence[Output]) -> Sequence[Output]:
        """One may have been deleted, and even made again, while the batch was worked on."""
        if all(output.project == DEFAULT_PROJECT for output in outputs):
            return outputs
        directory = self._directory
        await directory.refresh()
        suspect = {
            n for n, news in directory.projects.items() if news.cutoff or news.state != "live"
        }
        return [
            o
            for o in outputs
            if o.project not in suspect or not is_discarded(orjson.loads(o.value), directory)
        ]

    async def _without_erased_text(self, keyed: list[tuple[Output, bytes | None]]) -> list[Output]:
        """Puts a `deleted` event in its place, with a sequence below the erasure's own."""
        erased = await self._erasures.among([key for o, key in keyed if not o.is_erasure])
        return [
            deleted_events(self._topics, [erasure(o.review_id, Arrival(), o.project)])[0]
            if key in erased and not o.is_erasure
            else o
            for o, key in keyed
        ]


@asynccontextmanager
async def open_outlet(
    stage: str, kafka: KafkaSettings, directory: FollowedDirectory
) -> AsyncIterator[Outlet]:
    async with (
        open_producer(kafka, *kafka.topics) as producer,
        open_packer(kafka) as packer,
        open_erasures(kafka) as erasures,
    ):
        yield Outlet(stage, kafka.topics, producer, packer, erasures, directory)
