"""What the `topicstars corrections` commands do."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Final

import click
from pydantic_core import to_json

from topicstars_services.cli.database import connected
from topicstars_services.store.connection import Database
from topicstars_services.store.corrections import Corrections
from topicstars_services.versions.checking import CheckQueue, import_sheet

_PAGE: Final = 1_000


@connected
async def export_sheet(database: Database, out: Path, most: int) -> None:
    written = await CheckQueue(database).export(out, most)
    click.echo(f"Wrote {written:,} reviews to {out}")


@connected
async def store_sheet(database: Database, path: Path, all_checked: bool) -> None:
    imported = await import_sheet(database, path, all_checked=all_checked)
    for warning in imported.warnings:
        click.echo(f"Warning: {warning}", err=True)
    click.echo(imported.summary)


@connected
async def print_corrections(database: Database) -> None:
    for start in count(0, _PAGE):
        if not (page := await Corrections(database).page(start, _PAGE)):
            return
        for stored in page:
            click.echo(to_json(stored.entry(), exclude={"review"}))


@connected
async def undo(database: Database, review_ids: Sequence[str]) -> None:
    for review_id in review_ids:
        await Corrections(database).undo(review_id)
        click.echo(f"Review {review_id} has the model's ratings.")
