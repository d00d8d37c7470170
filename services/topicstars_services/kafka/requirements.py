"""What the owner of a Kafka cluster must provide: topics, consumer groups and permissions."""

import yaml

from topicstars_services.kafka.topics import plan_topics
from topicstars_services.settings import KafkaSettings


def describe_requirements(kafka: KafkaSettings) -> str:
    """YAML, for people and for scripts."""
    topics = kafka.topics
    groups = [*map(kafka.group, topics.read_by), kafka.replay_group]
    requirements = {
        "topics": [plan._asdict() for plan in plan_topics(kafka)],
        "groups": groups,
        "permissions": {
            "topicstars": [
                _grant("topic", list(topics), "Read", "Write", "DescribeConfigs"),
                _grant("group", list(groups), "Read"),
            ],
            "publishers": [_grant("topic", [topics.raw], "Write")],
            "subscribers": [
                _grant("topic", [topics.rated, topics.alerts], "Read"),
                # Not every group, or a subscriber could move our stages' offsets.
                _grant("group", [f"{kafka.prefix}subscriber"], "Read", pattern="prefixed"),
            ],
        },
    }
    return yaml.safe_dump(requirements, sort_keys=False)


def _grant(
    resource: str, names: list[str], *operations: str, pattern: str = "literal"
) -> dict[str, object]:
    return {"resource": resource, "names": names, "pattern": pattern, "operations": [*operations]}
