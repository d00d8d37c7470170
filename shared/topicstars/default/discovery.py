"""Turns clusters of words into topics, beside those that are given or that came before."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from typing import Final

import numpy as np

from topicstars.default.anchors import Anchor
from topicstars.default.clusters import Cluster, cluster_words
from topicstars.default.corpus import Corpus
from topicstars.default.grouping import SAME_SUBJECT, centre
from topicstars.default.qualities import quality_noun
from topicstars.paper.vocabulary import NOUN, word_classes
from topicstars.paper.words import stem

_TOPICS_A_RUN: Final = 15
_MOST_TOPICS: Final = 30
_FEWEST_OPINIONS: Final = 3
_LOWEST_SHARE: Final = 0.006
_ANCHOR_WORDS: Final = 15
_SHARED_MENTIONS: Final = 0.4
_NAMING_SHARE: Final = 0.2


def discover(corpus: Corpus, known: Sequence[Anchor], names: Set[str]) -> list[Anchor]:
    """`known` topics keep their ids and order, and new ones follow them."""
    anchors = list(known)
    enough = max(_FEWEST_OPINIONS, _LOWEST_SHARE * len(corpus.passages))
    for cluster in cluster_words(corpus, names)[:_TOPICS_A_RUN]:
        taken = {stem(word) for anchor in anchors for word in anchor.words}
        columns = [c for c in cluster.columns if stem(corpus.words[c]) not in taken][:_ANCHOR_WORDS]
        words = tuple(corpus.words[column] for column in columns)
        if not words or cluster.importance < enough:
            continue
        if (twin := _twin(corpus, cluster, known)) is None:
            if len(anchors) < _MOST_TOPICS:
                name = _name(corpus, columns)
                anchors.append(Anchor(_unused_id(name, anchors), name.capitalize(), words))
        elif not (anchor := anchors[twin]).seeds:
            # A topic first found in a few reviews learns its other words as the corpus grows.
            anchors[twin] = replace(anchor, words=(*anchor.words, *words)[:_ANCHOR_WORDS])
    return anchors


def likely_names(texts: Iterable[str]) -> set[str]:
    """Ordinary words that these reviews mostly capitalise in mid-sentence, such as "Bill"."""
    seen = Counter(word for text in texts for word in re.findall(r"(?<=[a-z,] )[A-Za-z]+", text))
    return {word.lower() for word, count in seen.items() if count > seen[word.lower()]}


def _twin(corpus: Corpus, cluster: Cluster, known: Sequence[Anchor]) -> int | None:
    """The position of the known topic that is about the same subject."""
    mentions = corpus.counts[cluster.columns]
    fits = []
    for anchor in known:
        stems = set(map(stem, anchor.words))
        shared = mentions[[stem(corpus.words[c]) in stems for c in cluster.columns]].sum()
        likeness = centre(corpus, [corpus.columns[word] for word in anchor.words]) @ cluster.centre
        fits.append(max(shared / mentions.sum() / _SHARED_MENTIONS, likeness / SAME_SUBJECT))
    return int(np.argmax(fits)) if max(fits, default=0) >= 1 else None


def _name(corpus: Corpus, columns: Sequence[int]) -> str:
    """The first noun or, if an adjective far outnumbers it, that adjective's own noun."""
    classes, words = word_classes(), [corpus.words[column] for column in columns]
    for column, word in zip(columns, words, strict=True):
        common = corpus.counts[column] >= _NAMING_SHARE * corpus.counts[columns[0]]
        if common and classes.get(word, NOUN) == NOUN:
            return word.removesuffix("s") if word.removesuffix("s") in words else word
    return quality_noun(corpus, columns[0]) or words[0]


def _unused_id(name: str, anchors: Sequence[Anchor]) -> str:
    taken = {anchor.id.lower() for anchor in anchors}
    choices = (name if number == 1 else f"{name}-{number}" for number in range(1, len(taken) + 2))
    return next(choice for choice in choices if choice not in taken)
