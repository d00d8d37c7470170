"""The thread in which Faust runs its Kafka consumer, made to fetch whole batches."""

import asyncio
import time
from collections import Counter, OrderedDict
from collections.abc import Coroutine, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, TypeVar

from aiokafka import AIOKafkaConsumer, ConsumerRecord
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from faust.transport.drivers.aiokafka import AIOKafkaConsumerThread
from faust.types import TP

from topicstars_services.environment import Environment
from topicstars_services.kafka.clients import connection_options

_BATCH_BYTES: Final = 1_000_000
_BATCH_MESSAGES: Final = 2_000
_FILLING_SECONDS: Final = 0.05
_MESSAGES_A_POLL: Final = 32
# A passage for the large network counts as this many bytes, so that a scorer's batch, like any
# other, ends well within a rebalance.
_UNSURE: Final = b'"unsure":true'
_UNSURE_BYTES: Final = 4_000

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Batch:
    """`positions` are the offsets to commit once the messages are handled.

    They also pass over what a transactional producer leaves behind: markers and aborted records.
    """

    messages: list[ConsumerRecord] = field(repr=False)
    positions: dict[TP, int]
    acknowledged: asyncio.Event = field(default_factory=asyncio.Event)


class FetchingThread(AIOKafkaConsumerThread):
    def __init__(self, environment: Environment, *args: Any, **kwargs: Any) -> None:
        self._environment = environment
        super().__init__(*args, **kwargs)

    async def fetch(self) -> Batch:
        """Waits up to a second for a message, and then a moment for more."""
        return await self._in_thread(self._fetch())

    async def seek_to_committed(self) -> Mapping[TP, int]:
        return await self._in_thread(self._rewind())

    def _create_worker_consumer(self, transport: object) -> AIOKafkaConsumer:
        session_ms = round(self._environment.stage.session_seconds * 1000)
        return AIOKafkaConsumer(
            **connection_options(self._environment.kafka),
            group_id=self.app.conf.id,
            partition_assignment_strategy=[RoundRobinPartitionAssignor],
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=min(1000, session_ms // 5),
            rebalance_timeout_ms=30_000,
            # A stage may wait for a model for ever. The liveness check catches one that hangs.
            max_poll_interval_ms=float("inf"),
        )

    async def _fetch(self) -> Batch:
        consumer = self._ensure_consumer()
        messages: list[ConsumerRecord] = []
        sizes: Counter[str] = Counter()
        deadline = time.monotonic() + 1
        kafka, buffers = self._environment.kafka, consumer._fetcher._records
        is_scorer = self.app.conf.id == kafka.group("scorer")
        is_archiver = self.app.conf.id == kafka.group("archiver")
        while sizes.total() < _BATCH_BYTES and len(messages) < _BATCH_MESSAGES:
            wait_ms = max(0, deadline - time.monotonic()) * 1000
            topic = _put_first_the_least_served(buffers, sizes)
            is_weighty = is_scorer or (is_archiver and topic != kafka.topics.rated)
            a_poll = 1 if is_weighty else _MESSAGES_A_POLL
            polled = await consumer.getmany(timeout_ms=wait_ms, max_records=a_poll)
            if not polled:
                break
            deadline = min(deadline, time.monotonic() + _FILLING_SECONDS)
            for partition, records in polled.items():
                messages += records
                sizes[partition.topic] += sum(map(_size, records))
                if is_scorer:
                    unsure = (records[0].value or b"").count(_UNSURE)
                    sizes[partition.topic] += _UNSURE_BYTES * unsure
                # aiokafka would empty one partition's buffer while the others seem stalled.
                if partition in buffers:
                    buffers.move_to_end(partition)
        # The public `position` may block, or raise if a rebalance comes meanwhile.
        states = {tp: consumer._subscription._assigned_state(tp) for tp in consumer.assignment()}
        positions = {TP(*tp): s.position for tp, s in states.items() if s.has_valid_position}
        return Batch(messages, positions)

    async def _rewind(self) -> dict[TP, int]:
        # Faust's own leaves a partition with no commit yet where it is, past unhandled messages.
        consumer = self._ensure_consumer()
        offsets = {tp: await consumer.committed(tp) or 0 for tp in consumer.assignment()}
        for tp in consumer.assignment() & offsets.keys():
            consumer.seek(tp, offsets[tp])
        return offsets

    async def _in_thread(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self.thread_loop))


def _put_first_the_least_served(buffers: OrderedDict[TP, Any], sizes: Counter[str]) -> str | None:
    """Give the topic that the next poll will start with.

    Topics share a batch by bytes. By messages, a packed topic would starve a public one.
    """
    if not buffers:
        return None
    first = min(buffers, key=lambda partition: sizes[partition.topic])
    buffers.move_to_end(first, last=False)
    return first.topic


def _size(message: ConsumerRecord) -> int:
    headers = sum(len(name) + len(value or b"") + 1 for name, value in message.headers)
    return len(message.key or b"") + len(message.value or b"") + headers
