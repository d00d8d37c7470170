"""The topics that a deployment needs: planning, creating and checking them."""

import asyncio
from typing import Final, NamedTuple

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import NoError, TopicAlreadyExistsError, for_code

from topicstars_services.kafka.clients import MAX_REQUEST_BYTES, KafkaUnavailable, open_admin
from topicstars_services.settings import KafkaSettings

_DAY_MS: Final = 86_400_000
_SAFE_REPLICATION: Final = 3
_KAFKA_MESSAGE_BYTES: Final = 1_048_588
_COMPACTED: Final = {"cleanup.policy": "compact"}


class TopicPlan(NamedTuple):
    name: str
    partitions: int
    replication: int
    config: dict[str, str]


def plan_topics(settings: KafkaSettings, brokers: int = _SAFE_REPLICATION) -> list[TopicPlan]:
    replication = settings.replication or min(brokers, _SAFE_REPLICATION)
    in_sync = {"min.insync.replicas": "2" if replication >= _SAFE_REPLICATION else "1"}
    names = settings.topics
    reviews = _expiring(settings.retention_days, _KAFKA_MESSAGE_BYTES)
    shapes = {
        names.raw: (settings.partitions, reviews | {"message.timestamp.type": "LogAppendTime"}),
        **dict.fromkeys((*names.inner, names.rated), (settings.partitions, reviews)),
        names.alerts: (1, reviews),
        names.dead: (1, _expiring(settings.dead_retention_days, MAX_REQUEST_BYTES)),
        **dict.fromkeys((names.models, names.erasures, names.replays), (1, _COMPACTED)),
        # Or a quiet topic might never be compacted, and would keep an erased review's correction.
        names.corrections: (1, _COMPACTED | {"max.compaction.lag.ms": str(7 * _DAY_MS)}),
    }
    return [
        TopicPlan(name, partitions, replication, config | in_sync)
        for name, (partitions, config) in shapes.items()
    ]


async def create_topics(settings: KafkaSettings) -> list[str]:
    """Creates the topics that are missing, and returns their names. Changes no other."""
    async with open_admin(settings) as admin:
        existing = set(await admin.list_topics())
        missing = [plan for plan in await _plans(settings, admin) if plan.name not in existing]
        if not missing:
            return []
        response = await admin.create_topics(
            [NewTopic(p.name, p.partitions, p.replication, topic_configs=p.config) for p in missing]
        )
        for name, code, message in response.topic_errors:
            if for_code(code) not in (NoError, TopicAlreadyExistsError):
                raise KafkaUnavailable(f"Kafka did not create the topic {name}: {message}")
        # Brokers learn of a topic a moment after the controller has made it.
        while not set(settings.topics) <= set(await admin.list_topics()):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        return [plan.name for plan in missing]


async def check_topics(settings: KafkaSettings) -> list[str]:
    """Says how the cluster's topics differ from the plan, a line a difference."""
    differences = []
    async with open_admin(settings) as admin:
        existing = {topic["topic"]: topic["partitions"] for topic in await admin.describe_topics()}
        for plan in await _plans(settings, admin):
            if not (partitions := existing.get(plan.name)):
                differences.append(f"{plan.name}: missing")
                continue
            found = await _config(admin, plan.name)
            differences += [
                f"{plan.name}: {key} is {found.get(key)}, not {value}"
                for key, value in plan.config.items()
                if found.get(key) != value
            ]
            for what, count, wanted in (
                ("partitions", len(partitions), plan.partitions),
                ("replicas", len(partitions[0]["replicas"]), plan.replication),
            ):
                if count < wanted:
                    differences.append(f"{plan.name}: has {count} of {wanted} {what}")
    return differences


def _expiring(days: float, message_bytes: int) -> dict[str, str]:
    retention_ms = round(days * _DAY_MS)
    return {
        "cleanup.policy": "delete",
        "retention.ms": str(retention_ms),
        # Kafka deletes whole segments, so a message can outlast its retention by this much.
        "segment.ms": str(min(retention_ms, _DAY_MS)),
        "max.message.bytes": str(message_bytes),
    }


async def _plans(settings: KafkaSettings, admin: AIOKafkaAdminClient) -> list[TopicPlan]:
    return plan_topics(settings, len((await admin.describe_cluster())["brokers"]))


async def _config(admin: AIOKafkaAdminClient, topic: str) -> dict[str, str]:
    [response] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
    [resource] = response.to_object()["resources"]
    if resource["error_code"]:
        raise for_code(resource["error_code"])(topic)
    return {entry["config_names"]: entry["config_value"] for entry in resource["config_entries"]}
