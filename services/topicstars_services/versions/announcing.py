"""Telling the workers which projects there are, and which version is active in each.

MongoDB decides and Kafka follows. Anyone may announce at any time, so whatever a killed process
left unsaid, the next trainer says.
"""

from topicstars.events import DEFAULT_PROJECT
from topicstars_services.kafka.announcements import Announcement, ProjectNews, announce
from topicstars_services.kafka.clients import open_producer
from topicstars_services.kafka.directory import FollowedDirectory, open_directory
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database
from topicstars_services.store.projects import Project, Projects
from topicstars_services.store.registry import Active, Registry


async def announce_active(registry: Registry, kafka: KafkaSettings) -> Active | None:
    """Sends nothing if `models` is up to date. Raises KafkaUnavailable."""
    database = registry.database
    # Kafka is read first: what it holds was in MongoDB earlier, unless MongoDB has gone back.
    async with open_directory(kafka) as directory:
        if database.project != DEFAULT_PROJECT:
            await _announce_projects(database, kafka, directory)
    if directory.label(database.project) != database.label:
        return None
    heard = directory.active(database.project)
    while (active := await registry.active()) and heard and _is_outranked(active, heard):
        await registry.switch(active, active["version"], active["hold"], above=heard.activation)
    if active and (heard is None or heard.activation < active["activation"]):
        announcement = Announcement(
            format=1 if database.project == DEFAULT_PROJECT else 2,
            project=database.project,
            generation=database.generation,
            version=active["version"],
            activation=active["activation"],
            activated_at=active["activated_at"],
        )
        async with open_producer(kafka, kafka.topics.models) as producer:
            await announce(producer, kafka.topics, announcement)
    return active


async def announce_projects(database: Database, kafka: KafkaSettings) -> None:
    """Returns once Kafka agrees with MongoDB about every project. Raises KafkaUnavailable."""
    async with open_directory(kafka) as directory:
        await _announce_projects(database, kafka, directory)


async def _announce_projects(
    database: Database, kafka: KafkaSettings, directory: FollowedDirectory
) -> None:
    while news := [
        found
        for entry in await Projects(database).entries()
        if (found := _news(entry, directory.projects.get(entry["_id"])))
    ]:
        async with open_producer(kafka, kafka.topics.models) as producer:
            await announce(producer, kafka.topics, *news)
        await directory.refresh()


def _news(entry: Project, heard: ProjectNews | None) -> ProjectNews | None:
    number = heard.number if heard else 0
    news = ProjectNews.model_validate(
        {**entry, "format": 2, "project": entry["_id"], "number": number}
    )
    return None if news == heard else news.model_copy(update={"number": number + 1})


def _is_outranked(active: Active, heard: Announcement) -> bool:
    """As it is after MongoDB is restored from a backup: workers would ignore its number."""
    if heard.activation == active["activation"]:
        return heard.version != active["version"]
    return heard.activation > active["activation"]
