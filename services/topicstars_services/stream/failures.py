"""Finding the records that fail in a batch, and deciding when there are too many."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple, TypeVar

from topicstars.errors import InvalidReview, TopicstarsError
from topicstars_services.kafka.messages import Record
from topicstars_services.monitoring.logs import describe_error

_TOLERATED_SHARE: Final = 0.01

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class TooManyFaults(TopicstarsError):
    pass


class Failure(NamedTuple):
    record: Record
    error: Exception

    @property
    def is_ours(self) -> bool:
        return not isinstance(self.error, InvalidReview)


def attempt(
    work: Callable[[list[_Item]], Sequence[_Result]], batch: Sequence[tuple[Record, _Item]]
) -> tuple[list[_Result], list[Failure]]:
    """Runs a pure function on a batch, halving a batch that fails to find the items at fault."""
    try:
        return list(work([item for _, item in batch])) if batch else [], []
    except Exception as error:
        if len(batch) == 1:
            return [], [Failure(batch[0][0], error)]
    middle = len(batch) // 2
    results, failures = attempt(work, batch[:middle])
    more_results, more_failures = attempt(work, batch[middle:])
    return results + more_results, failures + more_failures


def read_each(
    read: Callable[[Record], _Item], records: Sequence[Record]
) -> tuple[list[tuple[Record, _Item]], list[Failure]]:
    """Pairs each record with what `read` makes of it, setting aside those on which it raises."""
    batch, failures = [], []
    for record in records:
        try:
            batch.append((record, read(record)))
        except Exception as error:
            failures.append(Failure(record, error))
    return batch, failures


@dataclass
class FaultBudget:
    """Keeps a bad release or model from draining the stream into the dead letters."""

    limit: int
    _excess: float = 0

    def charge(self, reviews: int, failures: Sequence[Failure]) -> None:
        """Raises TooManyFaults. Invalid reviews are not our fault, so they never count."""
        ours = [failure for failure in failures if failure.is_ours]
        self._excess = max(0, self._excess + len(ours) - (reviews - len(ours)) * _TOLERATED_SHARE)
        if self._excess > self.limit:
            raise TooManyFaults(
                f"stopping, as over {self.limit} reviews (TOPICSTARS_FAULT_LIMIT) failed in our "
                f"own code, the last with {describe_error(ours[-1].error)}"
            )
