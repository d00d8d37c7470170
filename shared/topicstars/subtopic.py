"""A subtopic of a model: one specific thing that many reviewers say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from topicstars.events import Kind, RatedSubtopic


@dataclass(frozen=True, slots=True)
class Subtopic:
    """Its id is never a topic's. `topic` is the id of the topic that it lies under, if any."""

    id: str
    name: str
    kind: Kind
    topic: str | None = None
    merged_into: str | None = None
    hidden: bool = False


def as_shown(
    subtopics: Sequence[Subtopic], topics_shown: Mapping[str, str]
) -> dict[str, RatedSubtopic]:
    """Give, by id, what rated events say of each subtopic. A hidden topic is given as none."""
    return {
        each.id: {
            "id": each.id,
            "name": each.name,
            "kind": each.kind,
            "topic": topics_shown.get(each.topic or ""),
        }
        for each in subtopics
    }
