"""What a rating method gives the stages. The default and the paper's both fit it."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from topicstars.events import Passage, ScoredPassage

if TYPE_CHECKING:
    from topicstars.model import Model

MethodName = Literal["default", "paper"]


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
    """Batches are lists of reviews, each a list of passages. Results keep that shape."""

    def split(self, text: str) -> list[Passage]: ...

    def tag(self, batch: Sequence[Sequence[Passage]]) -> list[list[list[str]]]: ...

    def score(self, batch: Sequence[Sequence[Passage]]) -> list[list[float]]: ...

    def rate(self, passages: Sequence[ScoredPassage]) -> Verdict: ...


def load_method(model: "Model") -> Method:
    # Imported late, so that a worker loads only what its model needs.
    method: Method = import_module(f"topicstars.{model.method}.method").load(model)
    return method
