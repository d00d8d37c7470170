"""Gives passages their topics, from word weights."""

from collections.abc import Sequence

import numpy as np

from topicstars.default.arrays import Floats
from topicstars.default.tokens import WordIndex
from topicstars.events import Passage


class Tagger:
    def __init__(self, topics: Sequence[str], words: Sequence[str], cues: Floats) -> None:
        self._topics = topics
        self._index = WordIndex(words)
        self._cues = np.vstack([np.zeros(len(topics), np.float32), cues], dtype=np.float32)

    def __call__(self, batch: Sequence[Sequence[Passage]]) -> list[list[str]]:
        tokens = self._index.look_up([passage["words"] for review in batch for passage in review])
        scores = np.maximum.reduceat(self._cues[tokens.rows], tokens.starts)
        tags: list[list[str]] = [[] for _ in scores]
        for row, column in np.argwhere(scores > 0.75).tolist():
            tags[row].append(self._topics[column])
        return tags
