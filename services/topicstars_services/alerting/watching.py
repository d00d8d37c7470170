"""Checks one project for incidents, and stores what is news for delivery."""

import time
from collections.abc import Sequence
from typing import Final

import structlog

from topicstars.analytics.alerts.history import time_of
from topicstars.analytics.alerts.incident import Case
from topicstars.analytics.alerts.judging import MEMORY, REACH, judge
from topicstars.analytics.alerts.loading import Reporting, load_history
from topicstars.analytics.corpus import Corpus, View
from topicstars.errors import Unavailable
from topicstars_services.alerting.settings import AlerterSettings
from topicstars_services.alerting.settling import Settling
from topicstars_services.following.catalogues import read_reporting
from topicstars_services.following.follower import Follower
from topicstars_services.monitoring import metrics
from topicstars_services.store.alerts import AlertStore, Outlet
from topicstars_services.store.connection import Database, server_time
from topicstars_services.store.registry import Registry

# With no new review, time alone can still resolve an alert.
_IDLE_SECONDS: Final = 600
# A check of a large project is followed by a rest of so many times its length.
_REST: Final = 2

log = structlog.get_logger()


class Watch:
    def __init__(self, database: Database, follower: Follower, settings: AlerterSettings) -> None:
        self._database, self._follower, self._settings = database, follower, settings
        self._store = AlertStore(database)
        self._settling = Settling(settings.alert_settle_seconds)
        self._outlets: list[Outlet] = ["kafka", "webhook"] if settings.webhook_url else ["kafka"]
        self._judged: object = None
        self._rests_until = 0.0

    async def check(self) -> None:
        if time.monotonic() < self._rests_until:
            return
        try:
            waiting_for = await self._check(await self._follower.corpus())
        except Unavailable:
            waiting_for = "the stored reviews to load"
        await self._store.note_check(waiting_for)

    async def _check(self, corpus: Corpus) -> str | None:
        """Returns what it must wait for, if anything."""
        state = id(corpus), corpus.store.writes, corpus.catalogue, time.monotonic() // _IDLE_SECONDS
        if state == self._judged:
            return None
        if not corpus.catalogue.version:
            return "a first model"
        if not self._follower.has_caught_up:
            raise Unavailable
        now = time_of(await server_time(self._database))
        cases = await self._store.cases(ended_after=now - MEMORY)
        firing = [case for case in cases if case.alert["state"] == "firing"]
        reporting = await read_reporting(Registry(self._database))
        started = time.monotonic()
        new = await corpus.ask(self._judge, cases, reporting, now)
        self._rests_until = time.monotonic() + _REST * (time.monotonic() - started)
        if new is None:
            return "an import or a re-rating to end"
        await self._save(firing, new)
        self._judged = state
        return None

    def _judge(
        self, view: View, cases: Sequence[Case], reporting: Reporting, now: int
    ) -> list[Case] | None:
        if not self._settling.is_settled(view, now):
            return None
        history = load_history(view.sql, view.catalogue, now - REACH, now, reporting)
        return judge(history, self._settings.alert_sensitivity, self._database.project, cases, now)

    async def _save(self, known: list[Case], new: list[Case]) -> None:
        for case in known:
            await self._store.update(case, self._outlets)
            if case.alert["state"] == "resolved":
                self._note(case)
        for case in new:
            await self._store.add(case, self._outlets)
            self._note(case)

    def _note(self, case: Case) -> None:
        alert = case.alert
        metrics.ALERTS.labels(alert["state"]).inc()
        log.info(alert["state"], project=alert["project"], alert_id=alert["alert_id"])
