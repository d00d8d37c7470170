"""Trains a model by the default method."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from topicstars.default.anchors import Anchor, anchor_flags, given_anchor
from topicstars.default.boilerplate import body_length, find_footers
from topicstars.default.corpus import build_corpus
from topicstars.default.discovery import discover
from topicstars.default.encoder import Encoder
from topicstars.default.method import SENTIMENT_PREFIX
from topicstars.default.sentiment import shipped_weights
from topicstars.default.weights import learn_weights
from topicstars.events import Cleaned
from topicstars.model import Model
from topicstars.options import Progress, Seeds, TrainingOptions
from topicstars.text.passages import CLEANING
from topicstars.text.vocabulary import word_classes
from topicstars.topic import Topic


def fit(
    cleaned: Sequence[Cleaned],
    seeds: Seeds,
    options: TrainingOptions,
    previous: Model | None,
    progress: Progress,
) -> Model:
    reviews = [event["passages"] for event in cleaned]
    footers = find_footers(reviews)
    passages = [p["words"] for r in reviews for p in r[: body_length(r, frozenset(footers))]]
    anchors = [given_anchor(topic, words) for topic, words in seeds.items()]
    seed_words = [word for anchor in anchors for word in anchor.words if " " not in word]
    if len(passages) < 100 and seeds:
        words = sorted({*word_classes(), *seed_words})
        cues = anchor_flags(anchors, words).astype(np.float32)
        tops = [(a.words, (1 / len(a.words),) * len(a.words)) for a in anchors]
    else:
        progress("Embedding passages")
        corpus = build_corpus(passages, seed_words, Encoder(options.encoder))
        if options.discover or not seeds:
            progress("Finding topics")
            if previous and previous.method == "default":
                anchors += [
                    Anchor(t.id, t.name, tuple(previous.data["anchors"][t.id]))
                    for t in previous.topics
                    if not t.seeds
                ]
            anchors += discover(corpus, anchors)
        progress("Fitting LDA")
        cues, shares = learn_weights(corpus, anchors)
        words = corpus.words
        tops = []
        for mass in shares.T * corpus.counts:
            top = [c for c in np.argsort(-mass)[:10] if mass[c] > 0]
            tops.append(
                (tuple(words[c] for c in top), tuple(float(mass[c] / mass.sum()) for c in top))
            )
    rows = np.flatnonzero(cues.max(axis=1) > 0.4)
    return Model(
        method="default",
        cleaning=CLEANING,
        topics=tuple(
            Topic(a.id, a.name, *top, a.seeds) for a, top in zip(anchors, tops, strict=True)
        ),
        arrays={"cues": cues[rows].astype(np.float16)}
        | {SENTIMENT_PREFIX + n: a for n, a in shipped_weights().items()},
        data={
            "footers": footers,
            "cue_words": " ".join(words[r] for r in rows),
            "sentiment_words": " ".join(word_classes()),
            "anchors": {a.id: a.words for a in anchors},
        },
        settings={"discover": options.discover, "sample_size": options.sample_size},
    )
