"""`topicstars publish`"""

import sys
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, Final

import click

from topicstars.files.read.source import Source
from topicstars_services.cli.inputs import input_options, read_input
from topicstars_services.cli.options import was_typed
from topicstars_services.cli.project_option import (
    chosen_project,
    project_option,
    project_or_default,
)

_REVIEWS_IN_FLIGHT: Final = 5_000


@click.command()
@project_option()
@input_options
def publish(source: Source) -> None:
    """Send a file's reviews to Kafka, to be rated.

    Sending a review again is an edit, so after a failure it is safe to run this again.
    """
    import asyncio

    with read_input(source) as file:
        if file.ids_are_row_numbers and not was_typed("origin"):
            raise click.ClickException(
                "the ids are only row numbers, so another file's would replace these reviews: "
                "name this one with --source NAME, or keep the bare ids with --source none"
            )
        with click.progressbar(
            file.records(), len(file), "Publishing", hidden=not sys.stderr.isatty(), file=sys.stderr
        ) as records:
            topic = asyncio.run(_send(records))
        click.echo(f"Published {len(file):,} reviews to {topic}.")


async def _send(records: Iterable[Mapping[str, Any]]) -> str:
    from topicstars_services.kafka.clients import open_producer
    from topicstars_services.kafka.directory import require_project
    from topicstars_services.settings import KafkaSettings
    from topicstars_services.stream.intake import publish_reviews

    kafka, project = KafkaSettings(), chosen_project()
    await require_project(kafka, project_or_default())
    unsent = ({**record, "project": project} if project else record for record in records)
    async with open_producer(kafka, kafka.topics.raw) as producer:
        while batch := list(islice(unsent, _REVIEWS_IN_FLIGHT)):
            await publish_reviews(producer, kafka.topics, batch)
    return kafka.topics.raw
