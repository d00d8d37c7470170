"""What the detector knows of a project: when each review was written, and what it complains of."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from topicstars.analytics.alerts.event import About

# Times are milliseconds since 1970.
HOUR: Final = 3_600_000
DAY: Final = 24 * HOUR
_EPOCH: Final = datetime.fromtimestamp(0, UTC)

OVERALL: Final = About(
    type="overall", id=None, name="Low overall ratings", kind="complaint", topic=None
)

Integers: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Subject:
    """A thing to watch. `rows` are the reviews that say it, in order.

    `asked` marks the reviews whose model could have found it: others are no evidence either way.
    """

    about: About
    rows: Integers
    asked: Flags


@dataclass(frozen=True, eq=False)
class History:
    """A row for each review, in order of time. `items` index `item_ids`, where None is no item.

    An undated review has the time of its arrival. `other_models` is the share of reviews that were
    rated unlike the active model.
    """

    times: Integers
    dated: Flags
    items: Integers
    item_ids: Sequence[str | None]
    subjects: Mapping[str | None, Subject]
    review_ids: Callable[[Integers], list[str]]
    other_models: float = 0


def time_of(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(milliseconds=1)


def iso(time: int) -> str:
    return (_EPOCH + timedelta(milliseconds=time)).isoformat().replace("+00:00", "Z")
