"""A model version as MongoDB describes it, so that most questions need not open its file."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from typing import Any, Final, Literal, NotRequired

import orjson
from typing_extensions import TypedDict

from topicstars.method import Effort, MethodName
from topicstars.model import Model
from topicstars.subtopic import Subtopic
from topicstars.topic import Topic

FORMAT: Final = 1

Origin = Literal["trained", "provisional", "edited", "imported", "upgraded"]


class Version(TypedDict):
    """`topics` are `Topic.from_json` fields. `note` says why the trainer did not activate it."""

    _id: str
    format: int
    created_at: datetime
    activated_at: datetime | None
    origin: Origin
    parent: str | None
    note: str | None
    method: MethodName
    # Absent from the versions of format-1 files.
    cleaning: NotRequired[str]
    training_size: int
    settings: dict[str, Any]
    quality: dict[str, float]
    topics: list[dict[str, Any]]
    subtopics: NotRequired[list[dict[str, Any]]]


def description_of(
    model: Model, origin: Origin, created_at: datetime, parent: str | None, note: str | None
) -> Version:
    return {
        "_id": model.version,
        "format": FORMAT,
        "created_at": created_at,
        "activated_at": None,
        "origin": origin,
        "parent": parent,
        "note": note,
        "method": model.method,
        "cleaning": model.cleaning,
        "training_size": model.training_size,
        "settings": _plain(dict(model.settings)),
        "quality": _plain(dict(model.quality)),
        "topics": _plain([asdict(topic) for topic in model.topics]),
        "subtopics": [asdict(subtopic) for subtopic in model.subtopics],
    }


def effort_of(version: Version) -> Effort | None:
    """The paper's method has none, nor has a version of a format-1 file."""
    return version["settings"].get("effort")


def topics_of(version: Version) -> list[Topic]:
    return [Topic.from_json(fields) for fields in version["topics"]]


def subtopics_of(version: Version) -> list[Subtopic]:
    return [Subtopic(**fields) for fields in version.get("subtopics", ())]


def editable_in(version: Version) -> list[Topic | Subtopic]:
    return [*topics_of(version), *subtopics_of(version)]


def unedited(version: Version, by_id: Mapping[str, Version]) -> Version:
    """Give the version that a chain of edits began with."""
    while version["origin"] == "edited" and (parent := by_id.get(version["parent"] or "")):
        version = parent
    return version


def _plain(value: object) -> Any:
    """As the model file has it: without tuples or numpy's numbers."""
    return orjson.loads(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY))
