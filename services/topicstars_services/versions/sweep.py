"""What the trainer sends through the stream again without being asked."""

from datetime import timedelta
from typing import Final

import structlog

from topicstars_services.monitoring import metrics
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database, server_time
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.outdated import Outdated, select
from topicstars_services.store.registry import Active, Registry
from topicstars_services.store.runs import Runs
from topicstars_services.versions.rerating import open_rerater
from topicstars_services.versions.restoring import lacking_restored
from topicstars_services.versions.settings import TrainerSettings
from topicstars_services.versions.turns import Turns

# On a busy stream some review is always unrated. Only an older one is worth asking Kafka about.
_GRACE_POLLS: Final = 5

log = structlog.get_logger()


async def sweep(
    database: Database, settings: TrainerSettings, kafka: KafkaSettings, turns: Turns
) -> None:
    """Gets a rating for each stored review that was lost or passed over, and replaces old ones."""
    registry, outdated = Registry(database), Outdated(database)
    if not (active := await registry.upgrade_active()):
        return
    grace = timedelta(seconds=_GRACE_POLLS * settings.trainer_poll_seconds)
    others = await outdated.versions_besides(active["version"])
    versions = await _superseded(database, settings, active, others)
    # A review with no rating to keep is sent at any size, and under a hold too.
    narrower = await registry.cleaned_unlike(active["version"])
    unread_by = [version for version in others if version in narrower and version not in versions]
    # So are the reviews that a new subtopic was found in, or it would start with none.
    last = await Runs(database).last_finished()
    pile = last.get("pile", []) if last and last["version"] == active["version"] else []
    overdue = await server_time(database) - grace
    queries = select(versions, overdue, unread_by, pile=pile, others=others, only_due=True)
    if not await outdated.exist(queries):
        return
    async with open_rerater(database, kafka, turns) as rerater:
        async for stage in rerater.backlog():
            log.info("waiting for a backlog to pass", stage=stage)
        if await registry.active() != active:
            return
        async for batch in rerater.resend(active["version"], queries, settings.rerate_batch):
            metrics.REVIEWS.labels("trainer").inc(batch.sent)
            log.info("sent stored reviews again", sent=batch.sent, stuck=batch.stuck)


async def _superseded(
    database: Database, settings: TrainerSettings, active: Active, versions: list[str]
) -> list[str]:
    """Give every other version while the store is small, and some at any size.

    Those are the provisional ones, and the ones that left out a topic which has been restored.
    """
    if not versions or await Corpus(database).size() <= settings.auto_rerate_limit:
        return versions
    registry = Registry(database)
    provisional = await registry.provisional_versions()
    chosen = set() if active["version"] in provisional else set(provisional)
    if settings.auto_rerate_limit:
        chosen.update(await lacking_restored(registry, active["version"], versions))
    return [version for version in versions if version in chosen]
