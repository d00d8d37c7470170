"""The default method, as the stages use it: the small network tags, and the large one scores."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import inf
from typing import Final

import numpy as np

from topicstars.events import Cleaned, Passage, ReadPassage, Stamped, TopicOpinion
from topicstars.method import Effort, Verdict
from topicstars.reading.adjusting import adjusted
from topicstars.reading.footers import without_footer
from topicstars.reading.judging import doubts, sentiments, sides
from topicstars.reading.learned import Adjustment, Network
from topicstars.reading.matching import KINDS_FROM, Matcher
from topicstars.reading.networks import Chances, shipped
from topicstars.reading.rating import rate_passages
from topicstars.reading.reader import Reader
from topicstars.reading.recipe import Recipe, contestants, decoys
from topicstars.text.cleaning import clean_text
from topicstars.topic import Topic, reported_ids

# A topic keeps a passage that it and its decoy are about equally sure of, as it may judge both.
_DECOY_LEAD: Final = 0.1
_SURE_FROM: Final = 0.85


class ReaderMethod:
    clean = staticmethod(clean_text)

    def __init__(
        self,
        topics: Sequence[Topic],
        recipe: Recipe,
        effort: Effort,
        learned: Mapping[Network, Adjustment],
        matcher: Matcher | None,
    ) -> None:
        self._matcher = matcher
        self._recipe = recipe
        self._learned = learned
        self._footers = frozenset(recipe.footers)
        self._unsure_from = {"fast": inf, "balanced": recipe.unsure_from, "full": -inf}[effort]
        # Hidden topics are read too, so that hiding one changes no other.
        self._topics = topics
        self._readers: dict[str, Reader] = {}
        shown, unwanted = reported_ids(topics), decoys(topics)
        self._shown = [shown.get(topic.id) for topic in topics]
        self._have_decoys = [n for n, topic in enumerate(topics) if topic.id in unwanted]

    def tag(self, batch: Sequence[Cleaned]) -> list[list[ReadPassage]]:
        read: list[list[ReadPassage]] = [[] for _ in batch]
        for reader, bodies in self.bodies(batch):
            passages = [passage for body in bodies.values() for passage in body]
            english = [batch[n]["language"] == "en" for n, body in bodies.items() for _ in body]
            sentences = [passage["words"] for passage in passages]
            chances = reader.skim(sentences)
            unsure = doubts(chances, sentences, english, len(self._shown)) >= self._unsure_from
            chances = adjusted(chances, sentences, self._learned.get("small"))
            judged = iter(self._judged(passages, chances, unsure.tolist()))
            for n, body in bodies.items():
                read[n] = list(islice(judged, len(body)))
        return read

    def score(self, batch: Sequence[Stamped]) -> list[list[ReadPassage]]:
        read = [event["passages"] for event in batch]
        for language, places in self._by_language(batch).items():
            if unsure := [passage for n in places for passage in read[n] if passage["unsure"]]:
                sentences = [passage["words"] for passage in unsure]
                chances = self._reader(language).study(sentences)
                chances = adjusted(chances, sentences, self._learned.get("large"))
                judged = iter(self._judged(unsure, chances, [False] * len(unsure)))
                for n in places:
                    read[n] = [next(judged) if p["unsure"] else p for p in read[n]]
        return read

    def rate(self, passages: Sequence[ReadPassage]) -> Verdict:
        return rate_passages(passages, self._recipe)

    def bodies(
        self, batch: Sequence[Cleaned]
    ) -> Iterator[tuple[Reader, dict[int, Sequence[Passage]]]]:
        """Give each language's reader with the passages for it, by their review's place."""
        for language, places in self._by_language(batch).items():
            bodies = {n: without_footer(batch[n]["passages"], self._footers) for n in places}
            yield self._reader(language), bodies

    def _by_language(self, batch: Sequence[Cleaned | Stamped]) -> dict[str, list[int]]:
        """Group the reviews by the seeds that their language gets."""
        groups: dict[str, list[int]] = {}
        for n, event in enumerate(batch):
            if event["passages"]:
                language = event["language"] or ""
                key = language if language in self._recipe.translations else ""
                groups.setdefault(key, []).append(n)
        return groups

    def _reader(self, language: str) -> Reader:
        """Made on first use, since making one loads the large network."""
        if language not in self._readers:
            words = contestants(self._topics, self._recipe, language)
            self._readers[language] = Reader(shipped(), words)
        return self._readers[language]

    def _judged(
        self, passages: Sequence[Passage], chances: Chances, unsure: list[bool]
    ) -> list[ReadPassage]:
        ends = np.cumsum([len(self._shown), len(self._have_decoys)])
        presence, of_decoys, _ = np.hsplit(chances.presence, ends)
        judged = presence >= self._recipe.judged_from
        judged[:, self._have_decoys] &= presence[:, self._have_decoys] + _DECOY_LEAD > of_decoys
        has_opinion = judged.any(axis=1) | (chances.overall[:, 0] < 0.5)
        overall = np.where(has_opinion, sentiments(chances.overall[:, 1:]), 0).tolist()
        chance_of_kinds = sides(chances)
        kinds, is_sure = chance_of_kinds >= KINDS_FROM, chance_of_kinds.max(axis=1) >= _SURE_FROM
        read: list[ReadPassage] = [
            {
                **passage,
                "topics": [],
                "sentiment": sentiment,
                "opinions": [],
                "subtopics": [],
                "request": asks,
                "sure": sure,
                "unsure": doubtful,
            }
            for passage, sentiment, asks, sure, doubtful in zip(
                passages, overall, kinds[:, 2].tolist(), is_sure.tolist(), unsure, strict=True
            )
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
        if self._matcher:
            # The scorer matches what it reads again.
            self._matcher.assign(read, chance_of_kinds * ~np.array(unsure, bool)[:, None])
        return read
