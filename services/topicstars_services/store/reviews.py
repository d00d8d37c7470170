"""The stored reviews: idempotent writes in any order, and the reads that workers need."""

from collections.abc import Iterable, Mapping
from typing import Any, Final

import orjson
from pymongo import IndexModel, UpdateOne
from pymongo.errors import BulkWriteError

from topicstars.events import Cleaned, Rated, Review
from topicstars.sampling import is_held_back, sample_rank
from topicstars_services.store.connection import Database
from topicstars_services.store.document import FORMAT, REVIEWS, ReviewContent

_DUPLICATE_KEY: Final = 11000
_OUT_OF_TRAINING: Final = ("skipped", "unsupported_language", "deleted")
_TRAINABLE: Final = {"sample_rank": {"$gte": 0}}
_UNRATED: Final = {"rated": False}


class ReviewStore:
    def __init__(self, database: Database) -> None:
        self._reviews = database[REVIEWS]

    async def create_indexes(self) -> None:
        await self._reviews.create_indexes(
            [
                IndexModel("changed_at"),
                IndexModel(["model_version", "_id"]),
                IndexModel(["rated", "_id"], partialFilterExpression=_UNRATED),
                IndexModel(["held_back", "sample_rank"], partialFilterExpression=_TRAINABLE),
            ]
        )

    async def save(self, events: Iterable[Cleaned | Rated]) -> None:
        """Keep each review's highest sequence. Repeats and stale events change nothing."""
        contents = sorted(map(_content, events), key=lambda content: content["sequence"])
        latest = {content["_id"]: content for content in contents}
        # A guarded upsert that misses is a duplicate key. It is stale, unless another archiver
        # inserted that review in the same instant: so it gets a second try, as a plain update.
        missed = await self._write(list(latest.values()), upsert=True)
        await self._write(missed, upsert=False)

    async def erased(self, review_ids: Iterable[str]) -> set[str]:
        """Those of `review_ids` that have an erasure marker."""
        markers = self._reviews.find({"_id": {"$in": list(review_ids)}, "deleted": True}, ["_id"])
        return {marker["_id"] async for marker in markers}

    async def _write(self, contents: list[ReviewContent], *, upsert: bool) -> list[ReviewContent]:
        if not contents:
            return []
        updates = [
            UpdateOne(
                {"_id": content["_id"], "sequence": {"$lt": content["sequence"]}},
                {"$set": content, "$currentDate": {"changed_at": True}},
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
    faults = details["writeErrors"] + details["writeConcernErrors"]
    if others := [fault for fault in faults if fault["code"] != _DUPLICATE_KEY]:
        # pymongo's own error quotes the documents, which must stay out of the logs.
        raise RuntimeError(f"MongoDB refused a write: {others[0]['errmsg']}") from None
    return [fault["index"] for fault in faults]


def _content(event: Cleaned | Rated) -> ReviewContent:
    if "review" in event:
        return _unrated(event["review"], event, event["review"]["revision"])
    return {
        **_unrated(event, event, event["sequence"].rpartition("-")[0]),
        "sequence": event["sequence"],
        "rated": True,
        "model_version": event["model_version"],
        "overall": event["overall"],
        "ratings": event["ratings"],
        "passages": event["passages"],
    }


def _unrated(review: Review | Rated, triage: Cleaned | Rated, revision: str) -> ReviewContent:
    review_id, status = review["review_id"], triage["status"]
    passed_on = {
        "stars": review["stars"],
        "stars_max": review["stars_max"],
        "metadata": review["metadata"],
    }
    return {
        "_id": review_id,
        "format": FORMAT,
        "revision": revision,
        "sequence": revision,
        "deleted": status == "deleted",
        "item_id": review["item_id"],
        "text": review["text"],
        "created_at": review["created_at"],
        "passed_on": orjson.dumps(passed_on).decode(),
        "rated": False,
        "status": status,
        "reason": triage["reason"],
        "language": triage["language"],
        "model_version": None,
        "overall": None,
        "ratings": [],
        "passages": [],
        "sample_rank": None if status in _OUT_OF_TRAINING else sample_rank(review_id),
        "held_back": is_held_back(review_id),
    }
