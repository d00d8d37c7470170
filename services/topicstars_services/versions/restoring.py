"""Finding the ratings that lack a topic which a rollback or an edit has brought back."""

from collections.abc import Sequence
from datetime import datetime

from topicstars.subtopic import Subtopic
from topicstars.topic import Topic, reported_ids
from topicstars_services.store.registry import Registry
from topicstars_services.store.versions import Version, editable_in, unedited


async def lacking_restored(registry: Registry, active: str, versions: Sequence[str]) -> list[str]:
    """Give those of `versions` whose ratings lack such a topic of the active one."""
    by_id = {version["_id"]: version for version in await registry.versions()}

    def trained_at(version: Version) -> datetime:
        return unedited(version, by_id)["created_at"]

    wanted, since = editable_in(by_id[active]), trained_at(by_id[active])
    return [
        name
        for name in versions
        if (version := by_id.get(name))
        and lacks_restored(editable_in(version), wanted, trained_at(version) > since)
    ]


def lacks_restored(
    rated_with: Sequence[Topic | Subtopic], active: Sequence[Topic | Subtopic], is_rolled_back: bool
) -> bool:
    """Say whether ratings cannot be shown as `active` groups its topics, after a user's change.

    A topic that they never knew counts only after a rollback, as each training may find new ones.
    """
    known = {topic.id for topic in rated_with}
    then, now = reported_ids(rated_with), reported_ids(active)
    return any(
        now.get(then.get(topic.id, "")) != now.get(topic.id)
        for topic in active
        if topic.id in known or is_rolled_back
    )
