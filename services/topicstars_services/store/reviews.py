"""Storing reviews and ratings, with writes that may repeat and come in any order."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, Final

from pymongo import IndexModel, InsertOne, UpdateOne
from pymongo.errors import AutoReconnect, BulkWriteError

from topicstars.events import Cleaned, Rated
from topicstars_services.store.connection import Database, StoreUnavailable, server_time
from topicstars_services.store.corrected import INDEXES, UNCORRECTED, CorrectedReviews
from topicstars_services.store.document import (
    REVIEWS,
    TRAINABLE,
    UNRATED,
    UNREAD,
    ReviewContent,
    content_of,
    replacing_update,
)

_DUPLICATE_KEY: Final = 11000
_MARKERS_A_BATCH: Final = 10_000
_SEQUENCE: Final = itemgetter("sequence")


class ReviewStore:
    def __init__(self, database: Database) -> None:
        self.project = database.project
        self._database = database
        self._reviews = database[REVIEWS]
        self._corrected = CorrectedReviews(database)

    async def create_indexes(self) -> None:
        await self._reviews.create_indexes(
            [
                IndexModel("changed_at"),
                IndexModel(["model_version", "_id"]),
                IndexModel(["rated", "_id"], partialFilterExpression=UNRATED),
                IndexModel(["status", "model_version", "_id"], partialFilterExpression=UNREAD),
                IndexModel(["held_back", "sample_rank"], partialFilterExpression=TRAINABLE),
                *INDEXES,
            ]
        )

    async def save(self, events: Iterable[Cleaned | Rated]) -> None:
        contents = list(map(content_of, events))
        await self.write(contents, await self.sequences(content["_id"] for content in contents))

    async def sequences(self, review_ids: Iterable[str]) -> dict[str, str]:
        """The stored sequence of each review that has one."""
        found = self._reviews.find({"_id": {"$in": list(set(review_ids))}}, ["sequence"])
        return {document["_id"]: document["sequence"] for document in await found.to_list(None)}

    async def read(self, review_ids: Sequence[str]) -> list[ReviewContent]:
        if not review_ids:
            return []
        return await self._reviews.find({"_id": {"$in": review_ids}}).to_list(None)

    async def write(self, contents: Iterable[ReviewContent], stored: Mapping[str, str]) -> None:
        """Keep each review's highest sequence. Repeats and stale events change nothing.

        `stored` is what `sequences` said of them. It only saves work, so it may be out of date.
        """
        latest = {content["_id"]: content for content in sorted(contents, key=_SEQUENCE)}
        new, changed = [], []
        for review_id, content in latest.items():
            if review_id not in stored and not content["rated"]:
                new.append(content)
            # A repeat is sent too, as the reply proves that the first write is safe.
            elif content["sequence"] >= stored.get(review_id, ""):
                changed.append(content)
        # A write that misses is a duplicate key. It is stale, unless another archiver inserted
        # that review in the same instant: so it gets a second try, as a plain update.
        missed = await self._insert(new) + await self._update(changed, upsert=True)
        await self._update(missed, upsert=False)
        # Or else a person has corrected the review.
        await self._corrected.write_over(missed)

    async def erased(self) -> AsyncIterator[list[str]]:
        """The ids of all erased reviews, in batches."""
        # An erasure has no model version, and that field has an index.
        markers = self._reviews.find({"model_version": None, "deleted": True}, ["_id"])
        while batch := await markers.to_list(_MARKERS_A_BATCH):
            yield [marker["_id"] for marker in batch]

    async def _insert(self, contents: list[ReviewContent]) -> list[ReviewContent]:
        """Inserts unrated reviews, at a third of an upsert's cost.

        The stamp is early, which would delay a rating's display.
        """
        if not contents:
            return []
        now = await server_time(self._database)
        return await self._send(contents, [InsertOne({**c, "changed_at": now}) for c in contents])

    async def _update(self, contents: list[ReviewContent], *, upsert: bool) -> list[ReviewContent]:
        updates = [
            UpdateOne(
                {"_id": content["_id"], "sequence": {"$lt": content["sequence"]}, **UNCORRECTED},
                replacing_update(content),
                upsert=upsert,
                # Spares the server a query plan for each.
                hint="_id_",
            )
            for content in contents
        ]
        return await self._send(contents, updates)

    async def _send(
        self, contents: list[ReviewContent], writes: Sequence[InsertOne[Any] | UpdateOne]
    ) -> list[ReviewContent]:
        """Returns the contents whose writes met a duplicate key."""
        if not writes:
            return []
        try:
            await self._reviews.bulk_write(writes, ordered=False)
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
