"""Finding reviews that nobody has checked. An index gives them, whatever the store's size."""

from collections.abc import Collection, Mapping
from typing import Any, Final

from topicstars.events import Review
from topicstars.training.lots import LOT_ONE_IN
from topicstars_services.store.connection import Database
from topicstars_services.store.document import REVIEWS, TRAINABLE, read_review

_IN_LOT: Final = {"$mod": [LOT_ONE_IN, 0]}
_UNCHECKED: Final = {"held_back": {"$in": [False, True]}, "correction.stands": {"$ne": True}}


class Unchecked:
    def __init__(self, database: Database) -> None:
        self._project = database.project
        self._reviews = database[REVIEWS]

    async def drawn(self, most: int, skipped: Collection[str] = ()) -> list[Review]:
        """Give the next by lot. One whose correction was trained on, and undone, is not fit."""
        fit = {"correction.random": {"$ne": False}}
        return await self._find(_IN_LOT, most, {**fit, "_id": {"$nin": list(skipped)}})

    async def pool(self, most: int, skipped: Collection[str] = ()) -> list[Review]:
        """Give a uniform sample of those outside the lot."""
        return await self._find({"$not": _IN_LOT}, most, {"_id": {"$nin": list(skipped)}})

    async def among(self, review_ids: Collection[str]) -> list[Review]:
        """Give those that are still unchecked, as they now read, in the order asked."""
        query = {"_id": {"$in": list(review_ids)}, **_UNCHECKED, **TRAINABLE}
        found = {d["_id"]: d async for d in self._reviews.find(query, hint="_id_")}
        return [read_review(found[id_], self._project) for id_ in review_ids if id_ in found]

    async def _find(
        self, rank: Mapping[str, Any], most: int, more: Mapping[str, Any]
    ) -> list[Review]:
        query = {**_UNCHECKED, "sample_rank": {**TRAINABLE["sample_rank"], **rank}, **more}
        found = self._reviews.find(query, sort=[("sample_rank", 1)], limit=most)
        return [read_review(document, self._project) async for document in found]
