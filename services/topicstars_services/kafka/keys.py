"""Kafka's keys for what belongs to a project. No two reviews share one, whatever their ids."""

import re
from typing import Final

import orjson

from topicstars.events import DEFAULT_PROJECT
from topicstars.project import NAME_PATTERN

_WITH_PROJECT: Final = re.compile(rf'\{{"project":"{NAME_PATTERN}","review_id":".*"\}}')


def public_key(project: str, review_id: str) -> bytes:
    """The bare id in the default project, and else JSON, as a tombstone may give it.

    The default project's id gets the JSON too if it looks like another project's key.
    """
    if project == DEFAULT_PROJECT and not _WITH_PROJECT.fullmatch(review_id):
        return review_id.encode()
    return orjson.dumps({"project": project, "review_id": review_id})


def kept_key(label: str, name: str) -> bytes:
    """The key on a compacted topic. Deleting a project removes all that start with its label."""
    # No UTF-8 text holds the byte 0xFF.
    return name.encode() if label == DEFAULT_PROJECT else b"\xff" + f"{label}/{name}".encode()


def label_in(key: bytes | None) -> str:
    """The label that `kept_key` was given."""
    if key and key.startswith(b"\xff"):
        return key[1:].partition(b"/")[0].decode(errors="replace")
    return DEFAULT_PROJECT
