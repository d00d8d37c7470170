"""The projects and their active versions, as Kafka has them, so that no stage needs MongoDB."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from aiokafka import AIOKafkaConsumer, ConsumerRecord
from pydantic import TypeAdapter, ValidationError

from topicstars.events import DEFAULT_PROJECT
from topicstars.ordering import Arrival
from topicstars.project import UnknownProject, from_label, is_deleted, label_of
from topicstars_services.kafka.announcements import Announcement, ProjectNews
from topicstars_services.kafka.clients import open_paused, read_to_end
from topicstars_services.kafka.keys import kept_key
from topicstars_services.settings import KafkaSettings

_NEWS: Final[TypeAdapter[Announcement | ProjectNews]] = TypeAdapter(Announcement | ProjectNews)

# Commands read announcements too, and unconfigured, structlog would write into their output.
log = logging.getLogger(__name__)


class Directory:
    """What has been read of the `models` topic."""

    def __init__(self) -> None:
        self.projects: dict[str, ProjectNews] = {}
        self._active: dict[str, Announcement] = {}

    @property
    def names(self) -> list[str]:
        """The projects that exist, the default one first."""
        return [DEFAULT_PROJECT, *(n for n, news in self.projects.items() if news.state == "live")]

    def label(self, project: str | None) -> str | None:
        """None unless the project exists."""
        if project == DEFAULT_PROJECT:
            return DEFAULT_PROJECT
        news = self.projects.get(project or "")
        return label_of(news.project, news.generation) if news and news.state == "live" else None

    def key(self, project: str | None, review_id: str | None) -> bytes | None:
        """A review's key on the compacted topics. None unless its project exists."""
        label = self.label(project)
        return kept_key(label, review_id) if label and review_id else None

    def active(self, project: str) -> Announcement | None:
        return self._active.get(self.label(project) or "")

    def is_deleted(self, label: str) -> bool:
        news = self.projects.get(from_label(label)[0])
        return news is not None and is_deleted(label, news.generation, news.state)

    def discards(self, project: str | None, arrival: Arrival) -> bool:
        """Whether a record was published to a project that has since been deleted."""
        if not (news := self.projects.get(project or "")):
            return False
        return news.state == "deleting" or bool(news.cutoff and news.cutoff.covers(arrival))

    def hear(self, record: ConsumerRecord) -> None:
        if record.value is None:
            return
        try:
            news = _NEWS.validate_json(record.value)
        except ValidationError:
            log.warning("ignored %s@%d, which is no announcement", record.topic, record.offset)
            return
        if isinstance(news, Announcement):
            active = self._active.get(news.label)
            if active is None or news.activation > active.activation:
                self._active[news.label] = news
        elif news.project != DEFAULT_PROJECT:
            known = self.projects.get(news.project)
            if known is None or news.number >= known.number:
                self.projects[news.project] = news


class FollowedDirectory(Directory):
    """Every worker reads every announcement, so its reader belongs to no group."""

    def __init__(self, reader: AIOKafkaConsumer) -> None:
        super().__init__()
        self._reader, self._reading = reader, asyncio.Lock()

    async def refresh(self) -> None:
        """Read all that was announced before this call."""
        async with self._reading:
            async for records in read_to_end(self._reader):
                for record in records:
                    self.hear(record)


@asynccontextmanager
async def open_directory(kafka: KafkaSettings) -> AsyncIterator[FollowedDirectory]:
    async with open_paused(kafka, kafka.topics.models) as reader:
        directory = FollowedDirectory(reader)
        await directory.refresh()
        yield directory


async def read_directory(kafka: KafkaSettings) -> Directory:
    """Raises KafkaUnavailable."""
    async with open_directory(kafka) as directory:
        return directory


async def require_project(kafka: KafkaSettings, project: str) -> None:
    """Raises UnknownProject. The default one needs no right to read `models`."""
    if project != DEFAULT_PROJECT and not (await read_directory(kafka)).label(project):
        raise UnknownProject(project)
