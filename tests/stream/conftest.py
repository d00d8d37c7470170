import pytest

from tools.harness.clients import Subscriber
from tools.harness.workers import STAGES, Deployment


@pytest.fixture
def deployment(deployment_env, tmp_path):
    """Topics, but no workers and no model."""
    with Deployment(deployment_env, tmp_path) as empty:
        yield empty


@pytest.fixture(scope="module")
def stream(new_deployment, tmp_path_factory, sample_model):
    """A model and one worker of every stage, shared by a module's tests."""
    with Deployment(new_deployment(), tmp_path_factory.mktemp("stream")) as running:
        running.activate(sample_model)
        running.start_ready(*STAGES)
        yield running


@pytest.fixture(scope="module")
def rated(stream):
    with Subscriber(stream.kafka) as subscriber:
        yield subscriber


@pytest.fixture(scope="module")
def dead(stream):
    with Subscriber(stream.kafka, stream.topics.dead) as subscriber:
        yield subscriber
