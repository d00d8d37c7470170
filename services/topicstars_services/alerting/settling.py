"""Tells when a project's past is being rewritten, by an import or a re-rating.

Half a past is a false baseline, so alerts wait until it is whole.
"""

from collections import Counter
from typing import Final

from topicstars.analytics.alerts.history import DAY
from topicstars.analytics.alerts.loading import WRITTEN
from topicstars.analytics.schema import IS_READ, State
from topicstars.analytics.snapshot import Snapshot

# Some reviews always come late, and some wait for a rating. Past these shares it is an upheaval.
_CHANGED: Final = 0.005
_UNRATED: Final = 0.05
# Reviews that wait for so many times the settling time are stuck, and hold up nothing.
_PATIENCE: Final = 30


class Settling:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._past: Counter[int] = Counter()
        self._changed_at: int | None = None

    def is_settled(self, sql: Snapshot, now: int) -> bool:
        """Whether the older reviews, and the models that rated them, have stayed as they were."""
        # The line moves only with the count, or reviews would seem to arrive as they aged.
        past = self._count(sql, self._changed_at or now)
        changed = (past - self._past).total()
        if self._changed_at is None or changed > _CHANGED * past.total():
            self._past, self._changed_at = self._count(sql, now), now
        unrated = sql.value(f"SELECT avg((subject = {State.WAITING})::INTEGER) FROM reviews") or 0
        wait = self._seconds * (_PATIENCE if unrated > _UNRATED else 1)
        return now - self._changed_at >= 1000 * wait

    def _count(self, sql: Snapshot, now: int) -> Counter[int]:
        query = f"SELECT version, count(*) FROM reviews WHERE {IS_READ} AND {WRITTEN} < {now - DAY}"
        return Counter(dict(sql.rows(f"{query} GROUP BY version")))
