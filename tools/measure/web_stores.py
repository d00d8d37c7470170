"""Makes the web benchmark's stores from Albany's reviews, which are rated only once.

MongoDB gets BASE reviews: copies with their own ids, dates, stars and metadata. A larger store is
the DuckDB file of those with its rows multiplied. Each further copy has its own items, and shows
the texts of the first.
"""

import random
import shutil
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import cycle
from pathlib import Path
from typing import Final

import orjson

from tools.measure.data import read_albany
from topicstars.analytics.search.index import OPEN_RUN, close_run
from topicstars.analytics.snapshot import Snapshot
from topicstars.analytics.store import Store
from topicstars.analytics.writing import rebuild_rollups, write_notes
from topicstars.api import rate, train
from topicstars.events import Rated
from topicstars.model import Model

BASE: Final = 200_000
LAST_DAY: Final = datetime(2025, 12, 31, tzinfo=UTC)
_DAYS: Final = 3 * 365


def rated_albany(data_folder: Path, folder: Path) -> tuple[Model, list[Rated]]:
    model_path, events_path = folder / "albany.model", folder / "albany.json"
    if not events_path.exists():
        records = read_albany(data_folder)
        model = train(records)
        model.save(model_path)
        events_path.write_bytes(orjson.dumps(list(rate(records, model))))
    return Model.load(model_path), orjson.loads(events_path.read_bytes())


def varied(events: Sequence[Rated], seed: int, days: int = _DAYS) -> Iterator[Rated]:
    """Copy the events without end. Neither ids nor rows are in the order of time, as is worst."""
    chance = random.Random(seed)
    for event in cycle(events):
        age = days * chance.random()
        yield event | {
            "review_id": f"{chance.getrandbits(64):016x}",
            "created_at": f"{LAST_DAY - timedelta(age):%Y-%m-%dT%H:%M:%SZ}",
            "stars": min(5, max(1, round(chance.gauss(event["overall"] or 4, 0.7)))),
            "metadata": {
                "source": chance.choice(["app", "app", "web", "email"]),
                "release": f"8.{150 - int(age) // 30}",
                "guest": str(chance.getrandbits(32)),
            },
        }


def multiply(base: Path, target: Path, size: int) -> None:
    """Write a store of `size` reviews. Its index is at its slowest, with a run nearly full."""
    partial = target.with_suffix(".partial")
    partial.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(base, partial)
    with Store(partial, searchable=True) as store:
        assert store.size() == BASE, "the base is of another release: delete it"
        with store.transaction() as sql:
            close_run(sql)
            items = sql.value("SELECT max(code) FROM labels WHERE kind = 'item'")
        for copy in range(1, size // BASE):
            with store.transaction() as sql:
                _copy_figures(sql, copy, items)
                _copy_words(sql, copy, is_last=copy == size // BASE - 1)
        with store.transaction() as sql:
            rebuild_rollups(sql)
    partial.rename(target)


def _copy_figures(sql: Snapshot, copy: int, items: int) -> None:
    key = f"(hash(review, {copy}) >> 1)::BIGINT"
    changes = f"review + {copy * BASE} AS review, bit_count(({key} & -{key}) - 1) AS lot"
    item = f"item + {copy * items} AS item"
    for table, more in [
        ("reviews", [item, f"{key} AS key"]),
        ("mentions", [item]),
        ("metadata", []),
    ]:
        replaced = ", ".join([changes, *more])
        sql.rows(
            f"INSERT INTO {table} SELECT * REPLACE ({replaced}) FROM {table} WHERE review < {BASE}"
        )
    sql.rows(
        f"INSERT INTO labels SELECT kind, code + {copy * items}, name || '-{copy}' FROM labels"
        f" WHERE kind = 'item' AND code <= {items}"
    )


def _copy_words(sql: Snapshot, copy: int, *, is_last: bool) -> None:
    moved = f"SELECT * REPLACE (review + {copy * BASE} AS review, {copy} AS run)"
    target, order = ("new_postings", "ORDER BY review") if is_last else ("sorted_postings", "")
    sql.rows(f"INSERT INTO {target} {moved} FROM sorted_postings WHERE run = 0 {order}")
    sql.rows(f"INSERT INTO indexed {moved} FROM indexed WHERE run = 0")
    write_notes(sql, {OPEN_RUN: str(copy)})
