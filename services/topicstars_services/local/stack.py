"""The whole product on one data folder: both servers, the topics and every service."""

import asyncio
import sys
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout

from topicstars.errors import TopicstarsError
from topicstars_services.environment import Environment
from topicstars_services.kafka.topics import create_topics
from topicstars_services.local.ports import usable_ports
from topicstars_services.local.process import Process
from topicstars_services.local.servers import Kafka, Mongo
from topicstars_services.local.supervisor import stop_together
from topicstars_services.web.settings import WebSettings
from topicstars_services.workers import WORKERS

_SERVER_GRACE_SECONDS: Final = 30


class DataDirInUse(TopicstarsError):
    pass


@contextmanager
def running_stack(data_dir: Path, scale: Mapping[str, int]) -> Iterator[list[Process]]:
    """Yields every process, started. On leaving, the services drain before the servers stop."""
    # A mistake in any of these would otherwise end every service, over and over.
    environment = Environment()
    kafka = environment.kafka
    # A service ends itself at its own deadline, so ours comes a little later.
    service_grace = environment.stage.shutdown_seconds + 2
    with ExitStack() as stack:
        stack.enter_context(_sole_use(data_dir))
        ports = usable_ports(kafka, environment.mongo, WebSettings())
        servers = [Mongo(data_dir, ports.mongo), Kafka(data_dir, ports.kafka)]
        stack.callback(stop_together, servers, _SERVER_GRACE_SECONDS)
        for server in servers:
            server.start()
        asyncio.run(create_topics(kafka))
        services = [
            service
            for name in WORKERS
            for service in _services(name, scale.get(name, 1), data_dir / "logs")
        ]
        stack.callback(stop_together, services, service_grace)
        for service in services:
            service.start()
        yield [*servers, *services]


def _services(name: str, count: int, logs: Path) -> list[Process]:
    # -P keeps files in the working folder from being imported in place of our modules.
    command = [sys.executable, "-P", "-m", "topicstars_services", "worker", name]
    labels = [name, *(f"{name}-{number}" for number in range(2, count + 1))]
    return [Process(label, command, logs / f"{label}.log") for label in labels]


def _sole_use(data_dir: Path) -> AbstractContextManager[object]:
    # Reviews are kept here, so other users of the machine stay out.
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(data_dir / "up.lock", blocking=False)
    try:
        return lock.acquire()
    except Timeout:
        raise DataDirInUse(
            f"another `topicstars up` is using {data_dir}; stop it, or give another --data-dir"
        ) from None
