"""The last column of a sheet of reviews to check, which remembers each row as it was written.

Spreadsheets round ids and cut or respell texts. The key survives, and tells an edit from no edit.
"""

import base64
from typing import Final, NamedTuple

import orjson
from pydantic import TypeAdapter

from topicstars.files.read.names import NAMES, fold

CHECKED: Final = "checked"
KEY: Final = "do_not_edit"
NOT_TOPICS: Final = frozenset(
    map(fold, (CHECKED, KEY, "status", "reason", "text", "item_id", "created_at", "stars_max"))
).union(NAMES["id"], ("stars", "overall"))
"""A topic of such a name has its id in its column's name."""


class Key(NamedTuple):
    review_id: str
    digest: str
    stars: dict[str, int]


def id_of(column: str) -> str:
    """Give the topic that a column's name stands for, where it states no id."""
    return column.lower().replace(" ", "_")


def write_key(key: Key) -> str:
    return base64.urlsafe_b64encode(orjson.dumps(tuple(key))).decode().rstrip("=")


def read_key(cell: str) -> Key:
    """Raises ValueError."""
    return _KEY.validate_json(base64.urlsafe_b64decode(cell.strip() + "=="))


_KEY: Final = TypeAdapter(Key)
