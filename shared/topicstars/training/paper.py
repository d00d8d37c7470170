"""Trains a model by the paper's method."""

from collections.abc import Sequence

import numpy as np

from topicstars.events import Review
from topicstars.model import Model
from topicstars.options import Progress, Seeds, TrainingOptions
from topicstars.paper import nltk_data
from topicstars.paper.cleaning import CLEANING, content_words
from topicstars.paper.sentiment import NEGATIONS
from topicstars.paper.topics import Lda, find_topics
from topicstars.paper.vectors import NEGATIVE_SEEDS, POSITIVE_SEEDS, load_vectors, word_scores
from topicstars.paper.words import normalise
from topicstars.seeds import wanted_seeds
from topicstars.topic import Topic


def fit(
    reviews: Sequence[Review],
    seeds: Seeds,
    options: TrainingOptions,
    previous: Model | None,
    progress: Progress,
) -> Model:
    """Raises MissingResource."""
    nltk_data.require()
    progress("Scoring words" if options.vectors else "Fetching Google News vectors (1.7 GB, once)")
    positive = [seed.lower() for seed in options.positive_seeds or POSITIVE_SEEDS]
    negative = [seed.lower() for seed in options.negative_seeds or NEGATIVE_SEEDS]
    every_score = word_scores(load_vectors(options.vectors), positive, negative)
    unscored = nltk_data.stop_words() | NEGATIONS
    scores = {word: score for word, score in every_score.items() if word not in unscored}
    given = [
        Topic(key, key.replace("_", " ").capitalize(), tuple(wanted_seeds(w)), seeds=tuple(w))
        for key, w in seeds.items()
    ]
    lda = Lda(vocabulary=[], word_topics=np.zeros((0, 0), np.float32), topics=[])
    if reviews and (options.discover or not seeds):
        progress("Finding topics")
        words = [content_words(" ".join(normalise(review["text"]))) for review in reviews]
        lda = find_topics(words, [*given, *(previous.topics if previous else ())])
    return Model(
        method="paper",
        cleaning=CLEANING,
        topics=(*given, *lda.topics),
        arrays={
            "word_scores": np.array(list(scores.values()), np.float32),
            "word_topics": lda.word_topics,
        },
        data={"scored_words": list(scores), "vocabulary": lda.vocabulary},
        settings={"positive_seeds": positive, "negative_seeds": negative},
    )
