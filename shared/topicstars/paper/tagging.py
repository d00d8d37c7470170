"""Section 3.3: the topic of each sentence."""

from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import NDArray
from scipy.special import digamma

from topicstars.paper.cleaning import stems
from topicstars.paper.words import plain_words, stem
from topicstars.seeds import wanted_seeds
from topicstars.topic import Topic

_ITERATIONS: Final = 30


class LdaTagger:
    """LDA's variational inference, as in gensim, but for a whole batch at once.

    gensim starts from random values. We start from even ones and take a fixed number of steps,
    so that a sentence gets the same topic on any worker and in any batch.
    """

    def __init__(self, vocabulary: Sequence[str], word_topics: NDArray[np.float32]) -> None:
        self._rows = {word: row for row, word in enumerate(vocabulary)}
        self._word_topics = word_topics.astype(np.float64)

    def likeliest(self, sentences: Sequence[str]) -> list[int | None]:
        """A column of `word_topics` for each sentence, or None if it has no word of the model."""
        bags = [[self._rows[s] for s in stems(words) if s in self._rows] for words in sentences]
        columns = iter(self._infer(list(filter(None, bags))) if any(bags) else [])
        return [next(columns) if bag else None for bag in bags]

    def _infer(self, bags: Sequence[Sequence[int]]) -> list[int]:
        lengths = np.array([len(bag) for bag in bags])
        starts = np.cumsum(lengths) - lengths
        words = self._word_topics[np.concatenate(bags)]
        topic_count = words.shape[1]
        gamma = np.ones((len(bags), topic_count))
        for _ in range(_ITERATIONS):
            shares = words * np.repeat(np.exp(digamma(gamma)), lengths, axis=0)
            shares /= shares.sum(axis=1, keepdims=True)
            gamma = 1 / topic_count + np.add.reduceat(shares, starts)
        columns: list[int] = gamma.argmax(axis=1).tolist()
        return columns


class KeywordTagger:
    """For given topics, which the paper does not have: each one with a seed in the sentence."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self._phrases = {
            topic.id: {_stemmed(plain_words(seed)) for seed in wanted_seeds(topic.seeds)}
            for topic in topics
            if topic.seeds
        }

    def matching(self, words: str) -> list[str]:
        sentence = _stemmed(words) if self._phrases else ""
        return [
            topic
            for topic, phrases in self._phrases.items()
            if any(phrase in sentence for phrase in phrases)
        ]


def _stemmed(words: str) -> str:
    # With a space on both sides, a search matches whole words only.
    return f" {' '.join(map(stem, words.lower().split()))} "
