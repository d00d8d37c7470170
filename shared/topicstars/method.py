"""What a rating method gives the stages. The default and the paper's both fit it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from topicstars.events import Cleaned, ReadPassage, Stamped
from topicstars.text.cleaning import CleanText

MethodName = Literal["default", "paper"]
Effort = Literal["fast", "balanced", "full"]


class TopicScore(NamedTuple):
    topic: str
    stars: int
    score: float
    mentions: int
    mixed: bool


class Verdict(NamedTuple):
    """`overall` is None when the review holds no opinion."""

    overall: float | None
    topics: list[TopicScore]


class Method(Protocol):
    """A batch is a list of reviews, and its result a list of passages for each.

    Topics are given under the ids that they are reported as, and hidden ones not at all.
    """

    def clean(self, text: str) -> CleanText: ...

    def tag(self, batch: Sequence[Cleaned]) -> list[list[ReadPassage]]: ...

    def score(self, batch: Sequence[Stamped]) -> list[list[ReadPassage]]: ...

    def rate(self, passages: Sequence[ReadPassage]) -> Verdict: ...
