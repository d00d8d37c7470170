"""The benchmark's measurements, each on a running deployment."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import orjson
import psutil
from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient

from tools.harness.clients import Input, Subscriber, client_config, publish
from tools.harness.lab import Lab
from tools.harness.waiting import wait_until
from tools.harness.workers import CHAIN, Deployment
from topicstars import stages
from topicstars.intake import parse_review
from topicstars.model import Model
from topicstars.ordering import Arrival

Records = Sequence[Mapping[str, Any]]

HANDLED = "topicstars_reviews_total"
WARM_UP_REVIEWS = 5_000
LATENCY_SECONDS = 30
SCALING_SECONDS = 8


@dataclass(frozen=True)
class Backlog:
    """How a backlog was worked off. CPU is in milliseconds a review, by process."""

    per_second: float
    cpu: dict[str, float]
    memory: dict[str, list[float]]
    """Resident megabytes, sampled evenly over the run."""


def copies(records: Records, count: int, label: str) -> Iterator[Input]:
    for number in range(count):
        review_id = f"{label}-{number}"
        record = {**records[number % len(records)], "review_id": review_id}
        yield review_id.encode(), orjson.dumps(record)


def work_off_backlog(lab: Lab, stream: Deployment, records: Records, count: int) -> Backlog:
    """Times from the first publish until the last review is rated, and stored if we archive."""
    running = [*stream.workers, lab.kafka, lab.mongo]
    processes = {process.name: psutil.Process(process.pid) for process in running}
    memory: dict[str, list[float]] = defaultdict(list)
    with Subscriber(stream.kafka) as rated:

        def has_finished(total: int) -> bool:
            assert all(process.running for process in running)
            if rated.size() < total:
                return False
            # The archiver sees each review twice: cleaned, and rated.
            return "archiver" not in processes or stream["archiver"].metric(HANDLED) >= 2 * total

        publish(stream.kafka, copies(records, WARM_UP_REVIEWS, "warm"))
        wait_until(lambda: has_finished(WARM_UP_REVIEWS), "the warm-up")
        inputs = list(copies(records, count, "backlog"))
        started, used = time.monotonic(), _cpu_seconds(processes)
        publish(stream.kafka, inputs)
        while not has_finished(WARM_UP_REVIEWS + count):
            for name, process in processes.items():
                memory[name].append(process.memory_info().rss / 1e6)
            time.sleep(0.25)
        seconds = time.monotonic() - started
    cpu = {name: (now - used[name]) * 1000 / count for name, now in _cpu_seconds(processes).items()}
    return Backlog(count / seconds, cpu, memory)


def latencies(stream: Deployment, records: Records, per_second: float) -> list[float]:
    """Seconds from each publish to a subscriber's receipt, under a steady load."""
    inputs = list(copies(records, round(per_second * LATENCY_SECONDS), "steady"))
    sent_at: dict[bytes, float] = {}

    def send() -> None:
        producer, started = Producer(client_config(stream.kafka)), time.monotonic()
        for number, (key, value) in enumerate(inputs):
            sent_at[key] = due = started + number / per_second
            time.sleep(max(0, due - time.monotonic()))
            producer.produce(stream.topics.raw, value, key)
            producer.poll(0)
        producer.flush()

    waits: dict[bytes, float] = {}
    with Subscriber(stream.kafka, from_beginning=False) as rated, ThreadPoolExecutor(1) as pool:
        sending = pool.submit(send)
        while len(waits) < len(inputs):
            for message in rated.receive(0.01):
                waits.setdefault(message.key(), time.monotonic() - sent_at[message.key()])
        sending.result()
    return list(waits.values())


def throughput_alone(stream: Deployment, stage: str, workers: int) -> float:
    """Reviews a second of one stage, reading its whole topic again with no other worker running."""
    for worker in list(stream.workers):
        stream.remove(worker)
    admin, group = AdminClient(client_config(stream.kafka)), stream.kafka.group(stage)
    admin.delete_consumer_groups([group])[group].result(60)
    team = stream.start_ready(*[stage] * workers)
    for worker in team:
        wait_until(lambda w=worker: w.metric(HANDLED) > WARM_UP_REVIEWS / 2, "the warm-up")
    started, before = time.monotonic(), sum(worker.metric(HANDLED) for worker in team)
    time.sleep(SCALING_SECONDS)
    seconds, after = time.monotonic() - started, sum(worker.metric(HANDLED) for worker in team)
    assert all(w.metric("topicstars_lag_messages") for w in team), "the backlog ran out"
    return (after - before) / seconds


def library_cpu(records: Records, model: Model) -> dict[str, float]:
    """Milliseconds a review in each stage's pure function, with no Kafka or JSON."""
    functions: list[Callable[[Any], Any]] = [
        lambda batch: stages.clean([parse_review(record, Arrival()) for record in batch]),
        lambda batch: stages.tag(batch, model),
        lambda batch: stages.score(batch, model),
        lambda batch: stages.rate(batch, model),
    ]
    cpu = dict.fromkeys(CHAIN, 0.0)
    # The first pass fills the caches, as a worker's warm-up does.
    for weight in (0, 1000 / len(records)):
        for start in range(0, len(records), 1000):
            batch = records[start : start + 1000]
            for stage, function in zip(CHAIN, functions, strict=True):
                started = time.process_time()
                batch = function(batch)
                cpu[stage] += (time.process_time() - started) * weight
    return cpu


def _cpu_seconds(processes: Mapping[str, psutil.Process]) -> dict[str, float]:
    return {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}
