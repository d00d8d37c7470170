"""Corrected reviews' documents, kept in step with their corrections and with Kafka.

One write stores a correction, changes the ratings, and marks them `unsent` for Kafka.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple

from pymongo import IndexModel

from topicstars.corrections import text_digest
from topicstars.events import Rated
from topicstars.topic import Topic
from topicstars_services.store.connection import Database
from topicstars_services.store.document import (
    REVIEWS,
    ReviewContent,
    ReviewDocument,
    content_of,
    read_rated,
    replacing_update,
)
from topicstars_services.store.notes import Note, settled, withdrawn
from topicstars_services.store.registry import Registry, UnknownVersion
from topicstars_services.store.versions import topics_of

UNCORRECTED: Final = {"correction": {"$exists": False}}
STANDING: Final = {"correction.stands": True}
_UNSENT: Final = {"unsent": True}
INDEXES: Final = (
    IndexModel(["correction.stands", "corrected_at", "_id"], partialFilterExpression=STANDING),
    IndexModel("unsent", partialFilterExpression=_UNSENT),
)


class Unsent(NamedTuple):
    """What Kafka has yet to hear. With no `note`, the review was erased."""

    review_id: str
    sequence: str
    note: Note | None
    event: Rated | None


class CorrectedReviews:
    def __init__(self, database: Database) -> None:
        self._project = database.project
        self._reviews = database[REVIEWS]
        self._registry = Registry(database)
        self._topics: dict[str | None, Sequence[Topic]] = {None: ()}

    async def write(
        self, document: ReviewDocument, note: Note | None, newer: ReviewContent | None = None
    ) -> bool:
        """Store the review as it stands with `note`. False if it has changed since it was read."""
        content = arrived = newer or document
        if event := read_rated(arrived, self._project):
            topics = await self.topics_of(event["model_version"])
            content = content_of(settled(event, note, topics))
        update = replacing_update(content) if event or newer else {"$set": {}, "$unset": {}}
        before = document.get("correction")
        if note != before or content["sequence"] != arrived["sequence"]:
            update["$set"] |= _UNSENT
        if note is None:
            update["$unset"] |= {"correction": "", "corrected_at": ""}
        elif note != before:
            update["$set"]["correction"] = note
            update.setdefault("$currentDate", {})["corrected_at"] = True
        unchanged = _unchanged(document["_id"], document["sequence"], before)
        return bool((await self._reviews.update_one(unchanged, update)).matched_count)

    async def write_over(self, contents: Sequence[ReviewContent]) -> None:
        """Store newer texts and ratings of reviews that have been corrected, and pass over others.

        The correction is applied again. It lapses with an edit, and goes with an erasure.
        """
        pending = {content["_id"]: content for content in contents}
        while pending:
            query = {"_id": {"$in": list(pending)}, "correction": {"$exists": True}}
            lost = {}
            for document in await self._reviews.find(query).to_list(None):
                content, note = pending[document["_id"]], document["correction"]
                if content["sequence"] <= document["sequence"]:
                    continue
                if note["stands"] and note["digest"] != text_digest(content["text"]):
                    note = withdrawn(note)
                if not await self.write(document, None if content["deleted"] else note, content):
                    lost[content["_id"]] = content
            pending = lost

    async def unsent(self, most: int) -> list[Unsent]:
        found = await self._reviews.find(_UNSENT, limit=most).to_list(None)
        return [
            Unsent(d["_id"], d["sequence"], d.get("correction"), read_rated(d, self._project))
            for d in found
        ]

    async def mark_sent(self, sent: Unsent) -> None:
        """A review that changed meanwhile goes again, as this may have overtaken its news."""
        unchanged = _unchanged(sent.review_id, sent.sequence, sent.note)
        if not (await self._reviews.update_one(unchanged, {"$unset": _UNSENT})).matched_count:
            await self._reviews.update_one({"_id": sent.review_id}, {"$set": _UNSENT})

    async def reconcile(self, in_kafka: Mapping[str, Note]) -> None:
        """Send what a new Kafka cluster lacks, and take up what a restored backup does."""
        stored = self._reviews.find(STANDING, ["correction"])
        standing = {document["_id"]: document["correction"] async for document in stored}
        for review_id in standing.keys() | {id_ for id_, n in in_kafka.items() if n["stands"]}:
            sent = in_kafka.get(review_id)
            if sent == standing.get(review_id):
                continue
            if not (document := await self._reviews.find_one({"_id": review_id})):
                continue
            kept = document.get("correction")
            if document["deleted"] or not sent or (kept and kept["number"] >= sent["number"]):
                await self._reviews.update_one({"_id": review_id}, {"$set": _UNSENT})
            elif sent["digest"] == text_digest(document["text"]):
                await self.write(document, sent)

    async def topics_of(self, version: str | None) -> Sequence[Topic]:
        if version not in self._topics:
            try:
                described = await self._registry.describe(version)
            except UnknownVersion:
                return ()
            self._topics[version] = topics_of(described)
        return self._topics[version]


def _unchanged(review_id: str, sequence: str, note: Note | None) -> dict[str, Any]:
    number = note["number"] if note else {"$exists": False}
    return {"_id": review_id, "sequence": sequence, "correction.number": number}
