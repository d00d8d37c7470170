"""A topic before training: an id and the words that pin it down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topicstars.default.arrays import Flags
from topicstars.default.cues import as_phrase, as_word
from topicstars.default.generic import is_generic
from topicstars.paper.words import STOP_WORDS, normalise, stem


@dataclass(frozen=True)
class Anchor:
    id: str
    name: str
    words: tuple[str, ...]
    """Cleaned, so that they match passages."""
    seeds: tuple[str, ...] = ()
    """As the user wrote them. A discovered topic has none."""


def given_anchor(topic: str, seeds: Sequence[str]) -> Anchor:
    name = as_phrase(topic)
    # A topic's name is a seed too, unless it is a label such as "other" or "overall".
    telling = name.isalpha() and not is_generic(name.lower()) and name.lower() not in STOP_WORDS
    spellings = [spelling for seed in [*seeds, *[name] * telling] for spelling in _spellings(seed)]
    words = dict.fromkeys(as_word(" ".join(normalise(spelling))) for spelling in spellings)
    return Anchor(topic, name[0].upper() + name[1:], tuple(filter(None, words)), tuple(seeds))


def _spellings(seed: str) -> list[str]:
    """Reviews write "check-in" as "check in", and capitalise brands, which cleaning then keeps."""
    return [seed.lower(), seed.lower().replace("-", " "), seed.title()]


def anchor_words(anchors: Sequence[Anchor], words: Sequence[str]) -> Flags:
    """Which of `words` (rows) each anchor (columns) lists."""
    listed = [set(anchor.words) for anchor in anchors]
    return np.array([[word in own for word in words] for own in listed]).T


def anchor_forms(anchors: Sequence[Anchor], words: Sequence[str]) -> Flags:
    """Which of `words` (rows) share a stem with one that each anchor (columns) lists."""
    flags = np.zeros((len(words), len(anchors)), bool)
    owners: dict[str, list[int]] = {}
    for column, anchor in enumerate(anchors):
        for word in anchor.words:
            owners.setdefault(stem(word), []).append(column)
    # Stemming is slow, and keeps a word's first letters.
    openings = tuple({root[:3] for root in owners})
    for row, word in enumerate(words):
        if word.lower().startswith(openings):
            flags[row, owners.get(stem(word), [])] = True
    return flags
