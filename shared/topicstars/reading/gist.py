"""What some words are about, as a vector: the sum of a row for each of their pieces.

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
from scipy import sparse

from topicstars.reading.pieces import Floats, Ids, Pieces

WIDTH: Final = 160
_PIECES_A_CALL: Final = 4_096
_HIDDEN_STEPS: Final = 16
_ROW_STEPS: Final = 256
_HALF_HEARD: Final = 8
# A stretch is two neighbouring blocks of this many pieces: about a clause.
_BLOCK: Final = 4

Texts = Sequence[Sequence[int]]


class Gists:
    """Rows are worked out as their pieces turn up, since all of them would not fit the package."""

    def __init__(self, folder: Path, pieces: Pieces) -> None:
        self._folder, self._pieces = folder, pieces
        self._rows = np.zeros((len(pieces), WIDTH), np.int16)
        self._known = np.zeros(len(pieces), bool)

    def of(self, texts: Texts, loudness: NDArray[np.uint8] | None = None) -> Floats:
        """Give each text's vector. `loudness` weighs every piece of the vocabulary."""
        ids, lengths = flat(texts)
        return self._sums(ids, np.cumsum(lengths) - lengths, lengths, loudness)

    def of_stretches(self, texts: Texts, loudness: NDArray[np.uint8]) -> tuple[Floats, Floats, Ids]:
        """Give the vectors of overlapping stretches and of whole texts, and each stretch's text."""
        ids, lengths = flat(texts)
        counts = np.maximum(1, (lengths - 2) // _BLOCK)
        owners = np.repeat(np.arange(len(texts)), counts)
        offsets = _BLOCK * counting_up(counts)
        left = lengths[owners] - offsets
        sizes = np.where(left < 2 * _BLOCK + 2, left, 2 * _BLOCK)
        firsts = np.cumsum(lengths) - lengths
        starts = np.append(firsts[owners] + offsets, firsts)
        sums = self._sums(ids, starts, np.append(sizes, lengths), loudness)
        return sums[: len(owners)], sums[len(owners) :], owners

    def rows(self, ids: Ids) -> Floats:
        """Give each piece's own vector."""
        unseen = np.unique(ids[~self._known[ids]])
        for first in range(0, len(unseen), _PIECES_A_CALL):
            self._learn(unseen[first : first + _PIECES_A_CALL])
        return self._rows[ids].astype(np.float32)

    def _sums(
        self, ids: Ids, starts: Ids, sizes: Ids, loudness: NDArray[np.uint8] | None
    ) -> Floats:
        used, columns = np.unique(ids, return_inverse=True)
        places = np.repeat(starts, sizes) + counting_up(sizes)
        weights = np.ones(len(places)) if loudness is None else loudness[ids[places]]
        cells = weights.astype(np.float32), columns[places], np.append(0, np.cumsum(sizes))
        picking = sparse.csr_array(cells, shape=(len(sizes), len(used)))
        sums: Floats = picking @ self.rows(used)
        return sums

    def _learn(self, ids: Ids) -> None:
        weights, levels = self._weights, self._pieces.levels(ids)
        scale = np.sqrt(levels.shape[1] / np.square(levels).sum(axis=1, keepdims=True))
        hidden = levels @ weights["hidden"].T * weights["hidden_scales"].T * scale
        steps = np.rint(np.hstack([levels * scale, np.maximum(hidden, 0)]) * _HIDDEN_STEPS)
        rows = steps @ weights["out"].T * weights["out_scales"].T / _HIDDEN_STEPS
        _, here, own = np.intersect1d(ids, weights["common"], True, return_indices=True)
        rows[here] += weights["own"][own] * weights["own_scales"][own]
        # A noun's row is twice as long as a verb's, so "bed" would drown "creaks".
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        self._rows[ids] = np.rint(rows * _ROW_STEPS * lengths / (lengths**2 + _HALF_HEARD**2))
        self._known[ids] = True

    @cached_property
    def _weights(self) -> dict[str, NDArray[Any]]:
        weights = load_file(self._folder / "gist.safetensors")
        return weights | {name: weights[name].astype(np.float32) for name in ("hidden", "out")}


def unit(vectors: NDArray[Any]) -> Floats:
    """Scale each row to a length of 1."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    scaled: Floats = (vectors / (lengths + 1e-9)).astype(np.float32, copy=False)
    return scaled


def flat(texts: Texts) -> tuple[Ids, Ids]:
    """Give all the texts' pieces in one row, and how many each text has."""
    return np.fromiter(chain.from_iterable(texts), np.int64), np.fromiter(map(len, texts), np.int64)


def counting_up(counts: Ids) -> Ids:
    """Give 0, 1, ... up to each count in turn."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
