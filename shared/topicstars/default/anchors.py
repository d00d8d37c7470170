"""A topic before training: an id and the words that pin it down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from topicstars.default.arrays import Flags
from topicstars.text.words import normalise, stem


@dataclass(frozen=True)
class Anchor:
    id: str
    name: str
    words: tuple[str, ...]
    """Cleaned, so that they match passages. One with a space is a phrase."""
    seeds: tuple[str, ...] = ()
    """As the user wrote them. A discovered topic has none."""


def given_anchor(topic: str, seeds: Sequence[str]) -> Anchor:
    words = dict.fromkeys(" ".join(normalise(seed.lower())) for seed in seeds)
    name = topic.replace("_", " ")
    return Anchor(topic, name[0].upper() + name[1:], tuple(filter(None, words)), tuple(seeds))


def anchor_flags(anchors: Sequence[Anchor], words: Sequence[str]) -> Flags:
    """Which of `words` (rows) are a form of each anchor's (columns) words."""
    flags = np.zeros((len(words), len(anchors)), bool)
    owners: dict[str, list[int]] = {}
    for column, anchor in enumerate(anchors):
        for word in anchor.words:
            owners.setdefault(stem(word), []).append(column)
    # Stemming is slow, and never changes a word's first letters.
    openings = {word[:2] for word in owners}
    for row, word in enumerate(words):
        if word[:2] in openings:
            flags[row, owners.get(stem(word), [])] = True
    return flags
