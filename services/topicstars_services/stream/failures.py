"""Finding the records that fail in a batch, and deciding whose fault that is."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from topicstars.errors import InvalidReview, TopicstarsError
from topicstars_services.kafka.messages import LaterFormat, Record
from topicstars_services.monitoring.logs import describe_error

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class BrokenWorker(TopicstarsError):
    """The release or the model fails whatever the review."""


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


async def stop_unless_sound(failures: Sequence[Failure], trial: Callable[[], object]) -> None:
    """Raises if the worker is at fault, so that it cannot drain the stream into the dead letters.

    It is, if it lacks a record's format or fails the trial too. The number of failures says
    nothing, since a publisher can send any number of records on which our code fails.
    """
    for _, error in failures:
        if isinstance(error, LaterFormat):
            raise error
    if any(failure.is_ours for failure in failures):
        try:
            await asyncio.to_thread(trial)
        except Exception as error:
            raise BrokenWorker(
                f"stopping, as even a sound review fails, with {describe_error(error)}"
            ) from error
