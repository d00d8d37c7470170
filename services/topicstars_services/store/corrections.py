"""People's corrections, each kept in its review's own document."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Final, NamedTuple

from topicstars.corrections import Correction, Stars, amended, stars_of, text_digest, whole_verdict
from topicstars.errors import InvalidCorrection, NotFound, TopicstarsError
from topicstars.events import Rated
from topicstars.ordering import correction_in
from topicstars.topic import Topic, reported_ids
from topicstars_services.store.connection import Database
from topicstars_services.store.corrected import (
    STANDING,
    CorrectedReviews,
)
from topicstars_services.store.document import (
    REVIEWS,
    ReviewDocument,
    read_rated,
)
from topicstars_services.store.notes import correction_of, note_of, withdrawn
from topicstars_services.store.registry import Registry

_NEWEST_FIRST: Final = [("corrected_at", -1), ("_id", -1)]
_FOR_LEARNING: Final = ["text", "correction"]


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


class Corrections:
    def __init__(self, database: Database) -> None:
        self._project = database.project
        self._reviews = database[REVIEWS]
        self._registry = Registry(database)
        self._corrected = CorrectedReviews(database)

    async def read(self, review_id: str) -> Stored:
        """Raises UnknownReview."""
        return self._stored(await self._document(review_id))

    async def texts(self, review_ids: Collection[str]) -> dict[str, str]:
        found = self._reviews.find({"_id": {"$in": list(review_ids)}, "deleted": False}, ["text"])
        return {document["_id"]: document["text"] async for document in found}

    async def active_topics(self) -> Sequence[Topic]:
        return await self._corrected.topics_of((await self._registry.require_active())["version"])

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
            if (
                not note
                or not note["stands"]
                or await self._corrected.write(document, withdrawn(note))
            ):
                return await self.read(review_id)

    async def count(self, *, random: bool | None = None, since: datetime | None = None) -> int:
        newer = {"corrected_at": {"$gt": since}} if since else {}
        return await self._reviews.count_documents(_standing(random) | newer)

    async def page(self, start: int, size: int) -> list[Stored]:
        found = self._reviews.find(STANDING, sort=_NEWEST_FIRST, skip=start, limit=size)
        return [self._stored(document) async for document in found]

    async def latest(self, most: int, *, random: bool | None = None) -> list[Correction]:
        """Give the latest corrections, in order of id."""
        found = self._reviews.find(_standing(random), _FOR_LEARNING, sort=_NEWEST_FIRST, limit=most)
        corrections = [correction_of(d["correction"], d["_id"], d["text"]) async for d in found]
        return sorted(corrections, key=lambda correction: correction.review_id)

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
            if is_repeat or await self._corrected.write(document, note_of(correction, number + 1)):
                return await self.read(review_id)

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


def _standing(random: bool | None) -> dict[str, Any]:
    return STANDING | ({} if random is None else {"correction.random": random})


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
