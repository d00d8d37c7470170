"""Strings of fixed-width numbers that order the edits and the results of one review."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Final

_YEAR_ONE: Final = datetime.min.replace(tzinfo=UTC)
_UNIX_EPOCH: Final = datetime.fromtimestamp(0, UTC)
_AFTER_ALL_TIME: Final = 10**18 - 1
_REVISION: Final = re.compile(r"\d{18}-\d{14}-\d{6}-\d{19}")
# A producer sends to each partition in its own time, so a record may overtake another by this much.
_OVERTAKING_MS: Final = 1_000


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


def with_correction(sequence: str, number: int) -> str:
    """Rank a result after its `number`-th correction or undoing, and below any later result."""
    rated = "-".join(sequence.split("-")[:5])
    return f"{rated}-{number:06d}" if number else rated


def correction_in(sequence: str) -> int:
    return int("".join(sequence.split("-")[5:6]) or 0)


def revision_of(sequence: str) -> str:
    """The revision in a sequence. A bare revision is its own."""
    return "-".join(sequence.split("-")[:4])


def arrival_in(revision: str) -> Arrival:
    return Arrival(*map(int, revision.split("-")[1:]))


def arrival_time(sequence: str) -> int | None:
    """When a review reached Kafka, unless another program wrote its sequence in another form."""
    found = _REVISION.match(sequence)
    return arrival_in(found[0]).time_ms if found else None


def is_order_unknown(one: str, other: str) -> bool:
    """Whether only their arrival orders two revisions, and one may have overtaken the other."""
    if one == other or not (_REVISION.fullmatch(one) and _REVISION.fullmatch(other)):
        return False
    arrival, other_arrival = arrival_in(one), arrival_in(other)
    is_undated = (one, other) == (edit_revision(arrival), edit_revision(other_arrival))
    return (
        (is_undated or one.split("-")[0] == other.split("-")[0])
        and arrival.partition != other_arrival.partition
        and abs(arrival.time_ms - other_arrival.time_ms) < _OVERTAKING_MS
    )


def _revision(microseconds: int, arrival: Arrival) -> str:
    return (
        f"{microseconds:018d}-{arrival.time_ms:014d}-{arrival.partition:06d}-{arrival.offset:019d}"
    )
