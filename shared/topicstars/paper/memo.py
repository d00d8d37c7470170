"""A cache by word, for the loops that run on every word of every review."""

from collections.abc import Callable
from typing import Final

_MOST_WORDS: Final = 100_000
_LONGEST_WORD: Final = 60


class WordMemo(dict[str, str]):
    """A hit is one dict lookup, which takes half the time of `lru_cache`'s."""

    def __init__(self, work_out: Callable[[str], str]) -> None:
        self._work_out = work_out

    def __missing__(self, word: str) -> str:
        result = self._work_out(word)
        if len(self) >= _MOST_WORDS:
            self.clear()
        if len(word) <= _LONGEST_WORD:
            self[word] = result
        return result
