"""Trains a model by the default method."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from topicstars.default.anchors import Anchor, given_anchor
from topicstars.default.arrays import Floats
from topicstars.default.boilerplate import body_length, find_footers
from topicstars.default.cues import SOMEONE, as_phrase
from topicstars.default.method import SENTIMENT_PREFIX
from topicstars.default.sentiment import shipped_weights
from topicstars.default.tagger import WordWeights
from topicstars.default.untrained import seed_weights
from topicstars.errors import TooFewReviews
from topicstars.events import Cleaned
from topicstars.model import Model
from topicstars.options import Progress, Seeds, TrainingOptions
from topicstars.paper.vocabulary import word_classes
from topicstars.text.passages import CLEANING
from topicstars.topic import Topic

# With fewer, what a passage seems to share with a topic is mostly chance.
_FEWEST_PASSAGES: Final = 100
_TOP_WORDS: Final = 10


def fit(
    cleaned: Sequence[Cleaned],
    seeds: Seeds,
    options: TrainingOptions,
    previous: Model | None,
    progress: Progress,
) -> Model:
    reviews = [event["passages"] for event in cleaned]
    footers = frozenset(find_footers(reviews))
    passages = [p["words"] for review in reviews for p in review[: body_length(review, footers)]]
    anchors = [given_anchor(topic, words) for topic, words in seeds.items()]
    if seeds and len(set(passages)) < _FEWEST_PASSAGES:
        words = list(dict.fromkeys([*word_classes(), *_words_of(anchors)]))
        topics = [
            Topic(a.id, a.name, a.seeds, (1 / len(a.seeds),) * len(a.seeds), a.seeds)
            for a in anchors
        ]
        return _model(topics, anchors, words, seed_weights(anchors, words), footers, options)

    # These bring in onnxruntime, gensim and scikit-learn, which a seed-only model does without.
    from topicstars.default.corpus import build_corpus
    from topicstars.default.discovery import discover, likely_names
    from topicstars.default.encoder import Encoder
    from topicstars.default.weights import learn_weights

    discovering = options.discover or not seeds
    if discovering and previous:
        anchors += _earlier_anchors(previous, seeds)
    progress("Embedding passages")
    corpus = build_corpus(passages, _words_of(anchors), Encoder(options.encoder))
    if discovering:
        progress("Finding topics")
        anchors = discover(corpus, anchors, likely_names(e["review"]["text"] for e in cleaned))
    if not anchors:
        raise TooFewReviews(
            f"these {len(cleaned)} reviews judge no subject often enough to make a topic; "
            "add reviews, or name the topics in a topics file"
        )
    progress("Fitting LDA")
    weights, word_mass = learn_weights(corpus, anchors)
    topics = [_topic(a, mass, corpus.words) for a, mass in zip(anchors, word_mass.T, strict=True)]
    return _model(topics, anchors, corpus.words, weights, footers, options)


def _earlier_anchors(previous: Model, seeds: Seeds) -> list[Anchor]:
    """Starting from the last version's discovered topics is what keeps their ids."""
    stored = previous.data["anchors"] if previous.method == "default" else {}
    return [
        Anchor(topic.id, topic.name, tuple(stored[topic.id]))
        for topic in previous.topics
        if topic.id in stored and not topic.seeds and topic.id not in seeds
    ]


def _words_of(anchors: Sequence[Anchor]) -> list[str]:
    return [word for anchor in anchors for word in anchor.words]


def _topic(anchor: Anchor, mass: Floats, words: Sequence[str]) -> Topic:
    likeliest = np.argsort(-mass, kind="stable")[: _TOP_WORDS + 1]
    top = [row for row in likeliest if mass[row] > 0 and words[row] != SOMEONE][:_TOP_WORDS]
    shown = tuple(as_phrase(words[row]) for row in top)
    shares = tuple(round(float(mass[row] / mass.sum()), 4) for row in top)
    return Topic(anchor.id, anchor.name, shown, shares, anchor.seeds)


def _model(
    topics: Sequence[Topic],
    anchors: Sequence[Anchor],
    words: Sequence[str],
    weights: WordWeights,
    footers: frozenset[str],
    options: TrainingOptions,
) -> Model:
    """The sentiment network goes in too, so that a version rates alike under every release."""
    return Model(
        method="default",
        cleaning=CLEANING,
        topics=tuple(topics),
        arrays={name: array.astype(np.float16) for name, array in weights._asdict().items()}
        | {SENTIMENT_PREFIX + name: array for name, array in shipped_weights().items()},
        data={
            "words": " ".join(words),
            "anchors": {anchor.id: anchor.words for anchor in anchors},
            "footers": sorted(footers),
        },
        settings={"discover": options.discover, "sample_size": options.sample_size},
    )
