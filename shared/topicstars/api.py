"""The Python interface, which takes reviews as strings or as the dicts of `reviews.raw`."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, Final

from topicstars import stages
from topicstars.errors import InvalidReview
from topicstars.events import Rated, Review
from topicstars.intake import parse_review
from topicstars.model import Model
from topicstars.options import Seeds, TrainingOptions
from topicstars.ordering import Arrival
from topicstars.seeds import load_seeds
from topicstars.training import fitting

__all__ = ["Model", "Rated", "TrainingOptions", "load_seeds", "rate", "train"]

_BATCH: Final = 500

Reviews = Iterable[str | Mapping[str, Any]]


def train(
    reviews: Reviews,
    topics: Seeds | None = None,
    *,
    options: TrainingOptions | None = None,
    previous: Model | None = None,
) -> Model:
    """Learn the given topics, or discover some. Topics of `previous` keep their ids and names."""
    return fitting.train(_parse(reviews), topics, options=options, previous=previous)


def rate(reviews: Reviews, model: Model) -> Iterator[Rated]:
    """One event a review, in order. A review with no id gets its position, from 1."""
    parsed = _parse(reviews)
    while batch := list(islice(parsed, _BATCH)):
        yield from stages.run_all(batch, model)


def _parse(reviews: Reviews) -> Iterator[Review]:
    if isinstance(reviews, str | Mapping):
        raise TypeError("expected several reviews; put a single one in a list")
    for position, review in enumerate(reviews, start=1):
        fields = review if isinstance(review, Mapping) else {"text": review}
        try:
            yield parse_review({"review_id": position, **fields}, Arrival(offset=position))
        except InvalidReview as error:
            raise InvalidReview(f"review {position}: {error}") from None
