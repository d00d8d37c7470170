"""The default method, as the stages use it."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Final, TypeVar

import numpy as np

from topicstars.default.boilerplate import body_length
from topicstars.default.expectations import drop_overturned
from topicstars.default.rating import rate_passages
from topicstars.default.sentiment import SentimentNetwork
from topicstars.default.tagger import Tagger, WordWeights
from topicstars.default.tokens import WordIndex
from topicstars.events import Passage
from topicstars.model import Model
from topicstars.text.passages import split_passages

SENTIMENT_PREFIX: Final = "sentiment."
_FACTUAL: Final = 0.15

_T = TypeVar("_T")
_Batch = Sequence[Sequence[Passage]]


class DefaultMethod:
    """Each part is built on first use, since a worker needs only its own stage's."""

    split = staticmethod(split_passages)
    rate = staticmethod(rate_passages)

    def __init__(self, model: Model) -> None:
        self._topics = [topic.id for topic in model.topics]
        self._arrays, self._data = model.arrays, model.data
        self._footers = frozenset(model.data["footers"])

    def tag(self, batch: _Batch) -> list[list[list[str]]]:
        bodies = self._bodies(batch)
        return _regroup(self._tagger(bodies), bodies, batch, [])

    def score(self, batch: _Batch) -> list[list[float]]:
        """A passage that only states a fact gets exactly 0."""
        bodies = self._bodies(batch)
        tokens = self._sentiment_words.look_up([p["words"] for body in bodies for p in body])
        values, opinion = self._network(tokens)
        strengths = np.maximum(np.abs(values) * np.sqrt(opinion), 0.001)
        judged = np.copysign(strengths, values, dtype=float)
        sentiments = np.where(opinion < _FACTUAL, 0, judged.round(3))
        by_review = _regroup(sentiments.tolist(), bodies, batch, 0.0)
        return list(map(drop_overturned, batch, by_review))

    def _bodies(self, batch: _Batch) -> _Batch:
        return [passages[: body_length(passages, self._footers)] for passages in batch]

    @cached_property
    def _tagger(self) -> Tagger:
        weights = WordWeights(*(self._arrays[name] for name in WordWeights._fields))
        return Tagger(self._topics, self._data["words"].split(), weights)

    @cached_property
    def _sentiment_words(self) -> WordIndex:
        # The model's words begin with those that the network knows, after its row for unknowns.
        known = len(self._arrays[f"{SENTIMENT_PREFIX}words"]) - 1
        return WordIndex(self._data["words"].split()[:known])

    @cached_property
    def _network(self) -> SentimentNetwork:
        return SentimentNetwork(
            {name.removeprefix(SENTIMENT_PREFIX): array for name, array in self._arrays.items()}
        )


def load(model: Model) -> DefaultMethod:
    return DefaultMethod(model)


def _regroup(results: Iterable[_T], bodies: _Batch, batch: _Batch, footer: _T) -> list[list[_T]]:
    flat = iter(results)
    return [
        [*islice(flat, len(body)), *[footer] * (len(passages) - len(body))]
        for body, passages in zip(bodies, batch, strict=True)
    ]
