"""Deleting a project. Each step may be repeated, so the trainer finishes what was cut short.

1. Workers hear that it is being deleted, and discard all its records from their next batch on.
2. The ends of `reviews.raw` are noted. Any record that a cleaner has let in lies before them, and
   is discarded wherever it turns up, even when the name is in use again.
3. Its collections are dropped, and its keys leave the compacted topics.
"""

from datetime import timedelta
from typing import Final

from topicstars.events import DEFAULT_PROJECT
from topicstars.project import InvalidProject, checked_name
from topicstars_services.kafka.clients import (
    Message,
    deliver,
    open_producer,
    open_reader,
    read_to_end,
)
from topicstars_services.kafka.directory import read_directory
from topicstars_services.kafka.keys import label_in
from topicstars_services.kafka.topics import plan_topics
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database, server_time
from topicstars_services.store.projects import Cutoff, Projects
from topicstars_services.store.tokens import Tokens
from topicstars_services.versions.announcing import announce_projects

# How far the brokers' clocks may be ahead of MongoDB's.
_CLOCK_SKEW: Final = timedelta(minutes=5)


async def delete_project(database: Database, kafka: KafkaSettings, name: str) -> None:
    """Raises InvalidProject or KafkaUnavailable."""
    if name == DEFAULT_PROJECT:
        raise InvalidProject("the default project cannot be deleted")
    projects = Projects(database)
    entry = await projects.entry(checked_name(name))
    if not entry or entry["state"] == "deleted":
        raise InvalidProject(f"there is no project {name!r}: see `topicstars projects list`")
    # With Kafka down, nothing is begun.
    await announce_projects(database, kafka)
    await projects.advance(entry, state="deleting")
    await finish_deletions(database, kafka)


async def finish_deletions(database: Database, kafka: KafkaSettings) -> None:
    """Also removes whatever was written for a deleted project by a worker that heard too late."""
    projects = Projects(database)
    entries = await projects.entries()
    await announce_projects(database, kafka)
    for entry in entries:
        if entry["state"] == "deleting":
            await Tokens(database).revoke_for(projects.database_of(entry))
            await projects.advance(entry, state="deleted", cutoff=await _cutoff(database, kafka))
            await announce_projects(database, kafka)
    if any(entry["cutoff"] or entry["state"] != "live" for entry in entries):
        await projects.drop_deleted()
        await _remove_keys(kafka)


async def _cutoff(database: Database, kafka: KafkaSettings) -> Cutoff:
    async with open_reader(kafka, kafka.topics.raw, from_beginning=False) as reader:
        ends = await reader.end_offsets(list(reader.assignment()))
    latest = await server_time(database) + _CLOCK_SKEW
    return {"offsets": [ends[p] for p in sorted(ends)], "time_ms": round(latest.timestamp() * 1000)}


async def _remove_keys(kafka: KafkaSettings) -> None:
    directory = await read_directory(kafka)
    compacted = [p.name for p in plan_topics(kafka) if p.config["cleanup.policy"] == "compact"]
    tombstones: set[Message] = set()
    async with open_reader(kafka, *compacted) as reader:
        async for records in read_to_end(reader):
            for record in records:
                if directory.is_deleted(label_in(record.key)):
                    tombstone = Message(record.topic, None, record.key, record.partition)
                    (tombstones.add if record.value else tombstones.discard)(tombstone)
    async with open_producer(kafka, *compacted) as producer:
        await deliver(producer, tombstones)
