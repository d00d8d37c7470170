"""Finds footers that a site adds to many reviews. The model keeps their hashes, not their text."""

from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from typing import Final

from topicstars.events import Passage
from topicstars.text.words import is_name

_MONTHS: Final = frozenset(
    {"march", "april", "may", "june", "august", "september", "october", "december"}
)
_FEWEST_REVIEWS: Final = 10
_LOWEST_SHARE: Final = 0.05
_FEWEST_WORDS: Final = 3
_LAST_PASSAGES: Final = 3


def fingerprint(words: str) -> str:
    """The same for "Stayed in March 2025" and "Stayed in April 2024"."""
    fixed = ("#" if is_name(word) or word in _MONTHS else word for word in words.split())
    return blake2b(" ".join(fixed).encode(), digest_size=8).hexdigest()


def find_footers(reviews: Sequence[Sequence[Passage]]) -> list[str]:
    endings = Counter(
        mark
        for passages in reviews
        if len(passages) > 1
        for mark in {
            fingerprint(passage["words"])
            for passage in passages[1:][-_LAST_PASSAGES:]
            if passage["words"].count(" ") + 1 >= _FEWEST_WORDS
        }
    )
    enough = max(_FEWEST_REVIEWS, _LOWEST_SHARE * len(reviews))
    return sorted(mark for mark, count in endings.items() if count >= enough)


def body_length(passages: Sequence[Passage], footers: frozenset[str]) -> int:
    """How many passages come before the footer."""
    length = len(passages)
    while footers and length and fingerprint(passages[length - 1]["words"]) in footers:
        length -= 1
    return length
