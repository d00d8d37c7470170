"""Finding the stored reviews that lack a rating, or have one from another model version."""

from collections.abc import AsyncIterator, Mapping, Sequence
from datetime import datetime
from typing import Any, Final

from topicstars_services.store.connection import Database
from topicstars_services.store.document import REVIEWS, UNRATED, UNREAD, ReviewDocument

_DAY_MS: Final = 86_400_000

Query = Mapping[str, Any]


def select(
    versions: Sequence[str],
    unrated_since: datetime,
    unread_by: Sequence[str] = (),
    *,
    pile: Sequence[str] = (),
    others: Sequence[str] = (),
    only_due: bool,
) -> list[Query]:
    """A query for the unrated reviews, and one a version, so that an index gives each in id order.

    Of the versions in `unread_by`, only the reviews in a language that they did not read are taken.
    Of the `others`, only the reviews whose ids are in `pile` are.
    `only_due` leaves out the reviews that are stuck and not yet due for another try.
    """
    due = {"stuck.retry_at": {"$not": {"$gt": unrated_since}}} if only_due else {}
    unrated = {**UNRATED, "changed_at": {"$lt": unrated_since}}
    unread = [{"model_version": version, **UNREAD} for version in unread_by]
    rated = [{"model_version": version} for version in versions]
    queries: list[Query] = [unrated, *unread, *rated]
    if pile and others:
        queries.append({"$and": [{"_id": {"$in": pile}}], "model_version": {"$in": others}})
    return [{**query, **due} for query in queries]


class Outdated:
    def __init__(self, database: Database) -> None:
        self._reviews = database[REVIEWS]

    async def versions_besides(self, active: str) -> list[str]:
        """The other versions that stored ratings come from."""
        return [v for v in await self._reviews.distinct("model_version") if v not in (None, active)]

    async def exist(self, queries: Sequence[Query]) -> bool:
        return any([await self._reviews.find_one(query, ["_id"]) for query in queries])

    async def count(self, queries: Sequence[Query]) -> int:
        return sum([await self._reviews.count_documents(query) for query in queries])

    async def batches(self, query: Query, size: int) -> AsyncIterator[list[ReviewDocument]]:
        """Reads each batch only when it is asked for, so it has the latest edits and erasures."""
        after = ""
        while batch := await self._reviews.find(
            {**query, "_id": {"$gt": after}}, sort=[("_id", 1)], limit=size
        ).to_list(None):
            yield batch
            after = batch[-1]["_id"]

    async def remaining(self, query: Query, review_ids: Sequence[str]) -> list[str]:
        found = self._reviews.find({**query, "_id": {"$in": review_ids}}, ["_id"])
        return [document["_id"] async for document in found]

    async def mark_stuck(self, review_ids: Sequence[str]) -> None:
        """Each try may add a dead letter, so the wait grows tenfold, from 10 s up to a day."""
        tries = {"$add": [{"$ifNull": ["$stuck.tries", 0]}, 1]}
        wait_ms = {"$min": [_DAY_MS, {"$multiply": [1000, {"$pow": [10, tries]}]}]}
        await self._reviews.update_many(
            {"_id": {"$in": review_ids}},
            [{"$set": {"stuck": {"tries": tries, "retry_at": {"$add": ["$$NOW", wait_ms]}}}}],
        )
