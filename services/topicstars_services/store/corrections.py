"""People's corrections, each kept in its review's own document.

So one write stores a correction, changes the ratings, and marks them `unsent` for Kafka.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Final, NamedTuple

from pymongo import IndexModel

from topicstars.corrections import Correction, Stars, amended, stars_of, text_digest, whole_verdict
from topicstars.errors import InvalidCorrection, NotFound, TopicstarsError
from topicstars.events import Rated
from topicstars.ordering import correction_in
from topicstars.topic import Topic, reported_ids
from topicstars_services.store.connection import Database
from topicstars_services.store.document import (
    REVIEWS,
    ReviewContent,
    ReviewDocument,
    content_of,
    read_rated,
    replacing_update,
)
from topicstars_services.store.notes import Note, correction_of, note_of, settled, withdrawn
from topicstars_services.store.registry import Registry, UnknownVersion
from topicstars_services.store.versions import topics_of

UNCORRECTED: Final = {"correction": {"$exists": False}}
_STANDING: Final = {"correction.stands": True}
_UNSENT: Final = {"unsent": True}
_NEWEST_FIRST: Final = [("corrected_at", -1), ("_id", -1)]
_FOR_LEARNING: Final = ["text", "correction"]

INDEXES: Final = (
    IndexModel(["correction.stands", "corrected_at", "_id"], partialFilterExpression=_STANDING),
    IndexModel("unsent", partialFilterExpression=_UNSENT),
)


class UnknownReview(NotFound):
    pass


class TextChanged(TopicstarsError):
    pass


@dataclass(frozen=True, slots=True)
class CorrectionEntry:
    """All that a person has said of a review, and the result, which is null until it is rated.

    A `random` review was drawn by lot: it measures accuracy, and is never trained on.
    """

    review_id: str
    ratings: dict[str, int | None]
    whole: bool
    random: bool
    corrected_at: datetime | None
    review: Rated | None


class Stored(NamedTuple):
    """A review with its correction, if one stands. `event` is None until it has been rated."""

    review_id: str
    event: Rated | None
    correction: Correction | None
    corrected_at: datetime | None

    def entry(self) -> CorrectionEntry:
        said = self.correction or Correction(self.review_id, "", {})
        facts = dict(said.ratings), said.whole, said.random, self.corrected_at, self.event
        return CorrectionEntry(self.review_id, *facts)


class Unsent(NamedTuple):
    """What Kafka has yet to hear. With no `note`, the review was erased."""

    review_id: str
    sequence: str
    note: Note | None
    event: Rated | None


class Corrections:
    def __init__(self, database: Database) -> None:
        self._project = database.project
        self._reviews = database[REVIEWS]
        self._registry = Registry(database)
        self._topics: dict[str | None, Sequence[Topic]] = {None: ()}

    async def read(self, review_id: str) -> Stored:
        """Raises UnknownReview."""
        return self._stored(await self._document(review_id))

    async def texts(self, review_ids: Collection[str]) -> dict[str, str]:
        found = self._reviews.find({"_id": {"$in": list(review_ids)}, "deleted": False}, ["text"])
        return {document["_id"]: document["text"] async for document in found}

    async def active_topics(self) -> Sequence[Topic]:
        return await self._topics_of((await self._registry.require_active())["version"])

    async def correct(
        self,
        review_id: str,
        ratings: Stars,
        *,
        confirm: bool = False,
        text: str | None = None,
        random: bool = False,
    ) -> Stored:
        """Add to what was said of a review. `confirm` vouches for all its other ratings too.

        Raises UnknownReview, InvalidCorrection, and TextChanged if the review no longer has `text`.
        """
        topics = await self.active_topics()

        def said(document: ReviewDocument) -> Correction:
            event = read_rated(document, self._project)
            shown = stars_of(event) if event else {}
            _check_topics(ratings, topics, shown)
            if not (ratings or confirm):
                raise InvalidCorrection("Give ratings to change, or confirm.", field="ratings")
            if confirm and not event and not ratings.keys() >= {*reported_ids(topics).values()}:
                raise TextChanged("The review is still waiting to be rated.")
            read = document["text"] if text is None else text
            return Correction(review_id, read, ratings, confirm, random and confirm)

        return await self._add(review_id, said, topics, confirm)

    async def put(self, correction: Correction, topics: Sequence[Topic]) -> Stored:
        """Add a correction that is known to name `topics`. Raises as `correct` does."""
        return await self._add(correction.review_id, lambda _: correction, topics, False)

    async def undo(self, review_id: str) -> Stored:
        """Give the review its model's ratings again. Raises UnknownReview."""
        while True:
            document = await self._document(review_id)
            note = document.get("correction")
            if not note or not note["stands"] or await self._write(document, withdrawn(note)):
                return await self.read(review_id)

    async def count(self, *, random: bool | None = None, since: datetime | None = None) -> int:
        newer = {"corrected_at": {"$gt": since}} if since else {}
        return await self._reviews.count_documents(_standing(random) | newer)

    async def page(self, start: int, size: int) -> list[Stored]:
        found = self._reviews.find(_STANDING, sort=_NEWEST_FIRST, skip=start, limit=size)
        return [self._stored(document) async for document in found]

    async def latest(self, most: int, *, random: bool | None = None) -> list[Correction]:
        """Give the latest corrections, in order of id."""
        found = self._reviews.find(_standing(random), _FOR_LEARNING, sort=_NEWEST_FIRST, limit=most)
        corrections = [correction_of(d["correction"], d["_id"], d["text"]) async for d in found]
        return sorted(corrections, key=lambda correction: correction.review_id)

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
                if not await self._write(document, None if content["deleted"] else note, content):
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
        stored = self._reviews.find(_STANDING, ["correction"])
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
                await self._write(document, sent)

    async def _add(
        self,
        review_id: str,
        said: Callable[[ReviewDocument], Correction],
        topics: Sequence[Topic],
        confirm: bool,
    ) -> Stored:
        while True:
            document = await self._document(review_id)
            stored, correction = self._stored(document), said(document)
            if correction.text != document["text"]:
                raise TextChanged("The review's text has been edited since: read it again.")
            shown = stars_of(stored.event) if stored.event else {}
            rest = whole_verdict(shown, topics) if confirm else {}
            correction = amended(stored.correction, correction, shown, topics, rest)
            before = document.get("correction")
            if before and before["digest"] == text_digest(correction.text):
                # What has been trained on can never measure accuracy, nor the other way round.
                correction = replace(correction, random=before["random"] and correction.whole)
            number = max(before["number"] if before else 0, correction_in(document["sequence"]))
            is_repeat = note_of(correction, number) == before
            if is_repeat or await self._write(document, note_of(correction, number + 1)):
                return await self.read(review_id)

    async def _write(
        self, document: ReviewDocument, note: Note | None, newer: ReviewContent | None = None
    ) -> bool:
        """Store the review as it stands with `note`. False if it has changed since it was read."""
        content = arrived = newer or document
        if event := read_rated(arrived, self._project):
            topics = await self._topics_of(event["model_version"])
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

    async def _document(self, review_id: str) -> ReviewDocument:
        document: ReviewDocument | None = await self._reviews.find_one({"_id": review_id})
        if document is None or document["deleted"]:
            raise UnknownReview(f"The review {review_id!r} is unknown or erased.")
        return document

    def _stored(self, document: ReviewDocument) -> Stored:
        review_id, event = document["_id"], read_rated(document, self._project)
        if (note := document.get("correction")) and note["stands"]:
            correction = correction_of(note, review_id, document["text"])
            return Stored(review_id, event, correction, document["corrected_at"])
        return Stored(review_id, event, None, None)

    async def _topics_of(self, version: str | None) -> Sequence[Topic]:
        if version not in self._topics:
            try:
                described = await self._registry.describe(version)
            except UnknownVersion:
                return ()
            self._topics[version] = topics_of(described)
        return self._topics[version]


def _standing(random: bool | None) -> dict[str, Any]:
    return _STANDING | ({} if random is None else {"correction.random": random})


def _unchanged(review_id: str, sequence: str, note: Note | None) -> dict[str, Any]:
    number = note["number"] if note else {"$exists": False}
    return {"_id": review_id, "sequence": sequence, "correction.number": number}


def _check_topics(ratings: Stars, topics: Sequence[Topic], shown: Collection[str]) -> None:
    reported = reported_ids(topics)
    offered = dict.fromkeys(reported.values())
    for topic in ratings:
        if topic not in offered and topic not in shown:
            fault = f"is rated as {reported[topic]!r}" if topic in reported else "is not rated"
            raise InvalidCorrection(
                f"The topic {topic[:100]!r} {fault}; the topics are {', '.join(offered)}.",
                field="ratings",
            )
