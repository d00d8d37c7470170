"""Turns what users publish into a `Review`, or says what is wrong with it."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, Final, Self

import orjson
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    StrictStr,
    ValidationError,
    model_validator,
)

from topicstars import exact_json
from topicstars.errors import InvalidReview
from topicstars.events import DEFAULT_PROJECT, Review
from topicstars.ordering import Arrival, edit_revision, erasure_revision
from topicstars.project import NAME_PATTERN, NAME_RULE, is_name

MAX_RECORD_BYTES: Final = 400_000
MAX_TEXT_CHARACTERS: Final = 100_000
MAX_ID_CHARACTERS: Final = 512
MAX_NESTING: Final = 32
# An erasure may be the review's whole record with one field changed, however large that was.
_MAX_ERASURE_BYTES: Final = 2_000_000


def _read_moment(value: object) -> object:
    # pydantic alone would read the date "20260501" as seconds since 1970.
    if not isinstance(value, str):
        return value
    try:
        return datetime.fromisoformat(value) if value else None
    except ValueError:
        raise ValueError("should be an ISO 8601 date, such as 2026-05-01T09:30:00Z") from None


def _in_utc(moment: datetime | None) -> datetime | None:
    try:
        return moment and moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except OverflowError:
        raise ValueError("is out of range") from None


def _shallow(metadata: dict[str, Any] | None) -> dict[str, Any] | None:
    level: list[Any] = [metadata]
    for _ in range(MAX_NESTING + 1):
        level = [
            child
            for node in level
            if isinstance(node, dict | list)
            for child in (node.values() if isinstance(node, dict) else node)
        ]
        if not level:
            return metadata
    raise ValueError(f"is nested more than {MAX_NESTING} levels deep")


def _project_name(name: object) -> object:
    if name in (None, "") or is_name(name):
        return name or None
    raise ValueError(f"should be a project's name: {NAME_RULE}")


def _fitting_64_bits(number: int | float) -> int | float:
    try:
        return number if abs(number) < 2**63 else float(number)
    except OverflowError:
        raise ValueError("is out of range") from None


_Id = Annotated[StrictStr, Field(min_length=1, max_length=MAX_ID_CHARACTERS)] | StrictInt
_Project = Annotated[
    Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")] | None, BeforeValidator(_project_name)
]
_Moment = Annotated[datetime | None, BeforeValidator(_read_moment), AfterValidator(_in_utc)]
_Number = Annotated[
    StrictInt | Annotated[StrictFloat, Field(allow_inf_nan=False)], AfterValidator(_fitting_64_bits)
]


class RawReview(BaseModel):
    """A review as users publish it. Fields not named here are ignored."""

    review_id: _Id = Field(description="The same id again, in one project, is an edit.")
    project: _Project = Field(None, description="A project that exists; `default` if absent.")
    text: Annotated[StrictStr, Field(max_length=MAX_TEXT_CHARACTERS)] | None = Field(
        None, description="Needed unless `deleted` is true. Null counts as blank."
    )
    item_id: Annotated[StrictStr, Field(max_length=MAX_ID_CHARACTERS)] | StrictInt | None = None
    created_at: _Moment = Field(None, description="UTC unless it has an offset.")
    updated_at: _Moment = Field(None, description="Orders edits; by default, arrival does.")
    stars: _Number | None = Field(None, description="The reviewer's own rating, passed on.")
    stars_max: _Number | None = Field(None, description="The top of that scale; 5 by default.")
    metadata: Annotated[dict[str, Any] | None, AfterValidator(_shallow)] = None
    deleted: StrictBool | None = Field(
        None, description="True erases the review for good, whatever its other fields hold."
    )

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        if not self.deleted and "text" not in self.model_fields_set:
            raise ValueError("text: Field required")
        return self


def decode_review(value: bytes, arrival: Arrival) -> Review:
    """Read one JSON record. Raises InvalidReview."""
    if len(value) > MAX_RECORD_BYTES and not _is_large_erasure(value):
        raise InvalidReview(
            f"the record has {len(value):,} bytes; the limit is {MAX_RECORD_BYTES:,}"
        )
    try:
        record = exact_json.loads(value)
    except orjson.JSONDecodeError as error:
        raise InvalidReview(f"not JSON: {error}") from None
    return parse_review(record, arrival)


def parse_review(record: object, arrival: Arrival) -> Review:
    """Validate one decoded record. Raises InvalidReview."""
    if not isinstance(record, dict):
        raise InvalidReview(f"a review is a JSON object, not {type(record).__name__}")
    if _is_erasure(record):
        record = {
            name: record[name] for name in ("project", "review_id", "deleted") if name in record
        }
    try:
        raw = RawReview.model_validate(record)
    except ValidationError as error:
        raise InvalidReview(_describe(error)) from None
    project = raw.project or DEFAULT_PROJECT
    if raw.deleted:
        return erasure(str(raw.review_id), arrival, project)
    return {
        "project": project,
        "review_id": str(raw.review_id),
        "item_id": None if raw.item_id in (None, "") else str(raw.item_id),
        "text": raw.text or "",
        "created_at": raw.created_at.isoformat().replace("+00:00", "Z") if raw.created_at else None,
        "stars": raw.stars,
        "stars_max": raw.stars_max or 5,
        "metadata": raw.metadata or {},
        "revision": edit_revision(arrival, raw.updated_at),
        "deleted": False,
    }


def erasure(review_id: str, arrival: Arrival, project: str = DEFAULT_PROJECT) -> Review:
    """The marker for an erased review, which keeps nothing but the id."""
    return {
        "project": project,
        "review_id": review_id,
        "item_id": None,
        "text": "",
        "created_at": None,
        "stars": None,
        "stars_max": 5,
        "metadata": {},
        "revision": erasure_revision(arrival),
        "deleted": True,
    }


def _is_erasure(record: object) -> bool:
    return isinstance(record, dict) and record.get("deleted") is True


def _is_large_erasure(value: bytes) -> bool:
    with suppress(orjson.JSONDecodeError):
        return len(value) <= _MAX_ERASURE_BYTES and _is_erasure(orjson.loads(value))
    return False


def _describe(error: ValidationError) -> str:
    faults: dict[str, list[str]] = {}
    for fault in error.errors(include_input=False):
        field = f"{fault['loc'][0]}: " if fault["loc"] else ""
        faults.setdefault(field, []).append(fault["msg"].removeprefix("Value error, "))
    return "; ".join(field + " or ".join(messages) for field, messages in faults.items())
