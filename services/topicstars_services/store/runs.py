"""The history of training runs, from which the trainer knows what it has already seen."""

from datetime import datetime
from typing import Final, Literal, NotRequired

from typing_extensions import TypedDict

from topicstars_services.store.connection import Database

FORMAT: Final = 1
_FIELDS: Final = {"_id": False, "format": False}

# "stored" is a sound version that waits for a user to activate it.
Outcome = Literal["activated", "stored", "refused", "failed"]


class Run(TypedDict):
    """`recipe` and `sample` are hashes of the settings and of the reviews that were trained on.

    `checked_at` and `corpus_size` move on whenever a later look finds nothing new.
    `pile` has the ids of the recent reviews whose complaints fitted no subtopic.
    """

    started_at: datetime
    checked_at: datetime
    corpus_size: int
    recipe: str
    sample: str
    outcome: Outcome
    version: str | None
    detail: str
    pile: NotRequired[list[str]]


class Runs:
    def __init__(self, database: Database) -> None:
        self._runs = database["training_runs"]

    async def record(self, run: Run) -> None:
        await self._runs.replace_one(
            {"_id": run["started_at"]}, {"format": FORMAT, **run}, upsert=True
        )

    async def recent(self, count: int) -> list[Run]:
        """Newest first, without their piles."""
        fields = _FIELDS | {"pile": False}
        return await self._runs.find({}, fields, sort=[("_id", -1)], limit=count).to_list(None)

    async def last_finished(self) -> Run | None:
        run: Run | None = await self._runs.find_one(
            {"outcome": {"$ne": "failed"}}, _FIELDS, sort=[("_id", -1)]
        )
        return run
