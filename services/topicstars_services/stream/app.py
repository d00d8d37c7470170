"""A Faust app whose events are batches, and which commits only what was acknowledged.

Faust's own consumer is slow for each message, and it works out what to commit from gaps between
offsets, which transactions and rebalances confuse. This one overrides private methods, so Faust's
version is pinned.
"""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

import faust
import mode
from faust.app.base import BootStrategy
from faust.transport.drivers.aiokafka import Consumer
from faust.types import TP, Message

from topicstars_services.environment import Environment
from topicstars_services.stream.fetching import Batch, FetchingThread

_DRAIN_SECONDS: Final = 5


class BatchConsumer(Consumer):
    """Hands out one batch at a time. The next follows its acknowledgement or a rewind to the
    committed offsets, so no commit can pass over a batch that a rebalance dropped."""

    app: "BatchApp"
    _thread: FetchingThread

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._interrupted = asyncio.Event()
        self._in_flight: Batch | None = None
        self._to_commit: dict[TP, int] = {}

    def acknowledge(self, batch: Batch) -> None:
        self._to_commit |= batch.positions
        batch.acknowledged.set()

    async def force_commit(self, *_args: Any, **_kwargs: Any) -> bool:
        offsets, self._to_commit = self._to_commit, {}
        return bool(offsets) and await self._commit(offsets)

    async def wait_empty(self) -> None:
        """Before a rebalance or a stop, lets the batch in flight finish, unless it is paused."""
        if self.app.crashed:
            return
        batch, self._in_flight = self._in_flight, None
        if batch:
            with suppress(TimeoutError):
                await asyncio.wait_for(batch.acknowledged.wait(), _DRAIN_SECONDS)
        await self.maybe_wait_for_commit_to_finish()
        await self.commit()

    def stop_flow(self) -> None:
        self._interrupted.set()
        super().stop_flow()

    def resume_flow(self) -> None:
        self._interrupted.set()
        super().resume_flow()

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust would log every pause as an error. `stalls` watches the commits instead."""

    def _new_consumer_thread(self) -> FetchingThread:
        return FetchingThread(self.app.environment, self, loop=self.loop, beacon=self.beacon)

    async def _drain_messages(self, fetcher: mode.ServiceT) -> None:
        while not fetcher.should_stop:
            await self.can_resume_flow.wait()
            self._interrupted.clear()
            await self.seek_to_committed()
            await self._deliver_until_interrupted()

    async def _deliver_until_interrupted(self) -> None:
        positions: dict[TP, int] = {}
        while not self._interrupted.is_set():
            batch = await self._thread.fetch()
            if self._interrupted.is_set() or self.app.rebalancing:
                return
            if batch.messages or (batch.positions and batch.positions != positions):
                positions, self._in_flight = batch.positions, batch
                await self.callback(self._as_message(batch))
                await self.wait_first(batch.acknowledged.wait(), self._interrupted.wait())

    def _as_message(self, batch: Batch) -> Message:
        tp, offset = next(iter(batch.positions.items()))
        value: Any = batch
        generation = self.app.consumer_generation_id
        return Message(
            *tp, offset, 0, 0, None, None, value, None, 0, 0, tp, generation_id=generation
        )


class _WithoutProducer(BootStrategy):
    # With Faust's producer, offsets are committed even when the broker rejects an output.
    enable_kafka_producer = False


class BatchApp(faust.App):
    BootStrategy = _WithoutProducer
    consumer: BatchConsumer

    def __init__(self, group: str, scratch: Path, environment: Environment) -> None:
        self.environment = environment
        super().__init__(
            group,
            datadir=scratch,
            key_serializer="raw",
            value_serializer="raw",
            agent_supervisor=mode.CrashingSupervisor,
            broker_commit_interval=1,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )

    def _new_consumer(self) -> BatchConsumer:
        return BatchConsumer(
            self.transport,
            callback=self.topics.on_message,
            on_partitions_revoked=self._on_partitions_revoked,
            on_partitions_assigned=self._on_partitions_assigned,
            beacon=self.beacon,
        )
