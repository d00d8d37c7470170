"""Finds footers that a site adds to many reviews. The model keeps their hashes, not their text."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b
from typing import Final

from topicstars.default.sentiment import judge
from topicstars.events import Passage
from topicstars.paper.words import is_name

_MONTHS: Final = frozenset(
    {"march", "april", "may", "june", "august", "september", "october", "december"}
)
_FEWEST_REVIEWS: Final = 10
_LOWEST_SHARE: Final = 0.05
_NEARLY_ALL: Final = 0.8
_JUDGES: Final = 0.5
_FEWEST_WORDS: Final = 3
_LAST_PASSAGES: Final = 3


def fingerprint(words: str) -> str:
    """The same for "Stayed in March 2025" and "Stayed in April 2024"."""
    fixed = ("#" if is_name(word) or word in _MONTHS else word for word in words.split())
    return blake2b(" ".join(fixed).encode(), digest_size=8).hexdigest()


def find_footers(reviews: Sequence[Sequence[Passage]]) -> list[str]:
    """Many people end on the same verdict, so one that judges must end nearly every review."""
    distinct = {tuple(passage["words"] for passage in passages) for passages in reviews}
    endings: defaultdict[str, list[str]] = defaultdict(list)
    for passages in distinct:
        for words in set(passages[1:][-_LAST_PASSAGES:]):
            if words.count(" ") + 1 >= _FEWEST_WORDS:
                endings[fingerprint(words)].append(words)
    enough = max(_FEWEST_REVIEWS, _LOWEST_SHARE * len(distinct))
    common = {mark: uses for mark, uses in sorted(endings.items()) if len(uses) >= enough}
    opinions = judge([min(uses) for uses in common.values()]).opinion
    return [
        mark
        for (mark, uses), opinion in zip(common.items(), opinions, strict=True)
        if opinion < _JUDGES or len(uses) >= _NEARLY_ALL * len(distinct)
    ]


def body_length(passages: Sequence[Passage], footers: frozenset[str]) -> int:
    """How many passages come before the footer."""
    length = len(passages)
    while footers and length and fingerprint(passages[length - 1]["words"]) in footers:
        length -= 1
    return length
