"""Offering stored reviews to be checked, and taking back a sheet of them."""

import asyncio
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Final

from topicstars import stages
from topicstars.corrections import Correction
from topicstars.events import Rated, Review
from topicstars.files.read.sheet import read_sheet
from topicstars.files.write.sheet import write_sheet
from topicstars.model import Model
from topicstars.training.choosing import most_instructive
from topicstars.training.lots import POOL, mixed
from topicstars_services.store.connection import Database
from topicstars_services.store.corrections import Corrections, TextChanged, UnknownReview
from topicstars_services.store.unchecked import Unchecked
from topicstars_services.versions.active_model import ActiveModel

# Choosing reads the whole pool, so it is done for this many at once.
_CHOSEN_AT_ONCE: Final = 20
_MOST_TO_AVOID: Final = 500
_WRITES_AT_ONCE: Final = 20


@dataclass(frozen=True, slots=True)
class Imported:
    """Counts of rows. An `untouched` one was neither changed nor marked as checked."""

    whole: int
    partial: int
    untouched: int
    summary: str
    warnings: list[str]


class CheckQueue:
    """The reviews that would teach most, with those drawn by lot among them."""

    def __init__(self, database: Database) -> None:
        self._unchecked, self._corrections = Unchecked(database), Corrections(database)
        self.active_model = ActiveModel(database)
        self._chosen: list[str] = []
        self._chosen_by: str | None = None
        self._choosing = asyncio.Lock()

    async def next(self, count: int, skipped: Collection[str] = ()) -> list[Rated]:
        """Give the next reviews as the active model rates them. Asking changes nothing."""
        model = await self.active_model.get()
        chosen = await self._instructive(model, count, skipped)
        drawn = await self._unchecked.drawn(count, skipped)
        done = await self._corrections.count() + len(skipped)
        offered = list(islice(mixed(drawn, chosen, done), count))
        return await asyncio.to_thread(stages.run_all, offered, model)

    async def export(self, path: Path, count: int) -> int:
        """Write the next reviews as a sheet, and say how many there are."""
        events = await self.next(count)
        await asyncio.to_thread(write_sheet, path, events, await self.active_model.get())
        return len(events)

    async def _instructive(
        self, model: Model, count: int, skipped: Collection[str]
    ) -> list[Review]:
        async with self._choosing:
            # Only ids are kept, so that an erased text is never offered.
            left = await self._unchecked.among([id_ for id_ in self._chosen if id_ not in skipped])
            if self._chosen_by == model.version and len(left) >= count:
                return left
            pool = await self._unchecked.pool(max(POOL, 2 * count), skipped)
            checked = await self._corrections.latest(_MOST_TO_AVOID, random=False)
            chosen = await asyncio.to_thread(
                most_instructive,
                pool,
                model,
                max(count, _CHOSEN_AT_ONCE),
                [correction.review for correction in checked],
            )
            self._chosen, self._chosen_by = [r["review_id"] for r in chosen], model.version
            return chosen


async def import_sheet(database: Database, path: Path, *, all_checked: bool) -> Imported:
    """Store a sheet's corrections, or none if it has a fault. A second time changes nothing."""
    store = Corrections(database)
    topics = await store.active_topics()
    sheet = await asyncio.to_thread(read_sheet, path, topics, all_checked=all_checked)
    stored: list[Correction] = []
    turns = asyncio.Semaphore(_WRITES_AT_ONCE)

    async def put(correction: Correction) -> None:
        async with turns:
            # The review may be edited or erased at this very moment.
            with suppress(UnknownReview, TextChanged):
                await store.put(correction, topics)
                stored.append(correction)

    await asyncio.gather(*map(put, sheet.corrections(await store.texts(sheet.review_ids))))
    whole = sum(correction.whole for correction in stored)
    summary = sheet.describe(stored)
    return Imported(whole, len(stored) - whole, sheet.untouched, summary, sheet.warnings)
