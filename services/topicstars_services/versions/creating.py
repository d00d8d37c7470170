"""Making a project."""

from topicstars.options import Seeds
from topicstars.training.fitting import provisional_model
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database
from topicstars_services.store.projects import Projects
from topicstars_services.store.registry import Registry
from topicstars_services.store.reviews import ReviewStore
from topicstars_services.versions.announcing import announce_active, announce_projects


async def create_project(
    database: Database, kafka: KafkaSettings, name: str, seeds: Seeds | None = None
) -> Database:
    """Returns once the workers take its reviews. Raises InvalidProject or KafkaUnavailable.

    The topics are kept in a provisional model, from which every training takes them.
    """
    # With bad topics, or with Kafka down, nothing is begun.
    model = provisional_model(seeds) if seeds else None
    await announce_projects(database, kafka)
    project = await Projects(database).create(name)
    registry = Registry(project)
    if model:
        await registry.add(model, "provisional")
        await registry.activate(model.version)
    await ReviewStore(project).create_indexes()
    await announce_active(registry, kafka)
    return project
