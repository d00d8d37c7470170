"""Storing reviews and ratings, with writes that may repeat and come in any order."""

from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import Any, Final

from pymongo import IndexModel, UpdateOne
from pymongo.errors import AutoReconnect, BulkWriteError

from topicstars.events import Cleaned, Rated
from topicstars_services.store.connection import Database, StoreUnavailable
from topicstars_services.store.document import (
    REVIEWS,
    TRAINABLE,
    UNRATED,
    ReviewContent,
    content_of,
)

_DUPLICATE_KEY: Final = 11000
_SEQUENCE: Final = itemgetter("sequence")


class ReviewStore:
    def __init__(self, database: Database) -> None:
        self._reviews = database[REVIEWS]

    async def create_indexes(self) -> None:
        await self._reviews.create_indexes(
            [
                IndexModel("changed_at"),
                IndexModel(["model_version", "_id"]),
                IndexModel(["rated", "_id"], partialFilterExpression=UNRATED),
                IndexModel(["held_back", "sample_rank"], partialFilterExpression=TRAINABLE),
            ]
        )

    async def save(self, events: Iterable[Cleaned | Rated]) -> None:
        await self.write(map(content_of, events))

    async def write(self, contents: Iterable[ReviewContent]) -> None:
        """Keep each review's highest sequence. Repeats and stale events change nothing."""
        latest = {content["_id"]: content for content in sorted(contents, key=_SEQUENCE)}
        # A guarded upsert that misses is a duplicate key. It is stale, unless another archiver
        # inserted that review in the same instant: so it gets a second try, as a plain update.
        missed = await self._update(list(latest.values()), upsert=True)
        await self._update(missed, upsert=False)

    async def erased(self, review_ids: Iterable[str]) -> set[str]:
        """Those of `review_ids` that have an erasure marker."""
        markers = self._reviews.find({"_id": {"$in": list(review_ids)}, "deleted": True}, ["_id"])
        return {marker["_id"] async for marker in markers}

    async def _update(self, contents: list[ReviewContent], *, upsert: bool) -> list[ReviewContent]:
        if not contents:
            return []
        updates = [
            UpdateOne(
                {"_id": content["_id"], "sequence": {"$lt": content["sequence"]}},
                {"$set": content, "$currentDate": {"changed_at": True}, "$unset": {"stuck": ""}},
                upsert=upsert,
            )
            for content in contents
        ]
        try:
            await self._reviews.bulk_write(updates, ordered=False)
        except BulkWriteError as error:
            return [contents[index] for index in _duplicates(error.details)]
        return []


def _duplicates(details: Mapping[str, Any]) -> list[int]:
    if details["writeConcernErrors"]:
        raise AutoReconnect("the server went away before the write was safe")
    faults = details["writeErrors"]
    if codes := {fault["code"] for fault in faults} - {_DUPLICATE_KEY}:
        # MongoDB's own message may quote the review.
        raise StoreUnavailable(f"MongoDB refused a write, with error code {min(codes)}") from None
    return [fault["index"] for fault in faults]
