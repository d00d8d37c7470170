"""A project's alerts, each with the events that are yet to be delivered. None holds review text."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any, Final, Literal

from typing_extensions import TypedDict

from topicstars.analytics.alerts.event import Alert
from topicstars.analytics.alerts.incident import Case, Incident, Member
from topicstars_services.store.connection import Database, server_time

FORMAT: Final = 1
_STATUS: Final = "alerter_status"

Outlet = Literal["kafka", "webhook"]


class Failure(TypedDict):
    tries: int
    reason: str
    retry_at: datetime


@dataclass(frozen=True)
class Pending:
    """The next event of an alert for one outlet, and how often that has failed."""

    alert: Alert
    tries: int


@dataclass(frozen=True)
class AlerterStatus:
    """`checked_at` is None if no alerter has run. `failure` is the webhook's, while it fails."""

    firing: int
    undelivered: int
    failure: str | None
    waiting_for: str | None
    checked_at: datetime | None


class AlertStore:
    """An alert's state and its deliveries change in one write, so a crash loses neither."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._alerts = database["alerts"]

    async def alerts(self) -> list[Alert]:
        """Give what each alert says now."""
        return [document["alert"] async for document in self._alerts.find({}, ["alert"])]

    async def cases(self, ended_after: int) -> list[Case]:
        recent = {"$or": [{"alert.state": "firing"}, {"incident.end": {"$gt": ended_after}}]}
        found = self._alerts.find(recent).sort("incident.raised")
        return [Case(_incident(each["incident"]), each["alert"]) async for each in found]

    async def add(self, case: Case, outlets: Collection[Outlet]) -> None:
        outbox = {outlet: [case.alert] for outlet in outlets}
        document = _fields(case) | {"outbox": outbox, "failures": {}}
        await self._alerts.update_one(
            {"_id": case.alert["alert_id"]}, {"$setOnInsert": document}, upsert=True
        )

    async def update(self, case: Case, outlets: Collection[Outlet]) -> None:
        """Store the news of an alert that was firing. Only its resolution is sent."""
        change: dict[str, Any] = {"$set": _fields(case)}
        if case.alert["state"] == "resolved":
            change["$push"] = {f"outbox.{outlet}": case.alert for outlet in outlets}
        firing = {"_id": case.alert["alert_id"], "alert.state": "firing"}
        await self._alerts.update_one(firing, change)

    async def due(self, outlet: Outlet) -> list[Pending]:
        now = await server_time(self._database)
        query = {**_has_mail(outlet), f"failures.{outlet}.retry_at": {"$not": {"$gt": now}}}
        return [
            Pending(each["outbox"][outlet][0], each["failures"].get(outlet, {}).get("tries", 0))
            async for each in self._alerts.find(query).sort("incident.raised")
        ]

    async def delivered(self, outlet: Outlet, alert: Alert) -> None:
        await self._alerts.update_one(
            {"_id": alert["alert_id"]},
            {
                "$pull": {f"outbox.{outlet}": {"state": alert["state"]}},
                "$unset": {f"failures.{outlet}": ""},
            },
        )

    async def postpone(self, outlet: Outlet, pending: Pending, reason: str, seconds: float) -> None:
        retry_at = await server_time(self._database) + timedelta(seconds=seconds)
        failure = Failure(tries=pending.tries + 1, reason=reason, retry_at=retry_at)
        await self._alerts.update_one(
            {"_id": pending.alert["alert_id"]}, {"$set": {f"failures.{outlet}": failure}}
        )

    async def note_check(self, waiting_for: str | None) -> None:
        await self._database["state"].update_one(
            {"_id": _STATUS},
            {
                "$set": {"format": FORMAT, "waiting_for": waiting_for},
                "$currentDate": {"checked_at": True},
            },
            upsert=True,
        )

    async def status(self) -> AlerterStatus:
        check = await self._database["state"].find_one({"_id": _STATUS}) or {}
        failing = await self._alerts.find_one({"failures.webhook": {"$exists": True}})
        unsent = {"$or": [_has_mail("kafka"), _has_mail("webhook")]}
        return AlerterStatus(
            await self._alerts.count_documents({"alert.state": "firing"}),
            await self._alerts.count_documents(unsent),
            failing["failures"]["webhook"]["reason"] if failing else None,
            check.get("waiting_for"),
            check.get("checked_at"),
        )


def _has_mail(outlet: Outlet) -> dict[str, Any]:
    return {f"outbox.{outlet}.0": {"$exists": True}}


def _fields(case: Case) -> dict[str, Any]:
    return {"format": FORMAT, "alert": case.alert, "incident": asdict(case.incident)}


def _incident(fields: dict[str, Any]) -> Incident:
    members = [Member(*member) for member in fields.pop("members")]
    return Incident(**fields, members=members)
