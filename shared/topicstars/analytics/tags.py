"""Spares a metadata filter its join, by a column of short digests for each of the first fields."""

from collections import Counter
from collections.abc import Sequence
from typing import Final

from topicstars.analytics.entries import Entry
from topicstars.analytics.schema import TAGS
from topicstars.analytics.snapshot import Snapshot

_BITS: Final = 0x7FFF
_NO_VALUE: Final = -1


def tags_of(snapshot: Snapshot, entries: Sequence[Entry]) -> list[list[int]]:
    """Give each entry its values of TAGS. New fields get the free ones, the commonest first."""
    slots = dict(snapshot.rows("SELECT field, slot FROM tagged"))
    if len(slots) < len(TAGS):
        for (field, _), _ in Counter(p for entry in entries for p in entry.metadata).most_common():
            if field not in slots and len(slots) < len(TAGS):
                slots[field] = len(slots)
                snapshot.rows("INSERT INTO tagged VALUES (?, ?, false)", field, slots[field])
    rows, lists = [[_NO_VALUE] * len(TAGS) for _ in entries], set()
    for row, entry in zip(rows, entries, strict=True):
        for field, value in entry.metadata:
            if (slot := slots.get(field)) is not None:
                if row[slot] != _NO_VALUE:
                    lists.add(field)
                row[slot] = value & _BITS
    for field in lists:
        snapshot.rows("UPDATE tagged SET is_list = true WHERE field = ? AND NOT is_list", field)
    return rows


def having(snapshot: Snapshot, field: int, value: int) -> str:
    """Write the condition that a review has this metadata, given as digests."""
    if (field, value) not in snapshot.conditions:
        snapshot.conditions[field, value] = _condition(snapshot, field, value)
    return snapshot.conditions[field, value]


def _condition(snapshot: Snapshot, field: int, value: int) -> str:
    """A tag serves unless a review has several values of the field, or two values share it."""
    of_the_field, tag = f"FROM metadata WHERE field = {field}", value & _BITS
    slot = snapshot.value("SELECT slot FROM tagged WHERE field = ? AND NOT is_list", field)
    shared = f"SELECT 1 {of_the_field} AND value <> {value} AND value & {_BITS} = {tag} LIMIT 1"
    if slot is None or snapshot.recent_rows(shared):
        return f"review IN (SELECT review {of_the_field} AND value = {value})"
    return f"{TAGS[slot]} = {tag}"
