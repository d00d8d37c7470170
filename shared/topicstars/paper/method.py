"""The paper's five modules behind the stages' interface."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from numpy.typing import NDArray

from topicstars.events import Cleaned, Passage, ReadPassage, Stamped, is_strong, opinions_on
from topicstars.paper import cleaning, nltk_data, rating
from topicstars.paper.sentiment import sentence_score
from topicstars.paper.tagging import KeywordTagger, LdaTagger
from topicstars.topic import Topic, reported_ids


class PaperMethod:
    """Raises MissingResource."""

    clean = staticmethod(cleaning.clean_text)
    rate = staticmethod(rating.rate)

    def __init__(
        self, topics: Sequence[Topic], arrays: Mapping[str, NDArray[Any]], data: Mapping[str, Any]
    ) -> None:
        nltk_data.require()
        words, scores = data["scored_words"], arrays["word_scores"].tolist()
        self._word_scores = dict(zip(words, scores, strict=True))
        self._keywords = KeywordTagger(topics)
        self._lda = LdaTagger(data["vocabulary"], arrays["word_topics"])
        self._found_ids = [topic.id for topic in topics if not topic.seeds]
        self._shown = reported_ids(topics)

    def tag(self, batch: Sequence[Cleaned]) -> list[list[ReadPassage]]:
        flat = [passage for event in batch for passage in event["passages"]]
        tagged = map(self._tagged, flat, self._lda.likeliest([p["words"] for p in flat]))
        return [list(islice(tagged, len(event["passages"]))) for event in batch]

    def score(self, batch: Sequence[Stamped]) -> list[list[ReadPassage]]:
        return [list(map(self._scored, event["passages"])) for event in batch]

    def _tagged(self, passage: Passage, column: int | None) -> ReadPassage:
        """A given topic comes before a found one."""
        found = [] if column is None else [self._found_ids[column]]
        topics = self._keywords.matching(passage["words"]) or found
        shown = list({self._shown[topic]: None for topic in topics if topic in self._shown})
        return {
            **passage,
            "topics": shown,
            "sentiment": 0.0,
            "opinions": [],
            "subtopics": [],
            "request": False,
            "sure": False,
            "unsure": True,
        }

    def _scored(self, passage: ReadPassage) -> ReadPassage:
        sentiment = rating.to_sentiment(sentence_score(passage["words"], self._word_scores))
        opinions = opinions_on(passage["topics"], sentiment)
        return {
            **passage,
            "sentiment": sentiment,
            "opinions": opinions,
            "sure": is_strong(sentiment),
            "unsure": False,
        }
