"""The events that pass between stages: plain dicts, typed, which orjson writes as they are."""

from typing import Any, Final, Literal, NotRequired

from typing_extensions import TypedDict

SCHEMA: Final = 1
DEFAULT_PROJECT: Final = "default"

Status = Literal["rated", "no_opinion", "skipped", "unsupported_language", "deleted"]
Kind = Literal["complaint", "praise", "request"]


class Review(TypedDict):
    """A validated review. `revision` orders its edits as a string."""

    project: str
    review_id: str
    item_id: str | None
    text: str
    created_at: str | None
    stars: int | float | None
    stars_max: int | float
    metadata: dict[str, Any]
    revision: str
    deleted: bool


class Passage(TypedDict):
    """A stretch of `text` in code points, and its words as the method reads them."""

    start: int
    end: int
    sentence: int
    words: str


class TopicOpinion(TypedDict):
    """What a passage says of one topic, from -1 to 1."""

    topic: str
    sentiment: float


class ReadPassage(Passage):
    """A passage after the tagger. The scorer reads it again if it is `unsure`."""

    topics: list[str]
    sentiment: float
    opinions: list[TopicOpinion]
    subtopics: list[str]
    request: bool
    sure: bool
    unsure: bool


class _InFlight(TypedDict):
    """`status` is None for a review that is to be rated; the others pass through."""

    schema: Literal[1]
    review: Review
    status: Status | None
    reason: str | None
    language: str | None


class Cleaned(_InFlight):
    cleaning: str
    passages: list[Passage]


class Stamped(_InFlight):
    """A tagged or scored review. Later stages load `model_version`, which opens as `read_by`."""

    model_version: str | None
    read_by: str | None
    activation: int
    passages: list[ReadPassage]


class Rating(TypedDict):
    """One topic's stars. `mixed` says that the review both praises and faults it."""

    topic: str
    name: str
    stars: int
    score: float
    mentions: int
    mixed: bool


class RatedPassage(TypedDict):
    """The words behind a rating: code point offsets into `text`, and sentiments from -1 to 1.

    A `request` asks for a change. A passage is `sure` if it is read clearly enough to be quoted.
    """

    start: int
    end: int
    topics: list[str]
    sentiment: float
    opinions: list[TopicOpinion]
    subtopics: list[str]
    request: bool
    sure: bool


class RatedSubtopic(TypedDict):
    """A specific thing that this review says, and many others do."""

    id: str
    name: str
    kind: Kind
    topic: str | None


class Original(TypedDict):
    """What the model said before a correction. It has only the passages that were changed."""

    status: Status
    reason: str | None
    overall: float | None
    ratings: list[Rating]
    subtopics: list[RatedSubtopic]
    passages: list[RatedPassage]


class Rated(TypedDict):
    """The result for one review. Of several with one `review_id`, the highest `sequence` wins."""

    schema: Literal[1]
    project: str
    review_id: str
    item_id: str | None
    sequence: str
    model_version: str | None
    status: Status
    reason: str | None
    text: str
    created_at: str | None
    stars: int | float | None
    stars_max: int | float
    metadata: dict[str, Any]
    language: str | None
    overall: float | None
    ratings: list[Rating]
    subtopics: list[RatedSubtopic]
    corrected: bool
    passages: list[RatedPassage]
    original: NotRequired[Original]


def opinions_on(topics: list[str], sentiment: float) -> list[TopicOpinion]:
    """Give the opinions of a passage that has one sentiment for all its topics."""
    return [{"topic": topic, "sentiment": sentiment} for topic in topics if sentiment]


def is_strong(sentiment: float) -> bool:
    """Stands in for `sure` where a method gives no chances."""
    return abs(sentiment) >= 0.5
