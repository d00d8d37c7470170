"""Says whether a phrase is a title in other words or in another language."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Final

import numpy as np
from safetensors.numpy import load_file
from scipy.special import expit

from topicstars.reading.belonging import Loudness, Phrasings
from topicstars.reading.gist import unit
from topicstars.reading.matching import sayings_of
from topicstars.reading.networks import shipped
from topicstars.reading.pieces import Floats, Ids

REGRESSION: Final = Path(__file__).with_name("sameness.safetensors")
# Below this cosine of their gists, not even translations are found alike.
_FAR: Final = 0.25


class Sameness:
    """Compares phrases of one kind, by their numbers."""

    def __init__(self, phrases: Sequence[str], loudness: Loudness) -> None:
        self._phrases = [phrase.lower() for phrase in phrases]
        self.phrasings = Phrasings(shipped().pieces.bare(phrases), loudness)
        self._gists = unit(self.phrasings.vectors)
        sure = np.tile(np.array([1, 0, 0], np.float32), (len(phrases), 1))
        self._as_passages = sayings_of(phrases, sure, "complaint", loudness)
        self._stretches = np.searchsorted(self._as_passages.owners, np.arange(len(phrases)))

    def chances(self, titles: Ids, phrase: int) -> Floats:
        """Give the chance that the phrase is each title's duplicate."""
        chances, weights = np.zeros(len(titles), np.float32), _weights()
        near = np.flatnonzero(self._gists[titles] @ self._gists[phrase] >= _FAR)
        if len(near):
            chances[near] = expit(self.features(titles[near], phrase) @ weights[:-1] + weights[-1])
        return chances

    def features(self, titles: Ids, phrase: int) -> Floats:
        """Gists of two languages lie only loosely together, so the large network has a say."""
        phrases = np.full(len(titles), phrase)
        states = unit(
            np.array([shipped().topic_vector((self._phrases[n],)) for n in (phrase, *titles)])
        )
        cosines = self._gists[titles] @ self._gists[phrase], states[1:] @ states[0]
        return np.column_stack([*cosines, self.says(titles, phrases), self.says(phrases, titles)])

    def says(self, titles: Ids, phrases: Ids) -> Floats:
        """Give the log-odds that each phrase, read as a passage, belongs to its title."""
        return self.phrasings.logits(titles, self._as_passages, self._stretches[phrases])


@cache
def _weights() -> Floats:
    weights: Floats = load_file(REGRESSION)["weights"]
    return weights
