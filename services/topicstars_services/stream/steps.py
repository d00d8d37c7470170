"""The one wrapper that makes a stage of the stream from a pure function of the library."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, Final

from pydantic import TypeAdapter

from topicstars_services.kafka.announcements import Version
from topicstars_services.kafka.messages import Output, Record, decode, encode
from topicstars_services.stream.failures import attempt, read_each, stop_unless_sound
from topicstars_services.stream.models import open_models
from topicstars_services.stream.runner import Handler, Outcome, Stage
from topicstars_services.stream.trial import try_sound_review

Work = Callable[..., Sequence[Mapping[str, Any]]]
Arguments = tuple[Any, ...]

_STAMP: Final[TypeAdapter[str | None]] = TypeAdapter(Version | None)


async def _no_arguments(items: list[Any]) -> list[Arguments]:
    return [()] * len(items)


@dataclass(frozen=True)
class Step:
    """Reads each record, calls `work(items, *arguments)` in a thread, and addresses the results.

    `work` is pure, as it runs again on the parts of a batch that fails. `arguments_for` gives
    each item's model, with any further arguments, and may wait for it.
    """

    read: Callable[[Record], Any]
    work: Work
    target: str
    arguments_for: Callable[[list[Any]], Awaitable[Sequence[Arguments]]] = _no_arguments

    async def handle(self, records: Sequence[Record]) -> Outcome:
        """A record that raises becomes a failure. Raises if the worker itself is at fault."""
        batch, failures = read_each(self.read, records)
        await stop_unless_sound(failures, try_sound_review)
        outputs: list[Output] = []
        ready = zip(await self.arguments_for([item for _, item in batch]), batch, strict=True)
        for arguments, run in groupby(ready, itemgetter(0)):
            results, failed = await asyncio.to_thread(
                attempt, partial(self._apply, arguments), [pair for _, pair in run]
            )
            await stop_unless_sound(failed, partial(try_sound_review, *arguments[:1]))
            outputs += results
            failures += failed
        return Outcome(outputs, failures)

    def _apply(self, arguments: Arguments, items: list[Any]) -> list[Output]:
        return [encode(self.target, event) for event in self.work(items, *arguments)]


@asynccontextmanager
async def open_stamped(work: Work, target: str, stage: Stage) -> AsyncIterator[Handler]:
    """A step after the tagger, which uses the model version that each review is stamped with."""

    async def stamped_models(events: list[Any]) -> list[Arguments]:
        versions = [event["model_version"] for event in events]
        needed = {version: await models.stamped(version) for version in {*versions} - {None}}
        return [(needed.get(version),) for version in versions]

    async with open_models(stage) as models:
        yield Step(_read_stamped, work, target, stamped_models).handle


def _read_stamped(record: Record) -> Any:
    event = decode(record)
    _STAMP.validate_python(event["model_version"])
    return event
