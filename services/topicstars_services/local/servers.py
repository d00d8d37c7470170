"""Real Apache Kafka and MongoDB, one node each, on this machine only."""

import json
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Final
from uuid import uuid4

from topicstars.errors import TopicstarsError
from topicstars_services.local import install
from topicstars_services.local.process import Process

HOST: Final = "127.0.0.1"
_START_SECONDS: Final = 180

_JVM_OPTIONS: Final = (
    "-Xmx512m",
    # The quick compiler and the simple collector make it cheap to start.
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd HH:mm:ss",
)

_ONE_NODE: Final = {
    "node.id": "1",
    "process.roles": "broker,controller",
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAINTEXT",
    "offsets.topic.replication.factor": "1",
    "offsets.topic.num.partitions": "1",
    "transaction.state.log.replication.factor": "1",
    "transaction.state.log.min.isr": "1",
    "transaction.state.log.num.partitions": "1",
    "group.initial.rebalance.delay.ms": "0",
    "log.cleaner.dedupe.buffer.size": str(16 * 2**20),
    # A topic made by accident would lack its retention and timestamp settings.
    "auto.create.topics.enable": "false",
}


class ServerFailed(TopicstarsError):
    pass


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def is_listening(port: int, host: str = HOST) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True


class Server(Process):
    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        log: Path,
        port: int,
        env: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(name, command, log, env)
        self.port = port

    def start(self) -> None:
        """Block until it takes connections. Raises ServerFailed."""
        super().start()
        deadline = time.monotonic() + _START_SECONDS
        while not is_listening(self.port):
            if not self.running or time.monotonic() > deadline:
                self.stop()
                raise ServerFailed(f"{self.name} did not start; see {self.log}")
            time.sleep(0.1)


class Kafka(Server):
    """Keeps its data and log under `folder`.

    `listeners` adds ports by protocol, such as {"SASL_SSL": 9094}, to the plain one on `port`.
    `properties` adds to the broker's settings or overrides them.
    """

    def __init__(
        self,
        folder: Path,
        port: int,
        *,
        listeners: Mapping[str, int] | None = None,
        properties: Mapping[str, str] | None = None,
    ) -> None:
        self.address = f"{HOST}:{port}"
        self._data = folder.absolute() / "kafka"
        self._config = folder / "kafka.properties"
        self._ports = {"PLAINTEXT": port, **(listeners or {})}
        self._properties = properties or {}
        java = install.java_home() / "bin" / "java"
        self._java: list[str | Path] = [java, *_JVM_OPTIONS, "-cp", install.kafka_jars() / "*"]
        command = [*self._java, "kafka.Kafka", self._config]
        super().__init__("kafka", command, folder / "logs" / "kafka.log", port)

    def start(self) -> None:
        self._data.mkdir(parents=True, exist_ok=True)
        self._write_config()
        if not (self._data / "meta.properties").exists():
            self._format_storage()
        super().start()

    def _write_config(self) -> None:
        # A static quorum stores no address, so the controller can take any free port each time.
        controller = f"{HOST}:{free_port()}"
        public = ",".join(f"{name}://{HOST}:{port}" for name, port in self._ports.items())
        properties = {
            **_ONE_NODE,
            "listeners": f"{public},CONTROLLER://{controller}",
            "advertised.listeners": public,
            "listener.security.protocol.map": ",".join(
                ["CONTROLLER:PLAINTEXT", *(f"{name}:{name}" for name in self._ports)]
            ),
            "controller.quorum.voters": f"1@{controller}",
            # Java reads this file as Latin-1, with the same escapes as JSON.
            "log.dirs": json.dumps(str(self._data)).strip('"'),
            **self._properties,
        }
        self._config.write_text("".join(f"{key}={value}\n" for key, value in properties.items()))

    def _format_storage(self) -> None:
        arguments = ["format", f"--cluster-id={uuid4().hex[:22]}", f"--config={self._config}"]
        result = subprocess.run(
            [*self._java, "kafka.tools.StorageTool", *arguments], capture_output=True, text=True
        )
        if result.returncode:
            cause = result.stderr.strip().partition("\n")[0]
            raise ServerFailed(f"could not prepare {self._data}: {cause}")


class Mongo(Server):
    """Keeps its data and log under `folder`."""

    def __init__(self, folder: Path, port: int, env: Mapping[str, str] | None = None) -> None:
        self.uri = f"mongodb://{HOST}:{port}"
        data = folder / "mongodb"
        data.mkdir(parents=True, exist_ok=True)
        options = [
            f"--dbpath={data}",
            f"--bind_ip={HOST}",
            f"--port={port}",
            "--nounixsocket",
            "--wiredTigerCacheSizeGB=1",
            "--quiet",
            # The slow query log would quote reviews.
            "--slowOpSampleRate=0",
        ]
        log = folder / "logs" / "mongodb.log"
        super().__init__("mongodb", [install.mongod(), *options], log, port, env)
