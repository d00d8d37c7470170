"""The alerts of `topicstars rate`."""

from collections.abc import Sequence
from pathlib import Path

import click
import orjson

from topicstars.analytics.alerts.event import Alert
from topicstars.atomic import replacing


def check_alerts_name(path: Path) -> None:
    if path.suffix.lower() not in (".jsonl", ".ndjson"):
        raise click.ClickException(f"{path}: the name of the alerts' file must end in .jsonl")


def write_alerts(path: Path, alerts: Sequence[Alert]) -> None:
    with replacing(path) as draft:
        draft.write_bytes(b"".join(orjson.dumps(alert) + b"\n" for alert in alerts))


def print_alerts(alerts: Sequence[Alert], *, is_dated: bool) -> None:
    raised = sum(alert["state"] == "firing" for alert in alerts)
    cause = "" if is_dated else ", since no review has a date; name one with --date-column"
    click.echo(f"Alerts that would have fired: {raised:,}{cause}.")
