"""Embeds the word list with MiniLM, and ships a compressed copy for the tagger."""

from typing import Final

import numpy as np
import safetensors.numpy
from sklearn.decomposition import PCA

from topicstars.default.arrays import Floats, unit
from topicstars.default.encoder import Encoder
from topicstars.default.word_space import WORD_VECTORS
from topicstars.text.vocabulary import word_classes

_SHIPPED_DIMENSIONS: Final = 128
_COMMON_WORDS: Final = 12_000


def build_word_vectors() -> Floats:
    """Returns the full vectors, which the sentiment network starts from."""
    vectors = Encoder().embed(list(word_classes()))
    axes = PCA(_SHIPPED_DIMENSIONS, random_state=0).fit(vectors[:_COMMON_WORDS])
    compressed = unit(axes.transform(vectors))
    shipped = {
        "vectors": np.round(compressed / np.abs(compressed).max(1, keepdims=True) * 127).astype(
            np.int8
        ),
        "mean": axes.mean_.astype(np.float32),
        "axes": np.ascontiguousarray(axes.components_.T, np.float32),
    }
    safetensors.numpy.save_file(shipped, WORD_VECTORS)
    return vectors
