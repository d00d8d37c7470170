"""Gives passages their topics: the strongest cue word, plus what all the words suggest."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from topicstars.default.arrays import Flags, Floats
from topicstars.default.cues import CueIndex
from topicstars.events import Passage

_SURE: Final = 1.0
ANCHOR_CUE: Final = 1.1
# A one-passage review is surely about something, so there the best guess needs less.
_LIKELY: Final = 0.45
_CLOSE_SECOND: Final = 0.1


class WordWeights(NamedTuple):
    """`cues` and `context` have a row a word, and a column a topic."""

    cues: Floats
    context: Floats
    bias: Floats


class Tagger:
    def __init__(self, topics: Sequence[str], words: Sequence[str], weights: WordWeights) -> None:
        self._topics = topics
        self._index = CueIndex(words)
        unknown = np.zeros((1, len(topics)))
        self._cues = np.vstack([unknown, weights.cues], dtype=np.float32)
        self._context = np.vstack([unknown, weights.context], dtype=np.float32)
        self._bias = weights.bias

    def __call__(self, batch: Sequence[Sequence[Passage]]) -> list[list[str]]:
        """The topics of every passage of every review, in one list."""
        passages = [passage for review in batch for passage in review]
        if not passages:
            return []
        sizes = np.array([len(review) for review in batch])
        tags: list[list[str]] = [[] for _ in passages]
        for row, column in np.argwhere(
            self.choose([p["words"] for p in passages], sizes.repeat(sizes))
        ).tolist():
            tags[row].append(self._topics[column])
        _inherit(batch, tags)
        return tags

    def choose(self, passages: Sequence[str], review_sizes: Floats | int) -> Flags:
        tokens = self._index.look_up(passages)
        context = np.add.reduceat(self._context[tokens.rows], tokens.starts)
        scores = np.maximum.reduceat(self._cues[tokens.rows], tokens.starts)
        scores += context / np.sqrt(tokens.lengths + 1)[:, None] + self._bias
        best = scores >= scores.max(axis=1, keepdims=True) - _CLOSE_SECOND
        enough = np.reshape(_SURE - (_SURE - _LIKELY) / review_sizes, (-1, 1))
        return np.asarray((scores > _SURE) | best & (scores > enough))


def _inherit(batch: Sequence[Sequence[Passage]], tags: list[list[str]]) -> None:
    """In "the room was clean but tiny", "tiny" is still about the room."""
    row = 0
    for review in batch:
        sentence = -1
        for passage in review:
            if passage["sentence"] == sentence and not tags[row]:
                tags[row] = tags[row - 1]
            sentence = passage["sentence"]
            row += 1
