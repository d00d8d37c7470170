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
from topicstars_services.kafka.directory import Directory
from topicstars_services.kafka.messages import Output, Record, decode, encode, project_of
from topicstars_services.monitoring import metrics
from topicstars_services.stream.admission import admit
from topicstars_services.stream.failures import attempt, stop_unless_sound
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
    each item's model, with any further arguments, and may wait for it. None passes an item over.
    """

    directory: Directory
    read: Callable[[Record], Any]
    work: Work
    target: str
    arguments_for: Callable[[list[Any]], Awaitable[Sequence[Arguments | None]]] = _no_arguments

    async def handle(self, records: Sequence[Record]) -> Outcome:
        """A record that raises becomes a failure. Raises if the worker itself is at fault."""
        batch, failures = admit(self.read, records, self.directory)
        # So that each model works on one run of items, however the projects take turns.
        batch.sort(key=lambda pair: project_of(pair[1]))
        await stop_unless_sound(failures, try_sound_review)
        outputs: list[Output] = []
        ready = zip(await self.arguments_for([item for _, item in batch]), batch, strict=True)
        for arguments, run in groupby(ready, itemgetter(0)):
            if arguments is None:
                metrics.PASSED_OVER.inc(len(list(run)))
                continue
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

    async def stamped_models(events: list[Any]) -> list[Arguments | None]:
        stamps = [(project_of(event), event["model_version"]) for event in events]
        needed = {stamp: await models.stamped(*stamp) for stamp in set(stamps) if stamp[1]}
        return [(needed.get(s),) if needed.get(s, True) else None for s in stamps]

    async with open_models(stage) as models:
        yield Step(stage.directory, _read_stamped, work, target, stamped_models).handle


def _read_stamped(record: Record) -> Any:
    event = decode(record)
    _STAMP.validate_python(event["model_version"])
    return event
