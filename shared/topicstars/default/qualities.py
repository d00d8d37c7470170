"""Adjectives that are a subject in themselves, as "clean" stands for cleanliness."""

from typing import Final

import numpy as np

from topicstars.default.corpus import Corpus
from topicstars.paper.words import stem

_FAMILIAR_WORDS: Final = 8_000
_SAME_MEANING: Final = 0.5
_ENDINGS: Final = ("ness", "ity", "nce", "ncy")


def quality_noun(corpus: Corpus, column: int) -> str | None:
    """A familiar noun for the quality that this adjective judges."""
    root = stem(corpus.words[column])
    likeness = corpus.word_vectors[:_FAMILIAR_WORDS] @ corpus.word_vectors[column]
    related = (corpus.words[row] for row in np.flatnonzero(likeness > _SAME_MEANING))
    return next((w for w in related if w.startswith(root) and w.endswith(_ENDINGS)), None)
