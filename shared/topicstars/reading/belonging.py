"""Says how likely a passage is to say what a phrase does, such as "can't log in".

Nearness alone is not enough, since one noun can make two texts near. So a logistic regression also
asks whether each piece of the phrase has its like in the passage.
"""

from functools import cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from topicstars.reading.gist import Texts, counting_up, flat, unit
from topicstars.reading.networks import WEIGHTS, shipped
from topicstars.reading.pieces import Floats, Ids

REGRESSION: Final = WEIGHTS / "belonging.safetensors"
NEAR: Final = 0.58
"""Below this cosine of stretch and phrase, nothing is asked."""
BELONGS: Final = 0.75
"""The chance from which a passage gets a phrase's subtopic."""
_WEIGHTIEST: Final = 8
_STEPS: Final = 127
_USUAL_LENGTH: Final = 2_000
_PAIRS_A_CALL: Final = 20_000

Loudness = NDArray[np.uint8]


class Sayings:
    """Passages, cut into stretches. `sides` are their chances of this kind and of its opposite."""

    def __init__(self, texts: Texts, sides: Floats, loudness: Loudness) -> None:
        self.ids, self.lengths = flat(texts)
        self.starts = np.cumsum(self.lengths) - self.lengths
        stretches, wholes, self.owners = shipped().gists.of_stretches(texts, loudness)
        self.stretches, self.wholes = _directions(stretches), _directions(wholes)
        self.sizes, self.sides = _sizes(stretches), sides


class Phrasings:
    """Phrases, ready to be compared with passages."""

    def __init__(self, texts: Texts, loudness: Loudness) -> None:
        gists = shipped().gists
        ids, lengths = flat(texts)
        sums = gists.of(texts, loudness)
        self.vectors = _directions(sums)
        places = np.repeat(np.arange(len(texts)), lengths), counting_up(lengths)
        pieces = np.zeros((len(texts), lengths.max(initial=_WEIGHTIEST)), np.int64)
        weights = np.zeros(pieces.shape, np.float32)
        pieces[places] = ids
        weights[places] = np.linalg.norm(gists.rows(ids), axis=1) * loudness[ids] + 1
        order = np.argsort(-weights, axis=1, kind="stable")[:, :_WEIGHTIEST]
        self._pieces = np.take_along_axis(pieces, order, axis=1)
        weights = np.take_along_axis(weights, order, axis=1)
        self._weights = weights / weights[:, :1]
        own = np.log(lengths), _sizes(sums), weights[:, 0] / _USUAL_LENGTH, self._weights[:, 1:3]
        self.features = np.column_stack([*own, unit(sums)])

    def cosines(self, sayings: Sayings, phrases: slice = slice(None)) -> Floats:
        """Compare every stretch, a row each, with some phrases."""
        cosines: Floats = sayings.stretches @ self.vectors[phrases].T / _STEPS**2
        return cosines

    def logits(self, phrases: Ids, sayings: Sayings, stretches: Ids) -> Floats:
        """Give the log-odds for pairs of a phrase and a stretch, by the stretch's whole passage."""
        regression, logits = _regression(), np.zeros(len(phrases))
        for first in range(0, len(phrases), _PAIRS_A_CALL):
            some = slice(first, first + _PAIRS_A_CALL)
            features = self.pair_features(phrases[some], sayings, stretches[some])
            logits[some] = _dots(features, regression["pair"])
        own = _dots(self.features, regression["phrase"]) + regression["bias"]
        both: Floats = logits + own[phrases]
        return both

    def pair_features(self, phrases: Ids, sayings: Sayings, stretches: Ids) -> NDArray[Any]:
        passages, weights = sayings.owners[stretches], self._weights[phrases]
        vectors, likes = self.vectors[phrases], self._likes(phrases, sayings, passages)
        return np.column_stack(
            [
                _dots(sayings.stretches[stretches], vectors) / _STEPS**2,
                _dots(sayings.wholes[passages], vectors) / _STEPS**2,
                np.log(sayings.lengths[passages]),
                sayings.sizes[stretches],
                sayings.sides[passages],
                _dots(likes, weights) / weights.sum(axis=1),
                (likes * (weights > 0)).sum(axis=1) / (weights > 0).sum(axis=1),
                ((1 - likes) * weights).max(axis=1),
            ]
        )

    def _likes(self, phrases: Ids, sayings: Sayings, passages: Ids) -> Floats:
        """Give each piece of each phrase its best cosine with a piece of the passage."""
        lengths = sayings.lengths[passages]
        places = np.repeat(sayings.starts[passages], lengths) + counting_up(lengths)
        (said, rows), (wanted, columns) = map(
            _distinct, (sayings.ids[places], self._pieces[phrases])
        )
        cells = (rows * len(wanted))[:, None] + np.repeat(columns, lengths, axis=0)
        every = (said @ wanted.T).take(cells)
        best: Floats = np.maximum.reduceat(every, np.cumsum(lengths) - lengths)
        return best / np.float32(_STEPS**2)


@cache
def _regression() -> dict[str, Floats]:
    return load_file(REGRESSION)


def _distinct(ids: Ids) -> tuple[Floats, Ids]:
    """Give the directions of the distinct pieces, and the place of each id among them."""
    is_used = np.zeros(len(shipped().pieces), bool)
    is_used[ids] = True
    used = np.flatnonzero(is_used)
    places = np.empty(len(is_used), np.int64)
    places[used] = np.arange(len(used))
    return _directions(shipped().gists.rows(used)), places[ids]


def _directions(vectors: Floats) -> Floats:
    """Round directions to whole numbers, whose products are exact in any batch."""
    return np.rint(unit(vectors) * _STEPS)


def _sizes(vectors: Floats) -> Floats:
    sizes: Floats = np.log(np.sqrt(_dots(vectors, vectors)) / _USUAL_LENGTH + 0.01)
    return sizes


def _dots(first: NDArray[Any], second: NDArray[Any]) -> Floats:
    """Unlike a product of matrices, this adds up each row alike in any batch."""
    dots: Floats = np.einsum("...i,...i", first, second)
    return dots
