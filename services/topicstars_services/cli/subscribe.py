"""`topicstars subscribe`"""

import sys
from contextlib import suppress

import click


@click.command()
@click.option("--from-beginning", is_flag=True, help="Start with the oldest event that Kafka has.")
@click.option("--count", type=click.IntRange(min=1), help="Exit after this many events.")
def subscribe(from_beginning: bool, count: int | None) -> None:
    """Print rated reviews as they arrive, one JSON object a line.

    A review may come more than once. Of its events, the highest `sequence` wins.
    """
    import asyncio

    with suppress(KeyboardInterrupt):
        asyncio.run(_print_events(from_beginning, count))


async def _print_events(from_beginning: bool, count: int | None) -> None:
    from topicstars_services.kafka.clients import open_reader
    from topicstars_services.settings import KafkaSettings

    kafka = KafkaSettings()
    async with open_reader(kafka, kafka.topics.rated, from_beginning=from_beginning) as reader:
        click.echo(f"Listening to {kafka.topics.rated}; Ctrl-C stops.", err=True)
        for _ in range(count or sys.maxsize):
            click.echo((await reader.getone()).value)
