"""The default method, as the stages use it: the small network tags, and the large one scores."""

from collections.abc import Sequence
from itertools import islice
from math import inf
from typing import Final

import numpy as np

from topicstars.events import Cleaned, Passage, ReadPassage, Stamped, TopicOpinion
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
        self._topics = topics
        self._readers: dict[str, Reader] = {}
        shown, unwanted = reported_ids(topics), decoys(topics)
        self._shown = [shown.get(topic.id) for topic in topics]
        self._have_decoys = [n for n, topic in enumerate(topics) if topic.id in unwanted]

    def tag(self, batch: Sequence[Cleaned]) -> list[list[ReadPassage]]:
        bodies = [without_footer(event["passages"], self._footers) for event in batch]
        read = {}
        for language, passages in _by_language(batch, bodies).items():
            sentences = [passage["words"] for passage in passages]
            chances = self._reader(language).skim(sentences)
            doubt = doubts(chances, sentences, language == "en", len(self._shown))
            unsure = (doubt >= self._unsure_from).tolist()
            read[language] = iter(self._judged(passages, chances, unsure))
        return [
            list(islice(read[event["language"]], len(body))) if body else []
            for event, body in zip(batch, bodies, strict=True)
        ]

    def score(self, batch: Sequence[Stamped]) -> list[list[ReadPassage]]:
        unsure = [[p for p in event["passages"] if p["unsure"]] for event in batch]
        read = {}
        for language, passages in _by_language(batch, unsure).items():
            chances = self._reader(language).study([passage["words"] for passage in passages])
            read[language] = iter(self._judged(passages, chances, [False] * len(passages)))
        return [
            [next(read[event["language"]]) if p["unsure"] else p for p in event["passages"]]
            for event in batch
        ]

    def rate(self, passages: Sequence[ReadPassage]) -> Verdict:
        return rate_passages(passages, self._recipe)

    def _reader(self, language: str | None) -> Reader:
        key = language if language and language in self._recipe.translations else ""
        if key not in self._readers:
            self._readers[key] = Reader(shipped(), contestants(self._topics, self._recipe, key))
        return self._readers[key]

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
                opinion: TopicOpinion = {"topic": topic, "sentiment": sentiment}
                passage["topics"].append(topic)
                passage["opinions"].append(opinion)
        return read


def _by_language(
    batch: Sequence[Cleaned | Stamped], chosen: Sequence[Sequence[Passage]]
) -> dict[str | None, list[Passage]]:
    groups: dict[str | None, list[Passage]] = {}
    for event, passages in zip(batch, chosen, strict=True):
        if passages:
            groups.setdefault(event["language"], []).extend(passages)
    return groups
