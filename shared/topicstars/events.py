"""The events that pass between stages: plain dicts, typed, which orjson writes as they are."""

from typing import Any, Final, Literal

from typing_extensions import TypedDict

SCHEMA: Final = 1

Status = Literal["rated", "no_opinion", "skipped", "unsupported_language", "deleted"]


class Review(TypedDict):
    """A validated review. `revision` orders its edits as a string."""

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
    """A stretch of `text` in code points, with its cleaned words joined by spaces."""

    start: int
    end: int
    sentence: int
    words: str


class TaggedPassage(Passage):
    topics: list[str]


class ScoredPassage(TaggedPassage):
    sentiment: float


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


class _Stamped(_InFlight):
    model_version: str | None
    activation: int


class Tagged(_Stamped):
    passages: list[TaggedPassage]


class Scored(_Stamped):
    passages: list[ScoredPassage]


class Rating(TypedDict):
    """One topic's stars. `mixed` says that the review both praises and faults it."""

    topic: str
    name: str
    stars: int
    score: float
    mentions: int
    mixed: bool


class RatedPassage(TypedDict):
    """The words behind a rating: code point offsets into `text`, and a sentiment from -1 to 1."""

    start: int
    end: int
    topics: list[str]
    sentiment: float


class Rated(TypedDict):
    """The result for one review. Of several with one `review_id`, the highest `sequence` wins."""

    schema: Literal[1]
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
    passages: list[RatedPassage]
