"""The Python interface, which takes reviews as strings, dicts of `reviews.raw` or a DataFrame."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, Final, TypeVar, Unpack, cast

from topicstars import stages
from topicstars.corrected import Corrector
from topicstars.corrections import Correction, stars_of
from topicstars.errors import InvalidReview
from topicstars.events import Rated, Review
from topicstars.files.read.frames import Reading, frame_like, is_frame, open_frame
from topicstars.files.read.names import fold
from topicstars.files.read.values import plain
from topicstars.intake import erasure, parse_review
from topicstars.model import Model
from topicstars.options import Seeds, TrainingOptions
from topicstars.ordering import Arrival
from topicstars.seeds import load_seeds
from topicstars.training import fitting

__all__ = [
    "Correction",
    "Model",
    "Rated",
    "TrainingOptions",
    "load_seeds",
    "rate",
    "rate_table",
    "train",
]

_BATCH: Final = 2_000

Reviews = Iterable[str | Mapping[str, Any] | None]
Frame = TypeVar("Frame")


def train(
    reviews: Reviews | Any,
    topics: Seeds | None = None,
    *,
    options: TrainingOptions | None = None,
    previous: Model | None = None,
    corrections: Iterable[Correction] = (),
    **reading: Unpack[Reading],
) -> Model:
    """Learn the given topics, or discover some. Topics of `previous` keep their ids and names.

    The model learns from `corrections`, but for those that were drawn by lot.
    """
    file = open_frame(reviews, reading)
    parsed = _parse(reviews) if file is None else file.latest_reviews()
    return fitting.train(
        parsed, topics, options=options, previous=previous, corrections=corrections
    )


def rate(
    reviews: Reviews | Any,
    model: Model,
    *,
    corrections: Iterable[Correction] = (),
    **reading: Unpack[Reading],
) -> Iterator[Rated]:
    """One event a review, in order. A string, or a dict with no id, gets its position, from 1."""
    file = open_frame(reviews, reading)
    parsed = _parse(reviews) if file is None else file.reviews()
    correct = Corrector(corrections, model.topics)
    while batch := list(islice(parsed, _BATCH)):
        yield from map(correct, stages.run_all(batch, model))


def rate_table(frame: Frame, model: Model, **reading: Unpack[Reading]) -> Frame:
    """A DataFrame with the rows and index of `frame`, and a column of stars for each topic id.

    A cell is missing where the review does not judge the topic.
    """
    if not is_frame(frame):
        raise TypeError(f"expected a pandas or Polars DataFrame, not a {type(frame).__name__}")
    # Rows are matched by position, so a doubtful date or id need not stop them being rated.
    erases = "deleted" in map(fold, map(str, cast(Any, frame).columns))
    unused = dict.fromkeys(["date", "stars"] if erases else ["date", "stars", "id"])
    reading["columns"] = {**unused, **reading.get("columns", {})}
    table: dict[str, list[int | None]] = {topic: [] for topic in model.reported_names}
    for event in rate(frame, model, **reading):
        stars = stars_of(event)
        for topic, column in table.items():
            column.append(stars.get(topic))
    return cast(Frame, frame_like(frame, table))


def _parse(reviews: Reviews) -> Iterator[Review]:
    if isinstance(reviews, str | Mapping):
        raise TypeError("expected several reviews; put a single one in a list")
    erased = set()
    for position, given in enumerate(() if is_frame(reviews) else reviews, start=1):
        arrival = Arrival(offset=position)
        try:
            review = parse_review(_record(given, position), arrival)
        except InvalidReview as error:
            raise InvalidReview(f"review {position}: {error}") from None
        if review["deleted"]:
            erased.add(review["review_id"])
        yield erasure(review["review_id"], arrival) if review["review_id"] in erased else review


def _record(review: object, position: int) -> dict[str, Any]:
    record: dict[str, Any] = plain(
        dict(review) if isinstance(review, Mapping) else {"text": review}
    )
    # Only the stream has projects. Here it is one more field of the caller's own.
    record.pop("project", None)
    if record.get("review_id") is None:
        record["review_id"] = position
    for field in ("review_id", "item_id"):
        # pandas makes floats of the ids in a column that has gaps.
        if isinstance(number := record.get(field), float) and abs(number) < 2**53:
            record[field] = int(number) if number.is_integer() else number
    return record
