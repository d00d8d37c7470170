"""Turns passages into rows of a word table."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Final, NamedTuple

import numpy as np

from topicstars.default.arrays import Ints

UNKNOWN: Final = 0


class Tokens(NamedTuple):
    """The passages' words end to end. No passage is empty."""

    rows: Ints
    starts: Ints
    lengths: Ints


class WordIndex:
    """Row 0 stands for every word that is not listed."""

    def __init__(self, words: Iterable[str]) -> None:
        self.rows = {word: row for row, word in enumerate(words, start=1)}

    def look_up(self, passages: Sequence[str]) -> Tokens:
        words = " ".join(passages).split()
        rows = np.fromiter(map(self.rows.get, words, repeat(UNKNOWN)), np.intp, len(words))
        lengths = np.fromiter(map(str.count, passages, repeat(" ")), np.intp, len(passages)) + 1
        return Tokens(rows, lengths.cumsum() - lengths, lengths)
