"""The active model's topics with example passages, and users' edits to them."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field

from topicstars.analytics.corpus import View
from topicstars.analytics.figures.profiles import Opinion, opinions
from topicstars.analytics.figures.selection import Selection
from topicstars.analytics.filters import Filter
from topicstars.topic import Topic


class TopicEdit(BaseModel):
    """All of it becomes one new model version. An id may be a topic's or a subtopic's."""

    model_config = ConfigDict(extra="forbid")

    rename: dict[str, str] = Field({}, description="A new name for each topic id.")
    merge: dict[str, str | None] = Field(
        {}, description="For each topic id, the topic that absorbs it, or null to undo that."
    )
    hide: list[str] = Field([], description="Ids of topics to leave out of ratings and figures.")
    show: list[str] = Field([], description="Ids of hidden topics to bring back.")
    based_on: str | None = Field(
        None,
        description="The model version that you read. Then only what differs from it is applied, "
        "and the answer is 409 if someone has changed the same thing since.",
    )


@dataclass(frozen=True, slots=True)
class TopicEntry:
    """A merged or hidden topic has no `opinion` of its own."""

    topic: Topic
    opinion: Opinion | None


def list_topics(view: View, wanted: Filter) -> list[TopicEntry]:
    found = opinions(Selection(view, wanted), view.catalogue.subjects.values())
    return [TopicEntry(topic, found.get(topic.id)) for topic in view.catalogue.topics]
