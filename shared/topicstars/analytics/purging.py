"""Leaves edited and erased texts behind, by copying all else to a new file.

DuckDB does not scrub what it deletes, and a dictionary would turn digests back into words.
"""

import time
from typing import Final

from topicstars.analytics.search.index import copy_runs
from topicstars.analytics.snapshot import Snapshot
from topicstars.analytics.writing import write_notes

_SINCE: Final = "to purge since"
# A copy holds up writes, so a larger store gathers its erasures for longer.
_SECONDS_A_REVIEW: Final = 0.01
_SHORTEST_WAIT: Final = 60
_LONGEST_WAIT: Final = 24 * 3600


def note_remains(snapshot: Snapshot) -> None:
    """Note that the file has the digests of a text that is gone."""
    if not snapshot.note(_SINCE):
        write_notes(snapshot, {_SINCE: str(time.time())})


def is_due(snapshot: Snapshot) -> bool:
    if not (since := snapshot.note(_SINCE)):
        return False
    wait = min(max(_SECONDS_A_REVIEW * snapshot.size(), _SHORTEST_WAIT), _LONGEST_WAIT)
    return time.time() >= float(since) + wait


def copy_current(snapshot: Snapshot, target: str) -> None:
    """Fill the empty database that is attached as `target`."""
    source = snapshot.value("SELECT current_database()")
    snapshot.rows(f"COPY FROM DATABASE {source} TO {target} (SCHEMA)")
    tables = snapshot.rows("SELECT table_name FROM duckdb_tables() WHERE database_name = ?", source)
    for (table,) in tables:
        if table == "sorted_postings":
            copy_runs(snapshot, f"{target}.{table}")
        elif table != "outdated":
            snapshot.rows(f"INSERT INTO {target}.{table} FROM {table}")
    snapshot.rows(f"DELETE FROM {target}.notes WHERE name = ?", _SINCE)
