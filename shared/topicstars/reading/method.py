"""The default method, as the stages use it: the small network tags, and the large one scores."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from math import inf
from typing import Final

import numpy as np

from topicstars.events import Cleaned, Opinion, Passage, ReadPassage
from topicstars.method import Effort, Verdict
from topicstars.reading.footers import without_footer
from topicstars.reading.judging import doubts, sentiments
from topicstars.reading.networks import Chances, shipped
from topicstars.reading.rating import rate_passages
from topicstars.reading.reader import Reader
from topicstars.reading.recipe import Recipe, contestants, decoys
from topicstars.text.cleaning import clean_text
from topicstars.topic import Topic, reported_ids

# A topic keeps a passage that it and its decoy are about equally sure of, as it may judge both.
_DECOY_LEAD: Final = 0.1


class ReaderMethod:
    clean = staticmethod(clean_text)

    def __init__(self, topics: Sequence[Topic], recipe: Recipe, effort: Effort) -> None:
        self._recipe = recipe
        self._footers = frozenset(recipe.footers)
        self._unsure_from = {"fast": inf, "balanced": recipe.unsure_from, "full": -inf}[effort]
        # Hidden topics are read too, so that hiding one changes no other.
        self._words = contestants(topics, recipe)
        shown, unwanted = reported_ids(topics), decoys(topics)
        self._shown = [shown.get(topic.id) for topic in topics]
        self._have_decoys = [n for n, topic in enumerate(topics) if topic.id in unwanted]

    def tag(self, batch: Sequence[Cleaned]) -> list[list[ReadPassage]]:
        bodies = [without_footer(event["passages"], self._footers) for event in batch]
        flat = [passage for body in bodies for passage in body]
        english = [
            e["language"] == "en" for e, body in zip(batch, bodies, strict=True) for _ in body
        ]
        sentences = [passage["words"] for passage in flat]
        chances = self._reader.skim(sentences)
        unsure = doubts(chances, sentences, english, len(self._shown)) >= self._unsure_from
        read = iter(self._judged(flat, chances, unsure.tolist()))
        return [list(islice(read, len(body))) for body in bodies]

    def score(self, batch: Sequence[Sequence[ReadPassage]]) -> list[list[ReadPassage]]:
        unsure = [passage for passages in batch for passage in passages if passage["unsure"]]
        if not unsure:
            return list(map(list, batch))
        chances = self._reader.study([passage["words"] for passage in unsure])
        read = iter(self._judged(unsure, chances, [False] * len(unsure)))
        return [[next(read) if p["unsure"] else p for p in passages] for passages in batch]

    def rate(self, passages: Sequence[ReadPassage]) -> Verdict:
        return rate_passages(passages, self._recipe)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(shipped(), self._words)

    def _judged(
        self, passages: Sequence[Passage], chances: Chances, unsure: list[bool]
    ) -> list[ReadPassage]:
        ends = np.cumsum([len(self._shown), len(self._have_decoys)])
        presence, of_decoys, _ = np.hsplit(chances.presence, ends)
        judged = presence >= self._recipe.judged_from
        judged[:, self._have_decoys] &= presence[:, self._have_decoys] + _DECOY_LEAD > of_decoys
        has_opinion = judged.any(axis=1) | (chances.overall[:, 0] < 0.5)
        overall = np.where(has_opinion, sentiments(chances.overall[:, 1:]), 0).tolist()
        read: list[ReadPassage] = [
            {**passage, "topics": [], "sentiment": sentiment, "opinions": [], "unsure": doubtful}
            for passage, sentiment, doubtful in zip(passages, overall, unsure, strict=True)
        ]
        rows, columns = np.nonzero(judged)
        # Of topics that are merged, the surest comes first and speaks for all.
        order = np.argsort(-presence[rows, columns], kind="stable")
        rows, columns = rows[order], columns[order]
        felt = sentiments(chances.stars[rows, columns]).tolist()
        for row, column, sentiment in zip(rows.tolist(), columns.tolist(), felt, strict=True):
            passage, topic = read[row], self._shown[column]
            if topic and topic not in passage["topics"]:
                opinion: Opinion = {"topic": topic, "sentiment": sentiment}
                passage["topics"].append(topic)
                passage["opinions"].append(opinion)
        return read
