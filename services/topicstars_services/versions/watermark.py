"""Knowing when the stream has dealt with all that it held at one moment, however busy it stays."""

from aiokafka import TopicPartition

from topicstars_services.kafka.lag import GroupProbe
from topicstars_services.settings import KafkaSettings


class Watermark:
    """Follows the present end of `reviews.cleaned` through each stage and into MongoDB."""

    def __init__(self, probe: GroupProbe, kafka: KafkaSettings) -> None:
        topics = kafka.topics
        self._probe = probe
        self._kafka = kafka
        self._ahead = [
            ("tagger", topics.cleaned),
            ("scorer", topics.tagged),
            ("rater", topics.scored),
            ("archiver", topics.rated),
        ]
        self._ends: dict[TopicPartition, int] = {}

    async def advance(self) -> str | None:
        """The stage that the mark has yet to pass, or None once it is through."""
        while self._ahead:
            stage, topic = self._ahead[0]
            progress = await self._probe.progress(self._kafka.group(stage), [topic])
            # A stage commits only what it has passed on, so the next topic's ends include it.
            self._ends = self._ends or {partition: at.end for partition, at in progress.items()}
            if any(at.end - at.lag < self._ends[partition] for partition, at in progress.items()):
                return stage
            self._ahead.pop(0)
            self._ends = {}
        return None
