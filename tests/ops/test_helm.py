"""The chart as Helm renders it. No cluster runs here."""

import kubernetes_validate
import pytest
import yaml

from tests.ops.commands import output_of, run
from tests.ops.settings import known_variables
from topicstars.seeds import load_seeds
from topicstars_services.cli import cli
from topicstars_services.kafka.topics import plan_topics
from topicstars_services.settings import KafkaSettings, MonitoringSettings, StageSettings
from topicstars_services.web.settings import WebSettings

STAGES = set(KafkaSettings().topics.read_by)
LEAST = {
    "image": {"repository": "example.com/topicstars"},
    "kafka": {"servers": "one:9092,two:9092"},
    "mongo": {"secret": "mongo"},
    "web": {"secret": "web"},
}
MOST = LEAST | {
    "kafka": {
        "servers": "one:9092",
        "prefix": "staging.",
        "tls": {"caSecret": "authority", "clientSecret": "client"},
        "sasl": {"mechanism": "SCRAM-SHA-512", "secret": "login"},
    },
    "topics": {"location": ["walk", "station"]},
    "effort": "fast",
    "alerter": {"sensitivity": "low", "webhookSecret": "slack", "claim": "figures"},
    "settings": {"TOPICSTARS_AUTO_RERATE_LIMIT": 2_000_000, "TOPICSTARS_SHUTDOWN_SECONDS": 50},
    "keda": {"enabled": True},
}


@pytest.fixture
def helm(root, checkers, tmp_path):
    def command(action, values):
        (tmp_path / "values.yaml").write_text(yaml.safe_dump(values))
        chart = root / "deploy/helm/topicstars"
        return checkers / "helm", *action.split(), chart, "--values", tmp_path / "values.yaml"

    return command


@pytest.fixture
def render(helm):
    def objects(values):
        documents = yaml.safe_load_all(output_of(*helm("template topicstars", values)))
        return {
            (d["kind"], d["metadata"]["name"].removeprefix("topicstars-")): d for d in documents
        }

    return objects


def pods(objects):
    return {
        name: item["spec"].get("jobTemplate", item)["spec"]["template"]["spec"]
        for (kind, name), item in objects.items()
        if kind in ("Deployment", "CronJob", "Job")
    }


def env_of(pod):
    return {entry["name"]: entry.get("value") for entry in pod["containers"][0]["env"]}


@pytest.mark.parametrize("values", [LEAST, MOST])
def test_the_chart_lints_and_fits_the_kubernetes_schemas(helm, render, values):
    output_of(*helm("lint --strict", values))
    for item in render(values).values():
        if not item["apiVersion"].startswith("keda.sh"):
            kubernetes_validate.validate(item, "1.34", strict=True)


@pytest.mark.parametrize("missing", LEAST)
def test_a_missing_value_is_named(helm, missing):
    result = run(*helm("template topicstars", {k: v for k, v in LEAST.items() if k != missing}))
    assert result.returncode
    assert f"set {missing}.{next(iter(LEAST[missing]))}" in result.stderr


def test_each_service_has_its_kind_of_workload(render):
    assert render(LEAST).keys() == {
        *(("Deployment", name) for name in (*STAGES, "alerter", "web")),
        ("CronJob", "trainer"),
        ("Job", "setup"),
        ("Service", "web"),
    }


def test_the_effort_reaches_the_trainer(render):
    assert env_of(pods(render(MOST))["trainer"])["TOPICSTARS_EFFORT"] == "fast"


def test_the_webhook_reaches_the_alerter_alone(render):
    objects = render(MOST)
    envs = {name: env_of(pod) for name, pod in pods(objects).items()}
    assert [name for name, env in envs.items() if "TOPICSTARS_WEBHOOK_URL" in env] == ["alerter"]
    assert envs["alerter"]["TOPICSTARS_ALERT_SENSITIVITY"] == "low"
    assert objects["Deployment", "alerter"]["spec"]["replicas"] == 1


def test_pods_name_real_commands_and_settings_and_hold_no_secret(render):
    for pod in pods(render(MOST)).values():
        command, *arguments = pod["containers"][0]["args"]
        cli.get_command(None, command).make_context(command, arguments)
        assert env_of(pod).keys() <= known_variables().keys()
        assert env_of(pod)["TOPICSTARS_MONGO"] is env_of(pod)["TOPICSTARS_KAFKA_PASSWORD"] is None
        assert env_of(pod)["TOPICSTARS_AUTO_RERATE_LIMIT"] == "2000000"
        assert pod["enableServiceLinks"] is False


def test_topics_get_three_replicas_with_two_in_sync(render):
    env = env_of(pods(render(LEAST))["setup"])
    plans = plan_topics(KafkaSettings(replication=env["TOPICSTARS_REPLICATION"]), brokers=1)
    assert {(plan.replication, plan.config["min.insync.replicas"]) for plan in plans} == {(3, "2")}


def test_ports_and_grace_follow_the_settings(render):
    web = pods(render(LEAST))["web"]
    assert {port["name"]: port["containerPort"] for port in web["containers"][0]["ports"]} == {
        "metrics": MonitoringSettings().metrics_port,
        "http": WebSettings().web_port,
    }
    assert web["terminationGracePeriodSeconds"] > StageSettings().shutdown_seconds
    assert pods(render(MOST))["scorer"]["terminationGracePeriodSeconds"] > 50


def test_the_trainer_gets_a_topics_file(render, tmp_path):
    objects = render(MOST)
    (tmp_path / "topics.yaml").write_text(objects["ConfigMap", "topics"]["data"]["topics.yaml"])
    assert load_seeds(tmp_path / "topics.yaml") == MOST["topics"]
    assert env_of(pods(objects)["trainer"])["TOPICSTARS_TOPICS"] == "/etc/topicstars/topics.yaml"


def test_keda_scales_each_stage_on_its_own_group(render):
    objects = render(MOST)
    for stage in STAGES:
        [trigger] = objects["ScaledObject", stage]["spec"]["triggers"]
        assert trigger["metadata"]["consumerGroup"] == KafkaSettings(prefix="staging.").group(stage)
        assert (trigger["metadata"]["sasl"], trigger["metadata"]["tls"]) == (
            "scram_sha512",
            "enable",
        )
        assert "replicas" not in objects["Deployment", stage]["spec"]
    references = objects["TriggerAuthentication", "kafka"]["spec"]["secretTargetRef"]
    assert {r["parameter"] for r in references} == {"username", "password", "ca", "cert", "key"}


def test_keda_is_told_the_namespace_of_a_bare_service_name(helm):
    values = MOST | {"kafka": {"servers": "kafka:9092, kafka.other:9092,10.0.0.7:9092,[::1]:9092"}}
    rendered = output_of(*helm("template topicstars --namespace shop", values))
    assert '"kafka.shop.svc:9092,kafka.other:9092,10.0.0.7:9092,[::1]:9092"' in rendered


def test_a_claim_keeps_one_services_cache_for_its_next_pod(render):
    objects = render(MOST)
    claims = {
        name: volume["persistentVolumeClaim"]["claimName"]
        for name, pod in pods(objects).items()
        for volume in pod["volumes"]
        if volume["name"] == "models" and "emptyDir" not in volume
    }
    assert claims == {"alerter": "figures"}
    assert objects["Deployment", "alerter"]["spec"]["strategy"] == {"type": "Recreate"}
    assert pods(objects)["alerter"]["securityContext"]["fsGroup"] == 10001
