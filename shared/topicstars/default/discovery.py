"""Proposes topics by clustering the words that reviews judge."""

from collections.abc import Sequence
from typing import Final

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from topicstars.default.anchors import Anchor
from topicstars.default.arrays import Floats, Ints, unit
from topicstars.default.corpus import Corpus
from topicstars.default.generic import GENERIC_WORDS
from topicstars.text.vocabulary import ADJECTIVE, NOUN, word_classes
from topicstars.text.words import stem

MOST_TOPICS: Final = 14
_CANDIDATES: Final = 300
_FEWEST_USES: Final = 4
_DISTANCE: Final = 0.72
_ANCHOR_WORDS: Final = 8


def discover(corpus: Corpus, kept: Sequence[Anchor]) -> list[Anchor]:
    generic = set(map(stem, GENERIC_WORDS))
    classes = word_classes()
    columns = np.array(
        [
            c
            for c in np.argsort(-corpus.counts, kind="stable")[:1500]
            if corpus.counts[c] >= _FEWEST_USES
            and corpus.content[c]
            and classes.get(corpus.words[c], NOUN) in (NOUN, ADJECTIVE)
            and stem(corpus.words[c]) not in generic
        ][:_CANDIDATES]
    )
    points = np.hstack([corpus.word_vectors[columns], unit(corpus.contexts[columns])])
    labels = fcluster(linkage(points, "average", "cosine"), _DISTANCE, "distance")
    clusters = sorted(
        (columns[labels == label] for label in set(labels)), key=lambda c: -corpus.counts[c].sum()
    )
    taken = {stem(word) for anchor in kept for word in anchor.words}
    found = []
    for cluster in clusters[:MOST_TOPICS]:
        words = tuple(corpus.words[c] for c in cluster[:_ANCHOR_WORDS])
        if not taken & set(map(stem, words)):
            found.append(Anchor(words[0], words[0].title(), words))
    return found
