"""Embeds the word list with MiniLM, and ships a compressed copy for the tagger."""

from typing import Final

import numpy as np
import safetensors.numpy
from nltk.corpus import wordnet
from sklearn.decomposition import PCA

from topicstars.default.arrays import Floats, unit
from topicstars.default.encoder import Encoder
from topicstars.default.word_space import WORD_VECTORS
from topicstars.paper.vocabulary import ADJECTIVE, word_classes

_SHIPPED_DIMENSIONS: Final = 128
_COMMON_WORDS: Final = 12_000
_DEFINITION_WEIGHT: Final = 1.0


def build_word_vectors() -> Floats:
    """Returns the full vectors, which the sentiment network starts from."""
    encoder = Encoder()
    vectors = encoder.embed(list(word_classes()))
    # Alone, "spotless" is near "spot" and "immaculate" near "holy". Their definitions mend that.
    definitions = _define_adjectives()
    vectors[list(definitions)] += _DEFINITION_WEIGHT * encoder.embed(list(definitions.values()))
    vectors = unit(vectors)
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


def _define_adjectives() -> dict[int, str]:
    """By row: the usual sense in WordNet, after the plain adjective that it files that under."""
    definitions = {}
    for row, (word, kind) in enumerate(word_classes().items()):
        senses = wordnet.synsets(word, wordnet.ADJ)
        if senses and (kind == ADJECTIVE or len(senses) == len(wordnet.synsets(word))):
            plain = senses[0].similar_tos()[0] if senses[0].pos() == wordnet.ADJ_SAT else senses[0]
            definitions[row] = f"{plain.lemma_names()[0]}: {senses[0].definition()}"
    return definitions
