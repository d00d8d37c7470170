"""Knowing when the stream has dealt with all that it held at one moment, however busy it stays."""

from collections.abc import Mapping
from typing import Self

from aiokafka import TopicPartition

from topicstars_services.kafka.lag import GroupProbe
from topicstars_services.settings import KafkaSettings


class Watermark:
    """Follows the present end of a topic through some stages, each with the topic that it reads."""

    def __init__(self, kafka: KafkaSettings, route: Mapping[str, str]) -> None:
        self._kafka = kafka
        self._ahead = list(route.items())
        self._ends: dict[TopicPartition, int] = {}

    @classmethod
    def until_stored(cls, kafka: KafkaSettings) -> Self:
        return cls(kafka, {"cleaner": kafka.topics.raw, "archiver": kafka.topics.cleaned})

    @classmethod
    def until_rated(cls, kafka: KafkaSettings) -> Self:
        topics = kafka.topics
        stages = ("tagger", "scorer", "rater", "archiver")
        return cls(kafka, dict(zip(stages, (*topics.inner, topics.rated), strict=True)))

    async def advance(self, probe: GroupProbe) -> str | None:
        """The stage that the mark has yet to pass, or None once it is through."""
        while self._ahead:
            stage, topic = self._ahead[0]
            progress = await probe.progress(self._kafka.group(stage), [topic])
            # A stage commits only what it has passed on, so the next topic's ends include it.
            self._ends = self._ends or {partition: at.end for partition, at in progress.items()}
            if any(at.end - at.lag < self._ends[partition] for partition, at in progress.items()):
                return stage
            self._ahead.pop(0)
            self._ends = {}
        return None
