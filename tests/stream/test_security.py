"""TLS, SASL and permissions, on a broker of their own that enforces them."""

from contextlib import closing

import pytest
import trustme
import yaml
from confluent_kafka import Consumer
from confluent_kafka import admin as kafka_admin
from cryptography.hazmat.primitives import serialization

from tools.harness.clients import Subscriber, client_config, publish
from tools.harness.servers import running_kafka
from tools.harness.waiting import wait_until
from tools.harness.workers import Deployment
from topicstars_services.local.servers import free_port

PASSWORD = "made-up-for-this-test"
OPERATIONS = {"Read": "READ", "Write": "WRITE", "DescribeConfigs": "DESCRIBE_CONFIGS"}


def write_identity(certificate, path):
    """Java reads only PKCS 8 keys."""
    key = serialization.load_pem_private_key(certificate.private_key_pem.bytes(), None)
    pem = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(pem + certificate.cert_chain_pems[0].bytes())


@pytest.fixture(scope="module")
def pems(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("pems"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    trustme.CA().cert_pem.write_to_path(folder / "stranger.pem")
    write_identity(authority.issue_cert("127.0.0.1"), folder / "broker.pem")
    write_identity(authority.issue_cert("client.test"), folder / "client.pem")
    return folder


@pytest.fixture(scope="module")
def ports():
    return {"SSL": free_port(), "SASL_SSL": free_port()}


@pytest.fixture(scope="module")
def guarded(tmp_path_factory, pems, ports, mongo):
    """The test is the cluster's owner, on the plain port. Our user has the printed rights."""
    folder, sasl = tmp_path_factory.mktemp("guarded"), "listener.name.sasl_ssl"
    modules = "org.apache.kafka.common.security"
    properties = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": pems / "broker.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": pems / "ca.pem",
        "listener.name.ssl.ssl.client.auth": "required",
        "listener.name.ssl.ssl.principal.mapping.rules": "RULE:^.*$/topicstars/",
        "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
        f"{sasl}.plain.sasl.jaas.config": (
            f'{modules}.plain.PlainLoginModule required user_topicstars="{PASSWORD}" '
            f'user_subscribers="{PASSWORD}";'
        ),
        f"{sasl}.scram-sha-512.sasl.jaas.config": f"{modules}.scram.ScramLoginModule required;",
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS",
    }
    with running_kafka(folder, listeners=ports, properties=properties) as broker:
        env = {
            "TOPICSTARS_KAFKA": broker.address,
            "TOPICSTARS_MONGO": mongo,
            "TOPICSTARS_PARTITIONS": "2",
            "TOPICSTARS_METRICS_PORT": "0",
        }
        with Deployment(env, folder) as deployment:
            grant_printed_permissions(deployment)
            yield deployment


def grant_printed_permissions(deployment):
    printed = yaml.safe_load(deployment.run("setup", "--print").stdout)
    rules = [
        kafka_admin.AclBinding(
            grant["resource"],
            name,
            grant["pattern"],
            f"User:{user}",
            "*",
            OPERATIONS[operation],
            "allow",
        )
        for user, grants in printed["permissions"].items()
        for grant in grants
        for name in grant["names"]
        for operation in grant["operations"]
    ]
    scram = kafka_admin.ScramCredentialInfo(kafka_admin.ScramMechanism.SCRAM_SHA_512, 4096)
    user = kafka_admin.UserScramCredentialUpsertion("topicstars", scram, PASSWORD.encode())
    owner = kafka_admin.AdminClient(client_config(deployment.kafka))
    for request in (owner.create_acls(rules) | owner.alter_user_scram_credentials([user])).values():
        request.result(60)


@pytest.fixture
def login(pems, ports):
    return {
        "kafka": f"127.0.0.1:{ports['SASL_SSL']}",
        "kafka_ca_file": pems / "ca.pem",
        "kafka_sasl_mechanism": "PLAIN",
        "kafka_username": "topicstars",
        "kafka_password": PASSWORD,
    }


def test_a_worker_needs_only_the_printed_permissions_over_tls_and_scram(guarded, login):
    login["kafka_sasl_mechanism"] = "SCRAM-SHA-512"
    wait_until(lambda: guarded.run("setup", "--check", **login).returncode == 0, "the new user")
    [cleaner] = guarded.start_ready("cleaner", **login)
    publish(guarded.kafka, [(b"r1", None), (None, b"bad")])
    with Subscriber(guarded.kafka) as rated:
        assert rated.wait_for("r1")["status"] == "deleted"
    guarded.drain(["cleaner"])
    assert "1 as still invalid" in guarded.run("dead", "replay", **login).stdout
    assert cleaner.get("/readyz").status_code == 200
    assert PASSWORD not in cleaner.log.read_text()


def test_a_subscriber_needs_only_the_printed_permissions_to_read_in_a_group(guarded, pems, ports):
    publish(guarded.kafka, [{"review_id": "granted"}], guarded.topics.rated)
    config = {
        "bootstrap.servers": f"127.0.0.1:{ports['SASL_SSL']}",
        "security.protocol": "SASL_SSL",
        "ssl.ca.location": str(pems / "ca.pem"),
        "sasl.mechanism": "PLAIN",
        "sasl.username": "subscribers",
        "sasl.password": PASSWORD,
        "group.id": "subscriber-billing",
        "auto.offset.reset": "earliest",
    }
    with closing(Consumer(config)) as consumer:
        consumer.subscribe([guarded.topics.rated])
        assert consumer.poll(60).error() is None


def test_a_password_or_a_client_certificate_lets_us_in(guarded, login, pems, ports):
    certificate = {
        "kafka": f"127.0.0.1:{ports['SSL']}",
        "kafka_ca_file": pems / "ca.pem",
        "kafka_cert_file": pems / "client.pem",
    }
    for settings in (login, certificate):
        assert guarded.run("setup", "--check", **settings).stdout == "All 11 topics are in place.\n"


def test_a_wrong_password_or_an_untrusted_broker_gets_one_line(guarded, login, pems):
    for mistake in ({"kafka_password": "wrong"}, {"kafka_ca_file": pems / "stranger.pem"}):
        result = guarded.run("setup", "--check", **login | mistake)
        assert result.returncode == 1
        [line] = result.stderr.splitlines()
        assert "TLS and SASL settings" in line
