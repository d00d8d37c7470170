"""Runs the command line with one fault built in, as a bad release would have it.

python sabotage.py FAULT worker rater
"""

import os
import signal
import sys
from collections.abc import AsyncIterable, Callable, Sequence
from typing import Any

from topicstars import stages
from topicstars_services.cli import main
from topicstars_services.kafka import announcements
from topicstars_services.stream.app import BatchConsumer
from topicstars_services.stream.fetching import Batch
from topicstars_services.stream.runner import Runner


def sabotaged(fault: Callable[[], None]) -> tuple[str, ...]:
    """The program to start in place of `topicstars`."""
    return sys.executable, __file__, fault.__name__


def acknowledge_early() -> None:
    consume = Runner.consume

    async def acknowledged(runner: Runner, batches: AsyncIterable[Batch]) -> AsyncIterable[Batch]:
        async for batch in batches:
            runner.app.consumer.acknowledge(batch)
            await runner.app.consumer.wait_empty()
            yield batch

    async def consume_carelessly(runner: Runner, batches: AsyncIterable[Batch]) -> None:
        await consume(runner, acknowledged(runner, batches))

    Runner.consume = consume_carelessly


def never_commit() -> None:
    BatchConsumer.acknowledge = lambda _consumer, batch: batch.acknowledged.set()


def choke_on_words() -> None:
    """The cleaner fails on "kaboom" and the scorer on "kapow", quoting the review."""

    def choking(stage: Callable[..., Any], word: str) -> Callable[..., Any]:
        def run(batch: Sequence[Any], *model: object) -> Any:
            if any(word in item.get("review", item)["text"] for item in batch):
                raise KeyError(batch)
            return stage(batch, *model)

        return run

    stages.clean, stages.score = choking(stages.clean, "kaboom"), choking(stages.score, "kapow")


def choke_on_everything() -> None:
    stages.clean = stages.score = lambda batch, *_model: batch["kaboom"]


def die_before_announcing() -> None:
    """kill -9 in mid-publish: MongoDB has the new version as active, and Kafka has not heard."""
    announcements.announce = lambda *_arguments: os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    globals()[sys.argv.pop(1)]()
    main()
