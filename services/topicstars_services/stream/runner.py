"""Runs a stage as a Faust agent. Delivery is at least once, and this is how:

1. The handler turns a batch of records into outputs and failures. It may wait as long as it
   needs, for a model or for MongoDB.
2. If the failures are the worker's fault and not the records', the handler raises.
3. The outputs are sent, with a dead letter for each failure, and Kafka confirms every one.
4. Only then is the batch acknowledged. Its offsets are committed within a second.

Any other error ends the process with the batch unacknowledged, and Kafka hands it out again.
Repeats do no harm, as a result depends on nothing but the review and the model's version.
"""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import AsyncIterable, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from typing import Final, NamedTuple

import structlog
import uvloop
from aiokafka.errors import KafkaError

from topicstars_services.environment import Environment
from topicstars_services.kafka.directory import FollowedDirectory, open_directory
from topicstars_services.kafka.messages import Output, Record, unpack
from topicstars_services.monitoring import metrics
from topicstars_services.monitoring.health import Health, start_monitoring
from topicstars_services.stream.app import BatchApp
from topicstars_services.stream.failures import Failure
from topicstars_services.stream.fetching import Batch
from topicstars_services.stream.outlet import Outlet, open_outlet
from topicstars_services.stream.retrying import keep_trying
from topicstars_services.stream.stalls import watch_commits

# Above what a batch holds at once, or the collector would search each batch for cycles many times.
_OBJECTS_A_COLLECTION: Final = 100_000

log = structlog.get_logger()


class Outcome(NamedTuple):
    outputs: Sequence[Output] = ()
    failures: Sequence[Failure] = ()


@dataclass(frozen=True)
class Stage:
    """What a running stage's handler is given."""

    name: str
    environment: Environment
    health: Health
    outlet: Outlet
    directory: FollowedDirectory


Handler = Callable[[Sequence[Record]], Awaitable[Outcome]]
OpenHandler = Callable[[Stage], AbstractAsyncContextManager[Handler]]


def run_stage(name: str, open_handler: OpenHandler, environment: Environment) -> None:
    """Blocks until SIGTERM or SIGINT. After an error, logs it and exits with status 1."""
    health = start_monitoring(name, environment.monitoring)
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    try:
        uvloop.run(_serve(name, open_handler, environment, health))
    except Exception:
        log.exception("failed")
        sys.exit(1)
    log.info("stopped")


@dataclass(frozen=True)
class Runner:
    stage: Stage
    handle: Handler
    app: BatchApp

    async def consume(self, batches: AsyncIterable[Batch]) -> None:
        topics = self.stage.environment.kafka.topics
        async for batch in batches:
            if batch.messages:
                with metrics.BATCH_SECONDS.labels(self.stage.name).time():
                    await self._process(unpack(topics, batch.messages))
            self.app.consumer.acknowledge(batch)

    async def _process(self, records: Sequence[Record]) -> None:
        await keep_trying(self.stage.directory.refresh, KafkaError, "read the announcements")
        outputs, failures = await self.handle(records)
        await self.stage.outlet.send(outputs)
        await self.stage.outlet.report(failures)
        metrics.REVIEWS.labels(self.stage.name).inc(len(records))


async def _serve(
    name: str, open_handler: OpenHandler, environment: Environment, health: Health
) -> None:
    kafka = environment.kafka
    metrics.REVIEWS.labels(name)
    metrics.DEAD_LETTERS.labels(name)
    async with (
        open_directory(kafka) as directory,
        open_outlet(name, kafka, directory) as outlet,
        open_handler(stage := Stage(name, environment, health, outlet, directory)) as handle,
    ):
        with TemporaryDirectory() as scratch:
            app = BatchApp(kafka.group(name), Path(scratch), environment)
            source = app.topic(*kafka.topics.read_by[name], acks=False)
            app.agent(source, name=name)(Runner(stage, handle, app).consume)
            try:
                await _until_signal(_run_app(app), watch_commits(name, environment, app, health))
            finally:
                health.ready = False
                _exit_within(environment.stage.shutdown_seconds)
                await app.stop()


async def _run_app(app: BatchApp) -> None:
    await app.start()
    await app.wait()
    raise app.crash_reason or RuntimeError("Faust stopped")


async def _until_signal(*work: Awaitable[None]) -> None:
    """Runs the work until one part raises or a signal comes."""
    signalled = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, signalled.set)
    tasks = [asyncio.ensure_future(part) for part in (*work, signalled.wait())]
    done, pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    for task in pending:
        task.cancel()
    for task in done:
        task.result()


def _exit_within(seconds: float) -> None:
    """With the broker down, Faust never finishes stopping."""

    def give_up() -> None:
        log.error("could not stop in time; Kafka will hand out the last batches again")
        os._exit(1)

    timer = Timer(seconds, give_up)
    timer.daemon = True
    timer.start()
