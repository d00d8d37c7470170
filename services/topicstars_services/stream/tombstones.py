"""Reading which review a tombstone's key names, as plain clients and Kafka Connect write it."""

import re
from contextlib import suppress
from typing import Any, Final

from topicstars import exact_json
from topicstars.errors import InvalidReview
from topicstars.events import Review
from topicstars.intake import parse_review
from topicstars.ordering import Arrival

# As in Avro's and Protobuf's keys, binary integers and UTF-16.
_BINARY: Final = re.compile("[\x00-\x1f\ufeff]")
_STRUCT: Final = re.compile(r"Struct\{(.*)\}")
# With any other field, nothing says where the id ends.
_FIELDS: Final = re.compile(
    r"(?:project=(?P<project>[\w-]*),)?review_id=(?!.*,\w+=)(?P<review_id>.*)"
)


def read_tombstone(key: bytes | None, arrival: Arrival) -> Review:
    """Raises InvalidReview, since a key taken for an id that it is not would erase nothing."""
    try:
        return parse_review(erasure_by(key), arrival)
    except InvalidReview:
        raise InvalidReview(
            "a tombstone's key should be the review's id in UTF-8: bare, as a JSON string, or as "
            'the field review_id, beside any project. Or send {"review_id": ..., "deleted": true}'
        ) from None


def erasure_by(key: bytes | None) -> dict[str, Any]:
    """The record that says what a tombstone does. It is not yet validated."""
    try:
        fields = _fields(key or b"")
    except UnicodeDecodeError:
        fields = {}
    return {"project": fields.get("project"), "review_id": fields.get("review_id"), "deleted": True}


def _fields(key: bytes) -> dict[str, Any]:
    text = key.decode()
    if text.lstrip().startswith(('"', "{", "[")):
        with suppress(ValueError):
            return _fields_in_json(exact_json.loads(key))
    if struct := _STRUCT.fullmatch(text):
        fields = _FIELDS.fullmatch(struct[1])
        return fields.groupdict() if fields else {}
    return {} if _BINARY.search(text) else {"review_id": text}


def _fields_in_json(key: object) -> dict[str, Any]:
    if isinstance(key, dict) and key.keys() == {"schema", "payload"}:
        key = key["payload"]
    return key if isinstance(key, dict) else {"review_id": key}
