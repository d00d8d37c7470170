"""docker-compose.yml, checked by Compose and then run without an engine.

The broker gets the file's properties, and each service its command and settings. Only hosts, ports
and paths change, to ones on this machine.
"""

import os
import re
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path

import httpx
import orjson
import pytest

from tests.ops.commands import output_of, run
from tests.ops.schemas import validator
from tests.ops.settings import known_variables
from tools.harness.clients import Subscriber, publish
from tools.harness.servers import running
from tools.harness.waiting import wait_until
from topicstars_services.local.install import PINS
from topicstars_services.local.process import Process
from topicstars_services.local.servers import HOST, Kafka, Mongo, free_port, is_listening
from topicstars_services.settings import KafkaSettings

TOKEN = "a token for the tests only"
WORKERS = (*KafkaSettings().topics.read_by, "alerter", "trainer", "web")
# What the mongo image itself sets, and the file may override.
MONGO_IMAGE_ENV = {"GLIBC_TUNABLES": "glibc.pthread.rseq=0"}
BIN = Path(sys.executable).parent


@pytest.fixture(scope="module")
def config(root, checkers):
    """Runs `docker-compose config` on a project folder, away from a developer's own .env."""
    compose = checkers / "docker-compose", "--file", root / "docker-compose.yml"
    return lambda folder: run(*compose, "--project-directory", folder, "config", "--format=json")


@pytest.fixture(scope="module")
def services(config, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    topics = folder / "topics.yaml"
    topics.write_text("location: [location, walk]\ncleanliness: [clean, dirty, filthy]\n")
    (folder / ".env").write_text(f"TOPICSTARS_WEB_TOKEN={TOKEN}\nTOPICSTARS_TOPICS={topics}\n")
    result = config(folder)
    assert (result.returncode, result.stderr) == (0, "")
    return orjson.loads(result.stdout)["services"]


class LocalRun:
    def __init__(self, services, folder):
        self.services, self.folder = services, folder
        self.ports = {port: free_port() for port in ("9092", "9093", "19092", "27017", "8000")}
        self.metrics_ports = {name: free_port() for name in (*WORKERS, "setup")}
        self.from_host = KafkaSettings(kafka=f"{HOST}:{self.ports['9092']}")

    def environment(self, service):
        def moved(value):
            value = re.sub(r"\b(kafka|mongo)(?=:\d)|0\.0\.0\.0", HOST, value)
            return re.sub(r"\b\d{4,5}\b(?=,|$)", lambda m: str(self.ports.get(m[0], m[0])), value)

        return {name: moved(value) for name, value in self.services[service]["environment"].items()}

    def service_env(self, service):
        return (
            os.environ
            | self.environment(service)
            | {
                "PATH": f"{BIN}:{os.environ['PATH']}",
                "TOPICSTARS_METRICS_PORT": str(self.metrics_ports[service]),
                "TOPICSTARS_MODEL_CACHE": str(self.folder / "models"),
            }
        )

    def broker(self):
        # This is how the apache/kafka image reads its variables.
        properties = {
            name.removeprefix("KAFKA_").lower().replace("_", "."): value
            for name, value in self.environment("kafka").items()
            if name != "KAFKA_LOG_DIRS"
        }
        return Kafka(self.folder, self.ports["19092"], properties=properties)

    def mongo(self):
        env = os.environ | MONGO_IMAGE_ENV | self.services["mongo"].get("environment", {})
        return Mongo(self.folder, self.ports["27017"], env)

    def worker(self, service):
        command = ["topicstars", *self.services[service]["command"]]
        return Process(service, command, self.folder / f"{service}.log", self.service_env(service))

    def is_healthy(self, service):
        _, *check = self.services[service]["healthcheck"]["test"]
        return run(*check, env=self.service_env(service)).returncode == 0


@pytest.fixture(scope="module")
def stack(root, services, tmp_path_factory):
    """The running services, once the example producer's review has been rated."""
    local = LocalRun(services, tmp_path_factory.mktemp("compose"))
    with ExitStack() as started:
        started.enter_context(running(local.broker()))
        started.enter_context(running(local.mongo()))
        output_of("topicstars", *services["setup"]["command"], env=local.service_env("setup"))
        assert not local.is_healthy("cleaner")
        for service in WORKERS:
            started.enter_context(running(local.worker(service)))
        host_env = os.environ | {"TOPICSTARS_KAFKA": local.from_host.kafka}
        output_of(sys.executable, root / "docs/examples/producer.py", env=host_env)
        with Subscriber(local.from_host) as subscriber:
            local.rated = subscriber.wait_for("r1")
        yield local


def test_compose_refuses_to_start_the_dashboard_without_a_token(config, tmp_path):
    result = config(tmp_path)
    assert result.returncode
    assert "TOPICSTARS_WEB_TOKEN" in result.stderr


def test_ports_are_published_to_this_machine_only_and_stages_can_scale(services):
    published = {name: service["ports"] for name, service in services.items() if "ports" in service}
    assert published.keys() == {"kafka", "mongo", "web"}
    assert {port["host_ip"] for ports in published.values() for port in ports} == {HOST}
    assert not any("container_name" in service for service in services.values())


def test_the_host_and_the_containers_are_each_told_an_address_that_they_can_reach(services):
    [port] = services["kafka"]["ports"]
    advertised = services["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"]
    assert re.findall(r"://([^,]+)", advertised) == [
        f"{HOST}:{port['published']}",
        services["cleaner"]["environment"]["TOPICSTARS_KAFKA"],
    ]


def test_every_lasting_service_is_checked_and_restarted(services):
    assert services.keys() == {"kafka", "mongo", "setup", *WORKERS}
    for name in services.keys() - {"setup"}:
        assert services[name]["healthcheck"]["test"]
        assert services[name]["restart"] == "unless-stopped"
    for name in WORKERS:
        assert services[name]["environment"].keys() <= known_variables().keys()


def test_the_images_are_the_servers_that_the_tests_run(services):
    kafka, mongo = (services[name]["image"].partition(":")[2] for name in ("kafka", "mongo"))
    assert f"<version>{kafka}</version>" in (PINS / "pom.xml").read_text()
    assert tomllib.loads((PINS / "conda.toml").read_text())["mongodb"].startswith(f"{mongo}.")


def test_the_image_does_not_build_without_the_data_of_nltk(root):
    dockerfile = (root / "deploy/Dockerfile").read_text()
    [check] = re.findall(r'^RUN python -c "(.*)"$', dockerfile.partition("downloader")[2], re.M)
    result = run(sys.executable, "-c", f"import nltk; nltk.data.path.clear(); {check}")
    assert result.returncode
    assert "needs NLTK's data" in result.stderr


def test_a_review_from_the_host_is_rated(stack):
    stars = {rating["topic"]: rating["stars"] for rating in stack.rated["ratings"]}
    assert stars["location"] >= 4
    assert stars["cleanliness"] <= 2
    validator("reviews.rated").validate(stack.rated)


def test_a_bad_record_becomes_a_dead_letter_that_fits_its_schema(stack):
    publish(stack.from_host, [{"review_id": "bad", "text": 5}])
    with Subscriber(stack.from_host, stack.from_host.topics.dead) as subscriber:
        validator("reviews.dead").validate(subscriber.wait_for("bad"))


def test_the_health_checks_pass(stack):
    for service in WORKERS:
        wait_until(lambda s=service: stack.is_healthy(s), f"the {service}'s health check")


def test_the_dashboard_needs_the_token(stack):
    port = stack.ports["8000"]
    wait_until(lambda: is_listening(port), "the dashboard")
    with httpx.Client(base_url=f"http://{HOST}:{port}", timeout=60, trust_env=False) as client:
        assert client.get("/").status_code == 401
        assert client.get("/", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


@pytest.mark.parametrize("file", ["alerts.yml", "grafana-dashboard.json"])
def test_a_live_worker_serves_every_metric_that_is_named(root, stack, file):
    text = (root / "deploy/monitoring" / file).read_text()
    named = set(re.findall(r"\b(?:topicstars|process)_\w+", text))
    url = f"http://{HOST}:{stack.metrics_ports['tagger']}/metrics"

    def served():
        return set(re.findall(r"^\w+", httpx.get(url, trust_env=False).text, re.MULTILINE))

    assert named
    wait_until(lambda: named <= served(), f"the metrics of {file}", 30)
