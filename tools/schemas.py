"""Writes the public topics' JSON Schemas and AsyncAPI document from the event types."""

from pathlib import Path
from typing import Any, Final, NamedTuple

import orjson
import yaml
from pydantic import TypeAdapter

from topicstars.analytics.alerts.event import Alert
from topicstars.events import SCHEMA, Rated
from topicstars.intake import RawReview
from topicstars_services.settings import KafkaSettings, TopicNames
from topicstars_services.stream.dead_letters import DeadLetter

FOLDER: Final = Path(__file__).parents[1] / "docs" / "schemas"
# The newest draft that AsyncAPI's tools read.
_DRAFT: Final = "http://json-schema.org/draft-07/schema#"
_TEXT_UNLESS_DELETED: Final = {
    "if": {"properties": {"deleted": {"const": True}}, "required": ["deleted"]},
    "else": {"required": ["text"]},
}


class Channel(NamedTuple):
    topic: str
    action: str
    key: str
    schema: dict[str, Any]

    @property
    def file_name(self) -> str:
        return f"{self.topic}.schema.json"


def documents() -> dict[str, bytes]:
    """Each file's name, with what it should hold."""
    topics = TopicNames()
    channels = [
        Channel(
            topics.raw,
            "receive",
            "Any key or none; the id keeps edits in order. "
            "A tombstone erases the review whose id is its key.",
            RawReview.model_json_schema() | _TEXT_UNLESS_DELETED,
        ),
        Channel(topics.rated, "send", "The key is `review_id`.", TypeAdapter(Rated).json_schema()),
        Channel(topics.alerts, "send", "The key is `alert_id`.", TypeAdapter(Alert).json_schema()),
        Channel(
            topics.dead,
            "send",
            "There is no key.",
            DeadLetter.model_json_schema(mode="serialization"),
        ),
    ]
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    schemas = {
        c.file_name: orjson.dumps({"$schema": _DRAFT} | c.schema, option=options) for c in channels
    }
    return schemas | {
        "asyncapi.yaml": yaml.safe_dump(_asyncapi(channels), sort_keys=False).encode()
    }


def _asyncapi(channels: list[Channel]) -> dict[str, Any]:
    server = {"host": KafkaSettings.model_fields["kafka"].default, "protocol": "kafka"}
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": "topicstars",
            "version": str(SCHEMA),
            "description": "Reviews in, star ratings per topic out. Delivery is at least once.",
        },
        "defaultContentType": "application/json",
        "servers": {"local": server},
        "channels": {
            channel.topic: {
                "address": channel.topic,
                "description": channel.key,
                "messages": {
                    channel.schema["title"]: {"payload": {"$ref": f"./{channel.file_name}"}}
                },
            }
            for channel in channels
        },
        "operations": {
            f"{channel.action}{channel.schema['title']}": {
                "action": channel.action,
                "channel": {"$ref": f"#/channels/{channel.topic}"},
            }
            for channel in channels
        },
    }


if __name__ == "__main__":
    for name, content in documents().items():
        (FOLDER / name).write_bytes(content)
