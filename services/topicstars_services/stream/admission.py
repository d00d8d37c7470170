"""Sorting a batch by whether each record's project exists."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from topicstars.errors import InvalidReview
from topicstars.events import DEFAULT_PROJECT
from topicstars.ordering import Arrival, arrival_in, revision_of
from topicstars.project import UnknownProject, checked_name
from topicstars_services.kafka.directory import Directory
from topicstars_services.kafka.messages import Record, project_of
from topicstars_services.stream.failures import Failure, read_each

_Event = TypeVar("_Event", bound=Mapping[str, Any])


def admit(
    read: Callable[[Record], _Event], records: Sequence[Record], directory: Directory
) -> tuple[list[tuple[Record, _Event]], list[Failure]]:
    """Read the records. Those of an unknown project fail, and a deleted one's are left out."""

    def read_if_wanted(record: Record) -> _Event | None:
        event = read(record)
        project = project_of(event)
        if project != DEFAULT_PROJECT and is_discarded(event, directory):
            return None
        if not directory.label(project):
            raise InvalidReview(f"{UnknownProject(checked_name(project))}; then replay this")
        return event

    batch, failures = read_each(read_if_wanted, records)
    return [(record, event) for record, event in batch if event is not None], failures


def is_discarded(event: Mapping[str, Any], directory: Directory) -> bool:
    """Whether a review, or any stage's event of it, belongs to a deleted project."""
    return directory.discards(project_of(event), arrival_of_review(event.get("review", event)))


def arrival_of_review(review: Mapping[str, Any]) -> Arrival:
    return arrival_in(review.get("revision") or revision_of(review["sequence"]))
