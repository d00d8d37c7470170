"""Reading the review's id from a tombstone's key, as plain clients and Kafka Connect write it."""

import re
from contextlib import suppress
from typing import Final

from topicstars import exact_json
from topicstars.errors import InvalidReview
from topicstars.events import Review
from topicstars.intake import parse_review
from topicstars.ordering import Arrival

# As in Avro's and Protobuf's keys, binary integers and UTF-16.
_BINARY: Final = re.compile("[\x00-\x1f\ufeff]")
_STRUCT: Final = re.compile(r"Struct\{(.*)\}")
# With a second field, nothing says where the id ends.
_ONLY_THE_ID: Final = re.compile(r"review_id=(?!.*,\w+=)(.*)")


def read_tombstone(key: bytes | None, arrival: Arrival) -> Review:
    """Raises InvalidReview, since a key taken for an id that it is not would erase nothing."""
    try:
        return parse_review({"review_id": _named_id(key or b""), "deleted": True}, arrival)
    except (UnicodeDecodeError, InvalidReview):
        raise InvalidReview(
            "a tombstone's key should be the review's id in UTF-8: bare, as a JSON string, or as "
            'the field review_id. Or send {"review_id": ..., "deleted": true}'
        ) from None


def _named_id(key: bytes) -> object:
    text = key.decode()
    if text.lstrip().startswith(('"', "{", "[")):
        with suppress(ValueError):
            return _id_in_json(exact_json.loads(key))
    if struct := _STRUCT.fullmatch(text):
        field = _ONLY_THE_ID.fullmatch(struct[1])
        return field and field[1]
    return None if _BINARY.search(text) else text


def _id_in_json(key: object) -> object:
    if isinstance(key, dict) and key.keys() == {"schema", "payload"}:
        key = key["payload"]
    return key.get("review_id") if isinstance(key, dict) else key
