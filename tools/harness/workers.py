"""A deployment whose workers are real processes, started as users start them."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self, TypeVar
from uuid import uuid4

import httpx
import orjson
from prometheus_client.parser import text_string_to_metric_families
from pymongo import MongoClient
from pymongo.collection import Collection
from pymongo.database import Database

from tools.harness.clients import configure_topic
from tools.harness.waiting import wait_until
from topicstars.events import DEFAULT_PROJECT
from topicstars.model import Model
from topicstars.options import Seeds
from topicstars_services.kafka.topics import create_topics, plan_topics
from topicstars_services.local.process import Process
from topicstars_services.settings import ENV_PREFIX, KafkaSettings, Settings
from topicstars_services.store.connection import Database as Scoped
from topicstars_services.store.connection import connect
from topicstars_services.store.projects import Projects
from topicstars_services.store.registry import Registry
from topicstars_services.store.settings import MongoSettings
from topicstars_services.stream.status import StreamStatus, read_status
from topicstars_services.versions.announcing import announce_active
from topicstars_services.versions.creating import create_project
from topicstars_services.versions.deleting import delete_project

TOPICSTARS = (sys.executable, "-m", "topicstars_services")
CHAIN = ("cleaner", "tagger", "scorer", "rater")
STAGES = (*CHAIN, "archiver")
_HTTP = httpx.Client(timeout=30, trust_env=False)
_Result = TypeVar("_Result")
_Settings = TypeVar("_Settings", bound=Settings)


class Worker(Process):
    _logged_before = 0

    def start(self) -> None:
        self.stop(grace=0)
        self._logged_before = self.log.stat().st_size if self.log.exists() else 0
        super().start()

    def kill(self) -> None:
        self.finish(grace=0)

    def exit_status(self, seconds: float = 120) -> int:
        """Waits for it to end."""
        assert self._child
        return self._child.wait(seconds)

    def logged(self, event: str | None = None) -> list[dict[str, Any]]:
        """The log since the last start. Raises if a line is not JSON."""
        lines = self.log.read_bytes()[self._logged_before :].split(b"\n")[:-1]
        return [line for line in map(orjson.loads, lines) if event in (None, line["event"])]

    def wait_for_log(self, event: str, seconds: float = 120) -> dict[str, Any]:
        def seen() -> list[dict[str, Any]]:
            running, lines = self.running, self.logged(event)
            assert running or lines, f"{self.name} ended: {self.last_words()}"
            return lines

        return wait_until(seen, f"{self.name} to log {event!r}", seconds)[-1]

    def wait_until_ready(self, seconds: float = 120) -> Self:
        self.wait_for_log("joined the consumer group", seconds)
        return self

    def get(self, path: str) -> httpx.Response:
        port = self.wait_for_log("serving metrics")["port"]
        return _HTTP.get(f"http://127.0.0.1:{port}{path}")

    def metric(self, name: str, **labels: str) -> float:
        return sum(
            sample.value
            for family in text_string_to_metric_families(self.get("/metrics").text)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        )


class Deployment:
    """As a context manager, it creates the topics, and in the end kills its workers."""

    def __init__(self, env: Mapping[str, str], folder: Path) -> None:
        self.env, self.folder = dict(env), folder
        self.kafka, self.mongo = _read(KafkaSettings, env), _read(MongoSettings, env)
        self.topics = self.kafka.topics
        self.workers: list[Worker] = []

    def __enter__(self) -> Self:
        asyncio.run(create_topics(self.kafka))
        return self

    def __exit__(self, *_error: object) -> None:
        for worker in self.workers:
            worker.kill()
        if "database" in vars(self):
            self.database.client.close()

    def __getitem__(self, service: str) -> Worker:
        """The newest worker of a service."""
        return next(worker for worker in reversed(self.workers) if worker.name == service)

    @cached_property
    def database(self) -> Database[Any]:
        return MongoClient(self.mongo.mongo, tz_aware=True)[self.env["TOPICSTARS_DATABASE"]]

    def start(
        self, service: str, program: Sequence[str] = TOPICSTARS, **settings: object
    ) -> Worker:
        """Does not wait. `settings` are named as their fields are, such as `stall_seconds=3`."""
        log = self.folder / f"{service}-{uuid4().hex[:6]}.log"
        worker = Worker(service, [*program, "worker", service], log, self._environment(settings))
        self.workers.append(worker)
        worker.start()
        return worker

    def start_ready(self, *stages: str, **settings: Any) -> list[Worker]:
        return [w.wait_until_ready() for w in [self.start(stage, **settings) for stage in stages]]

    def remove(self, worker: Worker) -> None:
        worker.stop()
        self.workers.remove(worker)

    def revive(self) -> None:
        """Restarts the workers that have ended, as any supervisor would."""
        for worker in self.workers:
            if not worker.running:
                worker.start()

    def run(self, *arguments: object, **settings: object) -> subprocess.CompletedProcess[str]:
        command = [*TOPICSTARS, *map(str, arguments)]
        return subprocess.run(
            command, env=self._environment(settings), capture_output=True, text=True, timeout=200
        )

    def within(self, project: str, work: Callable[[Scoped], Awaitable[_Result]]) -> _Result:
        """Runs a coroutine on a project's database, in a thread, as a browser may have this one."""

        async def run() -> _Result:
            async with connect(self.mongo) as database:
                return await work(await Projects(database).open(project))

        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, run()).result()

    def activate(self, model: Model, project: str = DEFAULT_PROJECT) -> None:
        async def publish(database: Scoped) -> None:
            registry = Registry(database)
            await registry.add(model, "imported")
            await registry.activate(model.version)
            await announce_active(registry, self.kafka)

        self.within(project, publish)

    def create_project(self, name: str, seeds: Seeds | None = None) -> None:
        self.within(DEFAULT_PROJECT, lambda found: create_project(found, self.kafka, name, seeds))

    def delete_project(self, name: str) -> None:
        self.within(DEFAULT_PROJECT, lambda found: delete_project(found, self.kafka, name))

    def reviews(self, project: str = DEFAULT_PROJECT) -> Collection[Any]:
        entry = self.database["projects"].find_one(project)
        prefix = f"project.{project}.{entry['generation']}." if entry else ""
        return self.database[f"{prefix}reviews"]

    def status(self, project: str = DEFAULT_PROJECT) -> StreamStatus:
        return asyncio.run(read_status(self.kafka, project))

    def lags(self) -> dict[str, int]:
        return {stage.stage: stage.lag for stage in self.status().stages}

    def drain(self, stages: Sequence[str] = STAGES, seconds: float = 120) -> None:
        """Waits until all that was published has passed through the stages, taken in order."""

        def caught_up(stage: str) -> bool:
            self.revive()
            return not self.lags()[stage]

        for stage in stages:
            wait_until(partial(caught_up, stage), f"the {stage} to catch up", seconds)

    @contextmanager
    def rejecting(self, topic: str) -> Iterator[None]:
        """Has the broker refuse every message for a topic."""
        configure_topic(self.kafka, topic, "max.message.bytes", 1)
        try:
            yield
        finally:
            [plan] = [plan for plan in plan_topics(self.kafka) if plan.name == topic]
            limit = plan.config.get("max.message.bytes", 1_000_000)
            configure_topic(self.kafka, topic, "max.message.bytes", limit)

    def _environment(self, settings: Mapping[str, object]) -> dict[str, str]:
        overrides = {ENV_PREFIX + name.upper(): str(value) for name, value in settings.items()}
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(ENV_PREFIX)}
        return inherited | self.env | overrides


def _read(kind: type[_Settings], env: Mapping[str, str]) -> _Settings:
    fields = {name.removeprefix(ENV_PREFIX).lower(): value for name, value in env.items()}
    return kind(**{name: fields[name] for name in kind.model_fields.keys() & fields})
