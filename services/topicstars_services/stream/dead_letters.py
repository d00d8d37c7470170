"""Dead letters: the records that a stage could not handle, with the cause."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Final, Literal, Self

from pydantic import AwareDatetime, Base64Bytes, BaseModel, Field

from topicstars import exact_json
from topicstars.intake import MAX_ID_CHARACTERS
from topicstars.ordering import Arrival
from topicstars_services.monitoring.logs import describe_error
from topicstars_services.stream.failures import Failure
from topicstars_services.stream.intake import arrival_of

# Above the largest message that Kafka takes by default, and under the topic's limit in Base64.
_KEPT_VALUE_BYTES: Final = 1_100_000
_KEPT_KEY_BYTES: Final = 4_096


class DeadLetter(BaseModel, frozen=True, serialize_by_alias=True):
    """A record that a stage could not handle."""

    schema_: Literal[1] = Field(default=1, alias="schema")
    stage: str
    cause: str = Field(description="Never quotes the review.")
    failed_at: AwareDatetime
    review_id: str | None = Field(description="Null if the record does not tell.")
    topic: str
    partition: int
    offset: int
    arrival: Arrival = Field(description="Where the record first stood, before any replay.")
    key: Base64Bytes | None
    original: Base64Bytes | None = Field(description="The record's value; null for a tombstone.")
    truncated: bool = Field(
        description="Only the start of a huge record is kept, and none of an erased review's."
    )

    def without_record(self) -> Self:
        return self.model_copy(update={"key": None, "original": None, "truncated": True})


def write_letter(stage: str, failure: Failure) -> DeadLetter:
    record = failure.record
    key = record.key and record.key[:_KEPT_KEY_BYTES]
    value = record.value and record.value[:_KEPT_VALUE_BYTES]
    # Validation would take these bytes for Base64.
    return DeadLetter.model_construct(
        stage=stage,
        cause=describe_error(failure.error),
        failed_at=datetime.now(UTC),
        review_id=_review_id(value),
        topic=record.topic,
        partition=record.partition,
        offset=record.offset,
        arrival=arrival_of(record),
        key=key,
        original=value,
        truncated=(key, value) != (record.key, record.value),
    )


def _review_id(value: bytes | None) -> str | None:
    with suppress(ValueError, LookupError, TypeError):
        event = exact_json.loads(value or b"")
        found = event["review_id"] if "review_id" in event else event["review"]["review_id"]
        if type(found) in (str, int):
            return str(found)[:MAX_ID_CHARACTERS]
    return None
