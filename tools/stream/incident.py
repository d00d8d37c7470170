"""One incident among a soak's reviews, which must come out as one alert whatever fails."""

from datetime import UTC, datetime, timedelta
from typing import Final

from tools.harness.clients import Input, Subscriber
from tools.harness.waiting import wait_until
from tools.harness.workers import Deployment
from tools.harness.workload import Workload

_COMPLAINT: Final = "The heating was broken and the room was freezing cold all night."


def calm_weeks(workload: Workload) -> list[Input]:
    now = datetime.now(UTC)
    return [workload.dated(now - timedelta(hours=hours)) for hours in range(1, 1_000)]


def incident(workload: Workload) -> list[Input]:
    return [workload.dated(datetime.now(UTC), _COMPLAINT) for _ in range(40)]


def audit_alerts(stream: Deployment, seconds: float) -> dict[str, int]:
    """Counts the faults found, as `audit` does."""
    with Subscriber(stream.kafka, stream.topics.alerts) as alerts:
        sent = wait_until(alerts.read_all, "the incident's alert", seconds)
    extra = len({alert["alert_id"] for alert in sent}) - 1
    return {"alerts besides the incident's": extra} if extra else {}
