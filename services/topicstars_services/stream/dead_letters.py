"""Dead letters: the records that a stage could not handle, with the cause."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Final, Literal, Self

from pydantic import AwareDatetime, Base64Bytes, BaseModel, Field

from topicstars import exact_json
from topicstars.events import DEFAULT_PROJECT
from topicstars.intake import MAX_ID_CHARACTERS
from topicstars.ordering import Arrival
from topicstars.project import is_name
from topicstars_services.kafka.clients import Message
from topicstars_services.kafka.directory import Directory
from topicstars_services.monitoring.logs import describe_error
from topicstars_services.settings import TopicNames
from topicstars_services.stream.admission import arrival_of_review
from topicstars_services.stream.failures import Failure
from topicstars_services.stream.intake import arrival_of
from topicstars_services.stream.tombstones import erasure_by

# Above the largest message that Kafka takes by default, and under the topic's limit in Base64.
_KEPT_VALUE_BYTES: Final = 1_100_000
_KEPT_KEY_BYTES: Final = 4_096


class DeadLetter(BaseModel, frozen=True, serialize_by_alias=True):
    """A record that a stage could not handle."""

    schema_: Literal[1] = Field(default=1, alias="schema")
    stage: str
    cause: str = Field(description="Never quotes the review.")
    failed_at: AwareDatetime
    project: str | None = Field(
        default=DEFAULT_PROJECT, description="Null if the record gives no valid name."
    )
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

    def is_discarded(self, directory: Directory, topics: TopicNames) -> bool:
        """Whether its record belongs to a project that has been deleted."""
        arrival = self.arrival
        if self.topic != topics.raw and self.project in directory.projects:
            # The place of a later stage's record says nothing of when its review was published.
            fields, arrival = fields_in(self.key, self.original), Arrival()
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                arrival = arrival_of_review(fields)
        return directory.discards(self.project, arrival)

    def message(self, topics: TopicNames) -> Message:
        return Message(topics.dead, self.model_dump_json().encode())

    def without_record(self) -> Self:
        return self.model_copy(update={"key": None, "original": None, "truncated": True})


def write_letter(stage: str, failure: Failure) -> DeadLetter:
    record = failure.record
    key = record.key and record.key[:_KEPT_KEY_BYTES]
    value = record.value and record.value[:_KEPT_VALUE_BYTES]
    fields = fields_in(record.key, record.value)
    project, review_id = fields.get("project"), fields.get("review_id")
    project = DEFAULT_PROJECT if project in (None, "") else project
    has_id = value is not None and type(review_id) in (str, int)
    # Validation would take these bytes for Base64.
    return DeadLetter.model_construct(
        stage=stage,
        cause=describe_error(failure.error),
        failed_at=datetime.now(UTC),
        project=project if is_name(project) else None,
        review_id=str(review_id)[:MAX_ID_CHARACTERS] if has_id else None,
        topic=record.topic,
        partition=record.partition,
        offset=record.offset,
        arrival=arrival_of(record),
        key=key,
        original=value,
        truncated=(key, value) != (record.key, record.value),
    )


def fields_in(key: bytes | None, value: bytes | None) -> dict[str, Any]:
    """The fields of the review in a record of any topic, as far as they can be made out."""
    if value is None:
        return erasure_by(key)
    with suppress(ValueError, AttributeError, TypeError):
        event = exact_json.loads(value)
        if isinstance(
            fields := event if "review_id" in event else event.get("review", event), dict
        ):
            return fields
    return {}
