"""Answers that a large store keeps, so that a stream of writes does not make every page a scan."""

from collections.abc import Callable, Hashable
from threading import Lock
from time import monotonic
from typing import Any, Final, NamedTuple, TypeVar

T = TypeVar("T")

_MOST_KEPT: Final = 100
# A sum lags by at most this many times what it took to work out, and never by more than this.
_LAG_BY_COST: Final = 50
_LONGEST_LAG_SECONDS: Final = 30
# A sample is kept until this share of the reviews has been written, or for this long after any.
_DRIFT: Final = 0.001
_SAMPLE_SECONDS: Final = 600


class Age(NamedTuple):
    """How old an answer is, in seconds and as the share of reviews written since."""

    seconds: float
    written: float
    cost_seconds: float


def is_exact(age: Age) -> bool:
    return not age.written


def is_recent(age: Age) -> bool:
    return is_exact(age) or age.seconds < min(_LAG_BY_COST * age.cost_seconds, _LONGEST_LAG_SECONDS)


def is_a_fair_sample(age: Age) -> bool:
    return is_recent(age) or (age.written < _DRIFT and age.seconds < _SAMPLE_SECONDS)


class _Kept(NamedTuple):
    value: Any
    writes: int
    made_at: float
    cost_seconds: float


class Memory:
    """Keeps the answers that were last asked for. They must hold no text of a review."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, _Kept] = {}
        self._lock = Lock()

    def answer(
        self,
        key: Hashable,
        work: Callable[[], T],
        serves: Callable[[Age], bool],
        writes: int,
        size: int,
    ) -> T:
        """`writes` counts what has been written so far to a store of `size` reviews."""
        kept, now = self._kept.get(key), monotonic()
        if not kept or not serves(
            Age(now - kept.made_at, abs(writes - kept.writes) / size, kept.cost_seconds)
        ):
            answer, made_at = work(), monotonic()
            kept = _Kept(answer, writes, made_at, made_at - now)
        with self._lock:
            self._kept.pop(key, None)
            self._kept[key] = kept
            while len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        value: T = kept.value
        return value
