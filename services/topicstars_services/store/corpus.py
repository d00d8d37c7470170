"""The stored reviews as training data. Sampling does not grow with the size of the store."""

from datetime import datetime, timedelta
from typing import Final

from topicstars import stages
from topicstars.events import Review
from topicstars_services.store.connection import Database, server_time
from topicstars_services.store.document import (
    REVIEWS,
    TRAINABLE,
    UNRATED,
    UNREAD,
    content_of,
    read_review,
)

_MOST_UNEXPLAINED: Final = 1_000


class Corpus:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._reviews = database[REVIEWS]

    async def size(self) -> int:
        """All stored reviews, skipped and erased ones included."""
        return await self._reviews.estimated_document_count()

    async def count_trainable(self, *, up_to: int) -> int:
        return await self._reviews.count_documents({"held_back": False, **TRAINABLE}, limit=up_to)

    async def sample(self, size: int, *, held_back: bool = False) -> list[Review]:
        """The lowest ranks: uniform over items and dates, and stable as the corpus grows."""
        documents = self._reviews.find(
            {"held_back": held_back, **TRAINABLE}, sort=[("sample_rank", 1)], limit=size
        )
        return [read_review(document, self._database.project) async for document in documents]

    async def unexplained(self, since: datetime) -> list[Review]:
        """Give the latest reviews to arrive since then with a complaint that fits no subtopic."""
        arrival = {"$arrayElemAt": [{"$split": ["$revision", "-"]}, 1]}
        query = {
            "changed_at": {"$gt": since},
            "passages": {"$elemMatch": {"sentiment": {"$lt": -0.25}, "subtopics": []}},
            # Re-rating changes old reviews too.
            "$expr": {
                "$gt": [
                    {"$convert": {"input": arrival, "to": "long", "onError": 0}},
                    since.timestamp() * 1000,
                ]
            },
        }
        documents = self._reviews.find(query, sort=[("changed_at", -1)], limit=_MOST_UNEXPLAINED)
        return [read_review(document, self._database.project) async for document in documents]

    async def admit_readable(self) -> None:
        """Let into training the unrated reviews that an earlier release could not read.

        Once a model is active, rating them does that. The first model must do without.
        """
        async for document in self._reviews.find({**UNREAD, **UNRATED}):
            [event] = stages.clean([read_review(document, self._database.project)])
            if event["status"] is None:
                unchanged = {"_id": document["_id"], "sequence": document["sequence"]}
                await self._reviews.update_one(unchanged, {"$set": content_of(event)})

    async def is_quiet(self, seconds: float) -> bool:
        since = await server_time(self._database) - timedelta(seconds=seconds)
        return await self._reviews.find_one({"changed_at": {"$gt": since}}, ["_id"]) is None
