"""Throwaway servers, for the soak and the benchmarks."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.harness.servers import running_kafka, running_mongo
from tools.harness.workers import Deployment
from topicstars_services.local.servers import Kafka, Mongo


@dataclass(frozen=True)
class Lab:
    folder: Path
    kafka: Kafka
    mongo: Mongo

    def deployment(self, name: str, **variables: str) -> Deployment:
        env = {
            "TOPICSTARS_KAFKA": self.kafka.address,
            "TOPICSTARS_MONGO": self.mongo.uri,
            "TOPICSTARS_PREFIX": f"{name}.",
            "TOPICSTARS_DATABASE": name,
            "TOPICSTARS_METRICS_PORT": "0",
            "TOPICSTARS_MODEL_CACHE": str(self.folder / "models"),
        }
        return Deployment(env | variables, self.folder / name)


@contextmanager
def open_lab(kept_in: Path | None = None) -> Iterator[Lab]:
    with TemporaryDirectory() as name:
        folder = kept_in or Path(name)
        with running_kafka(folder) as kafka, running_mongo(folder) as mongo:
            yield Lab(folder, kafka, mongo)
