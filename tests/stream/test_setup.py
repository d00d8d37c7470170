"""Topics, and what misconfiguration gets."""

import socket

import pytest
import yaml

from tools.harness.clients import configure_topic
from tools.harness.workers import Deployment
from topicstars_services.local.servers import free_port
from topicstars_services.settings import InvalidSettings, KafkaSettings


def test_setup_creates_what_it_prints_and_check_finds_a_difference(deployment_env, tmp_path):
    deployment = Deployment(deployment_env, tmp_path)
    assert "run `topicstars setup`" in deployment.run("status").stderr
    printed = yaml.safe_load(deployment.run("setup", "--print").stdout)["topics"]
    created = deployment.run("setup").stdout.splitlines()
    assert created == [*(f"Created {t['name']}" for t in printed), "All 11 topics are in place."]
    # Every topic that holds text lets it expire.
    assert [t["name"] for t in printed if int(t["config"].get("retention.ms", -1)) < 0] == [
        deployment.topics.models,
        deployment.topics.erasures,
        deployment.topics.replays,
        deployment.topics.corrections,
    ]
    # Confluent Cloud lets nobody choose it.
    assert not any("compression.type" in topic["config"] for topic in printed)

    configure_topic(deployment.kafka, deployment.topics.raw, "retention.ms", -1)
    check = deployment.run("setup", "--check")
    assert check.returncode == 1
    assert "reviews.raw: retention.ms is -1, not 604800000" in check.stderr


def test_an_absent_broker_gets_one_line(deployment):
    result = deployment.run("status", kafka=f"127.0.0.1:{free_port()}")
    [line] = result.stderr.splitlines()
    assert (result.returncode, "TOPICSTARS_KAFKA" in line) == (1, True)


def test_a_worker_takes_the_next_port_when_its_own_is_in_use(deployment):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        worker = deployment.start("cleaner", metrics_port=port)
        assert worker.wait_for_log("serving metrics")["port"] > port
        assert worker.get("/healthz").status_code == 200


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TOPICSTARS_KAFKA", "kafka://127.0.0.1:9092"),
        ("TOPICSTARS_KAFKA", "127.0.0.1"),
        ("TOPICSTARS_PARTITIONS", "many"),
        ("TOPICSTARS_PREFIX", "with space"),
        ("TOPICSTARS_KAFKA_CA_FILE", "no-such.pem"),
        ("TOPICSTARS_KAFKA_PASSWORD", "but-no-user"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InvalidSettings, match=name):
        KafkaSettings()
