"""What the `topicstars projects` commands do, and say."""

from pathlib import Path
from typing import Any

import click
from pydantic_core import to_json

from topicstars.seeds import load_seeds
from topicstars_services.cli.database import connected
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.projects import Projects
from topicstars_services.store.registry import Registry
from topicstars_services.store.trainer_status import read_trainer_status
from topicstars_services.versions.creating import create_project
from topicstars_services.versions.deleting import delete_project


@connected
async def create(database: Database, name: str, topics: Path | None) -> None:
    await create_project(database, KafkaSettings(), name, load_seeds(topics) if topics else None)
    when = "at once" if topics else "once there are enough to train on"
    click.echo(f"Created the project {name}. Its reviews are rated {when}.")
    click.echo(f"Send them with: topicstars publish reviews.csv --project {name}")


@connected
async def delete(database: Database, name: str) -> None:
    await delete_project(database, KafkaSettings(), name)
    click.echo(f"Deleted the project {name}.")


@connected
async def print_projects(database: Database, as_json: bool) -> None:
    rows = [await _describe(project) for project in await Projects(database).live()]
    if as_json:
        click.echo(to_json(rows))
        return
    width = max(len(row["name"]) for row in rows)
    click.echo(f"{'project':<{width}}  {'reviews':>10}  {'model':<16}  trainer")
    for row in rows:
        click.echo(
            f"{row['name']:<{width}}  {row['reviews']:>10,}  "
            f"{row['model_version'] or 'none yet':<16}  {row['trainer'] or 'has not run yet'}"
        )


async def _describe(database: Database) -> dict[str, Any]:
    active, trainer = await Registry(database).active(), await read_trainer_status(database)
    return {
        "name": database.project,
        "reviews": await Corpus(database).size(),
        "model_version": active and active["version"],
        "trainer": trainer and trainer["message"],
    }
