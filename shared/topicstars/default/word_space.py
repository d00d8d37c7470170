"""The shipped word vectors: MiniLM's embedding of each listed word, compressed."""

from typing import Final

import numpy as np
import safetensors.numpy

from topicstars.default.arrays import Floats, unit
from topicstars.paper.vocabulary import DATA

WORD_VECTORS: Final = DATA / "word_vectors.safetensors"


class WordSpace:
    def __init__(self) -> None:
        stored = safetensors.numpy.load_file(WORD_VECTORS)
        self.listed: Floats = unit(stored["vectors"].astype(np.float32))
        self._mean, self._axes = stored["mean"], stored["axes"]

    def compress(self, embeddings: Floats) -> Floats:
        """Brings MiniLM's embeddings of other words into the same space."""
        return unit((embeddings - self._mean) @ self._axes)
