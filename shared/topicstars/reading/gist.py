"""What a sentence is about, as a vector: the sum of a row for each of its pieces.

Every product and sum is of whole numbers, so it is exact, and no result depends on its batch.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from topicstars.reading.pieces import Floats, Ids, Pieces

WIDTH: Final = 160
_PIECES_A_CALL: Final = 8_192
_HIDDEN_STEPS: Final = 16
_ROW_STEPS: Final = 32


class Gists:
    """Rows are worked out as their pieces turn up, since all of them would not fit the package."""

    def __init__(self, folder: Path, pieces: Pieces) -> None:
        self._folder, self._pieces = folder, pieces
        self._rows = np.zeros((len(pieces), WIDTH), np.int16)
        self._known = np.zeros(len(pieces), bool)

    def of_texts(self, texts: Sequence[str]) -> Floats:
        """Give a vector of length 1 for each text."""
        return unit(self.sums(self._pieces.bare(texts)))

    def sums(self, sentences: Sequence[Sequence[int]]) -> Floats:
        """Give each sentence's vector at its own length."""
        ids = np.fromiter(chain.from_iterable(sentences), np.int64)
        unseen = np.unique(ids[~self._known[ids]])
        for first in range(0, len(unseen), _PIECES_A_CALL):
            self._learn(unseen[first : first + _PIECES_A_CALL])
        lengths = np.fromiter(map(len, sentences), np.int64)
        starts = np.cumsum(lengths) - lengths
        sums = np.empty((len(sentences), WIDTH), np.float32)
        for length in np.unique(lengths):
            alike = np.flatnonzero(lengths == length)
            for rows in np.array_split(alike, 1 + len(alike) * length // _PIECES_A_CALL):
                places = starts[rows] + np.arange(length)[:, None]
                sums[rows] = self._rows[ids[places]].sum(axis=0, dtype=np.int32)
        return sums

    def _learn(self, ids: Ids) -> None:
        weights, levels = self._weights, self._pieces.levels(ids)
        scale = np.sqrt(levels.shape[1] / np.square(levels).sum(axis=1, keepdims=True))
        hidden = levels @ weights["hidden"].T * weights["hidden_scales"].T * scale
        both = np.hstack([levels * scale, np.maximum(hidden, 0)])
        steps = np.rint(both * _HIDDEN_STEPS).astype(np.float64)
        rows = steps @ weights["out"].T * weights["out_scales"].T / _HIDDEN_STEPS
        _, here, own = np.intersect1d(ids, weights["common"], True, return_indices=True)
        rows[here] += weights["own"][own] * weights["own_scales"][own]
        self._rows[ids] = np.rint(rows * _ROW_STEPS)
        self._known[ids] = True

    @cached_property
    def _weights(self) -> dict[str, NDArray[Any]]:
        weights = load_file(self._folder / "gist.safetensors")
        return weights | {name: weights[name].astype(np.float32) for name in ("hidden", "out")}


def unit(vectors: NDArray[Any]) -> Floats:
    """Scale each row to a length of 1."""
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled.astype(np.float32, copy=False)
