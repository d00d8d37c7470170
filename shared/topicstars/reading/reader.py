"""Reads sentences for one set of topics, with either network."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Final

import numpy as np

from topicstars.reading.judging import blended
from topicstars.reading.networks import Chances, Networks
from topicstars.reading.pieces import END, START, Floats, Ids

# More at once gains nothing, and would let memory grow with the batch.
_PIECES_A_CALL: Final = 512
# The networks learned from topics of about this many words. A longer list is read in parts.
_WORDS_A_VECTOR: Final = 12


class Reader:
    """A topic is a list of words: its name, and then its seeds."""

    def __init__(self, networks: Networks, topics: Sequence[Sequence[str]]) -> None:
        self._networks, self._pieces = networks, networks.pieces
        self.vectors = np.stack([self._vector(words) for words in topics])
        seeds = [sorted(set(self._pieces.of_seeds(words))) for words in topics]
        self._seeds = np.concatenate(seeds)
        self._first_seeds = np.cumsum([0, *map(len, seeds[:-1])])
        # Rows are worked out as their pieces turn up, and kept together to spare memory.
        self._matches = np.zeros((1, len(topics)), np.float32)
        self._rows = np.zeros(len(self._pieces), np.int32)
        self._filled = 1

    def skim(self, sentences: Sequence[str]) -> Chances:
        """Judge sentences with the small network."""
        return _once_each(self._skim, sentences)

    def study(self, sentences: Sequence[str]) -> Chances:
        """Judge sentences with the large network, which the small one seconds."""
        return _once_each(self._study, sentences)

    def _skim(self, sentences: Sequence[str]) -> Chances:
        return self._read(self._networks.read_small, self._pieces.bare(sentences))

    def _study(self, sentences: Sequence[str]) -> Chances:
        marked = [[START, *ids, END] for ids in self._pieces.bare(sentences)]
        return blended(self._read(self._networks.read_large, marked), self._skim(sentences))

    def _read(self, network: Callable[..., Chances], pieces: Sequence[Sequence[int]]) -> Chances:
        self._learn(np.fromiter(chain.from_iterable(pieces), np.int64))
        by_length = defaultdict(list)
        for row, ids in enumerate(pieces):
            by_length[len(ids)].append(row)
        chances = self._blank(len(pieces))
        for length, alike in by_length.items():
            step = _PIECES_A_CALL // length
            for first in range(0, len(alike), step):
                rows = alike[first : first + step]
                block = np.array([pieces[row] for row in rows])
                found = network(block, self.vectors, self._match(block))
                for whole, part in zip(chances, found, strict=True):
                    whole[rows] = part
        return chances

    def _vector(self, words: Sequence[str]) -> Floats:
        parts = -(-len(words) // _WORDS_A_VECTOR)
        name, seeds = words[0], words[1:]
        vectors = [
            self._networks.topic_vector((name, *seeds[part::parts])) for part in range(parts)
        ]
        mean: Floats = np.mean(vectors, axis=0)
        return mean

    def _match(self, ids: Ids) -> Floats:
        """Give each piece's best cosine with a piece of each topic's words."""
        return self._matches[self._rows[ids]].transpose(0, 2, 1)

    def _learn(self, ids: Ids) -> None:
        """Work out the matches of the pieces that are new."""
        unseen = np.unique(ids[self._rows[ids] == 0])
        for first in range(0, len(unseen), _PIECES_A_CALL):
            new = unseen[first : first + _PIECES_A_CALL]
            cosines = self._pieces.cosines(new, self._seeds)
            places = np.arange(self._filled, self._filled + len(new))
            self._filled += len(new)
            if self._filled > len(self._matches):
                self._matches = np.pad(self._matches, ((0, self._filled), (0, 0)))
            self._matches[places] = np.maximum.reduceat(cosines, self._first_seeds, axis=1)
            self._rows[new] = places

    def _blank(self, sentences: int) -> Chances:
        topics, width = self.vectors.shape
        shapes = (topics,), (topics, 5), (6,), (), (width,)
        return Chances(*(np.empty((sentences, *shape), np.float32) for shape in shapes))


def _once_each(read: Callable[[Sequence[str]], Chances], sentences: Sequence[str]) -> Chances:
    """Read a sentence that several reviews share, such as "Great stay!", only once."""
    rows: dict[str, int] = {}
    places = [rows.setdefault(sentence, len(rows)) for sentence in sentences]
    return Chances(*(part[places] for part in read(list(rows))))
