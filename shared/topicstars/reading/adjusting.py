"""Shifts a network's chances by what a model has learned from people's corrections."""

from collections.abc import Sequence
from itertools import chain
from typing import Final

import numpy as np
from numpy.typing import NDArray

from topicstars.reading.gist import unit
from topicstars.reading.learned import Adjustment
from topicstars.reading.networks import Chances, shipped
from topicstars.reading.pieces import Floats

Doubles = NDArray[np.float64]

_WORDS_WEIGHT: Final = 1.4
_SENTENCES_A_CALL: Final = 2_000
_SURE: Final = 1e-4
# Products of multiples of this add up exactly, so no result depends on its batch.
_STEP: Final = 2.0**-12


def adjusted(chances: Chances, sentences: Sequence[str], adjustment: Adjustment | None) -> Chances:
    """Adjust the topics' chances. Decoys and rivals, which come after them, keep theirs."""
    if adjustment is None:
        return chances
    topics = len(adjustment.stars)
    presence, stars = chances.presence.copy(), chances.stars.copy()
    standing = standings(presence[:, :topics])
    shifts = (standing * adjustment.standing).sum(axis=2)
    weights = _stepped(adjustment.meaning).T
    for first in range(0, len(sentences), _SENTENCES_A_CALL):
        rows = slice(first, first + _SENTENCES_A_CALL)
        pieces = shipped().pieces.bare(sentences[rows])
        shifts[rows] += meanings(chances.vector[rows], pieces) @ weights
    presence[:, :topics] = (1 + np.tanh((standing[..., 1] + shifts) / 2)) / 2
    weighed = stars[:, :topics] * np.exp(adjustment.stars)
    stars[:, :topics] = weighed / weighed.sum(axis=2, keepdims=True)
    return chances._replace(presence=presence, stars=stars)


def standings(presence: Floats) -> Doubles:
    """Give, by sentence and topic: 1, the topic's logit, and the best chance of another topic."""
    chance = presence.astype(np.float64).clip(_SURE, 1 - _SURE)
    second, first = np.sort(np.pad(chance, ((0, 0), (1, 0))))[:, -2:].T[..., None]
    other = np.where(chance == first, second, first)
    return np.dstack([np.ones_like(chance), np.log(chance / (1 - chance)), other])


def meanings(vectors: Floats, pieces: Sequence[Sequence[int]]) -> Doubles:
    """Give the direction of each sentence's vector, and beside it that of the sum of its pieces.

    The networks learned to drop what their own topics did not need, and the pieces still hold it.
    """
    # Imported late, so that a worker whose model learned nothing starts sooner.
    from scipy.sparse import csr_array

    ids, columns = np.unique(np.fromiter(chain(*pieces), np.int64), return_inverse=True)
    ends = np.cumsum([0, *map(len, pieces)])
    uses = csr_array((np.ones(len(columns), np.float32), columns, ends), (len(pieces), len(ids)))
    words = uses @ shipped().pieces.levels(ids)
    return _stepped(np.hstack([unit(vectors), _WORDS_WEIGHT * unit(words)]))


def _stepped(values: Floats) -> Doubles:
    stepped: Doubles = (np.rint(values / _STEP) * _STEP).astype(np.float64)
    return stepped
