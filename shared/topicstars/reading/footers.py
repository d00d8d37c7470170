"""Footers that a site adds to its reviews. A model keeps their hashes, not their text."""

import re
from collections.abc import Sequence, Set
from hashlib import blake2b
from typing import Final

from topicstars.events import Passage

_NUMBER: Final = re.compile(r"\d+")


def fingerprint(words: str) -> str:
    """Hash a sentence, whatever its numbers."""
    return blake2b(_NUMBER.sub("0", words).encode(), digest_size=8).hexdigest()


def without_footer(passages: Sequence[Passage], footers: Set[str]) -> Sequence[Passage]:
    """Give the passages that come before the footer."""
    length = len(passages)
    while footers and length and fingerprint(passages[length - 1]["words"]) in footers:
        length -= 1
    return passages[:length]
