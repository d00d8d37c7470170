"""The paper's five modules behind the stages' interface."""

from collections.abc import Sequence
from itertools import islice

from topicstars.events import Passage, ScoredPassage
from topicstars.method import Verdict
from topicstars.model import Model
from topicstars.paper import cleaning, nltk_data, rating
from topicstars.paper.sentiment import sentence_score
from topicstars.paper.tagging import KeywordTagger, LdaTagger


class PaperMethod:
    def __init__(self, model: Model) -> None:
        words, scores = model.data["scored_words"], model.arrays["word_scores"].tolist()
        self._word_scores = dict(zip(words, scores, strict=True))
        self._keywords = KeywordTagger(model.topics)
        self._lda = LdaTagger(model.data["vocabulary"], model.arrays["word_topics"])
        self._found_ids = [topic.id for topic in model.topics if not topic.seeds]

    def split(self, text: str) -> list[Passage]:
        return cleaning.split(text)

    def tag(self, batch: Sequence[Sequence[Passage]]) -> list[list[list[str]]]:
        """A given topic comes before a found one."""
        sentences = [passage["words"] for passages in batch for passage in passages]
        tags = (
            self._keywords.matching(words) or ([] if column is None else [self._found_ids[column]])
            for words, column in zip(sentences, self._lda.likeliest(sentences), strict=True)
        )
        return [list(islice(tags, len(passages))) for passages in batch]

    def score(self, batch: Sequence[Sequence[Passage]]) -> list[list[float]]:
        return [
            [rating.to_sentiment(sentence_score(p["words"], self._word_scores)) for p in passages]
            for passages in batch
        ]

    def rate(self, passages: Sequence[ScoredPassage]) -> Verdict:
        return rating.rate(passages)


def load(model: Model) -> PaperMethod:
    """Raises MissingResource."""
    nltk_data.require()
    return PaperMethod(model)
