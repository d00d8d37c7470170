"""Keeps the index: a posting for each word of each review, with the word that follows it.

New postings are appended to a small table, which a search scans. When it is full it is sorted into
a run of the large one, where DuckDB skips to a term by the bounds that it keeps of each block.
Deleting scattered rows from runs would take much memory, so those of a changed text are only noted
as outdated, and go when the file is next purged.
"""

from collections.abc import Mapping
from typing import Final

import numpy as np
import pyarrow as pa

from topicstars.analytics.entries import Entry, digest
from topicstars.analytics.schema import State
from topicstars.analytics.search.terms import packed_terms, stemmer_of
from topicstars.analytics.snapshot import Snapshot
from topicstars.analytics.writing import write_notes

# A posting `is_first` of its term in its review, so that a search for one word can skip the rest.
_POSTING: Final = (
    "term UBIGINT, is_first BOOLEAN, follower UBIGINT, review INTEGER, place INTEGER, run INTEGER"
)
INDEX_TABLES: Final = (
    f"CREATE TABLE sorted_postings ({_POSTING})",
    f"CREATE TABLE new_postings ({_POSTING})",
    "CREATE VIEW postings AS FROM sorted_postings UNION ALL FROM new_postings",
    "CREATE TABLE indexed (review INTEGER, digest BIGINT, run INTEGER)",
    "CREATE TABLE outdated (review INTEGER, run INTEGER)",
)

# A search reads a block of each run and all the new postings. This size balances the two.
RUN_POSTINGS: Final = 8_000_000
OPEN_RUN: Final = "open run"
# A run is sorted in this many ranges of terms, so that searches keep most of the memory.
_SLICES: Final = 16


def index_texts(snapshot: Snapshot, entries: Mapping[int, Entry]) -> bool:
    """Replace the words of reviews, by their numbers, and say whether any had others before."""
    digests = {
        review: digest(f"{stemmer_of(entry.language)} {entry.text}")
        for review, entry in entries.items()
        # No list has a waiting review, and its text often comes back the same.
        if entry.state != State.WAITING
    }
    snapshot.hold("given", _table(digests))
    same = snapshot.rows("SELECT review FROM indexed JOIN given USING (review, digest)")
    for (review,) in same:
        del digests[review]
    if not digests:
        return False
    run = _open_run(snapshot)
    snapshot.hold("changed", _table(digests))
    had_others = _forget_changed(snapshot, run)
    snapshot.hold("posted", _postings({review: entries[review] for review in digests}))
    snapshot.rows(f"INSERT INTO new_postings SELECT *, {run} FROM posted")
    snapshot.rows(f"INSERT INTO indexed SELECT *, {run} FROM changed")
    if snapshot.value("SELECT count(*) FROM new_postings") >= RUN_POSTINGS:
        close_run(snapshot)
    return had_others


def copy_runs(snapshot: Snapshot, target: str) -> None:
    """Copy the sorted postings to another table, less the outdated ones."""
    for run in range(_open_run(snapshot)):
        is_valid = np.ones(snapshot.size(), bool)
        for (reviews,) in snapshot.batches(f"SELECT review FROM outdated WHERE run = {run}"):
            is_valid[reviews] = False
        # A join would not keep their order.
        snapshot.rows(
            f"INSERT INTO {target} FROM sorted_postings"
            f" WHERE run = {run} AND get_bit(?::BLOB::BIT, review) = 1",
            np.packbits(is_valid).tobytes(),
        )


def close_run(snapshot: Snapshot) -> None:
    """Sort the new postings into a run."""
    width = 2**64 // _SLICES
    for low in range(0, 2**64, width):
        snapshot.rows(
            "INSERT INTO sorted_postings FROM new_postings"
            f" WHERE term BETWEEN {low}::UBIGINT AND {low + width - 1}::UBIGINT"
            " ORDER BY term, is_first, follower, review"
        )
    snapshot.rows(f"CREATE OR REPLACE TABLE new_postings ({_POSTING})")
    write_notes(snapshot, {OPEN_RUN: str(_open_run(snapshot) + 1)})


def _open_run(snapshot: Snapshot) -> int:
    return int(snapshot.note(OPEN_RUN) or 0)


def _forget_changed(snapshot: Snapshot, run: int) -> bool:
    changed = "review IN (SELECT review FROM changed)"
    if found := snapshot.value(f"SELECT count(*) FROM indexed WHERE {changed}"):
        snapshot.rows(
            f"INSERT INTO outdated SELECT review, run FROM indexed WHERE run < {run} AND {changed}"
        )
        for table in ("new_postings", "indexed"):
            snapshot.rows(f"DELETE FROM {table} WHERE {changed}")
    return bool(found)


def _table(digests: Mapping[int, int]) -> pa.Table:
    reviews, values = pa.array(digests, pa.int32()), pa.array(digests.values(), pa.int64())
    return pa.table({"review": reviews, "digest": values})


def _postings(entries: Mapping[int, Entry]) -> pa.Table:
    packed = [packed_terms(entry.text, stemmer_of(entry.language)) for entry in entries.values()]
    terms = np.frombuffer(b"".join(packed), "<u8")
    lengths = np.array([len(each) // terms.itemsize for each in packed])
    places = np.arange(len(terms)) - np.repeat(lengths.cumsum() - lengths, lengths)
    reviews = np.repeat(np.fromiter(entries, np.int32), lengths)
    order, is_first = np.argsort(terms, kind="stable"), np.ones(len(terms), bool)
    is_first[order[1:]] = (np.diff(terms[order]) != 0) | (np.diff(reviews[order]) != 0)
    return pa.table(
        {
            "term": terms,
            "is_first": is_first,
            "follower": np.roll(np.where(places > 0, terms, 0), -1),
            "review": reviews,
            "place": places.astype(np.int32),
        }
    )
