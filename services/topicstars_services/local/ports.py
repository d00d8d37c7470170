"""The ports that the settings ask `up` to listen on."""

import errno
import socket
from contextlib import ExitStack, suppress
from typing import Final, NamedTuple
from urllib.parse import urlsplit

from topicstars_services.local.servers import HOST
from topicstars_services.settings import InvalidSettings, KafkaSettings
from topicstars_services.store.settings import MongoSettings
from topicstars_services.web.settings import WebSettings

_MONGO_PORT: Final = 27017


class Ports(NamedTuple):
    kafka: int
    mongo: int


def usable_ports(kafka: KafkaSettings, mongo: MongoSettings, web: WebSettings) -> Ports:
    """Raises InvalidSettings, naming the setting, for a port in use or another machine's."""
    ports = Ports(
        _local_port("TOPICSTARS_KAFKA", f"//{kafka.kafka}", example=f"{HOST}:9092"),
        _local_port("TOPICSTARS_MONGO", mongo.mongo, example=f"mongodb://{HOST}:27017"),
    )
    if kafka.kafka_tls or kafka.kafka_ca_file or kafka.kafka_cert_file or kafka.kafka_password:
        raise InvalidSettings(
            "`up` runs its own Kafka with no TLS or SASL: unset the TOPICSTARS_KAFKA_* settings"
        )
    wanted = {
        f"TOPICSTARS_KAFKA={HOST}:PORT": (HOST, ports.kafka),
        f"TOPICSTARS_MONGO=mongodb://{HOST}:PORT": (HOST, ports.mongo),
        "TOPICSTARS_WEB_PORT=PORT": (web.web_host, web.web_port),
    }
    # Holding them all at once also catches one port named twice.
    with ExitStack() as held:
        for setting, (host, port) in wanted.items():
            held.enter_context(_listen(host, port, setting))
    return ports


def _local_port(setting: str, url: str, example: str) -> int:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.hostname in (HOST, "localhost") and not parts.username:
            return parts.port or _MONGO_PORT
    raise InvalidSettings(
        f"{setting}: `up` runs its own server, so give one address on this machine with no login, "
        f"such as {example}. For your own servers, use `topicstars setup` and `topicstars worker`"
    )


def _listen(host: str, port: int, setting: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise InvalidSettings(f"port {port} is in use; choose another with {setting}") from None
