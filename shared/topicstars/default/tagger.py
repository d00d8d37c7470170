"""Gives passages their topics: the strongest cue word, plus what all the words suggest."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from topicstars.default.arrays import Flags, Floats, Ints
from topicstars.default.cues import CueIndex
from topicstars.events import Passage

ANCHOR_CUE: Final = 1.1
_SURE: Final = 1.05
# A one-passage review is surely about something, so there the best guess needs less.
_LIKELY: Final = 0.62
_CLOSE_SECOND: Final = 0.1
# A passage with no topic goes on about the last, if it is short or its words allow that.
_FEW_WORDS: Final = 5
_ELSEWHERE: Final = -0.03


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
        tokens = self._index.look_up([passage["words"] for passage in passages])
        context = np.add.reduceat(self._context[tokens.rows], tokens.starts)
        context = context / np.sqrt(tokens.lengths + 1)[:, None] + self._bias
        cues = np.maximum.reduceat(self._cues[tokens.rows], tokens.starts)
        sizes = np.array([len(review) for review in batch])
        chosen = _choose(cues + context, sizes.repeat(sizes)[:, None])
        _inherit(batch, chosen, (context > _ELSEWHERE) | (tokens.lengths <= _FEW_WORDS)[:, None])
        tags: list[list[str]] = [[] for _ in passages]
        for row, column in np.argwhere(chosen).tolist():
            tags[row].append(self._topics[column])
        return tags


def _choose(scores: Floats, review_sizes: Ints) -> Flags:
    best = scores >= scores.max(axis=1, keepdims=True) - _CLOSE_SECOND
    enough = _SURE - (_SURE - _LIKELY) / review_sizes
    return np.asarray((scores > _SURE) | best & (scores > enough))


def _inherit(batch: Sequence[Sequence[Passage]], chosen: Flags, possible: Flags) -> None:
    """In "the room was clean but tiny", and in "The room? Tiny.", "tiny" is about the room."""
    continues = [
        at > 0 and _leads_into(review[at - 1], passage)
        for review in batch
        for at, passage in enumerate(review)
    ]
    for row in np.flatnonzero(np.logical_and(~chosen.any(axis=1), continues)).tolist():
        chosen[row] = chosen[row - 1] & possible[row]


def _leads_into(first: Passage, second: Passage) -> bool:
    is_heading = first["words"].endswith("?") and first["words"].count(" ") < _FEW_WORDS
    return is_heading or first["sentence"] == second["sentence"]
