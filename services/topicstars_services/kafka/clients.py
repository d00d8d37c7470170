"""aiokafka clients with our settings. A failure to reach Kafka raises KafkaUnavailable."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Any, Final, NamedTuple

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, ConsumerRecord, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError

from topicstars.errors import TopicstarsError
from topicstars_services.kafka import batches
from topicstars_services.settings import InvalidSettings, KafkaSettings

MAX_REQUEST_BYTES: Final = 2_000_000
_DELIVERY_SECONDS: Final = 60
_CLOSING_SECONDS: Final = 3
# The question where a topic ends queues behind any fetch that is waiting for news.
_PAUSED_WAIT_MS: Final = 10

# Where no logs are set up, as in a command, aiokafka would print its retries before our one line.
logging.getLogger("aiokafka").addHandler(logging.NullHandler())
batches.install()


class KafkaUnavailable(TopicstarsError):
    """Kafka cannot be reached, lacks a topic or refuses a request."""


class Message(NamedTuple):
    topic: str
    value: bytes | None
    key: bytes | None = None
    partition: int | None = None
    headers: Sequence[tuple[str, bytes]] = ()


def connection_options(settings: KafkaSettings) -> dict[str, Any]:
    """The arguments that every aiokafka client shares."""
    tls = _tls_context(settings)
    options: dict[str, Any] = {
        "bootstrap_servers": settings.servers,
        "client_id": "topicstars",
        "security_protocol": "SSL" if tls else "PLAINTEXT",
        "ssl_context": tls,
    }
    if settings.kafka_password:
        options["security_protocol"] = f"SASL_{options['security_protocol']}"
        options["sasl_mechanism"] = settings.kafka_sasl_mechanism
        options["sasl_plain_username"] = settings.kafka_username
        options["sasl_plain_password"] = settings.kafka_password.get_secret_value()
    return options


@asynccontextmanager
async def open_producer(
    settings: KafkaSettings, *topics: str, compression: str | None = None
) -> AsyncIterator[AIOKafkaProducer]:
    """A producer for `deliver`, once `topics` are known to exist."""
    producer = AIOKafkaProducer(
        **connection_options(settings),
        acks="all",
        compression_type=compression,
        max_batch_size=256_000,
        max_request_size=MAX_REQUEST_BYTES,
    )
    async with _running(settings, producer):
        _require(topics, (await producer.client.fetch_all_metadata()).topics())
        yield producer


@asynccontextmanager
async def open_reader(
    settings: KafkaSettings,
    *topics: str,
    from_beginning: bool = True,
    group: str | None = None,
    fetch_wait_ms: int = 500,
) -> AsyncIterator[AIOKafkaConsumer]:
    """A consumer of every partition of `topics`. With a group, it starts at that group's commit."""
    reader = AIOKafkaConsumer(
        **connection_options(settings),
        group_id=group,
        enable_auto_commit=False,
        auto_offset_reset="earliest" if from_beginning else "latest",
        isolation_level="read_committed",
        fetch_max_wait_ms=fetch_wait_ms,
    )
    async with _running(settings, reader):
        cluster = await reader._client.fetch_all_metadata()
        _require(topics, cluster.topics())
        partitions = [TopicPartition(t, p) for t in topics for p in cluster.partitions_for_topic(t)]
        reader.assign(partitions)
        # Settles where "latest" is, so that nothing sent from now on is missed.
        await asyncio.gather(*map(reader.position, partitions))
        yield reader


@asynccontextmanager
async def open_paused(settings: KafkaSettings, topic: str) -> AsyncIterator[AIOKafkaConsumer]:
    """A reader of a whole topic that fetches only within `read_to_end`."""
    async with open_reader(settings, topic, fetch_wait_ms=_PAUSED_WAIT_MS) as reader:
        reader.pause(*reader.assignment())
        yield reader


@asynccontextmanager
async def open_admin(settings: KafkaSettings) -> AsyncIterator[AIOKafkaAdminClient]:
    admin = AIOKafkaAdminClient(**connection_options(settings))
    async with _running(settings, admin):
        yield admin


async def deliver(producer: AIOKafkaProducer, messages: Iterable[Message]) -> None:
    """Returns only when Kafka has every message, as `send` alone merely queues one."""
    try:
        async with asyncio.timeout(_DELIVERY_SECONDS):
            receipts = [
                await producer.send(topic, value, key, partition, headers=list(headers))
                for topic, value, key, partition, headers in messages
            ]
            await asyncio.gather(*receipts)
    except (KafkaError, TimeoutError) as error:
        raise KafkaUnavailable(f"Kafka did not accept a message: {error!r}") from error


async def read_to_end(reader: AIOKafkaConsumer) -> AsyncIterator[list[ConsumerRecord]]:
    """Yields batches up to where each partition ends now, leaving later messages unread.

    A paused reader fetches only if it is behind, and stays paused.
    """
    ends, paused = await reader.end_offsets(list(reader.assignment())), reader.paused()
    while behind := [p for p, end in ends.items() if await reader.position(p) < end]:
        reader.resume(*paused)
        try:
            polled = await reader.getmany(*behind, timeout_ms=500)
        finally:
            reader.pause(*paused)
        for partition in polled:
            if await reader.position(partition) > ends[partition]:
                reader.seek(partition, ends[partition])
        yield [
            record for p, records in polled.items() for record in records if record.offset < ends[p]
        ]


@asynccontextmanager
async def _running(settings: KafkaSettings, client: Any) -> AsyncIterator[None]:
    try:
        await client.start()
        yield
    except KafkaError as error:
        raise KafkaUnavailable(
            f"cannot use Kafka at {settings.kafka} ({error}). Start it with `topicstars up`, "
            "or check TOPICSTARS_KAFKA and its TLS and SASL settings"
        ) from error
    finally:
        # With the broker down, a client would try to say goodbye for ever.
        close = client.close if isinstance(client, AIOKafkaAdminClient) else client.stop
        await asyncio.wait([asyncio.create_task(close())], timeout=_CLOSING_SECONDS)


def _require(topics: Iterable[str], existing: set[str]) -> None:
    # Naming a missing topic to a broker may create it, with the wrong settings.
    if missing := sorted(set(topics) - existing):
        raise KafkaUnavailable(f"Kafka has no topic {missing[0]}: run `topicstars setup`")


def _tls_context(settings: KafkaSettings) -> ssl.SSLContext | None:
    if not (settings.kafka_tls or settings.kafka_ca_file or settings.kafka_cert_file):
        return None
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ca_file)
        if settings.kafka_cert_file:
            context.load_cert_chain(settings.kafka_cert_file, settings.kafka_key_file)
    except ssl.SSLError as error:
        raise InvalidSettings(f"a TOPICSTARS_KAFKA_*_FILE is not usable PEM: {error}") from None
    return context
