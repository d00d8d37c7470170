"""One real Kafka, one real MongoDB and one trained model serve the whole run."""

import os
from uuid import uuid4

import pytest
from hypothesis import settings

from tools.harness.servers import running_kafka, running_mongo
from topicstars.files.read.reader import open_reviews
from topicstars.files.read.source import SAMPLE, Source
from topicstars.training.fitting import train

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

SAMPLE_TOPICS = {
    "location": ["location", "walk", "station", "neighborhood"],
    "cleanliness": ["clean", "dirty", "smell", "dust"],
    "host": ["host", "staff", "communication", "reply"],
    "room": ["room", "bed", "bathroom", "kitchen"],
    "value": ["value", "price", "money", "fee"],
}


def pytest_configure():
    # A developer's own settings must never point a test at their real servers.
    for name in [name for name in os.environ if name.startswith("TOPICSTARS_")]:
        del os.environ[name]


@pytest.fixture(scope="session")
def kafka_server(tmp_path_factory):
    with running_kafka(tmp_path_factory.mktemp("kafka")) as server:
        yield server


@pytest.fixture(scope="session")
def mongo_server(tmp_path_factory):
    with running_mongo(tmp_path_factory.mktemp("mongo")) as server:
        yield server


@pytest.fixture(scope="session")
def kafka(kafka_server):
    return kafka_server.address


@pytest.fixture(scope="session")
def mongo(mongo_server):
    return mongo_server.uri


@pytest.fixture(scope="session")
def new_deployment(kafka, mongo, tmp_path_factory):
    """Makes the settings of a deployment with topics, groups and a database of its own."""

    def make():
        name = f"test{uuid4().hex[:8]}"
        return {
            "TOPICSTARS_KAFKA": kafka,
            "TOPICSTARS_MONGO": mongo,
            "TOPICSTARS_PREFIX": f"{name}.",
            "TOPICSTARS_DATABASE": name,
            "TOPICSTARS_PARTITIONS": "4",
            "TOPICSTARS_SESSION_SECONDS": "3",
            "TOPICSTARS_METRICS_PORT": "0",
            "TOPICSTARS_MODEL_CACHE": str(tmp_path_factory.mktemp("models")),
        }

    return make


@pytest.fixture
def deployment_env(new_deployment):
    return new_deployment()


@pytest.fixture(scope="session")
def shared_data(pytestconfig):
    folder = pytestconfig.rootpath.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the evaluation data in ../shared, which is not part of the repository")
    return folder


@pytest.fixture(scope="session")
def sample_reviews():
    with open_reviews(Source(SAMPLE)) as sample:
        return list(sample.reviews())


@pytest.fixture(scope="session")
def sample_model(sample_reviews):
    return train(sample_reviews, SAMPLE_TOPICS)


@pytest.fixture(scope="session")
def sample_model_path(sample_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "sample.model"
    sample_model.save(path)
    return path
