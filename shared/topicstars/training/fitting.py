"""Trains a model version from reviews, by either method."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Final

from topicstars import stages
from topicstars.corrections import Correction
from topicstars.errors import TooFewReviews
from topicstars.events import Review
from topicstars.model import Model
from topicstars.options import Progress, Seeds, TrainingOptions
from topicstars.seeds import check_seeds
from topicstars.topic import carry_edits
from topicstars.training.quality import assess
from topicstars.training.sampling import sample_reviews

MIN_REVIEWS: Final = 100
"""The fewest reviews with readable text from which topics are discovered, unless they are long."""
_MIN_PASSAGES: Final = 100
_ASSESSED_REVIEWS: Final = 2_000


def train(
    reviews: Iterable[Review],
    topics: Seeds | None = None,
    *,
    options: TrainingOptions | None = None,
    previous: Model | None = None,
    corrections: Iterable[Correction] = (),
    recent: Sequence[Review] = (),
    progress: Progress | None = None,
) -> Model:
    """Reads `reviews` once, and keeps a bounded sample. Topics of `previous` keep their ids.

    The model is fitted to `corrections`, whose reviews need not be among `reviews`.
    Subtopics are also looked for in all of `recent`, which a sample would mostly miss.
    Raises TooFewReviews, InvalidTopics and MissingResource.
    """
    options, progress = options or TrainingOptions(), progress or (lambda step: None)
    seeds = check_seeds(topics.items()) if topics else {}
    progress("Sampling and cleaning reviews")
    sample = sample_reviews(reviews, options.sample_size)
    if options.method == "paper":
        from topicstars.paper.triage import triage
        from topicstars.training import paper

        readable = [review for review in sample if not triage(review["text"]).status]
        _check_enough(readable, seeds)
        model = _with_edits(paper.fit(readable, seeds, options, previous, progress), previous)
    else:
        from topicstars.training import default

        cleaned = [event for event in stages.clean(sample) if not event["status"]]
        readable = [event["review"] for event in cleaned]
        _check_enough(readable, seeds)
        model = _with_edits(default.fit(cleaned, seeds, options, previous, progress), previous)
        if cleaned or previous:
            from topicstars.training.subtopics.finding import with_subtopics

            progress("Finding subtopics")
            first = {review["review_id"] for review in recent}
            rest = [event for event in cleaned if event["review"]["review_id"] not in first]
            model = with_subtopics(model, stages.clean(recent) + rest, previous)
    assessed = readable[:_ASSESSED_REVIEWS]
    if corrections := list(corrections):
        # Imported late, since scipy's optimiser takes long to load.
        from topicstars.training.corrections import learn

        progress("Learning from corrections")
        model = learn(model, corrections, assessed)
    quality = assess(model, assessed)
    return replace(model, training_size=len(readable), quality=quality._asdict())


def provisional_model(topics: Seeds) -> Model:
    """A model from seed words alone, which needs no reviews."""
    return train([], topics)


def _check_enough(readable: Sequence[Review], seeds: Seeds) -> None:
    if seeds or len(readable) >= MIN_REVIEWS:
        return
    if sum(len(event["passages"]) for event in stages.clean(readable)) < _MIN_PASSAGES:
        raise TooFewReviews(
            f"finding topics needs at least {MIN_REVIEWS} readable reviews, and there are "
            f"{len(readable)}; add reviews, or name the topics in a topics file"
        )


def _with_edits(model: Model, previous: Model | None) -> Model:
    return replace(model, topics=carry_edits(model.topics, previous.topics if previous else ()))
