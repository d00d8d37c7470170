"""What a person says a review's ratings should be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from statistics import fmean

from topicstars.errors import InvalidCorrection
from topicstars.events import Rated, Review
from topicstars.intake import parse_review
from topicstars.ordering import Arrival
from topicstars.topic import Topic, reported_ids

Stars = Mapping[str, int | None]
"""Topic ids with their stars. None says that the review does not judge the topic."""


@dataclass(frozen=True, slots=True)
class Correction:
    """What a person said of one text. Of a topic that `ratings` lacks, they said nothing.

    A `whole` verdict names every topic that the person was shown, so none that came later.
    A `random` review was drawn by lot to measure accuracy, and must never be trained on.
    `left` are the topics that had a rating and that a partial correction left alone.
    """

    review_id: str
    text: str
    ratings: Stars
    whole: bool = False
    random: bool = False
    left: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for topic, stars in self.ratings.items():
            if stars is not None and (type(stars) is not int or not 1 <= stars <= 5):
                raise InvalidCorrection(
                    f"{topic!r} should have 1 to 5 stars or none, not {stars!r}"
                )

    @property
    def review(self) -> Review:
        return parse_review({"review_id": self.review_id, "text": self.text}, Arrival())

    def under(self, topics: Sequence[Topic]) -> dict[str, int | None]:
        """Give the stars under the ids that a model with these topics reports.

        Merged topics share the mean of their stars. Hidden and unknown topics are left out.
        """
        reported = reported_ids(topics)
        given: dict[str, list[int]] = {}
        for topic, stars in self.ratings.items():
            if topic in reported:
                given.setdefault(reported[topic], []).extend([stars] if stars else [])
        # Taking one topic away says nothing against another that it was later merged with.
        left = {reported.get(topic) for topic in self.left}
        return {
            topic: int(fmean(stars) + 0.5) if stars else None
            for topic, stars in given.items()
            if stars or topic not in left
        }


def whole_verdict(stars: Stars, topics: Sequence[Topic]) -> dict[str, int | None]:
    """Give `stars`, and None for each other topic that the model reports."""
    return {**dict.fromkeys(reported_ids(topics).values()), **stars}


def amended(
    earlier: Correction | None, said: Correction, shown: Stars, topics: Sequence[Topic], rest: Stars
) -> Correction:
    """Add what a person now says, under today's `topics`, to what they said before.

    `shown` are the review's ratings, which may be from before a merge. `rest` is what they confirm.
    """
    reported = reported_ids(topics)
    ratings = dict(earlier.ratings) if earlier else {}
    covered = {*ratings, *(earlier.under(topics) if earlier else ())}
    ratings |= {topic: stars for topic, stars in rest.items() if topic not in covered}
    ratings |= {t: None for t in [*ratings, *said.ratings] if reported.get(t, t) in said.ratings}
    for topic, stars in said.ratings.items():
        parts = [t for t in shown if reported.get(t) == topic and t not in said.ratings]
        parts += [topic] if topic in shown else []
        ratings |= dict.fromkeys(parts or [topic], stars)
    whole = said.whole or bool(earlier and earlier.whole)
    left = tuple(topic for topic in shown if topic not in ratings)
    return Correction(said.review_id, said.text, ratings, whole, said.random, left)


def text_digest(text: str) -> str:
    """Stands for a text where the text itself must not be kept."""
    return blake2b(text.encode(), digest_size=12).hexdigest()


def stars_of(event: Rated) -> dict[str, int]:
    return {rating["topic"]: rating["stars"] for rating in event["ratings"]}


def side(stars: float) -> int:
    """Say whether stars are a complaint (-1), middling (0) or praise (1)."""
    return (stars >= 3.5) - (stars < 2.5)
