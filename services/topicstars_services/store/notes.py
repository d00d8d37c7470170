"""A correction as MongoDB and Kafka hold it: with a digest in place of the review's text."""

from collections.abc import Sequence

from typing_extensions import TypedDict

from topicstars.corrected import corrected, uncorrected
from topicstars.corrections import Correction, text_digest
from topicstars.events import Rated
from topicstars.ordering import correction_in, with_correction
from topicstars.topic import Topic


class Said(TypedDict):
    topic: str
    stars: int | None


class Note(TypedDict):
    """A review's latest correction. `number` counts its changes, and goes into `sequence`.

    One that was undone or has lapsed no longer `stands`. It is kept for its number.
    """

    number: int
    stands: bool
    digest: str
    # A list, since users' strings are never keys.
    ratings: list[Said]
    whole: bool
    random: bool
    left: list[str]


def note_of(correction: Correction, number: int) -> Note:
    return {
        "number": number,
        "stands": True,
        "digest": text_digest(correction.text),
        "ratings": [{"topic": t, "stars": stars} for t, stars in correction.ratings.items()],
        "whole": correction.whole,
        "random": correction.random,
        "left": list(correction.left),
    }


def withdrawn(note: Note) -> Note:
    return {**note, "number": note["number"] + 1, "stands": False, "ratings": [], "left": []}


def correction_of(note: Note, review_id: str, text: str) -> Correction:
    ratings = {said["topic"]: said["stars"] for said in note["ratings"]}
    return Correction(review_id, text, ratings, note["whole"], note["random"], tuple(note["left"]))


def settled(event: Rated, note: Note | None, topics: Sequence[Topic]) -> Rated:
    """Give the event as it stands with `note`, whichever earlier correction it may have had.

    The rater and the store both go by this, so subscribers and the dashboard agree.
    """
    if (
        note is None
        or event["status"] == "deleted"
        or note["number"] < correction_in(event["sequence"])
        or note["digest"] != text_digest(event["text"])
    ):
        return event
    correction = correction_of(note, event["review_id"], event["text"])
    result = corrected(event, correction, topics) if note["stands"] else uncorrected(event)
    return {**result, "sequence": with_correction(event["sequence"], note["number"])}
