"""Distils what MiniLM and LDA know of each topic into weights on words."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from topicstars.default.anchors import Anchor, anchor_flags
from topicstars.default.arrays import Floats, unit
from topicstars.default.corpus import Corpus
from topicstars.default.lda import fit_lda


class WordWeights(NamedTuple):
    cues: Floats
    shares: Floats


def learn_weights(corpus: Corpus, anchors: Sequence[Anchor]) -> WordWeights:
    anchored = anchor_flags(anchors, corpus.words)
    matches = corpus.uses @ anchored > 0
    prototypes = unit(matches.T @ corpus.meanings)
    centres = unit((anchored * (corpus.counts[:, None] > 0)).T @ corpus.word_vectors)
    affinity = corpus.word_vectors @ centres.T + corpus.contexts @ prototypes.T
    affinity *= (affinity == affinity.max(axis=1, keepdims=True)) & corpus.content[:, None]
    cues = np.where(anchored, 1, np.minimum(affinity, 0.99) * ~anchored.any(axis=1, keepdims=True))
    return WordWeights(cues, fit_lda(corpus, cues * (cues > 0.6)))
