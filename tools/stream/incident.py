"""Incidents among a soak's reviews, each of which must come out as one alert whatever fails."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Final

from tools.harness.clients import Input, Subscriber, publish
from tools.harness.waiting import wait_until
from tools.harness.workers import Deployment
from tools.harness.workload import Workload

_COMPLAINT: Final = "The heating was broken and the room was freezing cold all night."


def calm_weeks(workload: Workload) -> list[Input]:
    now = datetime.now(UTC)
    return [workload.dated(now - timedelta(hours=hours)) for hours in range(1, 1_000)]


@dataclass(frozen=True)
class Incidents:
    stream: Deployment
    # By project, which has one incident at most.
    review_ids: dict[str, set[str]] = field(default_factory=dict)

    def begin(self, workload: Workload) -> None:
        reviews = [workload.dated(datetime.now(UTC), _COMPLAINT) for _ in range(40)]
        self.review_ids[workload.project] = {review["review_id"] for review in reviews}
        publish(self.stream.kafka, reviews)

    def audit(self, seconds: float) -> dict[str, int]:
        """Counts the faults found, as `audit` does."""
        with Subscriber(self.stream.kafka, self.stream.topics.alerts) as alerts:

            def unreported() -> set[str]:
                self.stream.revive()
                return self.review_ids.keys() - {
                    alert["project"]
                    for alert in alerts.read_all()
                    if self.review_ids.get(alert["project"], set()) & set(alert["review_ids"])
                }

            with suppress(TimeoutError):
                wait_until(lambda: not unreported(), "the incidents' alerts", seconds)
            missed = len(unreported())
        raised = len({(alert["project"], alert["alert_id"]) for alert in alerts.events})
        print(f"{len(self.review_ids)} incidents, {raised} alerts in {len(alerts.events)} events.")
        faults = {
            "incidents with no alert": missed,
            "alerts besides the incidents'": raised - len(self.review_ids) + missed,
        }
        return {kind: count for kind, count in faults.items() if count}
