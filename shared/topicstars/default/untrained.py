"""Word weights from seed words alone, for when there is too little text to learn from."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from topicstars.default.anchors import Anchor, anchor_forms, anchor_words
from topicstars.default.generic import is_generic
from topicstars.default.tagger import ANCHOR_CUE, WordWeights
from topicstars.default.word_space import WordSpace
from topicstars.paper.words import STOP_WORDS

# By a word's likeness to its nearest seed. The lower cue is enough only in a short review.
_RELATED: Final = 0.55
_RELATED_CUE: Final = 0.8
_SYNONYM: Final = 0.7


def seed_weights(anchors: Sequence[Anchor], words: Sequence[str]) -> WordWeights:
    """`words` begin with the shipped list, whose vectors find what is like a seed."""
    vectors = WordSpace().listed
    seeded = anchor_words(anchors, words[: len(vectors)])
    likeness = np.column_stack([(vectors @ vectors[s].T).max(axis=1, initial=0) for s in seeded.T])
    telling = [not (word in STOP_WORDS or is_generic(word)) for word in words[: len(vectors)]]
    likeness *= (likeness == likeness.max(axis=1, keepdims=True)) & np.array(telling)[:, None]
    cues = ANCHOR_CUE * anchor_forms(anchors, words)
    free = np.flatnonzero(~cues[: len(vectors)].any(axis=1))
    cues[free] = np.select(
        [likeness[free] >= _SYNONYM, likeness[free] >= _RELATED], [ANCHOR_CUE, _RELATED_CUE]
    )
    return WordWeights(cues, np.zeros_like(cues), np.zeros(len(anchors)))
