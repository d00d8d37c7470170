"""Replacing reviews in the tables, and keeping the rollups equal to them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Final, Literal, NamedTuple

import pyarrow as pa

from topicstars.analytics.entries import Entry, digest
from topicstars.analytics.schema import FIRST_CODE, ROLLUPS, TABLES, Label, State
from topicstars.analytics.snapshot import Snapshot
from topicstars.analytics.tags import tags_of

# The id was unknown; the text is another, or erased; it has its first result; it has a later one.
Outcome = Literal["new", "edited", "rated", "rerated"]

_ARROW_TYPES: Final = {
    "BOOLEAN": pa.bool_(),
    "TINYINT": pa.int8(),
    "SMALLINT": pa.int16(),
    "INTEGER": pa.int32(),
    "BIGINT": pa.int64(),
    "DATE": pa.date32(),
    "VARCHAR": pa.string(),
}
_OF_A_REVIEW: Final = ("reviews", "mentions", "metadata")
_UNTIDY_ROWS: Final = 20_000


class Known(NamedTuple):
    review: int
    stamp: int
    revision: int
    state: int


class Written(NamedTuple):
    review: int
    outcome: Outcome


def look_up(snapshot: Snapshot, review_ids: Iterable[str]) -> dict[str, Known]:
    ids = {digest(review_id): review_id for review_id in review_ids}
    snapshot.hold("wanted", pa.table({"key": pa.array(ids, pa.int64())}))
    query = "SELECT key, review, stamp, revision, subject FROM reviews WHERE key IN (FROM wanted)"
    return {ids[key]: Known(*known) for key, *known in snapshot.rows(query)}


def replace_reviews(snapshot: Snapshot, entries: Sequence[Entry]) -> dict[str, Written]:
    """Of several entries for one review, the last is kept."""
    latest = {entry.review_id: entry for entry in entries}
    known = look_up(snapshot, latest)
    last = snapshot.size() - 1
    unknown = [review_id for review_id in latest if review_id not in known]
    numbers = {review_id: number for number, review_id in enumerate(unknown, last + 1)}
    numbers |= {review_id: old.review for review_id, old in known.items()}
    if known:
        old = [each.review for each in known.values()]
        snapshot.hold("replaced", pa.table({"review": pa.array(old, pa.int32())}))
        _roll_up(snapshot, "review IN (FROM replaced)", -1)
        for table in _OF_A_REVIEW:
            snapshot.rows(f"DELETE FROM {table} WHERE review IN (FROM replaced)")
    rows = _rows(snapshot, latest.values(), numbers)
    for table, added in zip(_OF_A_REVIEW, rows, strict=True):
        insert(snapshot, table, added)
    _roll_up(snapshot, f"review > {last}", 1)
    if known:
        _roll_up(snapshot, "review IN (FROM replaced)", 1)
    _tidy(snapshot)
    return {
        review_id: Written(numbers[review_id], _outcome(entry, known.get(review_id)))
        for review_id, entry in latest.items()
    }


def insert(snapshot: Snapshot, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
    if rows:
        types = [_ARROW_TYPES[kind] for kind in TABLES[table].values()]
        columns = list(map(pa.array, zip(*rows, strict=True), types))
        snapshot.hold("added", pa.table(columns, names=list(TABLES[table])))
        snapshot.rows(f"INSERT INTO {table} FROM added")


def write_notes(snapshot: Snapshot, notes: Mapping[str, str]) -> None:
    for name, value in notes.items():
        snapshot.rows("DELETE FROM notes WHERE name = ?", name)
        snapshot.rows("INSERT INTO notes VALUES (?, ?)", name, value)


def rebuild_rollups(snapshot: Snapshot) -> None:
    for rollup in ROLLUPS:
        snapshot.rows(f"CREATE OR REPLACE TABLE {rollup.name} AS {rollup.of_facts()}")


def _rows(
    snapshot: Snapshot,
    entries: Iterable[Entry],
    numbers: Mapping[str, int],
) -> list[list[tuple[Any, ...]]]:
    entries = list(entries)
    subjects = _coded(snapshot, "subject", (m.subject for e in entries for m in e.mentions))
    items = _coded(snapshot, "item", (entry.item for entry in entries))
    languages = _coded(snapshot, "language", (entry.language for entry in entries))
    versions = _coded(snapshot, "version", (entry.version for entry in entries))
    reviews: list[tuple[Any, ...]] = []
    mentions: list[tuple[Any, ...]] = []
    metadata: list[tuple[Any, ...]] = []
    for e, tags in zip(entries, tags_of(snapshot, entries), strict=True):
        number, key = numbers[e.review_id], digest(e.review_id)
        lot = (key & -key).bit_length() - 1
        traits = e.day, items[e.item], languages[e.language], e.own, versions[e.version], lot, *tags
        identity = number, key, e.review_id, e.stamp, e.revision, e.second, e.arrived
        reviews.append((*identity, e.state, e.stars, e.score, e.quotable, *traits))
        mentions += [(number, subjects[m.subject], *m[1:], *traits) for m in e.mentions]
        metadata += [(number, field, value, lot) for field, value in e.metadata]
    # Runs of one value take little room, and are quick to scan.
    metadata.sort(key=lambda row: row[1:3])
    return [reviews, mentions, metadata]


def _coded(snapshot: Snapshot, kind: Label, names: Iterable[str | None]) -> dict[str | None, int]:
    """Give each name its code, a new one if need be. No name is 0."""
    wanted = [name for name in dict.fromkeys(names) if name]
    codes = snapshot.codes(kind, wanted)
    if new := [name for name in wanted if name not in codes]:
        first = snapshot.value("SELECT max(code) + 1 FROM labels WHERE kind = ?", kind)
        rows = [(kind, code, name) for code, name in enumerate(new, first or FIRST_CODE)]
        insert(snapshot, "labels", rows)
        codes |= {name: code for _, code, name in rows}
    return {None: 0, "": 0} | codes


def _roll_up(snapshot: Snapshot, where: str, sign: int) -> None:
    for rollup in ROLLUPS:
        snapshot.rows(f"INSERT INTO {rollup.name} {rollup.of_facts(where, sign)}")


def _tidy(snapshot: Snapshot) -> None:
    """Sum a rollup's rows once they have grown by half."""
    for rollup in ROLLUPS:
        size, tidy_size = f"SELECT count(*) FROM {rollup.name}", f"rows of {rollup.name}"
        if snapshot.value(size) > 1.5 * int(snapshot.note(tidy_size) or 0) + _UNTIDY_ROWS:
            snapshot.rows(f"CREATE OR REPLACE TABLE {rollup.name} AS {rollup.compacted()}")
            write_notes(snapshot, {tidy_size: str(snapshot.value(size))})


def _outcome(entry: Entry, old: Known | None) -> Outcome:
    if old is None:
        return "new"
    if old.revision != entry.revision:
        return "edited"
    return "rated" if old.state == State.WAITING else "rerated"
