"""Telling the workers which version is active.

MongoDB decides and Kafka follows. Anyone may announce at any time, so whatever a killed process
left unsaid, the next trainer says.
"""

from topicstars_services.kafka.announcements import Announcement, announce, read_active
from topicstars_services.kafka.clients import open_producer, open_reader
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.registry import Active, Registry


async def announce_active(registry: Registry, kafka: KafkaSettings) -> Active | None:
    """Sends nothing if `models` is up to date. Raises KafkaUnavailable."""
    # Kafka is read first: what it holds was in MongoDB earlier, unless MongoDB has gone back.
    async with open_reader(kafka, kafka.topics.models) as reader:
        heard = await read_active(reader)
    while (active := await registry.active()) and heard and _is_outranked(active, heard):
        await registry.switch(active, active["version"], active["hold"], above=heard.activation)
    if active and (heard is None or heard.activation < active["activation"]):
        announcement = Announcement(
            version=active["version"],
            activation=active["activation"],
            activated_at=active["activated_at"],
        )
        async with open_producer(kafka, kafka.topics.models) as producer:
            await announce(producer, kafka.topics, announcement)
    return active


def _is_outranked(active: Active, heard: Announcement) -> bool:
    """As it is after MongoDB is restored from a backup: workers would ignore its number."""
    if heard.activation == active["activation"]:
        return heard.version != active["version"]
    return heard.activation > active["activation"]
