"""Publishing and subscribing with confluent-kafka, a client that shares no code with ours."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import orjson
from confluent_kafka import OFFSET_BEGINNING, Consumer, Message, Producer, TopicPartition
from confluent_kafka.admin import AdminClient, AlterConfigOpType, ConfigEntry, ConfigResource

from tools.harness.waiting import wait_until
from topicstars_services.settings import KafkaSettings

Event = dict[str, Any]
_Pair = tuple[bytes | None, bytes | None]
# A review, or else the very key and value to send.
Input = Mapping[str, Any] | _Pair

_TRIES = 3


def client_config(kafka: KafkaSettings) -> dict[str, Any]:
    return {"bootstrap.servers": kafka.kafka, "log_level": 0, "reconnect.backoff.max.ms": 500}


def publish(
    kafka: KafkaSettings, inputs: Iterable[Input], topic: str | None = None, **options: Any
) -> None:
    """Sends a review with no key, to any partition. Returns when Kafka has everything."""
    unsent = [item if isinstance(item, tuple) else (None, orjson.dumps(item)) for item in inputs]
    # A broker that is starting may refuse messages, and the client does not retry every refusal.
    for _ in range(_TRIES):
        if not (refused := _produce(kafka, topic or kafka.topics.raw, unsent, options)):
            return
        unsent = [(message.key(), message.value()) for message in refused]
    raise AssertionError(refused[0].error())


def _produce(
    kafka: KafkaSettings, topic: str, pairs: Iterable[_Pair], options: Mapping[str, Any]
) -> list[Message]:
    """Gives the messages that were refused."""
    refused: list[Message] = []
    producer = Producer(
        client_config(kafka)
        | {
            "enable.idempotence": True,
            "sticky.partitioning.linger.ms": 0,
            "message.max.bytes": 10_000_000,
            "queue.buffering.max.messages": 0,
            "topic.metadata.propagation.max.ms": 100_000,
            "compression.type": "lz4",
            "on_delivery": lambda error, message: error and refused.append(message),
        }
    )
    for key, value in pairs:
        producer.produce(topic, value, key, **options)
    assert producer.flush(300) == 0
    return refused


def configure_topic(kafka: KafkaSettings, topic: str, name: str, value: object) -> None:
    entry = ConfigEntry(name, str(value), incremental_operation=AlterConfigOpType.SET)
    admin = AdminClient(client_config(kafka))
    resource = ConfigResource("topic", topic, incremental_configs=[entry])
    admin.incremental_alter_configs([resource])[resource].result(60)
    wait_until(
        lambda: admin.describe_configs([resource])[resource].result(60)[name].value == str(value),
        "the broker to take the setting up",
    )


class Subscriber:
    """Collects all the events of a topic, which is `reviews.rated` by default."""

    def __init__(
        self, kafka: KafkaSettings, topic: str | None = None, *, from_beginning: bool = True
    ) -> None:
        self.events: list[Event] = []
        self.keys: list[bytes | None] = []
        topic = topic or kafka.topics.rated
        self._consumer = Consumer(
            client_config(kafka)
            | {"group.id": "tests", "enable.auto.commit": False, "fetch.wait.max.ms": 50}
        )
        numbers = self._consumer.list_topics(topic, 60).topics[topic].partitions
        self._partitions = [TopicPartition(topic, number) for number in numbers]
        self._unassigned = [
            TopicPartition(topic, p.partition, OFFSET_BEGINNING if from_beginning else self._end(p))
            for p in self._partitions
        ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._consumer.close()

    def size(self) -> int:
        """How many messages the topic has had."""
        return sum(map(self._end, self._partitions))

    def receive(self, seconds: float = 0) -> list[Message]:
        """The next messages, which `events` will then lack. Nothing is fetched until this call."""
        if self._unassigned:
            self._consumer.assign(self._unassigned)
            self._unassigned = []
        return [m for m in self._consumer.consume(10_000, seconds) if not m.error()]

    def poll(self) -> list[Event]:
        while messages := self.receive():
            self.keys += [message.key() for message in messages]
            self.events += [orjson.loads(message.value()) for message in messages]
        return self.events

    def read_all(self) -> list[Event]:
        size = self.size()
        while (count := len(self.events)) < size:
            wait_until(lambda: len(self.poll()) > count, "the topic's end")
        return self.events

    def wait_for(self, review_id: str, condition: Callable[[Event], object] = bool) -> Event:
        def found() -> list[Event]:
            return [e for e in self.poll() if e["review_id"] == review_id and condition(e)]

        return wait_until(found, f"an event for {review_id}")[0]

    def wait_for_all(self, review_ids: Iterable[str]) -> dict[str, Event]:
        """Each review's winning event, once they all have one."""
        wanted = set(review_ids)
        wait_until(lambda: wanted <= {e["review_id"] for e in self.poll()}, "every review's event")
        return {id_: event for id_, event in winners(self.events).items() if id_ in wanted}

    def _end(self, partition: TopicPartition) -> int:
        return self._consumer.get_watermark_offsets(partition, 60)[1]


def winners(events: Iterable[Event]) -> dict[str, Event]:
    return {event["review_id"]: event for event in sorted(events, key=lambda e: e["sequence"])}
