"""What the alerter is doing for a project, in a line for `status` and the dashboard."""

from topicstars_services.store.alerts import AlerterStatus


def describe_alerter(status: AlerterStatus) -> str:
    if status.checked_at is None:
        return "has not run yet; start it with `topicstars worker alerter`"
    parts = [f"{status.firing:,} firing"]
    if status.undelivered:
        cause = f", as the webhook fails ({status.failure})" if status.failure else ""
        parts.append(f"{status.undelivered:,} undelivered{cause}")
    if status.waiting_for:
        parts.append(f"waiting for {status.waiting_for}")
    return f"{'; '.join(parts)} (as of {status.checked_at:%F %R %Z})"
