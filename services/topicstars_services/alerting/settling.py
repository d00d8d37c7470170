"""Tells when a project's past is being rewritten, by an import or a re-rating.

Half a past is a false baseline, so alerts wait until it is whole.
"""

from collections import Counter
from typing import Final

from topicstars.analytics.alerts.history import DAY
from topicstars.analytics.alerts.loading import WRITTEN
from topicstars.analytics.corpus import View
from topicstars.analytics.schema import IS_READ, State

# Some reviews always come late, and some wait for a rating. Past these shares it is an upheaval.
_CHANGED: Final = 0.005
_PENDING: Final = 0.05
# How many times longer the lull must be while reviews await a rating, or may be rated again.
_FOR_UNRATED: Final = 30
_FOR_OUTDATED: Final = 3


class Settling:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._past: Counter[str] = Counter()
        self._version: str | None = None
        self._changed_at = 0

    def is_settled(self, view: View, now: int) -> bool:
        """Whether the older reviews, and the models that rate them, have stayed as they were."""
        # Counted as of the last change, or reviews would seem to arrive as they aged.
        past, active = _past_by_version(view, self._changed_at), view.catalogue.version
        if active != self._version or (past - self._past).total() > _CHANGED * past.total():
            self._past, self._version, self._changed_at = _past_by_version(view, now), active, now
        [(waiting, stored)] = view.sql.rows(
            f"SELECT count(*) FILTER (subject = {State.WAITING}), count(*) FROM reviews"
        )
        is_outdated = past.total() - past[active or ""] > _PENDING * past.total()
        lull = _FOR_UNRATED if waiting > _PENDING * stored else _FOR_OUTDATED if is_outdated else 1
        return now - self._changed_at >= 1000 * self._seconds * lull


def _past_by_version(view: View, now: int) -> Counter[str]:
    found = view.sql.rows(
        f"SELECT version, count(*) FROM reviews WHERE {IS_READ} AND {WRITTEN} < {now - DAY}"
        " GROUP BY version"
    )
    return Counter({view.sql.versions.get(code, ""): count for code, count in found})
