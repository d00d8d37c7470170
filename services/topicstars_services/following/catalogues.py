"""The catalogue of a project's active model, and which versions rate alike."""

import asyncio
from collections.abc import Mapping
from operator import attrgetter

from topicstars.analytics.catalogue import Catalogue
from topicstars.topic import reported_ids
from topicstars_services.store.registry import Registry
from topicstars_services.store.versions import (
    Version,
    editable_in,
    effort_of,
    subtopics_of,
    topics_of,
    unedited,
)


async def read_catalogue(registry: Registry, version: str) -> Catalogue:
    versions = {each["_id"]: each for each in await registry.versions()}
    active = versions[version]
    topics, subtopics = topics_of(active), subtopics_of(active)
    rate = None
    if any(topic.merged_into for topic in topics):
        rate = await asyncio.to_thread(attrgetter("engine.rate"), await registry.load(version))
    has_scores = active["method"] != "paper"
    alike = yardsticks(versions)
    return Catalogue(version, topics, alike, subtopics, rate=rate, has_scores=has_scores)


async def read_reporting(registry: Registry) -> dict[str, dict[str, str]]:
    """Give what each version reports each of its topics and subtopics as."""
    return {each["_id"]: reported_ids(editable_in(each)) for each in await registry.versions()}


def yardsticks(versions: Mapping[str, Version]) -> dict[str, str]:
    """Versions rate alike if they share their training, effort and merges, whatever the names."""

    def yardstick(version: Version) -> str:
        merges = {t["id"]: t["merged_into"] for t in version["topics"] if t["merged_into"]}
        return f"{unedited(version, versions)['_id']} {effort_of(version)} {merges}"

    return {name: yardstick(version) for name, version in versions.items()}
