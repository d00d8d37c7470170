"""Fixed-width strings that order the edits and the results of one review."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Final

_YEAR_ONE: Final = datetime.min.replace(tzinfo=UTC)
_UNIX_EPOCH: Final = datetime.fromtimestamp(0, UTC)
_AFTER_ALL_TIME: Final = 10**18 - 1


@dataclass(frozen=True, slots=True)
class Arrival:
    """Where a record stands in its log. A row of a file has only an offset."""

    time_ms: int = 0
    partition: int = 0
    offset: int = 0


def edit_revision(arrival: Arrival, updated_at: datetime | None = None) -> str:
    moment = updated_at or _UNIX_EPOCH + timedelta(milliseconds=arrival.time_ms)
    return _revision((moment - _YEAR_ONE) // timedelta(microseconds=1), arrival)


def erasure_revision(arrival: Arrival) -> str:
    """Outranks every edit, so neither a wrong clock nor a re-sent export undoes an erasure."""
    return _revision(_AFTER_ALL_TIME, arrival)


def sequence(revision: str, activation: int) -> str:
    return f"{revision}-{activation:08d}"


def _revision(microseconds: int, arrival: Arrival) -> str:
    return (
        f"{microseconds:018d}-{arrival.time_ms:014d}-{arrival.partition:06d}-{arrival.offset:019d}"
    )
