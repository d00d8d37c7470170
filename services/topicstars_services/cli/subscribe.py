"""`topicstars subscribe`"""

import sys
from contextlib import suppress

import click

from topicstars_services.cli.project_option import (
    chosen_project,
    project_option,
    project_or_default,
)


@click.command()
@click.option("--from-beginning", is_flag=True, help="Start with the oldest event that Kafka has.")
@click.option("--count", type=click.IntRange(min=1), help="Exit after this many events.")
@project_option("Print only this project's. By default, every project's are printed.")
def subscribe(from_beginning: bool, count: int | None) -> None:
    """Print rated reviews as they arrive, one JSON object a line.

    A review may come more than once. Of its events, the highest `sequence` wins.
    """
    import asyncio

    with suppress(KeyboardInterrupt):
        asyncio.run(_print_events(from_beginning, count))


async def _print_events(from_beginning: bool, count: int | None) -> None:
    import orjson

    from topicstars_services.kafka.clients import open_reader
    from topicstars_services.kafka.directory import require_project
    from topicstars_services.kafka.messages import project_of
    from topicstars_services.settings import KafkaSettings

    def is_wanted(value: bytes) -> bool:
        with suppress(ValueError, AttributeError):
            return not project or project_of(orjson.loads(value)) == project
        return False

    kafka, project = KafkaSettings(), chosen_project()
    await require_project(kafka, project_or_default())
    async with open_reader(kafka, kafka.topics.rated, from_beginning=from_beginning) as reader:
        click.echo(f"Listening to {kafka.topics.rated}; Ctrl-C stops.", err=True)
        for _ in range(count or sys.maxsize):
            while not is_wanted(value := (await reader.getone()).value):
                pass
            click.echo(value)
